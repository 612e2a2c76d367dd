"""Learning from values that are known only to lie within limits, such as ">300" or "100-110".

A Gaussian process is conditioned on the exact values, and then on the limits by expectation
propagation (Rasmussen and Williams, Gaussian Processes for Machine Learning, section 3.6). Its
expected value for each inexact row is what every method then learns.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
lazy from scipy.stats import truncnorm

from polyloop.arrays import Array, blocks
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.gp.kernels import GPSettings, Points, kernels
from polyloop.learners.gp.learner import MAX_ROWS_TUNED, covariance
from polyloop.learners.gp.likelihood import maximise
from polyloop.learners.learner import TrainingData, TrainOptions

_EXACT_ROWS, _LIMITS_AT_ONCE = 3_000, 1_000  # the cost grows as the cube
_ROUNDS, _SWEEPS = 3, 12


def expected_values(
    polymers: PolymerBatch, data: TrainingData, low: Array, high: Array, options: TrainOptions
) -> tuple[Array, Array]:
    """Return the mean and the standard deviation of each value, given all values and limits.

    `data` has a first guess of the values. All arrays are (rows, targets).
    """
    settings, values = GPSettings(), data.values.copy()
    inputs = settings.inputs(polymers, options.n_jobs)
    points = Points.of(inputs, data.conditions, data.kinds, inputs.scaling(), settings)
    names, spreads = settings.kernels_for(data.kinds), np.zeros(values.shape)
    order = np.random.default_rng(options.seed).permutation(len(values))
    for target in np.flatnonzero((low < high).any(axis=0)):
        own, least, most = values[:, target], low[:, target], high[:, target]
        known = order[~np.isnan(own[order])]
        exact, tuned = known[least[known] == most[known]][:_EXACT_ROWS], known[:MAX_ROWS_TUNED]
        some = points[tuned]
        among_tuned = kernels(names, some, some)
        for _ in range(_ROUNDS):
            weights = maximise(among_tuned, own[tuned], 1 / data.weights[tuned], None)[0]
            for rows in blocks(known[least[known] < most[known]], _LIMITS_AT_ONCE):
                both = np.r_[exact, rows]
                matrix = covariance(names, weights[:-1], points[both])
                matrix += np.diag(weights[-1] / data.weights[both])
                prior = _given_first(matrix, own[exact])
                own[rows], spreads[rows, target] = _within(*prior, least[rows], most[rows])
    return values, spreads


def _given_first(matrix: Array, values: Array) -> tuple[Array, Array]:
    """Condition a normal distribution on its first `values`: the rest's mean and covariance."""
    first, rest = slice(len(values)), slice(len(values), None)
    solved = cho_solve(cho_factor(matrix[first, first]), matrix[first, rest])
    return values @ solved, matrix[rest, rest] - matrix[rest, first] @ solved


def _within(mean: Array, matrix: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Approximate the means and the spreads of a normal distribution that is cut to a box."""
    # Each limit is stood in for by a normal factor, with a precision and a shift.
    precision, shift = np.zeros((2, len(mean)))
    for _ in range(_SWEEPS):
        joint = np.linalg.solve(np.eye(len(mean)) + matrix * precision, matrix)
        variance = np.maximum(joint.diagonal(), 1e-12)
        # The distribution of each row, given all factors but its own.
        others = np.maximum(1 / variance - precision, 1 / matrix.diagonal())
        centre, width = (joint @ shift / variance - shift) / others, others**-0.5
        ends = ((each - mean - centre) / width for each in (low, high))
        moved, narrowed = truncnorm.stats(*ends, moments="mv")
        found = (centre + width * moved).clip(low - mean, high - mean)
        spread = width * np.sqrt(np.nan_to_num(narrowed).clip(1e-4, 1))
        precision += (1 / spread**2 - others - precision) / 2
        shift += (found / spread**2 - centre * others - shift) / 2
    return mean + found, spread
