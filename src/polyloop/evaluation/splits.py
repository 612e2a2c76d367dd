"""Split rows into training and test sets.

Unless a function says otherwise, `groups` numbers each row's polymer from 0, so that the rows of
one polymer can be kept on one side of a split.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.data.groups import balanced_folds, shuffled
from polyloop.errors import PolyloopError, TableError, fold
from polyloop.runtime.progress import log
from polyloop.tables.categories import levels_of
from polyloop.tables.numbers import is_missing
from polyloop.tables.table import Column, as_text

MAX_SPLITS = 1_000


@dataclass(frozen=True)
class Split:
    """A `Split` divides the rows of a table into a training set and a test set.

    Attributes
    ----------
    label : str
        The name of the fold or the number of the repeat.
    train, test : array of int
        The indices of the rows in each set.
    train_size : float or None
        The share of the polymers that a Monte Carlo split was asked to train on.
    """

    label: str
    train: Array
    test: Array
    train_size: float | None = None

    @classmethod
    def of(cls, label: str, in_test: Array, train_size: float | None = None) -> Split:
        """Make a split from a Boolean mask of the test rows."""
        return cls(label, np.flatnonzero(~in_test), np.flatnonzero(in_test), train_size)


def k_fold(groups: Array, folds: int, seed: int) -> list[Split]:
    """Deal the polymers at random into folds, and return a split that tests on each fold."""
    if not 2 <= folds <= min(groups.max() + 1, MAX_SPLITS):
        raise PolyloopError(
            f"Cannot make {folds} folds of {groups.max() + 1} different polymers; give from 2 to "
            f"one for each polymer, and at most {MAX_SPLITS:,}."
        )
    numbers = shuffled(groups, [seed]) % folds
    return [Split.of(str(number), numbers == number) for number in range(folds)]


def monte_carlo(groups: Array, sizes: Sequence[float], repeats: int, seed: int) -> list[Split]:
    """Make `repeats` random splits for each of the training shares in `sizes`.

    Within one repeat, a larger training set contains the smaller ones.
    """
    if not 1 <= repeats * len(sizes) <= MAX_SPLITS:
        raise PolyloopError(f"The number of splits must be from 1 to {MAX_SPLITS:,}.")
    count = int(groups.max()) + 1
    splits = []
    for size in sizes:
        if not (0 < size < 1 and 2 <= round(size * count) < count):
            raise PolyloopError(
                f"A training share of {size:g} does not split {count} polymers; give a number "
                "between 0 and 1 that leaves two or more to train on and one to test on."
            )
        for repeat in range(repeats):
            in_test = shuffled(groups, [seed, repeat]) >= round(size * count)
            splits.append(Split.of(str(repeat), in_test, size))
    return splits


def whole_groups(groups: Array, folds: int, seed: int, kind: str) -> list[Split]:
    """Make folds of similar size that keep each group, such as a cluster, in one fold.

    Here `groups` numbers each row's group, and a row of group -1 is always in the training set.
    `kind` is what an error message calls the groups.
    """
    names = np.unique(groups[groups >= 0])
    if not 2 <= folds <= min(len(names), MAX_SPLITS):
        raise PolyloopError(
            f"Cannot make {folds} folds of {len(names)} {kind}; give `folds` from 2 to that "
            f"number, and at most {MAX_SPLITS:,}."
        )
    numbers = balanced_folds(groups, folds, seed)
    return [Split.of(str(number), numbers == number) for number in range(folds)]


def extremes(groups: Array, values: Array) -> list[Split]:
    """Make two splits, which test on the polymers with the highest and lowest fifth of values."""
    means = np.bincount(groups, values) / np.bincount(groups)
    if len(means) < 5:
        raise PolyloopError("Extrapolation takes five different polymers or more.")
    ranks, tested = np.argsort(np.argsort(means, kind="stable"))[groups], len(means) // 5
    return [Split.of("high", ranks >= len(means) - tested), Split.of("low", ranks < tested)]


def by_column(groups: Array, cells: Column, column: str) -> list[Split]:
    """Make a split for each fold label in `cells`, which are those of the user's `column`.

    A row with no label is always in the training set.
    """
    labels, folds = _labels(cells)
    if len(set(labels)) < 2 or not 1 <= len(folds) <= MAX_SPLITS:
        raise TableError(
            f"The column '{column}' has {len(folds):,} fold labels; it takes 2 to {MAX_SPLITS:,}."
        )
    return _checked([Split.of(label, labels == label) for label in folds], groups)


def by_group(
    groups: Array, cells: Column, column: str, folds: int | None, seed: int
) -> list[Split]:
    """Make folds that keep together the rows with one label in `cells`, those of `column`.

    There are five folds by default, or fewer if there are fewer labels. A row with no label is
    always in the training set.
    """
    labels, names = _labels(cells)
    number = {name: n for n, name in enumerate(names)}
    numbers = np.array([number.get(label, -1) for label in labels])
    folds = int(np.clip(len(names), 2, 5)) if folds is None else folds
    return _checked(whole_groups(numbers, folds, seed, f"groups in '{column}'"), groups)


def _labels(cells: Column) -> tuple[Array, list[str]]:
    """Return each row's label, and the distinct labels that do not mean a missing value."""
    texts = list(map(as_text, cells))
    levels = set(levels_of(texts))
    labels = np.array([text if text in levels else fold(text) for text in texts], object)
    return labels, sorted({x for x in labels if not is_missing(x)}, key=lambda x: (len(x), x))


def _checked(splits: list[Split], groups: Array) -> list[Split]:
    """Return the splits, after warning of rows in no fold and of polymers in several folds."""
    if unlabelled := len(groups) - sum(len(split.test) for split in splits):
        log.warning(
            "%s rows have no fold; they are trained on and never scored.", f"{unlabelled:,}"
        )
    if seen := sum(int(np.isin(groups[s.test], groups[s.train]).sum()) for s in splits):
        log.warning("%s rows share their polymer with a row of another fold.", f"{seen:,}")
    return splits
