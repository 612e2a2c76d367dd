"""Finding the columns of a copolymer's shares, and the unit that each belongs to."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from polyloop.errors import TableError, shorten
from polyloop.polymer.naming.compounds import ambiguity
from polyloop.polymer.naming.polymers import is_ambiguous
from polyloop.polymer.notation.options import Notation
from polyloop.polymer.notation.unmarked import is_molecule
from polyloop.tables.numbers import is_missing, is_number
from polyloop.tables.roles.share_values import share_amounts
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import mark_of, names_comonomer, share_title, split_comonomer, words_of

_UNIT_WORDS = {"unit", "monomer", "comonomer", "polymer", "component", "m"}
# With any other word, as in "reactivity ratio 1" or "water content 1", a column is no share.
_QUALIFIERS = {"feed", "copolymer", "nmr", "actual", "measured", "nominal", "final", "target"}
_SAMPLE = 200  # how many rows are examined, and how many columns are tried as comonomers


@dataclass(frozen=True)
class ComonomerColumns:
    """Where a table has one of a copolymer's units, and that unit's share.

    Attributes
    ----------
    unit : int or str
        The column of the unit, or the unit itself if the title of its shares names it.
    share : int or None
        The column of its share, or None if it takes what the other units leave.
    """

    unit: int | str
    share: int | None


def find_shares(table: Table, units: Sequence[int]) -> list[ComonomerColumns]:
    """Pair the columns `units` with the columns whose titles name their shares.

    Return an empty list unless all the units, or all but one, have a share.
    """
    beside = {unit: unit + 1 for unit in units if unit + 1 < len(table.header)}
    bare = [share_title(table.header[n]) for n in beside.values()]
    if len(bare) == len(units) > 1 and all(share and not share.key for share in bare):
        return _assigned(table, units, beside)  # "monomer 1, mol%, monomer 2, mol%"
    sets: dict[tuple[str, ...], dict[int, int]] = {}
    for column, title in enumerate(table.header):
        if column in units or not (share := share_title(title)):
            continue
        if (unit := _owner(table, units, share.key)) is not None:
            own = {*words_of(table.header[unit]), *_UNIT_WORDS}
            rest = tuple(word for word in share.key if word not in own)
            if set(rest) <= _QUALIFIERS:
                kind = (*rest, *share.kind)  # f1 is the feed's, and F1 the copolymer's
                if unit in sets.get(kind, ()):  # a second share of this unit starts a rival set
                    kind = (*kind, title)
                sets.setdefault(kind, {})[unit] = column
    has_feed = any("feed" in kind for kind in sets)
    for count in (len(units), len(units) - 1):
        fitting = [columns for columns in sets.values() if len(columns) == count]
        fitting = list(sets.values()) if fitting and has_feed else fitting
        if len(fitting) > 1:
            listed = ", ".join(shorten(table.header[min(each.values())]) for each in fitting)
            raise TableError(
                f"Several sets of columns of {table.name} may be the fractions ({listed}); "
                "choose with `fraction_column`."
            )
        if fitting:
            return _assigned(table, units, fitting[0])
    return []


def named_shares(
    table: Table, units: Sequence[int], shares: Sequence[int], notation: Notation
) -> list[ComonomerColumns]:
    """Pair the user's `shares` with the `units` that their titles name, or else in order."""
    if len(units) == 1 and len(named := comonomer_titles(table, shares, notation)) == len(shares):
        return [ComonomerColumns(units[0], None), *named]
    if not 0 < len(units) - 1 <= len(shares) <= len(units):
        raise TableError(
            f"Each polymer column needs a fraction column, but for one; there are {len(units)} "
            f"and {len(shares)}. Name a copolymer's units with `polymer_column`."
        )
    titles = [table.header[n] for n in shares]
    keys = [share.key if (share := share_title(each)) else words_of(each) for each in titles]
    owners = [_owner(table, units, key) for key in keys]
    named_units = [unit for unit in dict.fromkeys(owners) if unit is not None]
    comonomers = [unit for unit in units if "comonomer" in words_of(table.header[unit])]
    order = next((each for each in (named_units, comonomers) if len(each) == len(shares)), units)
    return _assigned(table, units, dict(zip(order, shares, strict=False)))


