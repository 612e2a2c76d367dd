"""Rows in memory: the `Inputs` that a model predicts for, and the `Dataset` that it learns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from polyloop.arrays import Array, Arrays
from polyloop.data.conditions import Condition
from polyloop.errors import shorten
from polyloop.graph.batch import PolymerBatch


@dataclass(frozen=True)
class Inputs:
    """Polymers, each under its conditions."""

    polymers: PolymerBatch
    condition_values: Arrays = field(default_factory=dict)  # (rows,) by each condition's name

    def __len__(self) -> int:
        return len(self.polymers)

    def __getitem__(self, rows: Array) -> "Inputs":
        values = {name: each[rows] for name, each in self.condition_values.items()}
        return Inputs(self.polymers.take(rows), values)

    def unit_sizes(self, per_unit: Sequence[bool]) -> Array:
        """Return what each value is divided by to free it from the spelling: (rows, targets).

        That is the unit's number of heavy atoms for a target given `per_unit`, and otherwise 1.
        """
        sizes = [[each.structure.heavy_atoms] for each in self.polymers] if any(per_unit) else 1
        return np.where(per_unit, sizes, np.ones((len(self), 1)))


@dataclass(frozen=True)
class Dataset:
    """Inputs with their measured values."""

    inputs: Inputs
    values: Array  # (rows, targets), NaN for a gap
    targets: Sequence[str]
    per_unit: Sequence[bool]  # whether each target scales with the unit as written
    conditions: Sequence[Condition]
    row_numbers: Array  # by which messages name the rows
    sample_weight: Array | None = None  # (rows,)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array) -> "Dataset":
        names = ("inputs", "values", "row_numbers", "sample_weight")
        given = {name: each for name in names if (each := getattr(self, name)) is not None}
        return replace(self, **{name: each[rows] for name, each in given.items()})

    @property
    def polymers(self) -> PolymerBatch:
        """The polymer of each row."""
        return self.inputs.polymers

    @cached_property
    def sizes(self) -> Array:
        """The `Inputs.unit_sizes` for its targets: (rows, targets)."""
        return self.inputs.unit_sizes(self.per_unit)

    def replicates(self, rows: Iterable[int], *labels: Sequence[str]) -> list[list[int]]:
        """Group those of `rows` that have exactly the same chain, conditions and `labels`."""
        groups: dict[Any, list[int]] = {}
        given: list[Any] = [*self.inputs.condition_values.values(), *labels]
        for row in rows:
            groups.setdefault((self.polymers[row], *(each[row] for each in given)), []).append(row)
        return list(groups.values())

    def fault(self, row: int, cause: str) -> "Fault":
        """Describe what is wrong with the row at a place."""
        return Fault(int(self.row_numbers[row]), self.polymers[row].written, cause)


@dataclass(frozen=True)
class Fault:
    """What is wrong with one row."""

    row: int
    text: str  # the row's polymer
    cause: str

    def __str__(self) -> str:
        return f"row {self.row}{f' ({shorten(self.text)})' if self.text else ''}: {self.cause}"
