"""Prediction intervals from cross-validated errors, each normalised by a fitted scale.

The squared scale is a sum of terms with positive weights, so it can only grow with novelty and
with a learner's own uncertainty terms. An interval is that scale times a quantile of the held-out
errors over their scales. The same errors fit the weights and give the quantiles, and the final
model is not the one that made them, so the coverage is an estimate and no guarantee.
"""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
lazy from scipy.optimize import minimize
lazy from scipy.special import stdtrit

from polyloop.arrays import Array, StateDict, shaped
from polyloop.errors import PolyloopError
from polyloop.learners.learner import Estimate

CONFIDENCE = 0.9
LEVELS = np.r_[np.arange(1, 100) / 100, 0.995, 0.999]
_OWN_TERMS = 4
_FITTED = 7  # about so many numbers are fitted to the held-out rows, which flatters a few of them
_STUDENT_MARGIN = 1.15  # a student smooths over the signs of its teacher's worst errors
_USUAL_SCALES = 0.95  # of the held-out rows


def as_confidence(given: float) -> float:
    """Return a confidence as a share, whether it is given as one or as a percentage."""
    is_number = isinstance(given, int | float | np.number)
    share = float(given / 100 if given > 1 else given) if is_number else np.nan
    if not LEVELS[0] <= round(share, 9) <= LEVELS[-1]:
        raise PolyloopError(f"The confidence must be from 0.01 to 0.999; it is {given!r}.")
    return share


@dataclass(frozen=True)
class Intervals:
    """For each output, the weights of the error's scale and the quantiles of the scaled errors."""

    weights: Array  # (outputs, terms)
    quantiles: Array  # (outputs, levels): of the held-out errors over their scales
    constant: Array  # (outputs, levels): of the errors themselves, for comparison
    widest: Array  # (outputs,): a scale past this is out of the domain
    reach: Array  # (outputs,): the greatest novelty that a held-out row had
    familiar: Array  # (outputs,): 1, or 0 if a polymer with no unseen environment has no novelty

    @classmethod
    def fit(
        cls, held_out: Estimate, novelty: Array, values: Array, is_main: Array, familiar: Array
    ) -> Intervals:
        """Fit the scale and the quantiles to held-out errors. `is_main` marks the usual rows."""
        terms, errors = _terms(held_out, novelty), np.abs(held_out.values - values)
        fitted = []
        for output, known in enumerate(np.isfinite(errors).T):
            given, error, usual = terms[known, output], errors[known, output], is_main[known]
            floor = _floor(novelty[known, output])
            weights = _weigh(given, floor, error)
            scales = np.sqrt(given @ weights + floor)
            widest = np.quantile(scales[usual] if usual.any() else 0, _USUAL_SCALES)
            reach = novelty[known, output].max() if known.any() else 1
            margin = 1 + _FITTED / max(usual.sum(), 2 * _FITTED)
            quantiles = margin * _quantiles(error / scales), _quantiles(error[usual])
            fitted.append((weights, *quantiles, widest, reach))
        return cls(*map(np.array, [*zip(*fitted, strict=True), familiar]))

    def unreached(self, novelty: Array, confidence: float) -> Array:
        """Return a further half-width for rows that are newer than any held-out one was.

        It grows to that of the target's own spread, for a row with nothing in common.
        """
        excess = np.maximum(novelty - self.reach, 0) / np.maximum(1 - self.reach, 1e-6)
        return np.asarray(NormalDist().inv_cdf((1 + confidence) / 2) * np.minimum(excess, 1))

    def half_widths(self, scales: Array, confidence: float) -> Array:
        """Return half of each interval's width, in standard deviations: (rows, outputs)."""
        return np.asarray(scales * _at(self.quantiles, confidence))

    def scales(self, estimate: Estimate, novelty: Array) -> Array:
        """Estimate the mean absolute error to expect: (rows, outputs)."""
        variance = np.einsum("rtk,tk->rt", _terms(estimate, novelty), self.weights)
        return np.asarray(np.sqrt(variance + _floor(novelty)))

    def learner_variance(self, estimate: Estimate) -> Array:
        """Return the part of the squared scale that is due to the learner's uncertainty terms."""
        return np.asarray((estimate.uncertainty_terms * self.weights[:, _OWN_TERMS:]).sum(axis=2))

    def for_student(self, found: Estimate, novelty: Array, misses: Array) -> Intervals:
        """Widen them for a student, which misses its teacher's values by `misses`."""
        terms, weights = _terms(found, novelty), np.ones((len(self.weights), _OWN_TERMS + 1))
        weights[:, :_OWN_TERMS] = self.weights[:, :_OWN_TERMS]
        taught = weights.copy()
        for output, miss in enumerate(misses.T):
            weights[output] += _weigh(terms[:, output], 0 * miss, miss)
        ours, theirs = (replace(self, weights=w).scales(found, novelty) for w in (weights, taught))
        widest = self.widest * np.median(ours / theirs, axis=0)
        quantiles = _STUDENT_MARGIN * self.quantiles
        return replace(self, weights=weights, quantiles=quantiles, widest=widest)

    def constant_half_widths(self, confidence: float) -> Array:
        """Return the half-widths of intervals that are the same for all rows, for comparison."""
        return _at(self.constant, confidence)

    def state_dict(self) -> StateDict:
        """Return its arrays for saving."""
        return vars(self)

    @classmethod
    def from_state_dict(cls, state: StateDict, outputs: int, terms: int) -> Intervals:
        """Rebuild saved intervals. `terms` counts the learner's uncertainty terms."""
        return cls(
            np.abs(shaped(state, "weights", outputs, _OWN_TERMS + terms)),
            shaped(state, "quantiles", outputs, len(LEVELS)),
            shaped(state, "constant", outputs, len(LEVELS)),
            *(shaped(state, name, outputs) for name in ("widest", "reach", "familiar")),
        )


