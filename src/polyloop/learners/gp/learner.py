"""The Gaussian process as a learning method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular

from polyloop.arrays import Array, StateDict, shaped
from polyloop.data.folds import Fold
from polyloop.errors import PolyloopError
from polyloop.features.periodic.table import Periodic
from polyloop.graph.sparse_counts import SparseCounts
from polyloop.learners.gp.kernels import GPSettings, Points, each_kernel, kernels, own_kernels
from polyloop.learners.gp.likelihood import maximise, unwarped, warped
from polyloop.learners.learner import Estimate, HeldOut, Learner, TrainingData, TrainOptions
from polyloop.runtime.progress import track

MAX_ROWS = 6_000  # of each target; the cost grows as the cube
MAX_ROWS_TUNED = 1_200
_PAIRS_AT_ONCE, _STACKED_AT_ONCE = 400_000, 100_000


@dataclass(frozen=True)
class GaussianProcess(Learner[GPSettings]):
    """A Gaussian process for each target, whose kernel is a weighted sum of named ones."""

    settings: GPSettings
    scaling: Array  # of the columns
    basis: Points  # the training rows that it keeps
    weights: Array  # (targets, kernels)
    warps: Array  # (targets,)
    alpha: Array  # (targets, basis rows); 0 for a row that a target does not use
    noise: Array  # (targets, basis rows), the variance of each; 0 where it is not known

    settings_type = GPSettings
    chunk_chars = 35_000
    n_uncertainty_terms = 1
    holds_rows = True

    @classmethod
    def learn(
        cls, data: TrainingData, folds: list[Fold], settings: GPSettings, options: TrainOptions
    ) -> tuple[Self, HeldOut]:
        scaling, names = data.inputs.scaling(), settings.kernels_for(data.kinds)
        points = Points.of(data.inputs, data.conditions, data.kinds, scaling, settings)
        order = np.random.default_rng(options.seed).permutation(len(points))
        chosen = [order[~np.isnan(column[order])][:MAX_ROWS] for column in data.values.T]
        kept = np.unique(np.concatenate(chosen))
        alpha = np.zeros((len(folds) + 1, len(chosen), len(kept)))
        weights, warps = np.empty((len(chosen), len(names))), np.empty(len(chosen))
        noise = np.zeros(alpha.shape[1:])
        for target, rows in enumerate(track(chosen, "Training", len(chosen))):
            masks = [~fold.held[rows] for fold in folds] + [np.ones(len(rows), bool)]
            values, noisiness = data.values[rows, target], 1 / data.weights[rows]
            places = np.searchsorted(kept, rows)
            found, warps[target], alpha[:, target, places] = _solve(
                names, points[rows], values, noisiness, masks
            )
            weights[target], noise[target, places] = found[:-1], found[-1] * noisiness
        whole = cls(settings, scaling, points[kept], weights, warps, alpha[-1], noise)
        return whole, {
            fold: replace(whole, alpha=each)._at(points[np.flatnonzero(fold.held)])
            for fold, each in zip(folds, alpha, strict=False)
        }

    def estimate(self, inputs: Periodic, conditions: Array) -> Estimate:
        """Predict. The uncertainty term is the squared distance to the nearest training row."""
        return self._at(self.points(inputs, conditions))

    def covariance(self, inputs: Periodic, conditions: Array, target: int) -> tuple[Array, Array]:
        """Return the posterior covariance and the noise, through the slope of the warp."""
        if not len(used := np.flatnonzero(self.noise[target])):
            raise PolyloopError("This model has no joint posterior; train it again to get one.")
        points, basis, noise = (
            self.points(inputs, conditions),
            self.basis[used],
            self.noise[target],
        )
        names, weights = self.settings.kernels_for(basis.kinds), self.weights[target]
        matrix = covariance(names, weights, basis)
        matrix.flat[:: len(used) + 1] += noise[used]
        across = covariance(names, weights, basis, points)
        explained = solve_triangular(cholesky(matrix, lower=True), across, lower=True)
        slope = np.exp(np.minimum(self.warps[target] * (self.alpha[target, used] @ across), 5))
        found = covariance(names, weights, points) - explained.T @ explained
        return found * np.outer(slope, slope), np.median(noise[used]) * slope**2

    def points(self, inputs: Periodic, conditions: Array) -> Points:
        """Prepare rows for its kernels."""
        return Points.of(inputs, conditions, self.basis.kinds, self.scaling, self.settings)

    def _at(self, points: Points) -> Estimate:
        names = self.settings.kernels_for(points.kinds)
        values, distances = np.zeros((2, len(points), len(self.alpha)))
        own = np.where(self.alpha != 0, self.weights @ own_kernels(names, self.basis), np.inf)
        for rows, summed in _blocks(names, points, self.basis, self.weights):
            values[rows] = np.einsum("trb,tb->rt", summed, self.alpha) + self.alpha.sum(axis=1)
            distances[rows] = (own[:, None] - 2 * summed).min(axis=2).T
        distances = np.where(np.isinf(distances), 0, distances)
        distances = np.maximum(distances + (self.weights @ own_kernels(names, points)).T, 0)
        return Estimate(unwarped(values, self.warps), distances[..., None])

    def state_dict(self) -> StateDict:
        state = {n: vars(self)[n] for n in ("scaling", "weights", "warps", "alpha", "noise")}
        state |= {"kinds": np.array(self.basis.kinds, int)}
        state |= {"dense": self.basis.dense, "conditions": self.basis.conditions}
        for name, each in self.basis.counts.items():
            state |= each.state_dict(name)
        return state

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: GPSettings, conditions: int, targets: int
    ) -> Self:
        alpha = shaped(state, "alpha", targets, -1)
        rows, columns = alpha.shape[1], len(settings.columns)
        basis = Points(
            settings.columns,
            shaped(state, "dense", rows, columns),
            shaped(state, "conditions", rows, conditions),
            shaped(state, "kinds", conditions).tolist(),
            {n: SparseCounts.from_state_dict(state, n, rows) for n in (*settings.counts, "linear")},
        )
        weights = shaped(state, "weights", targets, len(settings.kernels_for(basis.kinds)))
        scaling, warps = shaped(state, "scaling", 2, columns), shaped(state, "warps", targets)
        noise = np.abs(shaped(state, "noise", targets, rows))
        return cls(settings, scaling, basis, weights, warps, alpha, noise)


def covariance(
    names: Sequence[str], weights: Array, new: Points, old: Points | None = None
) -> Array:
    """Return the prior covariance of `new` rows with `old` ones, or else with themselves."""
    old = new if old is None else old
    matrix = np.empty((len(new), len(old)))
    for rows, summed in _blocks(names, new, old, weights[None]):
        matrix[rows] = summed[0] + 1
    return matrix


def _blocks(
    names: Sequence[str], new: Points, old: Points, weights: Array
) -> Iterator[tuple[Array, Array]]:
    """Yield some new rows at a time, with their weighted kernels: (weights, rows, old rows)."""
    step = max(_PAIRS_AT_ONCE // len(old), 200)
    for rows in np.array_split(np.arange(len(new)), len(new) // step + 1):
        found = each_kernel(names, new[rows], old)
        # A few rows at a time are stacked and summed, so that they stay in the processor's cache.
        few = _STACKED_AT_ONCE // (len(names) * len(old)) + 4
        for run in (slice(start, start + few) for start in range(0, len(rows), few)):
            yield rows[run], np.tensordot(weights, np.array([each[run] for each in found]), 1)


def _solve(
    names: Sequence[str], points: Points, values: Array, noisiness: Array, masks: list[Array]
) -> tuple[Array, float, Array]:
    """Fit one target: its kernels' weights and noise, its warp, and each mask's `alpha`."""
    tuned = np.arange(min(len(values), MAX_ROWS_TUNED))
    # A class's output has two values, which no warp can make more normal.
    some, limits = points[tuned], (values.min(), values.max()) if len(set(values)) > 2 else None
    weights, warp = maximise(kernels(names, some, some), values[tuned], noisiness[tuned], limits)
    matrix = covariance(names, weights[:-1], points)
    matrix.flat[:: len(values) + 1] += weights[-1] * noisiness
    alpha = np.zeros((len(masks), len(values)))
    for solved, mask in zip(alpha, masks, strict=True):
        if mask.any():
            factor = cho_factor(matrix[np.ix_(mask, mask)].T, overwrite_a=True, check_finite=False)
            solved[mask] = cho_solve(factor, warped(values[mask], warp), check_finite=False)
    return weights, warp, alpha
