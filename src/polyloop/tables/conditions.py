"""Reading conditions: the numbers, categories and small molecules that go with each polymer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from polyloop.arrays import Array, Arrays
from polyloop.data.conditions import LENGTH, Condition, ScaledCondition
from polyloop.data.dataset import Inputs
from polyloop.data.units import is_temperature_unit, is_unit, same_unit, unit_in_title
from polyloop.errors import PolyloopError, PolymerError, TableError, fold, nearest, shorten
from polyloop.graph.batch import PolymerBatch
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.notation.reading import stated_length
from polyloop.polymer.notation.small_molecules import read_molecule
from polyloop.polymer.polymer import Polymer
from polyloop.tables.categories import find_level, is_gap, levels_of
from polyloop.tables.limits import ranges_in
from polyloop.tables.numbers import is_missing, is_numeric, style_of
from polyloop.tables.table import Column, Table, as_text
from polyloop.tables.titles import words_of

MAX_CATEGORIES = 100
_NO_MOLECULE = {"0", "no", "neat", "pure", "bulk"}
_LINEAR_WORDS = {"t", "temp", "temperature", "celsius", "c", "degc", "%", "phr", "fraction", "ph"}


class Source(NamedTuple):
    """The column that holds a condition's cells.

    Attributes
    ----------
    table : Table
        The user's table, or one made by `beside`.
    place : int
        The column's index in that table.
    """

    table: Table
    place: int

    @classmethod
    def beside(cls, table: Table, name: str, cells: Column) -> Source:
        """Make a source from `cells`, which go with the rows of `table` but are not in it."""
        return cls(replace(table, header=[name], columns=[cells], styles={}), 0)


def condition_in(name: str, source: Source, rows: Sequence[int]) -> Condition:
    """Decide whether a column is a number or a category, from its cells at the indices `rows`.

    It is a number if most of those cells are, so a stray "high" is a bad cell and not a category.
    """
    cells = source.table.columns[source.place]
    texts = [text for text in (as_text(cells[n]) for n in rows) if not is_gap(text)]
    if 2 * sum(map(is_numeric, texts)) >= len(texts):
        read, unit = ranges_in(*source), style_of(*source).unit
        if 2 * sum(row in read.faults for row in rows) <= len(texts):  # 1a and 1b are labels
            # A temperature or a loading may start near 0 by chance, and so seem to span decades.
            is_linear = not _LINEAR_WORDS.isdisjoint(words_of(f"{name} {unit}"))
            return Condition(name, unit=unit, is_linear=is_linear or is_temperature_unit(unit))
    if len(levels := levels_of(texts)) > MAX_CATEGORIES:
        raise TableError(
            f"The column '{name}' has {len(levels):,} different words; "
            f"the limit for a category is {MAX_CATEGORIES}."
        )
    return Condition(name, tuple(levels))


def _read_levels(condition: Condition, source: Source) -> tuple[Array, dict[int, str]]:
    """Return the index of each cell's level, and the causes for unknown ones by row index."""
    texts, levels = list(map(as_text, source.table.columns[source.place])), condition.levels
    spell = fold if condition.ignores_case else str
    number = {text: find_level(spell(text), levels) for text in set(texts)}
    causes = {
        index: f"{shorten(text)} is no known category; use {', '.join(levels)}"
        for index, text in enumerate(texts)
        if number[text] is None and not is_gap(text)
    }
    return np.array([number[text] for text in texts], float), causes


def _read_numbers(condition: Condition, source: Source) -> tuple[Array, dict[int, str]]:
    """Read a numeric condition, refusing a column whose unit is not the condition's.

    A range counts as its middle, and a limit as itself.
    """
    unit, own = style_of(*source).unit, condition.unit or unit_in_title(condition.name)
    is_in_title = unit == unit_in_title(source.table.header[source.place])
    if unit and not same_unit(unit, own) and (is_unit(own) or not is_in_title):
        taken = f"in {own}" if own else "as a bare number, in its training table's unit"
        raise TableError(f"The model takes '{condition.name}' {taken}, and not in {unit}.")
    read = ranges_in(*source)
    return read.values, read.faults


