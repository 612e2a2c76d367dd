"""The Gaussian process as a learning method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from polyloop.arrays import Array, StateDict, shaped
from polyloop.features.periodic.table import TALLIES, Periodic, dense_names
from polyloop.graph.sparse_counts import SparseCounts
from polyloop.learners.gp.kernels import Points, count, kernels, own_kernels, scaling_of
from polyloop.learners.gp.likelihood import maximise, unwarp, warp
from polyloop.learners.learner import Estimate, Learner, Settings, TrainingData, TrainOptions
from polyloop.polymer.polymer import Polymer

MAX_ROWS = 6_000  # of each target; the cost grows as the cube
MAX_ROWS_TUNED = 1_200
_PAIRS_AT_ONCE = 400_000


@dataclass(frozen=True)
class GaussianProcess(Learner[Settings]):
    settings: Settings
    scaling: Array
    basis: Points  # the training rows that it keeps
    weights: Array  # (targets, kernels)
    bends: Array  # (targets,)
    alpha: Array  # (targets, basis rows); 0 for a row that a target does not use

    settings_type = Settings
    chunk_chars = 10_000
    doubts = 1
    holds_rows = True

    @classmethod
    def inputs(
        cls, polymers: Sequence[Polymer], settings: Settings, n_jobs: int | None = 1
    ) -> Periodic:
        return Periodic.of(polymers, n_jobs)

    @classmethod
    def learn(
        cls, lesson: TrainingData, settings: Settings, run: TrainOptions
    ) -> tuple[Self, Estimate]:
        scaling = scaling_of(lesson.inputs)
        points = Points.of(lesson.inputs, lesson.conditions, scaling)
        order = np.random.default_rng(run.seed).permutation(len(points))
        chosen = [order[~np.isnan(column[order])][:MAX_ROWS] for column in lesson.values.T]
        kept, folds = np.unique(np.concatenate(chosen)), lesson.held_out()
        alpha = np.zeros((len(folds) + 1, len(chosen), len(kept)))
        weights, bends = [], []
        for target, rows in enumerate(chosen):
            masks = [~held[rows] for held in folds] + [np.ones(len(rows), bool)]
            weight, bend, solved = _solve(points[rows], lesson.values[rows, target], masks)
            alpha[:, target, np.searchsorted(kept, rows)] = solved
            weights.append(weight)
            bends.append(bend)
        whole = cls(settings, scaling, points[kept], np.array(weights), np.array(bends), alpha[-1])
        parts = [
            replace(whole, alpha=each)._at(points[np.flatnonzero(held)])
            for each, held in zip(alpha, folds, strict=False)
        ]
        return whole, Estimate.gathered(parts, folds, lesson.values.shape, cls.doubts)

    def estimate(self, inputs: Periodic, conditions: Array) -> Estimate:
        """The doubt is the squared distance to the nearest training row, as the kernel sees it."""
        return self._at(Points.of(inputs, conditions, self.scaling))

    def _at(self, points: Points) -> Estimate:
        values, distances = np.zeros((2, len(points), len(self.alpha)))
        own = np.where(self.alpha != 0, self.weights @ own_kernels(self.basis), np.inf)
        for rows, summed in _blocks(points, self.basis, self.weights):
            values[rows] = np.einsum("trb,tb->rt", summed, self.alpha) + self.alpha.sum(axis=1)
            distances[rows] = (own[:, None] - 2 * summed).min(axis=2).T
        distances = np.where(np.isinf(distances), 0, distances)
        distances = np.maximum(distances + (self.weights @ own_kernels(points)).T, 0)
        return Estimate(unwarp(values, self.bends), distances[..., None])

    def state_dict(self) -> StateDict:
        parts = {name: vars(self)[name] for name in ("scaling", "weights", "bends", "alpha")}
        parts |= {"dense": self.basis.dense, "conditions": self.basis.conditions}
        for name, each in self.basis.tallies.items():
            parts |= each.state_dict(name)
        return parts

    @classmethod
    def from_state_dict(
        cls, parts: StateDict, settings: Settings, conditions: int, targets: int
    ) -> Self:
        alpha = shaped(parts, "alpha", targets, -1)
        rows, columns = alpha.shape[1], len(dense_names())
        basis = Points(
            shaped(parts, "dense", rows, columns),
            shaped(parts, "conditions", rows, conditions),
            {
                name: SparseCounts.from_state_dict(parts, name, rows)
                for name in (*TALLIES, "linear")
            },
        )
        weights = shaped(parts, "weights", targets, count(conditions))
        scaling, bends = shaped(parts, "scaling", 2, columns), shaped(parts, "bends", targets)
        return cls(settings, scaling, basis, weights, bends, alpha)


def _blocks(new: Points, old: Points, weights: Array) -> Iterator[tuple[Array, Array]]:
    """Some of the new rows at a time, with their weighted kernels: (weights, rows, old rows)."""
    step = max(_PAIRS_AT_ONCE // len(old), 200)
    for rows in np.array_split(np.arange(len(new)), len(new) // step + 1):
        yield rows, np.tensordot(weights, kernels(new[rows], old), 1)


def _solve(points: Points, values: Array, masks: list[Array]) -> tuple[Array, float, Array]:
    """One target's weights and bend, and its coefficients on the rows of each mask."""
    tuned = np.arange(min(len(values), MAX_ROWS_TUNED))
    some = points[tuned]
    weights, bend = maximise(kernels(some, some), values[tuned], (values.min(), values.max()))
    matrix = np.empty((len(values), len(values)))
    for rows, summed in _blocks(points, points, weights[None, :-1]):
        matrix[rows] = summed[0] + 1
    matrix.flat[:: len(values) + 1] += weights[-1]
    alpha = np.zeros((len(masks), len(values)))
    for solved, mask in zip(alpha, masks, strict=True):
        if mask.any():
            factor = cho_factor(matrix[np.ix_(mask, mask)].T, overwrite_a=True, check_finite=False)
            solved[mask] = cho_solve(factor, warp(values[mask], bend), check_finite=False)
    return weights[:-1], bend, alpha
