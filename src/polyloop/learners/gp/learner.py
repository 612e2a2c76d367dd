"""The Gaussian process as a learning method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from polyloop.arrays import Array, StateDict, shaped
from polyloop.features.periodic.table import Periodic
from polyloop.graph.sparse_counts import SparseCounts
from polyloop.learners.gp.kernels import GPSettings, Points, kernels, own_kernels
from polyloop.learners.gp.likelihood import maximise, unwarped, warped
from polyloop.learners.learner import Estimate, Learner, TrainingData, TrainOptions
from polyloop.runtime.progress import track

MAX_ROWS = 6_000  # of each target; the cost grows as the cube
MAX_ROWS_TUNED = 1_200
_PAIRS_AT_ONCE = 400_000


@dataclass(frozen=True)
class GaussianProcess(Learner[GPSettings]):
    """A Gaussian process for each target, whose kernel is a weighted sum of named ones."""

    settings: GPSettings
    scaling: Array  # of the columns
    basis: Points  # the training rows that it keeps
    weights: Array  # (targets, kernels)
    warps: Array  # (targets,)
    alpha: Array  # (targets, basis rows); 0 for a row that a target does not use

    settings_type = GPSettings
    chunk_chars = 10_000
    n_uncertainty_terms = 1
    holds_rows = True

    @classmethod
    def learn(
        cls, data: TrainingData, settings: GPSettings, options: TrainOptions
    ) -> tuple[Self, Estimate]:
        scaling, names = data.inputs.scaling(), settings.kernels_for(data.conditions.shape[1])
        points = Points.of(data.inputs, data.conditions, scaling, settings)
        order = np.random.default_rng(options.seed).permutation(len(points))
        chosen = [order[~np.isnan(column[order])][:MAX_ROWS] for column in data.values.T]
        kept, folds = np.unique(np.concatenate(chosen)), data.held_out()
        alpha = np.zeros((len(folds) + 1, len(chosen), len(kept)))
        weights, warps = np.empty((len(chosen), len(names))), np.empty(len(chosen))
        for target, rows in enumerate(track(chosen, "Training", len(chosen))):
            masks = [~held[rows] for held in folds] + [np.ones(len(rows), bool)]
            values, noisiness = data.values[rows, target], 1 / data.weights[rows]
            found = _solve(names, points[rows], values, noisiness, masks)
            weights[target], warps[target], alpha[:, target, np.searchsorted(kept, rows)] = found
        whole = cls(settings, scaling, points[kept], weights, warps, alpha[-1])
        parts = [
            replace(whole, alpha=each)._at(points[np.flatnonzero(held)])
            for each, held in zip(alpha, folds, strict=False)
        ]
        return whole, Estimate.gathered(parts, folds, data.values.shape, cls.n_uncertainty_terms)

    def estimate(self, inputs: Periodic, conditions: Array) -> Estimate:
        """Predict. The uncertainty term is the squared distance to the nearest training row."""
        return self._at(Points.of(inputs, conditions, self.scaling, self.settings))

    def _at(self, points: Points) -> Estimate:
        names = self.settings.kernels_for(points.conditions.shape[1])
        values, distances = np.zeros((2, len(points), len(self.alpha)))
        own = np.where(self.alpha != 0, self.weights @ own_kernels(names, self.basis), np.inf)
        for rows, summed in _blocks(names, points, self.basis, self.weights):
            values[rows] = np.einsum("trb,tb->rt", summed, self.alpha) + self.alpha.sum(axis=1)
            distances[rows] = (own[:, None] - 2 * summed).min(axis=2).T
        distances = np.where(np.isinf(distances), 0, distances)
        distances = np.maximum(distances + (self.weights @ own_kernels(names, points)).T, 0)
        return Estimate(unwarped(values, self.warps), distances[..., None])

    def state_dict(self) -> StateDict:
        state = {name: vars(self)[name] for name in ("scaling", "weights", "warps", "alpha")}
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
            {n: SparseCounts.from_state_dict(state, n, rows) for n in (*settings.counts, "linear")},
        )
        weights = shaped(state, "weights", targets, len(settings.kernels_for(conditions)))
        scaling, warps = shaped(state, "scaling", 2, columns), shaped(state, "warps", targets)
        return cls(settings, scaling, basis, weights, warps, alpha)


def _blocks(
    names: Sequence[str], new: Points, old: Points, weights: Array
) -> Iterator[tuple[Array, Array]]:
    """Yield some new rows at a time, with their weighted kernels: (weights, rows, old rows)."""
    step = max(_PAIRS_AT_ONCE // len(old), 200)
    for rows in np.array_split(np.arange(len(new)), len(new) // step + 1):
        yield rows, np.tensordot(weights, kernels(names, new[rows], old), 1)


def _solve(
    names: Sequence[str], points: Points, values: Array, noisiness: Array, masks: list[Array]
) -> tuple[Array, float, Array]:
    """Fit one target: its kernels' weights, its warp, and its `alpha` on the rows of each mask."""
    tuned = np.arange(min(len(values), MAX_ROWS_TUNED))
    some, limits = points[tuned], (values.min(), values.max())
    weights, warp = maximise(kernels(names, some, some), values[tuned], noisiness[tuned], limits)
    matrix = np.empty((len(values), len(values)))
    for rows, summed in _blocks(names, points, points, weights[None, :-1]):
        matrix[rows] = summed[0] + 1
    matrix.flat[:: len(values) + 1] += weights[-1] * noisiness
    alpha = np.zeros((len(masks), len(values)))
    for solved, mask in zip(alpha, masks, strict=True):
        if mask.any():
            factor = cho_factor(matrix[np.ix_(mask, mask)].T, overwrite_a=True, check_finite=False)
            solved[mask] = cho_solve(factor, warped(values[mask], warp), check_finite=False)
    return weights[:-1], warp, alpha
