"""Rows in memory: the `Inputs` that a model predicts for, and the `Dataset` that it learns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from polyloop.arrays import Array, Arrays
from polyloop.data.conditions import Condition
from polyloop.data.groups import number_groups
from polyloop.data.scales import Scale
from polyloop.data.targets import TargetColumn
from polyloop.errors import shorten
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.colours import distinct


@dataclass(frozen=True)
class Inputs:
    """Polymers, each under its conditions. A small molecule is a condition, given as SMILES."""

    polymers: PolymerBatch
    condition_values: Arrays = field(default_factory=dict)  # (rows,) by each condition's name

    def __len__(self) -> int:
        return len(self.polymers)

    def __getitem__(self, rows: Array) -> Inputs:
        values = {name: each[rows] for name, each in self.condition_values.items()}
        return Inputs(self.polymers.take(rows), values)

    def condition_keys(self) -> list[Array]:
        """Return each condition's values as texts, which are equal where both are gaps too."""
        return [each.astype(str) for each in self.condition_values.values()]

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
    columns: Sequence[TargetColumn]
    conditions: Sequence[Condition]
    row_numbers: Array  # by which messages name the rows
    sample_weight: Array | None = None  # (rows,)
    # (rows, targets, 2): the least and the greatest that each value can be, if some are not exact.
    # ">300" has 300 and infinity, and the value 300. A range's value is its middle.
    limits: Array | None = None

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array) -> Dataset:
        names = ("inputs", "values", "row_numbers", "sample_weight", "limits")
        given = {name: each for name in names if (each := getattr(self, name)) is not None}
        return replace(self, **{name: each[rows] for name, each in given.items()})

    @property
    def polymers(self) -> PolymerBatch:
        """The polymer of each row."""
        return self.inputs.polymers

    @property
    def targets(self) -> list[str]:
        """The names of its targets."""
        return [column.name for column in self.columns]

    @cached_property
    def sizes(self) -> Array:
        """The `Inputs.unit_sizes` for its targets: (rows, targets)."""
        return self.inputs.unit_sizes([column.per_unit for column in self.columns])

    @cached_property
    def scales(self) -> list[Scale]:
        """The scale that suits each target, as these rows show."""
        return [
            Scale() if c.classes else Scale.of(c.name, c.unit, each[~np.isnan(each)], c.scale)
            for c, each in zip(self.columns, (self.values / self.sizes).T, strict=True)
        ]

    @property
    def ranges(self) -> Array:
        """Each value, then the least and the greatest that it can be: (3, rows, targets)."""
        ends = [self.values] * 2 if self.limits is None else np.moveaxis(self.limits, 2, 0)
        return np.array([self.values, *ends])

    def with_ranges(self, ranges: Array) -> Dataset:
        """Return the same rows with other `ranges`."""
        limits = np.dstack(list(ranges[1:])) if (ranges[1] < ranges[2]).any() else None
        return replace(self, values=ranges[0], limits=limits)

    @cached_property
    def scaled(self) -> Array:
        """The `ranges` on the targets' `scales`, and per heavy atom where a target is per unit.

        On a logarithmic scale, a 0 is a limit: less than the least value that was measured.
        """
        found = self.ranges / self.sizes
        for scale, each in zip(self.scales, np.moveaxis(found, 2, 0), strict=True):
            each[:] = scale.forward(each)
            if (zeros := np.isneginf(each[0])).any():
                least = min(each[0, np.isfinite(each[0])], default=0)
                each[::2, zeros] = np.maximum(each[::2, zeros], least)
        return np.asarray(found)

    @cached_property
    def measured(self) -> Array:
        """The `values` that predictions can be scored against, which leaves out the limits."""
        return np.where(np.isfinite(self.scaled).all(axis=0), self.values, np.nan)

    @cached_property
    def polymer_groups(self) -> Array:
        """A number for each row, which the rows of the same polymer share."""
        return distinct(self.polymers.identities)[1]

    @cached_property
    def cases(self) -> Array:
        """A number for each row, which those of the same polymer and conditions share."""
        return number_groups(zip(self.polymer_groups, *self.inputs.condition_keys(), strict=True))

    def replicates(self, rows: Iterable[int], *labels: Sequence[str]) -> list[list[int]]:
        """Group those of `rows` that have exactly the same chain, conditions and `labels`."""
        groups: dict[Any, list[int]] = {}
        given: list[Any] = [*self.inputs.condition_keys(), *labels]
        for row in rows:
            groups.setdefault((self.polymers[row], *(each[row] for each in given)), []).append(row)
        return list(groups.values())

    def written(self, row: int, place: int) -> str:
        """Write one row's value of the target at `place`: a class, a number or its limits."""
        value = self.values[row, place]
        low, high = (value, value) if self.limits is None else self.limits[row, place]
        if classes := self.columns[place].classes:
            return classes[int(value)]
        if np.isinf(high - low):
            return f"{'>' if np.isinf(high) else '<'}{value:.4g}"
        return f"{value:.4g}" if low == high else f"{low:.4g} to {high:.4g}"

    def fault(self, row: int, cause: str) -> Fault:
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
