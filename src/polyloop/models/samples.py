"""Rows as a model sees them."""

from dataclasses import dataclass
from typing import Any

from polyloop.arrays import Array
from polyloop.graph.atom_environments import AtomEnvironments


@dataclass(frozen=True)
class Samples:
    """Nothing in here is fitted, so folds share it."""

    inputs: Any  # the learner's
    levels: Array  # (rows, conditions)
    sizes: Array  # (rows, targets), from `unit_sizes`
    borrowed: Array  # (rows, targets of the model that it starts from), standardised
    surroundings: AtomEnvironments
    stated: Array  # (rows, statements)

    def __getitem__(self, rows: Array) -> "Samples":
        return Samples(*(each[rows] for each in vars(self).values()))
