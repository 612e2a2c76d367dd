"""Splitting rows into training and test sets. A polymer's rows stay together."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError, TableError
from polyloop.progress import log
from polyloop.tables.numbers import is_missing
from polyloop.tables.table import Table, as_text, fold

MAX_SPLITS = 1_000


@dataclass(frozen=True)
class Split:
    label: str
    train: Array
    test: Array
    train_size: float | None = None  # the share of the polymers asked for, in a Monte Carlo split

    @classmethod
    def of(cls, label: str, in_test: Array, train_size: float | None = None) -> "Split":
        return cls(label, np.flatnonzero(~in_test), np.flatnonzero(in_test), train_size)


def number_groups(keys: Iterable[Hashable]) -> Array:
    """For each row, the number of its key in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _shuffled(groups: Array, seed: Sequence[int]) -> Array:
    return np.random.default_rng(seed).permutation(int(groups.max()) + 1)[groups]


def k_fold(groups: Array, folds: int, seed: int) -> list[Split]:
    if not 2 <= folds <= min(groups.max() + 1, MAX_SPLITS):
        raise PolyloopError(
            f"Cannot make {folds} folds of {groups.max() + 1} different polymers; give from 2 to "
            f"one for each polymer, and at most {MAX_SPLITS:,}."
        )
    numbers = _shuffled(groups, [seed]) % folds
    return [Split.of(str(number), numbers == number) for number in range(folds)]


def monte_carlo(groups: Array, sizes: Sequence[float], repeats: int, seed: int) -> list[Split]:
    """Random splits. Within one repeat, a larger training set holds the smaller ones."""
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
            in_test = _shuffled(groups, [seed, repeat]) >= round(size * count)
            splits.append(Split.of(str(repeat), in_test, size))
    return splits


def by_column(groups: Array, table: Table, column: str) -> list[Split]:
    """The user's own folds. A row with no label is always in the training set."""
    labels = np.array([fold(as_text(cell)) for cell in table[column]], object)
    folds = sorted({each for each in labels if not is_missing(each)}, key=lambda x: (len(x), x))
    if len(set(labels)) < 2 or not 1 <= len(folds) <= MAX_SPLITS:
        raise TableError(
            f"The column '{column}' has {len(folds):,} fold labels; it takes 2 to {MAX_SPLITS:,}."
        )
    splits = [Split.of(label, labels == label) for label in folds]
    if unlabelled := len(labels) - sum(len(split.test) for split in splits):
        log.warning(
            "%s rows have no fold; they are trained on and never scored.", f"{unlabelled:,}"
        )
    if seen := sum(int(np.isin(groups[s.test], groups[s.train]).sum()) for s in splits):
        log.warning("%s rows share their polymer with a row of another fold.", f"{seen:,}")
    return splits
