"""The training polymers of a model that holds them, and the nearest of them to a new one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyloop.arrays import Array, Arrays, StateDict, blocks, fields_only
from polyloop.data.conditions import Condition
from polyloop.data.dataset import Dataset
from polyloop.errors import PolymerError
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import SparseCounts, tanimoto
from polyloop.polymer.polymer import Polymer

_PAIRS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class TrainingSet:
    """The rows that a model was trained on, with the polymers as text."""

    texts: Sequence[str]
    values: Array  # (rows, targets) as they were given
    condition_values: Arrays  # (rows,) by each condition's name

    __getstate__ = fields_only

    @classmethod
    def of(cls, dataset: Dataset) -> TrainingSet:
        """Keep the rows of `dataset`, with each polymer as it was written or built."""
        given = {
            each.name: dataset.inputs.condition_values[each.name] for each in dataset.conditions
        }
        return cls([each.portable for each in dataset.polymers], dataset.values, given)

    @cached_property
    def _by_row(self) -> dict[int, Polymer]:
        """The polymers by row. A file that holds a text which is refused must open all the same."""
        found = {}
        for row, text in enumerate(self.texts):
            with suppress(PolymerError):
                found[row] = Polymer(text)
        return found

    @property
    def rows(self) -> list[int]:
        """The numbers of the rows that `polymers` come from."""
        return list(self._by_row)

    @property
    def polymers(self) -> PolymerBatch:
        """The polymers of the texts that can be read."""
        return PolymerBatch(self._by_row.values())

    @cached_property
    def _counts(self) -> SparseCounts:
        return self.polymers.environments.roots()

    def nearest(self, polymers: PolymerBatch, count: int) -> Arrays:
        """Find the rows most like each polymer, as the three `near_` arrays of a `Prediction`."""
        new, texts = polymers.environments.roots(), np.array(self.texts, object)[self.rows]
        size, by_target = len(polymers), self.values[self.rows].T
        near = np.full((size, len(by_target), count), "", object)
        found, similarities = np.full((2, *near.shape), np.nan)
        for rows in blocks(np.arange(size), _PAIRS_AT_ONCE // len(texts) + 1):
            similarity = tanimoto(new[rows], self._counts).round(6)
            for target, values in enumerate(by_target):
                known = np.flatnonzero(~np.isnan(values))
                best = known[np.argsort(-similarity[:, known], axis=1, kind="stable")[:, :count]]
                at = rows, target, slice(len(known))
                near[at], found[at] = texts[best], values[best]
                similarities[at] = np.take_along_axis(similarity, best, axis=1).round(3)
        return {"near_polymers": near, "near_values": found, "near_similarities": similarities}

    def state_dict(self) -> StateDict:
        """Return its texts and arrays for saving."""
        given = {
            f"condition-{n}": "\n".join(each) if each.dtype == object else each
            for n, each in enumerate(self.condition_values.values())
        }
        texts = "\n".join(" ".join(text.split()) for text in self.texts)
        return {"polymers": texts, "values": self.values, **given}

    @classmethod
    def from_state_dict(
        cls, state: StateDict, targets: int, conditions: Sequence[Condition]
    ) -> TrainingSet:
        """Rebuild a saved training set."""
        texts = str(state["polymers"]).split("\n")
        values = np.asarray(state["values"], float).reshape(len(texts), targets)
        given = {}
        for n, each in enumerate(conditions):
            part = state[f"condition-{n}"]
            cells = np.array(str(part).split("\n"), object) if each.is_molecule else part
            given[each.name] = np.asarray(cells, object if each.is_molecule else float).reshape(
                len(texts)
            )
        return cls(texts, values, given)
