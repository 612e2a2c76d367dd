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