def comonomer_titles(
    table: Table, columns: Collection[int], notation: Notation
) -> list[ComonomerColumns]:
    """Return those of `columns` that hold numbers under a comonomer, such as "MMA (wt%)"."""

    def is_comonomer(unit: str, rest: str) -> bool:
        if unit in notation.names:
            return True
        if names_comonomer(unit):
            return not (is_ambiguous(unit) or (ambiguity(unit) and not rest))
        return bool(rest or notation.monomers) and not unit.isalpha() and is_molecule(unit)

    named = ((*split_comonomer(table.header[n]), n) for n in columns)
    return [
        ComonomerColumns(unit, n)
        for unit, rest, n in named
        if is_comonomer(unit, rest) and (holds_numbers(table, n) or not _filled_cells(table, n))
    ]


def wide_shares(table: Table, free: Sequence[int], notation: Notation) -> list[ComonomerColumns]:
    """Find the comonomers of a table that has one column of shares under each comonomer's name.

    A column with an unknown name is included if it brings the rows' sums closer to the whole.
    `free` are the columns that have no other role.
    """
    if not (found := comonomer_titles(table, free, notation)):
        return []
    sample, taken = table.take(range(min(len(table), _SAMPLE))), {each.share for each in found}
    total = share_amounts(sample, [n for n in free if n in taken]).sum(axis=0)
    usual = np.median(total) if len(total) else 0
    whole = 100 if usual > 2.1 else 1
    whole *= 1 + (usual > 1.5 * whole)  # diols and diacids may each add up to the whole
    for column in (n for n in free[:_SAMPLE] if n not in taken and holds_numbers(table, n)):
        with suppress(TableError):  # its decimal sign may be ambiguous
            (amounts,) = share_amounts(sample, [column])
            gain = (abs(total - whole) - abs(total + amounts - whole)) / whole
            if gain.max() > 1e-3 and gain.min() > -2e-3 and amounts.min() >= 0:
                found.append(ComonomerColumns(split_comonomer(table.header[column])[0], column))
                total = total + amounts
    return found


def _owner(table: Table, units: Sequence[int], key: Sequence[str]) -> int | None:
    """Return the one unit that the words `key` of a share's title name, or None."""
    marks = {unit: mark_of(table.header[unit]) for unit in units}
    found = [unit for unit, mark in marks.items() if mark and mark in key]
    if len(found) != 1:
        found = [unit for unit in units if key and set(key) <= set(words_of(table.header[unit]))]
    return found[0] if len(found) == 1 else None


def _assigned(table: Table, units: Sequence[int], shares: dict[int, int]) -> list[ComonomerColumns]:
    """Pair units with `shares`, refusing a title like x1 beside units that are numbered from 0."""
    counts_from_0 = mark_of(table.header[units[0]]) == "0" and units[0] not in shares
    for title in (table.header[n] for n in shares.values()):
        if counts_from_0 and words_of(title) in (("x", "1"), ("f", "1"), ("w", "1")):
            raise TableError(
                f"{shorten(title)} in {table.name} may be the share of the first unit or of the "
                "one numbered 1; number the units from 1, or give each its share."
            )
    return [ComonomerColumns(unit, shares.get(unit)) for unit in units]


def holds_numbers(table: Table, column: int) -> bool:
    """Return whether most of the filled cells at the top of a column are numbers."""
    cells = _filled_cells(table, column)
    return 2 * sum(map(is_number, cells)) > len(cells)


def _filled_cells(table: Table, column: int) -> list[str]:
    return [text for text in map(as_text, table.columns[column][:_SAMPLE]) if not is_missing(text)]
