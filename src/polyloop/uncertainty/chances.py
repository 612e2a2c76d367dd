"""The chance that true values lie within limits, from predictions and their intervals."""

from dataclasses import dataclass
from functools import cache

import numpy as np
lazy from scipy.special import ndtr, ndtri

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.data.scales import Scale
from polyloop.uncertainty.intervals import LEVELS

_TAIL = 4  # the power by which the chance of an error falls, beyond the last quantile
_POINTS = 64  # on which a joint chance is integrated
_TINY = 1e-12


@dataclass(frozen=True)
class ErrorDistribution:
    """The shape of one target's held-out errors. A prediction's interval gives their size."""

    transform: Scale  # on which errors are symmetric
    spread: float  # of the target's training values, on that scale
    quantiles: Array  # of the errors' sizes, at the intervals' `LEVELS`

    def standard(self, values: Array | float) -> Array:
        """Put values on the target's scale, in units of its spread."""
        return np.asarray(self.transform.forward(np.asarray(values)) / self.spread)

    def below(self, limit: float, found: Prediction, confidence: float) -> Array:
        """Return the chance that each row's true value is below `limit`."""
        least, most = self.transform.low, self.transform.high
        if limit == np.inf or (most is not None and limit >= most):
            return np.ones(len(found.values))
        if (least is not None and limit <= least) or self.standard(limit) == -np.inf:
            return np.zeros(len(found.values))
        distance = self.standard(limit) - self.standard(found.values)
        size = np.abs(distance) / np.where(distance > 0, *self._units(found, confidence)[::-1])
        quantiles = np.maximum.accumulate(self.quantiles) + _TINY
        outside = 1 - np.interp(size, np.r_[0, quantiles], np.r_[0, LEVELS])
        outside *= (quantiles[-1] / np.maximum(size, quantiles[-1])) ** _TAIL
        return np.asarray(np.where(distance > 0, 1 - outside / 2, outside / 2))

    def reach(self, found: Prediction, confidence: float, level: float) -> tuple[Array, Array]:
        """Return the ends of the intervals at another `level`, as `standard` values."""
        size, values = np.interp(level, LEVELS, self.quantiles), self.standard(found.values)
        down, up = self._units(found, confidence)
        return values - size * down, values + size * up

    def _units(self, found: Prediction, confidence: float) -> tuple[Array, Array]:
        """Return what the `quantiles` are multiplied by, below each value and above it."""
        low, values, high = map(self.standard, (found.low, found.values, found.high))
        down, up = values - low, high - values
        # An interval that a bound cuts short is as wide as its other side shows.
        down = np.where(found.low == self.transform.low, np.maximum(down, up), down)
        up = np.where(found.high == self.transform.high, np.maximum(down, up), up)
        size = np.interp(confidence, LEVELS, self.quantiles) + _TINY
        return down / size + _TINY, up / size + _TINY


def joint_chance(lower: Array, upper: Array, correlations: Array) -> Array:
    """Return each row's chance that all targets are within their limits.

    `lower` and `upper` are (rows, targets): the chances of being below either limit. The errors are
    joined by a Gaussian copula, which is integrated as by Genz, J. Comput. Graph. Stat. 1, 141
    (1992).
    """
    count = len(correlations)
    if np.array_equal(correlations, np.eye(count)):
        return np.asarray(np.maximum(upper - lower, 0).prod(axis=1))
    # Correlations that were each measured on other rows need not fit together.
    sizes, axes = np.linalg.eigh(correlations)
    factor = np.linalg.cholesky(axes * np.maximum(sizes, 1e-3) @ axes.T)
    factor /= np.linalg.norm(factor, axis=1, keepdims=True)
    limits = ndtri(np.array([lower, upper]))[..., None]
    chance, drawn = np.ones((len(lower), _POINTS)), np.zeros((count, len(lower), _POINTS))
    for n, points in enumerate(_lattice(count)):
        centre = np.tensordot(factor[n, :n], drawn[:n], 1)
        low, high = ndtr((limits[:, :, n] - centre) / factor[n, n])
        chance *= np.maximum(high - low, 0)
        drawn[n] = ndtri((low + points * (high - low)).clip(_TINY, 1 - _TINY))
    return np.asarray(chance.mean(axis=1))


@cache
def _lattice(count: int) -> Array:
    """Return evenly spread points in the unit cube: (count, points)."""
    steps = np.array([[pow(27, n, _POINTS)] for n in range(count)])
    return np.asarray((steps * np.arange(_POINTS) % _POINTS + 0.5) / _POINTS)


def error_correlations(errors: Array) -> Array:
    """Tell how the held-out `errors` of targets go together, from (rows, targets) with gaps.

    Ranks are used, so that a few wrong rows do not decide. Few shared rows shrink it towards 0.
    """
    found, known = np.eye(errors.shape[1]), np.isfinite(errors)
    for one, other in zip(*np.triu_indices(len(found), 1), strict=True):
        both = errors[known[:, one] & known[:, other]][:, [one, other]]
        if len(both) > 3 and np.ptp(both, axis=0).all():
            scores = ndtri((both.argsort(axis=0).argsort(axis=0) + 0.5) / len(both))
            shrunk = np.corrcoef(scores.T)[0, 1] * (len(both) - 3) / len(both)
            found[one, other] = found[other, one] = round(shrunk, 3)
    return found
