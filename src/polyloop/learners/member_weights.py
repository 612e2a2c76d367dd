"""How far an ensemble trusts each member, on familiar chemistry and on new."""

from collections.abc import Mapping, Sequence

import numpy as np
lazy from scipy.optimize import nnls
lazy from scipy.spatial import KDTree

from polyloop.arrays import Array
from polyloop.data.conditions import ColumnKind
from polyloop.data.folds import Fold
from polyloop.graph.sparse_counts import SparseCounts, look_up
from polyloop.learners.learner import Estimate, TrainingData

_PRIOR_PRECISION = 100.0  # of the usual weights: one over their variance from table to table
_FAR_VARIANCE = 0.04  # what a new environment adds to each member's squared error
_FAR_SHARE = 0.02  # of a polymer's environments: with so many unseen, it is wholly far
_FAR_MOLECULE = 0.5, 1.0  # standard deviations from the nearest: where it starts and ends being far
_SHARING_PRECISION = 30.0  # of one target's weight in the prediction of another


def far_polymers(fine: SparseCounts, seen: Array) -> Array:
    """Tell how far each polymer is from those that have the environments `seen`, from 0 to 1."""
    unseen = fine.amounts @ ~look_up(seen, fine.colours)[1] / fine.amounts.sum(axis=1)
    return np.asarray(np.minimum(unseen / _FAR_SHARE, 1))


def far_molecules(new: Array, old: Array, kinds: Sequence[int]) -> Array:
    """Tell how far the small molecules in `new` conditions are from the `old`, from 0 to 1."""
    if not (leading := np.equal(kinds, ColumnKind.LEADING_DESCRIPTOR)).any():
        return np.zeros(len(new))
    nearest = KDTree(np.unique(old[:, leading], axis=0)).query(new[:, leading])[0]
    return np.asarray(np.interp(nearest / leading.sum() ** 0.5, _FAR_MOLECULE, (0, 1)))


def fit_weights(
    data: TrainingData,
    members: Mapping[Fold, list[Estimate]],
    far: Mapping[Fold, Array],
    usual: Array,
    alike: float,
) -> tuple[Array, Array]:
    """Fit an ensemble's `weights` and `sharing` to its members' estimates of some folds.

    `usual` are the weights to expect, and it takes `alike` rows to count as one.
    """
    held_out = np.full((*data.values.shape, len(usual)), np.nan)
    familiar = np.zeros(len(data.values))
    for fold, found in members.items():
        held_out[fold.held] = np.stack([each.values for each in found], axis=2)
        familiar[fold.held] = 1 - far[fold]
    # Scaling a row's values and estimates alike weighs it in both least-squares fits.
    roots = np.sqrt(data.weights)[:, None]
    held_out, values = held_out * roots[..., None], data.values * roots
    each = list(zip(held_out.swapaxes(0, 1), values.T, strict=True))
    lacking, usual = (0 * familiar, _FAR_VARIANCE * familiar), usual / usual.sum()
    weights = np.array([[_weigh(*pair, usual, extra, alike) for pair in each] for extra in lacking])
    return weights, _share((held_out * weights[0]).sum(axis=2), values)


def _weigh(held_out: Array, values: Array, usual: Array, extra: Array, alike: float) -> Array:
    """Fit the members' weights for one target by least squares, drawn towards the `usual` ones.

    Each row counts as if every member had an `extra` squared error there, which draws them further.
    """
    errors = held_out - values[:, None]
    errors = errors[known := np.isfinite(errors).all(axis=1)]
    variance = (((errors @ usual) ** 2).sum() + 1e-9) / (len(errors) + 1)
    prior = (_PRIOR_PRECISION * alike * variance + extra[known].sum()) ** 0.5 * np.eye(len(usual))
    # The last equation makes them add up to 1.
    whole = 1e3 * (prior[0, 0] + np.linalg.norm(errors))
    terms = np.vstack([errors, prior, np.full(len(usual), whole)])
    weights = nnls(terms, np.r_[np.zeros(len(errors)), prior @ usual, whole])[0]
    return np.asarray(weights / weights.sum())


def _share(combined: Array, values: Array) -> Array:
    """Regress each target's held-out errors on the held-out values of all targets, by ridge."""
    sharing = np.eye(values.shape[1])
    for target, errors in enumerate((values - combined).T if len(sharing) > 1 else ()):
        known = np.isfinite(errors)
        given, noise = combined[known], (errors[known] ** 2).sum() / (known.sum() + 1) + 1e-9
        penalty = _SHARING_PRECISION * noise * np.eye(len(sharing))
        sharing[:, target] += np.linalg.solve(given.T @ given + penalty, given.T @ errors[known])
    return sharing
