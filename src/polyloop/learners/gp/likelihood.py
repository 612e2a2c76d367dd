"""Choosing the kernels' weights, the noise and the target's warp by marginal likelihood."""

import numpy as np
from scipy.linalg import cho_solve, lapack
lazy from scipy.optimize import minimize

from polyloop.arrays import Array

_USUAL, _SPREAD = np.log(0.05), 3.0  # the prior of a weight's logarithm
_LEAST_NOISE = 1e-4


def warped(values: Array, warp: float) -> Array:
    """Take a shifted logarithm whose slope is 1 at the mean. A `warp` of 0 changes nothing."""
    return np.log1p(warp * values) / warp if warp else values


def unwarped(values: Array, warps: Array) -> Array:
    """Undo `warped`, with a warp for each column."""
    safe = np.where(warps == 0, 1, warps)
    return np.where(warps == 0, values, np.expm1(np.minimum(safe * values, 5)) / safe)


def maximise(
    kernels: Array, values: Array, noisiness: Array, limits: tuple[float, float] | None
) -> tuple[Array, float]:
    """Return the kernels' weights, followed by the noise's variance; and the warp.

    Each row's noise is `noisiness` times that variance. The warp keeps `limits`, the least and the
    greatest of all values, away from the logarithm's pole. If they are None, there is no warp.
    """
    rows, flat = len(values), kernels.reshape(len(kernels), -1)

    def loss(point: Array) -> tuple[float, Array]:
        weights, warp = np.exp(point[:-1]), float(point[-1])
        matrix = (weights[:-1] @ flat).reshape(rows, rows) + 1
        matrix.flat[:: rows + 1] += (weights[-1] + _LEAST_NOISE) * noisiness
        factor = lapack.dpotrf(matrix, lower=True)[0]
        latent = warped(values, warp)
        alpha = cho_solve((factor, True), latent)
        inverse = lapack.dpotri(factor, lower=True)[0]
        slope = inverse + inverse.T - np.diag(inverse.diagonal()) - np.outer(alpha, alpha)
        stretch, prior = 1 + warp * values, (point[:-1] - _USUAL) / _SPREAD
        by_warp = (values / stretch - latent) / warp if abs(warp) > 1e-6 else -(values**2) / 2
        total = latent @ alpha + 2 * np.log(factor.diagonal() * stretch).sum() + prior @ prior
        gradient = np.append(
            np.append(flat @ slope.ravel(), slope.diagonal() @ noisiness) * weights / 2
            + prior / _SPREAD,
            alpha @ by_warp + (values / stretch).sum() + 25 * warp,
        )
        return (total + 25 * warp**2) / 2, gradient

    start = np.append(np.full(len(kernels) + 1, _USUAL), 0)
    warps = (-0.7 / max(limits[1], 1), 0.7 / max(-limits[0], 1)) if limits else (0.0, 0.0)
    bounds = [(-9.0, 3.0)] * (len(kernels) + 1) + [warps]
    options = {"maxiter": 30, "ftol": 1e-4}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    weights = np.exp(best[:-1])
    weights[-1] += _LEAST_NOISE
    return weights, float(best[-1])
