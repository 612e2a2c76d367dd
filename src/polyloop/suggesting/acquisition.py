"""What an experiment is worth: what it may gain, if the rules hold, and what it would teach."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.special import ndtri

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.screening.criteria import Goal
from polyloop.screening.shortlist import beaten_by
from polyloop.screening.specification import Specification, directions

_HOPE = 0.68  # a candidate counts with the better end of this interval: one standard deviation
_SHARPNESS = 4  # of the bend at which a gain over the usual measured value begins
_FALL = 4.0  # of the logarithm of worth, for each spread by which the hoped value misses a rule
_MAX_DIRECTIONS = 12
_LEAST_WEIGHT = 0.1  # of a goal
_TINY = 1e-12


@dataclass(frozen=True)
class Acquisition:
    """An upper confidence bound on the goals, weighed by the chance of meeting the rules."""

    specification: Specification
    measured: Prediction  # the rows so far, with measured values in place of predicted ones
    weights: Array  # (directions, goals): the rows of a batch take these weightings in turn

    @classmethod
    def of(cls, specification: Specification, measured: Prediction, count: int) -> Acquisition:
        """Make it for a batch of `count` rows."""
        goals = max(len(specification.criteria.goals), 1)
        weights = directions(goals, min(count, _MAX_DIRECTIONS)) + _LEAST_WEIGHT
        return cls(specification, measured, weights)

    def worth(self, found: Prediction) -> Array:
        """Return the logarithm of each row's worth, under each weighting: (rows, directions)."""
        specification, criteria = self.specification, self.specification.criteria
        if not criteria.quantities:
            return np.asarray(np.log(self.doubt(found) + _TINY)[:, None])
        worth = np.log(specification.chance(found) + _TINY)[:, None]
        for _, quantity, limits in criteria.bounds:
            if limits and quantity.of_class is None and quantity.target in specification.errors:
                low, high = self._reach(found, quantity.target)
                least, most = specification.standard(quantity, np.r_[limits.low, limits.high])
                worth -= _FALL * np.maximum(np.maximum(least - high, low - most), 0)[:, None]
        if not criteria.goals:
            return np.asarray(worth)
        gains = np.column_stack([self._gain(found, goal) for goal in criteria.goals])
        weighed = gains[:, None] / self.weights * self.weights.max(axis=1)[:, None]
        gain = _SHARPNESS * weighed.min(axis=2)
        softened = np.where(gain < -20, gain, np.log(np.logaddexp(0, gain.clip(-20))))
        return np.asarray(worth + softened)

    def doubt(self, found: Prediction) -> Array:
        """Tell how little is known of each row: from 0 if it is sure to about 1 for a guess."""
        criteria, each = self.specification.criteria, []
        for name in criteria.named:
            if classes := len(criteria.targets[name].classes):
                chances = criteria.column(found, name).probabilities[:, :classes]
                each.append((1 - chances.max(axis=1)) / (1 - 1 / classes))
            elif name in self.specification.errors:
                each.append(np.ptp(self._reach(found, name), axis=0) / 2)
        return np.asarray(np.mean(each, axis=0))

    def _reach(self, found: Prediction, target: str) -> tuple[Array, Array]:
        column = self.specification.criteria.column(found, target)
        return self.specification.errors[target].reach(column, self.specification.confidence, _HOPE)

    def _gain(self, found: Prediction, goal: Goal) -> Array:
        """Return how far the hoped value of a goal lies beyond the usual measured one."""
        (quantity, direction, _), criteria = goal, self.specification.criteria
        if quantity.of_class is not None:
            chance = criteria.judged(found, quantity)[0]
            return np.asarray(direction * ndtri(chance.clip(1e-6, 1 - 1e-6)))
        usual = np.median(criteria.column(self.measured, quantity.target).values)
        # Where goals trade off, all of the measured front counts as a gain, so a batch spans it.
        front = criteria.column(self.best, quantity.target).values
        usual = direction * min(direction * usual, (direction * front).min())
        hoped = self._reach(found, quantity.target)[direction > 0]
        return np.asarray(direction * (hoped - self.specification.standard(quantity, usual)))

    @cached_property
    def best(self) -> Prediction:
        """The measured rows that no other beats, among those that meet the rules if any does."""
        criteria = self.specification.criteria
        passes = criteria.passes(self.measured)
        rows = self.measured[passes] if passes.any() else self.measured
        values = criteria.objectives(rows)
        return rows[beaten_by(values, values) == 0]

    def chance_to_beat(self, found: Prediction) -> Array:
        """Return each row's chance of beating one of the `best` in every goal."""
        specification, criteria, best = self.specification, self.specification.criteria, self.best
        chances = np.ones((len(best.values), len(found.values)))
        for quantity, direction, _ in criteria.goals:
            if quantity.of_class is None:
                errors = specification.errors[quantity.target]
                own = criteria.column(found, quantity.target)
                limits = criteria.column(best, quantity.target).values
                below = np.array([errors.below(x, own, specification.confidence) for x in limits])
            else:  # to be of a class, or not, is all that can be gained
                below = 1 - criteria.judged(found, quantity)[0]
            chances *= 1 - below if direction > 0 else below
        return np.asarray(chances.max(axis=0))


def choose_batch(worth: Array, correlations: Array, count: int) -> list[int]:
    """Choose `count` rows, one at a time. Each counts for less the more that others tell of it.

    `correlations` are (targets, rows, rows), of the candidates' true values and then of the pending
    rows'. A row's worth is multiplied by the share of its standard deviation that would be left
    once the pending rows and those chosen before it were measured.
    """
    rows, chosen = len(worth), list[int]()
    pending = list(range(rows, correlations.shape[1]))
    left = np.ones(correlations.shape[:2])
    told = np.zeros((len(pending) + count, *left.shape))  # the factor of a pivoted Cholesky
    for step in range(len(pending) + min(count, rows)):
        if step < len(pending):
            row = pending[step]
        else:
            untold = np.log(left[:, :rows].mean(axis=0)) / 2
            scores = worth[:, len(chosen) % worth.shape[1]] + untold
            scores[chosen] = -np.inf
            chosen.append(row := int(scores.argmax()))
        shared = correlations[:, row] - np.einsum("str,st->tr", told[:step], told[:step, :, row])
        told[step] = shared / np.sqrt(left[:, row, None] + 1e-3)
        left = np.maximum(left - told[step] ** 2, _TINY)
    return chosen
