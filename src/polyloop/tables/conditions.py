"""Columns that are fed to a model beside the structure: numbers or categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import TableError, nearest, shorten
from polyloop.polymer.notation import split_length
from polyloop.tables.numbers import is_missing, is_number, read_numbers
from polyloop.tables.table import Column, Table, as_text, fold

MAX_CATEGORIES = 100
LENGTH = "Xn"  # the degree of polymerization


@dataclass(frozen=True)
class Condition:
    """A condition's name and, for a category, its levels. A level is read as its number."""

    name: str
    levels: tuple[str, ...] = ()
    ignores_case: bool = field(default=False, kw_only=True)

    @classmethod
    def of(cls, name: str, column: Column) -> "Condition":
        """Numbers if most cells are numbers, so that a stray ">300" is a bad cell and no level."""
        filled = [text for text in map(as_text, column) if not _is_gap(text)]
        if 2 * sum(map(is_number, filled)) >= len(filled):
            return cls(name)
        levels = {fold(text) for text in map(as_text, column) if not _is_gap(text)}
        if len(levels) > MAX_CATEGORIES:
            raise TableError(
                f"The column '{name}' has {len(levels):,} different words; "
                f"the limit for a category is {MAX_CATEGORIES}."
            )
        return cls(name, tuple(sorted(levels)))

    @property
    def known(self) -> str:
        """What training saw, in words."""
        return ", ".join(self.levels)

    def objections(self, values: Array) -> dict[int, str]:
        """By place, the values that cannot be used."""
        return {}

    def read(self, column: Column, decimal_comma: bool) -> tuple[Array, dict[int, str]]:
        """The cells as numbers, and by place those that are empty or cannot be read."""
        if self.levels:
            number = {level: float(n) for n, level in enumerate(self.levels)}
            texts = list(map(as_text, column))
            values = np.array([number.get(fold(text), np.nan) for text in texts])
            causes = {
                place: f"{shorten(text)} is no known category; use {', '.join(self.levels)}"
                for place, text in enumerate(texts)
                if fold(text) not in number and not _is_gap(text)
            }
        else:
            numbers = read_numbers(column, decimal_comma)
            values, causes = numbers.values, numbers.faults
        gaps = np.flatnonzero(np.isnan(values)).tolist()
        return values, {n: f"for {self.name}, {causes.get(n, 'no value is given')}" for n in gaps}


def _is_gap(text: str) -> bool:
    return is_missing(text) and fold(text) != "none"  # a filler or a tacticity may be "none"


def read_conditions(
    conditions: Sequence[Condition], columns: Sequence[Column], rows: int, decimal_comma: bool
) -> tuple[Array, dict[int, str]]:
    """(rows, conditions), and by place each row's first fault."""
    values, faults = np.empty((rows, len(conditions))), dict[int, str]()
    for place, (condition, column) in enumerate(zip(conditions, columns, strict=True)):
        values[:, place], causes = condition.read(column, decimal_comma)
        faults = condition.objections(values[:, place]) | causes | faults
    return values, faults


def lengths(table: Table, texts: Sequence[str]) -> Column:
    """Each row's degree of polymerization: its polymer's `~Xn`, or else its cell of that name."""
    cells = table[LENGTH] if table.matches(LENGTH) else [None] * len(table)
    return [split_length(text)[1] or cell for text, cell in zip(texts, cells, strict=True)]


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


def condition_column(
    condition: Condition, table: Table, texts: Sequence[str], fixed: Mapping[str, Any]
) -> Column:
    """The cells of a model's condition: the `fixed` value for all rows, or else its column."""
    if condition.name in fixed:
        return [fixed[condition.name]] * len(table)
    if condition.name == LENGTH and any("~" in text for text in texts):
        return lengths(table, texts)
    if not table.matches(condition.name):
        raise TableError(
            f"The model needs '{condition.name}' (trained on {condition.known}). "
            "Give it as a column, "
            f'or for all rows with --condition "{condition.name}=VALUE".'
        )
    return table[condition.name]
