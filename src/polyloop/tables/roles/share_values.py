"""Reading shares, and deciding whether they are by mole or weight, and percent or fractions."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import TableError, shorten
from polyloop.tables.numbers import Numbers, read_numbers, style_of
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import (
    bases_in,
    names_comonomer,
    says_percent,
    split_comonomer,
    words_of,
)

_BASIS_IN_NOTE = re.compile(
    r"(?:wt|weight|mass|vol|volume)\W{0,2}(?:%|frac|percent)|w/w|v/v|by weight", re.I
)
_SAY_WHICH = 'say `shares="percent"` or `shares="fractions"`'


def share_numbers(table: Table, column: int) -> Numbers:
    """Read a column of shares as numbers. Whatever its unit is, any cell may end in a plain %."""
    cells = [
        text.removesuffix("%")
        if (text := as_text(cell)).endswith("%") and not bases_in(text)
        else cell
        for cell in table.columns[column]
    ]
    return read_numbers(cells, style_of(table, column))


def share_amounts(table: Table, columns: Sequence[int]) -> Array:
    """Return the shares with shape (columns, rows), with 0 for a missing or a bad cell."""
    return np.nan_to_num([share_numbers(table, n).values for n in columns])


def basis_of(table: Table, columns: Sequence[int], by_weight: bool, own: Collection[str]) -> str:
    """Return "mole" or "weight", as the titles, the cells, a column "basis" or `by_weight` say.

    The default is "mole". Shares by volume and statements that conflict are refused. `own` are
    a lab's names, whose letters say nothing of the basis.
    """
    stated = {basis: n for n in columns for basis in bases_in(_words_on_share(table, n, own))}
    for n in (n for n, title in enumerate(table.header) if "basis" in words_of(title)):
        stated |= dict.fromkeys(set().union(*map(bases_in, set(map(as_text, table.columns[n])))), n)
    said = {basis: shorten(table.header[n]) for basis, n in stated.items()}
    said |= {"weight": "the option"} if by_weight else {}
    if "volume" in said:
        raise TableError(
            f"{said['volume']} in {table.name} gives shares by volume, which need densities; "
            "give them by mole or by weight."
        )
    if len(said) > 1:
        raise TableError(
            f"In {table.name}, {said['mole']} says that shares are by mole, and {said['weight']} "
            "that they are by weight."
        )
    if not said and (note := _BASIS_IN_NOTE.search(table.layout.notes)):
        raise TableError(
            f"A note above the header of {table.name} says {shorten(note[0])}. If the shares are "
            "by weight, say `weight_fractions=True`; if by mole, put mol% in their titles."
        )
    return next(iter(said), "mole")


def stated_whole(table: Table, columns: Sequence[int]) -> int | None:
    """Return 100 if a cell or a title says percent, and otherwise None."""
    if any("%" in as_text(cell) for n in columns for cell in table.columns[n]):
        return 100
    if not any(says_percent(_words_on_share(table, n)) for n in columns):
        return None
    if not table.layout.hides_percent:
        return 100
    totals = share_amounts(table, columns).sum(axis=0).round(2)
    if totals.max() <= 1 and not np.isin(totals, (0, 1)).all():
        raise TableError(
            f"The shares in {table.name} may be percentages under 1, or cells that show 0.7 as "
            f"70%; {_SAY_WHICH}, or save it as .xlsx."
        )
    return 100


def inferred_whole(table: Table, columns: Sequence[int]) -> int:
    """Return 100 if any share is over 1, and otherwise 1."""
    return 100 if (share_amounts(table, columns) > 1).any() else 1


def check_whole(table: Table, amounts: Array, whole: int) -> None:
    """Refuse shares that contradict an `inferred_whole`.

    `amounts` has shape (rows, comonomers), and is NaN in the rows that give every share.
    """
    if whole == 1:
        odd = np.flatnonzero((amounts > 1).any(axis=1))
    else:
        odd = np.flatnonzero(((amounts > 0) & (amounts < 1)).any(axis=1))
        odd = odd if len(odd) >= (amounts > 1).any(axis=1).sum() else odd[:0]
    if len(odd):
        raise TableError(
            f"Some shares in {table.name} are over 1, and others look like fractions (row "
            f"{table.rows[int(odd[0])]} has {np.nanmax(amounts[odd[0]]):g}); {_SAY_WHICH}."
        )


def _words_on_share(table: Table, column: int, own: Collection[str] = ()) -> str:
    """Return a column's title and unit, leaving out any comonomer's name in the title."""
    name, rest = split_comonomer(title := table.header[column])
    is_name = names_comonomer(name) or name in own
    return f"{rest if is_name else title} {style_of(table, column).unit}"
