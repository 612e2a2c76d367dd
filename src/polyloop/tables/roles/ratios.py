"""A column that gives all of a row's shares in one cell, as "70:30" or "[70, 30]"."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.naming.polymer_names import needs_shares
from polyloop.polymer.notation.composition import (
    is_composition,
    split_composition,
    write_composition,
)
from polyloop.polymer.notation.unmarked import several_molecules
from polyloop.tables.numbers import is_missing
from polyloop.tables.roles.shares import ComonomerColumns
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import is_ratio_title, mark_of, step_growth_role, words_of

_NUMBER = r"\d+(?:[.,]\d+)?"
_RATIO = re.compile(rf"{_NUMBER}(?: ?[:/] ?{_NUMBER})+")
_LIST = re.compile(r"\[ ?\d+(?:\.\d+)?(?:, ?\d+(?:\.\d+)?)+ ?\]")


def _amounts(text: str) -> list[float]:
    """Return the numbers of a ratio, or none for any other text."""
    if _LIST.fullmatch(text):
        return list(map(float, text[1:-1].split(",")))
    parts = re.split("[:/]", text) if _RATIO.fullmatch(text) else []
    return [float(part.replace(",", ".")) for part in parts]


def holds_ratios(table: Table, column: int) -> bool:
    """Return whether most of a column's filled cells are ratios."""
    cells = [c for c in map(as_text, table.columns[column]) if not is_missing(c) and c != "[]"]
    return 2 * sum(bool(_amounts(cell)) for cell in cells) > len(cells)


def find_ratios(table: Table, used: Collection[int]) -> int | None:
    """Return the one column of ratios, or None.

    A title such as "BA:MMA" does not count, since its order may not be that of the comonomers.
    """
    titled = [n for n, title in enumerate(table.header) if n not in used and is_ratio_title(title)]
    found = [column for column in titled if holds_ratios(table, column)]
    return found[0] if len(found) == 1 else None


def takes_ratios(table: Table, column: int) -> bool:
    """Return whether some cell of a column of polymers is a copolymer that lacks its shares."""
    cells = map(as_text, table.columns[column])
    return any(needs_shares(cell) or several_molecules(cell) for cell in cells)


def in_order_of_titles(table: Table, comonomers: list[ComonomerColumns]) -> list[ComonomerColumns]:
    """Put "monomer 1" before "monomer 2", and "polymer" before "comonomer", for a ratio."""

    def place(each: ComonomerColumns) -> tuple[bool, str]:
        title = table.header[each.unit] if isinstance(each.unit, int) else ""
        number = "" if step_growth_role(title) else mark_of(title)  # "diol 1" counts only diols
        return "comonomer" in words_of(title), number.zfill(3)

    return sorted(comonomers, key=place)


def with_ratio(text: str, ratio: str, by_weight: bool, is_composed: bool) -> str:
    """Give a row's comonomers the shares of its `ratio`, in their order.

    A polymer that needs no shares is returned as it is, unless the row `is_composed` of several
    columns, in which case its ratio must fit.
    """
    if not (amounts := _amounts(ratio)) or not sum(amounts):
        return text
    words, terms = split_composition(text) if is_composition(text) else ("", [])
    if needs_shares(text) and not terms:
        shares = (np.format_float_positional(each, trim="-") for each in amounts)
        return f"{text} {':'.join(shares)} {'wt' if by_weight else 'mol'}%"
    units: Sequence[str] = [unit for _, unit in terms] or several_molecules(text) or [text]
    if any(amount for amount, _ in terms) or (len(units) == 1 and not is_composed):
        return text
    if len(amounts) != len(units) and len(amounts := [*filter(None, amounts)]) != len(units):
        raise PolymerError(f"{shorten(ratio)} does not have one number for each comonomer")
    parts = [(unit, amount / sum(amounts)) for unit, amount in zip(units, amounts, strict=True)]
    return write_composition(parts, words, by_weight) if len(parts) > 1 else text
