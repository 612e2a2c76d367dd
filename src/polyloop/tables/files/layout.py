"""Turning the rows of a sheet into the pages of a table.

Every row that is not empty becomes part of the header, a skipped row above it, or a row of data.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from numbers import Integral
from typing import Any

from polyloop.errors import TableError
from polyloop.options import as_list
from polyloop.polymer.notation.detection import looks_like_polymer
from polyloop.tables.files.header import Header, find_header, header_at
from polyloop.tables.numbers import DECIMAL_SIGNS
from polyloop.tables.table import Column, Layout, NumberStyle, Table, as_text
from polyloop.tables.titles import holds

MAX_COLUMNS = 20_000
PAGE_ROWS, PAGE_CELLS = 10_000, 2_000_000
_HEAD_ROWS, _HEAD_CELLS = 100, 200_000  # how much of a sheet is searched for the header
_RAGGED = "the row has more cells than the header; quote a cell that holds the delimiter"
_SPLIT_NYLON = re.compile(r"(?i)(?:nylon|polyamide|pa)[ -]?(?:[46]|1[012])\t(?:6|9|1[012])(?:\t|$)")

Numbered = tuple[int, Sequence[Any]]


class NoRowsError(TableError):
    """A file is empty, or has only a header."""


@dataclass(frozen=True)
class FileOptions:
    """The options that say how to read a file. Each is inferred if it is not given.

    Attributes
    ----------
    sheet : str or None
        The sheet of a workbook.
    encoding : str or None
        The encoding of a text file.
    header_row : int or None
        The number of the header's first row, or 0 if there is no header.
    decimal : {"point", "comma"} or None
        The decimal sign, for columns whose cells do not show one.
    polymer_column : str or list of str
        The column of polymers, or the columns of a copolymer's units.
    """

    sheet: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    decimal: str | None = None
    polymer_column: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.decimal not in (None, *DECIMAL_SIGNS):
            raise TableError(f"`decimal` must be point or comma; it is {self.decimal!r}.")
        row = self.header_row
        if row is not None and not (isinstance(row, Integral) and row >= 0):
            raise TableError(f"The header row is a row's number, or 0 for none; it is {row!r}.")


def page_rows(columns: int) -> int:
    """Return how many rows a page has in a table with this many columns."""
    return min(PAGE_ROWS, PAGE_CELLS // max(columns, 1))


def check_width(columns: int, name: str) -> None:
    """Refuse a table with more than `MAX_COLUMNS` columns."""
    if columns > MAX_COLUMNS:
        raise TableError(f"{name} has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")


def lay_out(
    cells: Iterable[Sequence[Any]], name: str, how: FileOptions, layout: Layout, whole: bool = False
) -> Iterator[Table]:
    """Find the header in rows of `cells`, and yield the rows below it as pages.

    With `whole`, all rows go on one page. The first page decides which columns there are.
    """
    numbered: Iterator[Numbered] = ((n, row) for n, row in enumerate(cells, 1) if _is_filled(row))
    head = _first_rows(numbered, name)
    header, numbers = _header(head, name, how), [number for number, _ in head]
    numbered = chain(head[header.indices.stop :], numbered)
    size = None if whole else page_rows(max(len(row) for _, row in head))
    if not (body := list(islice(numbered, size))):
        raise NoRowsError(f"{name} has a header and no rows.")
    header = _with_row_names(header, body)
    width = max(len(header.titles), *(len(row) for _, row in body))
    check_width(width, name)
    shape = _RowShape(header, body, layout.delimiter)
    titles, columns = header.titles + [""] * (width - len(header.titles)), _columns(body, width)
    # A later page may fill a column that has no title and is empty so far.
    spare = range(shape.cells if len(body) == size else 0)
    kept = [n for n in range(width) if titles[n] or n in spare or _is_filled(columns[n])]
    if not header.indices:
        titles = ["polymer" if len(kept) == 1 else f"column {n + 1}" for n in range(width)]
    layout = replace(
        layout,
        header_rows=tuple(numbers[n] for n in header.indices),
        skipped_rows=tuple(numbers[: header.indices.start]),
        notes=" ".join(as_text(cell) for _, row in head[: header.indices.start] for cell in row),
        other_titles={new: header.other_titles.get(old, ()) for new, old in enumerate(kept)},
        decimal=how.decimal,
    )
    titles, styles = [titles[n] for n in kept], dict[int, NumberStyle]()
    while body:
        rows, page = [number for number, _ in body], [columns[n] for n in kept]
        yield Table(name, titles, page, rows, shape.faults(body), layout=layout, styles=styles)
        columns = _columns(body := list(islice(numbered, size)), width)


def _is_filled(cells: Any) -> bool:
    return bool(cells.count("") < len(cells) and any(map(as_text, cells)))


def _first_rows(numbered: Iterator[Numbered], name: str) -> list[Numbered]:
    """Take the rows that are searched for the header, and refuse a file that has none."""
    head, cells = [], 0
    for number, row in islice(numbered, _HEAD_ROWS):
        check_width(len(row), name)
        head.append((number, row))
        if (cells := cells + len(row)) > _HEAD_CELLS:
            break
    if not head:
        raise NoRowsError(f"{name} is empty.")
    return head


def _header(head: list[Numbered], name: str, how: FileOptions) -> Header:
    numbers, rows = [number for number, _ in head], [list(map(as_text, row)) for _, row in head]
    try:
        if how.header_row is not None:
            return header_at(rows, numbers, how.header_row)
        return find_header(rows, numbers, as_list(how.polymer_column))
    except TableError as error:
        raise TableError(f"In {name}, {error}.") from None


def _with_row_names(header: Header, body: list[Numbered]) -> Header:
    """Shift the titles right if the first column has row names and no title, as R writes it."""
    count, names = len(header.titles), {as_text(row[0]) for _, row in body}
    is_one_short = all(len(row) == count + 1 for _, row in body) and len(names) == len(body)
    if len(header.indices) != 1 or not is_one_short or not any(as_text(r[-1]) for _, r in body):
        return header
    # Each row might instead have one unquoted comma, so check that the polymers are shifted.
    titled = [n for n, title in enumerate(header.titles) if holds(title)]
    is_late = any(
        looks_like_polymer(as_text(row[n + 1])) > looks_like_polymer(as_text(row[n]))
        for n in titled
        for _, row in body[:_HEAD_ROWS]
    )
    return replace(header, titles=["", *header.titles]) if is_late else header


def _columns(body: list[Numbered], width: int) -> list[Column]:
    """Transpose rows into exactly `width` columns, filling short rows with empty cells."""
    columns: list[Column] = list(zip_longest(*(row[:width] for _, row in body), fillvalue=""))
    return columns + [[""] * len(body)] * (width - len(columns))


class _RowShape:
    """How many cells a row should have, for finding rows that an unquoted delimiter has shifted.

    Attributes
    ----------
    cells : int
        The width of the header, or of most rows if there is no header.
    with_empty : int
        That width including the empty cells that most rows end in.
    may_end_empty : bool
        Whether the last column has empty cells, so that a shifted row may end in one too.
    never_shifted : int
        The most cells that a row can have without being checked.
    """

    def __init__(self, header: Header, body: list[Numbered], delimiter: str) -> None:
        self.delimiter = delimiter
        lengths = Counter(len(row) for _, row in body)
        usual = max(lengths, key=lambda length: (lengths[length], length))
        self.cells = len(header.titles) or usual
        self.with_empty = max(self.cells, usual)
        self.may_end_empty = not all(_is_filled(row[self.cells - 1 :]) for _, row in body)
        # With no header, every row may have the same comma too many.
        self.never_shifted = min(self.cells, usual if header.indices else 2)

    def faults(self, body: list[Numbered]) -> dict[int, str]:
        """Return a message for each shifted row, by its number."""
        long_rows = ((number, row) for number, row in body if len(row) > self.never_shifted)
        return {number: _RAGGED for number, row in long_rows if self._is_shifted(row)}

    def _is_shifted(self, row: Sequence[Any]) -> bool:
        if _is_filled(row[self.cells :]):
            return True
        splits_name = self.delimiter == "," and bool(_SPLIT_NYLON.search("\t".join(row)))
        return splits_name or (len(row) > self.with_empty and self.may_end_empty)