def _at(quantiles: Array, confidence: float) -> Array:
    return np.array([np.interp(confidence, LEVELS, each) for each in quantiles])


def _terms(estimate: Estimate, novelty: Array) -> Array:
    """List the terms of the squared scale. Errors often grow towards one end of the range."""
    high, low = (np.maximum(1 + sign * estimate.values, 0) ** 2 for sign in (1, -1))
    return np.dstack([np.ones_like(novelty), novelty**2, high, low, estimate.uncertainty_terms])


def _floor(novelty: Array) -> Array:
    """Return the least variance: with nothing in common, the error is the target's own spread."""
    return np.asarray(0.6 * novelty**6)


def _weigh(terms: Array, floor: Array, errors: Array) -> Array:
    """Fit the weights by the likelihood of Laplace errors. In the prior all terms count alike."""
    if not len(errors):
        return np.asarray(np.eye(terms.shape[1])[0])
    units = (errors.mean() ** 2 + 1e-12) / terms.shape[1] / (terms.mean(axis=0) + 1e-6)

    def loss(logs: Array) -> tuple[float, Array]:
        parts = terms * units * np.exp(logs)
        variance = parts.sum(axis=1) + floor
        scaled = errors / np.sqrt(variance)
        total = (scaled + np.log(variance) / 2).sum() + logs @ logs / 4
        return total, (1 - scaled) / (2 * variance) @ parts + logs / 2

    start = np.zeros(len(units))
    best = minimize(loss, start, jac=True, bounds=[(-9, 5)] * len(start))
    return np.asarray(units * np.exp(best.x))


def _quantiles(scores: Array) -> Array:
    """Find the quantiles at `LEVELS`. Beyond what so few scores show, the tail is Student's."""
    scores = np.sort(scores) if len(scores) else np.ones(1)
    rows = len(scores)
    reach = np.arange(rows + 1) / (rows + 1)
    tail = stdtrit(min(rows, 4), (1 + np.append(LEVELS, reach[-1])) / 2)
    within = np.interp(LEVELS, reach, np.append(0, scores))
    return np.asarray(np.where(reach[-1] >= LEVELS, within, scores[-1] * tail[:-1] / tail[-1]))
