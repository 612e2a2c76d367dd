"""Columns that are fed to a model beside the structure: numbers or categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import TableError, nearest, shorten
from polyloop.polymer.notation.reading import stated_length
from polyloop.tables.categories import find_level, levels_of
from polyloop.tables.numbers import is_missing, is_number, numbers_in, read_numbers, style_of
from polyloop.tables.table import Column, Table, as_text, fold
from polyloop.tables.titles import is_unit, same_unit, unit_in_title

MAX_CATEGORIES = 100
LENGTH = "Xn"  # the degree of polymerization


class Source(NamedTuple):
    """Where a condition's cells are."""

    table: Table
    place: int

    @property
    def cells(self) -> Column:
        return self.table.columns[self.place]

    @classmethod
    def beside(cls, table: Table, name: str, cells: Column) -> "Source":
        """Cells for the rows of `table` that are in none of its columns."""
        return cls(replace(table, header=[name], columns=[cells], styles={}), 0)


@dataclass(frozen=True)
class Condition:
    """A condition's name and, for a category, its levels. A level is read as its number."""

    name: str
    levels: tuple[str, ...] = ()
    unit: str = field(default="", kw_only=True)
    ignores_case: bool = field(default=False, kw_only=True)  # even in SMILES, as format 2 did

    @classmethod
    def of(cls, name: str, source: Source, rows: Sequence[int]) -> "Condition":
        """Numbers if most of `rows` are, so that a stray ">300" is a bad cell and no level."""
        texts = [text for text in (as_text(source.cells[n]) for n in rows) if not _is_gap(text)]
        if 2 * sum(map(is_number, texts)) >= len(texts):
            read = numbers_in(*source)
            if 2 * sum(row in read.faults for row in rows) <= len(texts):  # not 1a, 1b and 2c
                return cls(name, unit=style_of(*source).unit)
        if len(levels := levels_of(texts)) > MAX_CATEGORIES:
            raise TableError(
                f"The column '{name}' has {len(levels):,} different words; "
                f"the limit for a category is {MAX_CATEGORIES}."
            )
        return cls(name, tuple(levels))

    @property
    def known(self) -> str:
        """What training saw, in words."""
        return ", ".join(self.levels)

    def objections(self, values: Array) -> dict[int, str]:
        """By place, the values that cannot be used."""
        return {}

    def read(self, source: Source) -> tuple[Array, dict[int, str]]:
        """The cells as numbers, and by place those that are empty or cannot be read."""
        values, causes = self._read_levels(source) if self.levels else self._read_numbers(source)
        gaps = np.flatnonzero(np.isnan(values)).tolist()
        return values, {n: f"for {self.name}, {causes.get(n, 'no value is given')}" for n in gaps}

    def _read_levels(self, source: Source) -> tuple[Array, dict[int, str]]:
        texts = list(map(as_text, source.cells))
        spell = fold if self.ignores_case else str
        number = {text: find_level(spell(text), self.levels) for text in set(texts)}
        causes = {
            place: f"{shorten(text)} is no known category; use {', '.join(self.levels)}"
            for place, text in enumerate(texts)
            if number[text] is None and not _is_gap(text)
        }
        return np.array([number[text] for text in texts], float), causes

    def _read_numbers(self, source: Source) -> tuple[Array, dict[int, str]]:
        unit, own = style_of(*source).unit, self.unit or unit_in_title(self.name)
        is_in_title = unit == unit_in_title(source.table.header[source.place])
        if unit and not same_unit(unit, own) and (is_unit(own) or not is_in_title):
            taken = f"in {own}" if own else "as a bare number, in its training table's unit"
            raise TableError(f"The model takes '{self.name}' {taken}, and not in {unit}.")
        numbers = numbers_in(*source)
        return numbers.values, numbers.faults


def _is_gap(text: str) -> bool:
    return is_missing(text) and fold(text) != "none"  # a filler or a tacticity may be "none"


def read_conditions(
    conditions: Sequence[Condition], sources: Sequence[Source], rows: int
) -> tuple[Array, dict[int, str]]:
    """(rows, conditions), and by place each row's first fault."""
    values, faults = np.empty((rows, len(conditions))), dict[int, str]()
    for place, (condition, source) in enumerate(zip(conditions, sources, strict=True)):
        values[:, place], causes = condition.read(source)
        faults = condition.objections(values[:, place]) | causes | faults
    return values, faults


def find_source(name: str, table: Table, texts: Sequence[str], fixed: Any = None) -> Source | None:
    """A condition's cells: a polymer's own length, or else the `fixed` value, or else a column."""
    column = Source(table, table.find(name)) if table.matches(name) else None
    if fixed is not None:
        # What the user typed is not in the style of the file.
        typed = replace(table, layout=replace(table.layout, delimiter=""))
        column = Source.beside(typed, name, [fixed] * len(table))
    if name != LENGTH or not any(own := list(map(stated_length, texts))):
        return column
    cells = numbers_in(*column).values if column else [None] * len(table)
    lengths = [_as_number(length) or cell for length, cell in zip(own, cells, strict=True)]
    return Source.beside(table, name, lengths)


def with_lengths(table: Table, texts: list[str]) -> list[str]:
    """The polymers with the lengths of a column Xn, so that a model can tell a short chain."""
    if len(table.matches(LENGTH)) != 1:
        return texts
    lengths = read_numbers(table[LENGTH]).values
    pairs = zip(texts, lengths.tolist(), strict=True)
    return [f"{t}~{n:g}" if t and n >= 1 and not stated_length(t) else t for t, n in pairs]


def _as_number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def fixed_values(conditions: Sequence[Condition], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given` under the conditions' own names."""
    given = dict(given)  # the command line gives pairs
    names = {fold(condition.name): condition.name for condition in conditions}
    for name in given:
        if fold(name) not in names:
            raise TableError(
                f"The model has no condition '{name}'.{nearest(name, names.values(), 0)}"
            )
    return {names[fold(name)]: value for name, value in given.items()}


def condition_source(
    condition: Condition, table: Table, texts: Sequence[str], fixed: Mapping[str, Any]
) -> Source:
    """The cells of a model's condition, which it must have."""
    if (source := find_source(condition.name, table, texts, fixed.get(condition.name))) is None:
        raise TableError(
            f"The model needs '{condition.name}' (trained on {condition.known}). "
            "Give it as a column, "
            f'or for all rows with --condition "{condition.name}=VALUE".'
        )
    return source