def _read_molecules(source: Source, names: LabNames) -> tuple[Array, dict[int, str]]:
    """Return each cell's SMILES, or "" for none; and the causes for unknown ones by row index."""
    texts, smiles, causes = list(map(as_text, source.table.columns[source.place])), {}, {}
    for text in set(texts):
        try:
            smiles[text] = (
                "" if fold(text) in _NO_MOLECULE or is_missing(text) else read_molecule(text, names)
            )
        except PolymerError as error:
            smiles[text], causes[text] = "", str(error)
    faults = {row: causes[text] for row, text in enumerate(texts) if text in causes}
    return np.array([smiles[text] for text in texts], object), faults


def read_conditions(
    conditions: Sequence[Condition], sources: Sequence[Source], names: LabNames
) -> tuple[Arrays, dict[int, str]]:
    """Return each condition's values by its name, and each bad row's first fault by row index."""
    found, faults = {}, dict[int, str]()
    for each, source in zip(conditions, sources, strict=True):
        if each.is_molecule:
            found[each.name], causes = _read_molecules(source, names)
        else:
            found[each.name], causes = (_read_levels if each.levels else _read_numbers)(
                each, source
            )
        unread = {row: f"for {each.name}, {cause}" for row, cause in causes.items()}
        faults = each.value_faults(found[each.name]) | unread | faults
    return found, faults


def find_source(name: str, table: Table, texts: Sequence[str], fixed: Any = None) -> Source | None:
    """Find the cells of the condition `name`, or return None if nothing gives them.

    A `fixed` value replaces the table's column. For the degree of polymerization, a value that a
    polymer's own text states in `texts` comes before both.
    """
    column = Source(table, table.find(name)) if table.matches(name) else None
    if fixed is not None:
        # The file's delimiter says nothing about the decimal sign of a value that the user typed.
        typed = replace(table, layout=replace(table.layout, delimiter=""))
        column = Source.beside(typed, name, [fixed] * len(table))
    if name != LENGTH or not any(own := list(map(stated_length, texts))):
        return column
    cells = ranges_in(*column).values if column else [None] * len(table)
    lengths = [_as_number(length) or cell for length, cell in zip(own, cells, strict=True)]
    return Source.beside(table, name, lengths)


def _as_number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def fixed_values(conditions: Sequence[Condition], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return `given` with its keys spelled as the conditions' names, refusing unknown keys."""
    given = dict(given)  # the command line gives pairs
    names = {fold(condition.name): condition.name for condition in conditions}
    for name in given:
        if fold(name) not in names:
            raise TableError(
                f"The model has no condition '{name}'.{nearest(name, names.values(), 0)}"
            )
    return {names[fold(name)]: value for name, value in given.items()}


def condition_source(
    condition: ScaledCondition, table: Table, texts: Sequence[str], fixed: Mapping[str, Any]
) -> Source:
    """Find the cells of a condition that a model needs, or raise `TableError`."""
    if (source := find_source(condition.name, table, texts, fixed.get(condition.name))) is None:
        if condition.name == LENGTH and condition.gaps:  # no length is stated, as in training
            return Source.beside(table, LENGTH, [None] * len(table))
        raise TableError(
            f"The model needs '{condition.name}' (trained on {condition.known}). "
            "Give it as a column, "
            f'or for all rows with `conditions={{"{condition.name}": VALUE}}`.'
        )
    return source


def inputs_of(
    polymer: Polymer,
    conditions: Sequence[ScaledCondition],
    given: Mapping[str, Any],
    names: LabNames,
) -> Inputs:
    """Return a model's inputs for one polymer under the `given` conditions, refusing bad values."""
    fixed, table = fixed_values(conditions, given), Table.of({"": [None]})
    sources = [condition_source(each, table, [polymer.written], fixed) for each in conditions]
    values, faults = read_conditions(conditions, sources, names)
    if faults:
        raise PolyloopError(f"The conditions cannot be used: {faults[0]}.")
    return Inputs(PolymerBatch([polymer]), values)
