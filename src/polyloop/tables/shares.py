"""Finding the columns of a copolymer's shares, whose shares they are, and what they count."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import TableError, shorten
from polyloop.polymer.names import is_ambiguous
from polyloop.polymer.notation import looks_like_polymer
from polyloop.tables.numbers import Numbers, is_missing, is_number, read_numbers, style_of
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import (
    bases_in,
    mark_of,
    says_percent,
    share_title,
    split_comonomer,
    words_of,
)

_UNIT_WORDS = {"unit", "monomer", "comonomer", "polymer", "component", "m"}
_SAMPLE = 200  # rows, and columns that are tried as one more comonomer


@dataclass(frozen=True)
class Comonomer:
    """Where a table has one of a copolymer's units, and its share."""

    unit: int | str  # a column; or the unit itself, where it is the title of its shares
    share: int | None  # a column; with none, it has what the others leave


def find_shares(table: Table, units: Sequence[int]) -> list[Comonomer]:
    """The units with the columns whose titles name all of them, or all but one; or nothing."""
    sets: dict[tuple[str, ...], dict[int, int]] = {}
    for column, title in enumerate(table.header):
        if column in units or not (share := share_title(title)):
            continue
        if (unit := _whose(table, units, share.key)) is not None:
            own = {*words_of(table.header[unit]), *_UNIT_WORDS}
            foreign = tuple(word for word in share.key if word not in own)
            if share.is_explicit or not foreign:
                sets.setdefault((*foreign, *share.kind), {}).setdefault(unit, column)
    for count in (len(units), len(units) - 1):
        fitting = [columns for columns in sets.values() if len(columns) == count]
        if len(fitting) > 1:
            listed = ", ".join(shorten(table.header[min(each.values())]) for each in fitting)
            raise TableError(
                f"Several sets of columns of {table.name} may be the fractions ({listed}); "
                "choose with --fraction-column."
            )
        if fitting:
            return _assigned(table, units, fitting[0])
    return []


def named_shares(table: Table, units: Sequence[int], shares: Sequence[int]) -> list[Comonomer]:
    """The user's columns go to the units that their titles name, or else in their order."""
    if len(units) == 1 and len(named := comonomer_titles(table, shares)) == len(shares):
        return [Comonomer(units[0], None), *named]
    if not 0 < len(units) - 1 <= len(shares) <= len(units):
        raise TableError(
            f"Each polymer column needs a fraction column, but for one; there are {len(units)} "
            f"and {len(shares)}. Name a copolymer's units with --polymer-column."
        )
    titles = [table.header[n] for n in shares]
    keys = [share.key if (share := share_title(each)) else words_of(each) for each in titles]
    owners = [_whose(table, units, key) for key in keys]
    named_units = [unit for unit in dict.fromkeys(owners) if unit is not None]
    order = named_units if len(named_units) == len(shares) else units
    return _assigned(table, units, dict(zip(order, shares, strict=False)))


def comonomer_titles(table: Table, columns: Collection[int]) -> list[Comonomer]:
    """Those of `columns` that hold numbers under a polymer's name, as "PS (wt%)" may."""
    named = ((split_comonomer(table.header[n])[0], n) for n in columns)
    return [
        Comonomer(unit, n)
        for unit, n in named
        if looks_like_polymer(unit) and not is_ambiguous(unit)
        if holds_numbers(table, n) or not _filled_cells(table, n)
    ]


def wide_shares(table: Table, used: Collection[int]) -> list[Comonomer]:
    """One column of shares for each comonomer, with any unknown one that the sums call for."""
    free = [n for n in range(len(table.header)) if n not in used]
    if not (found := comonomer_titles(table, free)):
        return []
    sample, taken = table.take(range(min(len(table), _SAMPLE))), {each.share for each in found}

    def amounts(column: int | None) -> Array:
        assert column is not None
        return np.nan_to_num(share_numbers(sample, column).values)

    def whole_rows(total: object) -> int:
        return int(np.isclose(np.c_[total], [1, 100], rtol=1e-6).sum())

    total = sum(amounts(each.share) for each in found)
    for column in (n for n in free[:_SAMPLE] if n not in taken and holds_numbers(table, n)):
        with suppress(TableError):  # its decimal sign may be in doubt
            if whole_rows(total) < whole_rows(total + amounts(column)) == len(sample):
                return [*found, Comonomer(split_comonomer(table.header[column])[0], column)]
    return found


