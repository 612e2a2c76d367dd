"""Chain lengths that a table gives in a column: Xn, or the molar mass Mn."""

import re
from collections.abc import Collection
from unicodedata import normalize

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conditions import LENGTH
from polyloop.data.conversion import convert, unit_under_log
from polyloop.errors import TableError
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.progress import log
from polyloop.tables.limits import ranges_in
from polyloop.tables.numbers import read_numbers, style_of
from polyloop.tables.table import Table

_MN = re.compile(r"\s*m_?n(?:[ ,_]+(?:gpc|sec|nmr))?\s*(?:[(\[/,_ ]\s*(.*?)[)\]]?)?\s*", re.I)


def column_lengths(table: Table) -> Array:
    """Return the degrees of polymerization that a column Xn gives, with NaN where it does not."""
    has_column = len(table.matches(LENGTH)) == 1
    return read_numbers(table[LENGTH]).values if has_column else np.full(len(table), np.nan)


def mass_column(table: Table, used: Collection[int]) -> tuple[int, float] | None:
    """Find the column of Mn, other than the `used` ones, and its unit in g/mol.

    A column with no unit is not taken, since 400 may be an oligomer or 400 kg/mol.
    """
    found = []
    for place, title in enumerate(table.header):
        if place not in used and (match := _MN.fullmatch(normalize("NFKC", title))):
            unit = match[1] or style_of(table, place).unit
            factor = convert(1, unit.casefold().replace("da", "Da"), "g/mol")
            if factor and not unit_under_log(unit.casefold()):
                found.append((place, factor))
            elif "mw" not in unit.casefold():
                log.warning(
                    "The column '%s' is not in g/mol or kg/mol, so all chains are taken as long. "
                    "If it holds molar masses, title it as in 'Mn (g/mol)'.",
                    title,
                )
    if len(found) > 1:
        titles = " and ".join(f"'{table.header[place]}'" for place, _ in found)
        raise TableError(f"{table.name} gives Mn in {titles}; rename all but one.")
    return found[0] if found else None


def column_masses(table: Table, column: tuple[int, float] | None) -> tuple[Array, dict[int, str]]:
    """Read a `mass_column` in g/mol, with NaN for a gap. Also say, by row, which cells are bad."""
    if column is None:
        return np.full(len(table), np.nan), {}
    read = ranges_in(table, column[0])
    causes = dict.fromkeys(np.flatnonzero(read.values <= 0).tolist(), "the value must be above 0")
    faults = {row: f"for Mn, {cause}" for row, cause in (causes | read.faults).items()}
    return read.values * column[1], faults


def with_length(polymer: Polymer, length: float, mass: float) -> Polymer:
    """Give a polymer its row's `length` or else its `mass`, unless its own text states a length."""
    if mass > 0 and not length >= 1:
        length = max(mass / polymer.structure.unit_mass, 1)
    return polymer.with_length(length) if length >= 1 else polymer
