"""The training polymers of a model that holds them, and the nearest of them to a new one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyloop.arrays import Array, StateDict, shaped
from polyloop.errors import PolymerError
from polyloop.graph.atom_environments import AtomEnvironments
from polyloop.graph.sparse_counts import SparseCounts, tanimoto
from polyloop.polymer.polymer import Polymer

_PAIRS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class TrainingSet:
    texts: Sequence[str]
    values: Array  # (rows, targets) as they were given
    levels: Array  # (rows, conditions)

    @cached_property
    def _by_row(self) -> dict[int, Polymer]:
        """A saved model may hold a text that is refused today, and must open all the same."""
        found = {}
        for row, text in enumerate(self.texts):
            with suppress(PolymerError):
                found[row] = Polymer(text)
        return found

    @property
    def rows(self) -> list[int]:
        """The rows of `polymers`."""
        return list(self._by_row)

    @property
    def polymers(self) -> list[Polymer]:
        return list(self._by_row.values())

    @cached_property
    def _tally(self) -> SparseCounts:
        return AtomEnvironments.of(self.polymers).roots()

    def nearest(self, polymers: AtomEnvironments, count: int) -> Array:
        """(polymers, targets, count, 3): a text, its value and its similarity, or None."""
        new, texts = polymers.roots(), np.array(self.texts, object)[self.rows]
        size, by_target = new.amounts.shape[0], self.values[self.rows].T
        found = np.full((size, self.values.shape[1], count, 3), None)
        for rows in np.array_split(
            np.arange(size), min(size * len(texts) // _PAIRS_AT_ONCE + 1, size)
        ):
            similarity = tanimoto(new[rows], self._tally).round(6)
            for target, values in enumerate(by_target):
                known = np.flatnonzero(~np.isnan(values))
                best = known[np.argsort(-similarity[:, known], axis=1, kind="stable")[:, :count]]
                alike = np.take_along_axis(similarity, best, axis=1).round(3)
                found[rows, target, : len(known)] = np.dstack([texts[best], values[best], alike])
        return found

    def state_dict(self) -> StateDict:
        return {
            "polymers": "\n".join(" ".join(text.split()) for text in self.texts),
            "values": self.values,
            "levels": self.levels,
        }

    @classmethod
    def from_state_dict(cls, parts: StateDict, targets: int, conditions: int) -> "TrainingSet":
        texts = str(parts["polymers"]).split("\n")
        values = np.asarray(parts["values"], float).reshape(len(texts), targets)
        return cls(texts, values, shaped(parts, "levels", len(texts), conditions))