def share_numbers(table: Table, column: int) -> Numbers:
    """A column's numbers. Whatever its unit is, any cell may end in a plain %."""
    cells = [
        text.removesuffix("%")
        if (text := as_text(cell)).endswith("%") and not bases_in(text)
        else cell
        for cell in table.columns[column]
    ]
    return read_numbers(cells, style_of(table, column))


def basis_of(table: Table, columns: Sequence[int], by_weight: bool) -> str:
    """Either "mole" or "weight", from the titles and the cells' units, or else from `by_weight`."""
    stated = {basis: n for n in columns for basis in bases_in(_words_on_share(table, n))}
    if "volume" in stated:
        raise TableError(
            f"{shorten(table.header[stated['volume']])} in {table.name} holds shares by volume, "
            "which need densities; give them by mole or by weight."
        )
    if "mole" in stated and (by_weight or "weight" in stated):
        other = shorten(table.header[stated["weight"]]) if "weight" in stated else "the option"
        raise TableError(
            f"In {table.name}, {shorten(table.header[stated['mole']])} says that shares are by "
            f"mole, and {other} that they are by weight."
        )
    return "weight" if by_weight or "weight" in stated else "mole"


def whole_of(table: Table, columns: Sequence[int]) -> int | None:
    """100 or 1, which shares add up to; None if none is over 1 and no title says."""
    if any("%" in as_text(cell) for n in columns for cell in table.columns[n]):
        return 100
    values = np.nan_to_num([share_numbers(table, n).values for n in columns])
    if (values > 1).any():
        return 100
    if not any(says_percent(_words_on_share(table, n)) for n in columns):
        return None
    if table.layout.hides_percent and not np.isin(values.sum(axis=0).round(2), (0, 1)).all():
        raise TableError(
            f"The shares in {table.name} may be percentages under 1, or cells that show 0.7 as "
            "70%; say --shares percent or --shares fractions, or save it as .xlsx."
        )
    return 100


def _whose(table: Table, units: Sequence[int], key: Sequence[str]) -> int | None:
    """The one unit that the words of a share's title name."""
    marks = {unit: mark_of(table.header[unit]) for unit in units}
    found = [unit for unit, mark in marks.items() if mark and mark in key]
    if len(found) != 1:
        found = [unit for unit in units if key and set(key) <= set(words_of(table.header[unit]))]
    return found[0] if len(found) == 1 else None


def _assigned(table: Table, units: Sequence[int], shares: dict[int, int]) -> list[Comonomer]:
    counts_from_0 = mark_of(table.header[units[0]]) == "0" and units[0] not in shares
    for title in (table.header[n] for n in shares.values()):
        if counts_from_0 and words_of(title) in (("x", "1"), ("f", "1"), ("w", "1")):
            raise TableError(
                f"{shorten(title)} in {table.name} may be the share of the first unit or of the "
                "one numbered 1; number the units from 1, or give each its share."
            )
    return [Comonomer(unit, shares.get(unit)) for unit in units]


def _words_on_share(table: Table, column: int) -> str:
    """What a column's title and cells say, without the name of a polymer."""
    name, rest = split_comonomer(title := table.header[column])
    return f"{rest if looks_like_polymer(name) else title} {style_of(table, column).unit}"


def holds_numbers(table: Table, column: int) -> bool:
    cells = _filled_cells(table, column)
    return 2 * sum(map(is_number, cells)) > len(cells)


def _filled_cells(table: Table, column: int) -> list[str]:
    return [text for text in map(as_text, table.columns[column][:_SAMPLE]) if not is_missing(text)]
