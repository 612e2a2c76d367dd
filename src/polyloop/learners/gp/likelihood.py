"""Choosing the kernels' weights, the noise and the target's warp by marginal likelihood."""

import numpy as np
from scipy.linalg import cho_solve, lapack

from polyloop.arrays import Array

_USUAL, _SPREAD = np.log(0.05), 3.0  # the prior of a weight's logarithm
_LEAST_NOISE = 1e-4


def warp(values: Array, bend: float) -> Array:
    """A shifted logarithm with slope 1 at the mean; a `bend` of 0 changes nothing."""
    return np.log1p(bend * values) / bend if bend else values


def unwarp(values: Array, bends: Array) -> Array:
    """The inverse, with a bend for each column."""
    safe = np.where(bends == 0, 1, bends)
    return np.where(bends == 0, values, np.expm1(np.minimum(safe * values, 5)) / safe)


def maximise(kernels: Array, values: Array, limits: tuple[float, float]) -> tuple[Array, float]:
    """The weights, followed by the noise; and the bend, which keeps `limits` off the pole."""
    from scipy.optimize import minimize

    rows, flat = len(values), kernels.reshape(len(kernels), -1)

    def loss(point: Array) -> tuple[float, Array]:
        weights, bend = np.exp(point[:-1]), float(point[-1])
        matrix = (weights[:-1] @ flat).reshape(rows, rows) + 1
        matrix.flat[:: rows + 1] += weights[-1] + _LEAST_NOISE
        factor = lapack.dpotrf(matrix, lower=True)[0]
        warped = warp(values, bend)
        alpha = cho_solve((factor, True), warped)
        inverse = lapack.dpotri(factor, lower=True)[0]
        slope = inverse + inverse.T - np.diag(inverse.diagonal()) - np.outer(alpha, alpha)
        stretch, prior = 1 + bend * values, (point[:-1] - _USUAL) / _SPREAD
        by_bend = (values / stretch - warped) / bend if abs(bend) > 1e-6 else -(values**2) / 2
        total = warped @ alpha + 2 * np.log(factor.diagonal() * stretch).sum() + prior @ prior
        gradient = np.append(
            np.append(flat @ slope.ravel(), slope.trace()) * weights / 2 + prior / _SPREAD,
            alpha @ by_bend + (values / stretch).sum() + 25 * bend,
        )
        return (total + 25 * bend**2) / 2, gradient

    start = np.append(np.full(len(kernels) + 1, _USUAL), 0)
    bends = -0.7 / max(limits[1], 1), 0.7 / max(-limits[0], 1)
    bounds = [(-9.0, 3.0)] * (len(kernels) + 1) + [bends]
    options = {"maxiter": 30, "ftol": 1e-4}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    weights = np.exp(best[:-1])
    weights[-1] += _LEAST_NOISE
    return weights, float(best[-1])
