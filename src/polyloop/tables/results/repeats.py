"""Computing a row only once, however often a table repeats it."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array, Arrays, concatenate

_MOST_KEPT = 20_000  # rows, whose results wait for their repeats on later pages


class Plan(NamedTuple):
    """Which rows of a page are computed, and where each row's results are then found."""

    kept: int  # how many results of earlier pages come before those of the new rows
    new: list[int]
    places: Array  # (rows,)


class Repeats:
    """A table's recent rows. Its pages are planned ahead, and then filled in the same order."""

    def __init__(self) -> None:
        self._places: dict[Hashable, int] = {}
        self._results: Arrays = {}
        self._file: object = None

    def plan(self, keys: Iterable[Hashable], file: object) -> Plan:
        """Plan the next page. Rows with equal `keys` have equal results.

        Each `file` starts afresh, so that its last digits are the same when it is run by itself.
        """
        if len(self._places) >= _MOST_KEPT or file != self._file:
            self._places, self._file = {}, file
        known = self._places
        kept, places = len(known), np.array([known.setdefault(k, len(known)) for k in keys], int)
        distinct, firsts = np.unique(places, return_index=True)
        return Plan(kept, firsts[distinct >= kept].tolist(), places)

    def filled(self, plan: Plan, computed: Arrays) -> Arrays:
        """Return the results of all rows of a page, given those of its new ones."""
        self._results = concatenate([self._results, computed]) if plan.kept else computed
        if len(plan.new) == len(plan.places):
            return computed
        return {name: each[plan.places] for name, each in self._results.items()}
