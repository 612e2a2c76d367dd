"""Groups of rows that must stay together in a split."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from polyloop.arrays import Array


def number_groups(keys: Iterable[Hashable]) -> Array:
    """Return the number of each row's key, counting keys in the order of their first rows."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def shuffled(groups: Array, seed: int | Sequence[int]) -> Array:
    """Number the groups anew in a random order, and return each row's new number."""
    return np.random.default_rng(seed).permutation(int(groups.max()) + 1)[groups]


def balanced_folds(groups: Array, folds: int, seed: int) -> Array:
    """Deal whole groups into folds of similar size, and return each row's fold.

    The largest group goes to fold 0. A row of group -1 gets the fold -1.
    """
    names, sizes = np.unique(groups[groups >= 0], return_counts=True)
    order = np.random.default_rng(seed).permutation(len(names))
    loads, fold_of = np.zeros(folds), np.full(groups.max() + 2, -1)
    for place in order[np.argsort(-sizes[order], kind="stable")]:
        fold_of[names[place]] = lightest = loads.argmin()
        loads[lightest] += sizes[place]
    return np.asarray(fold_of[groups])
