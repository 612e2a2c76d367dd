"""Finding the table in a sheet: its delimiter, its header and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

from polyloop.errors import TableError
from polyloop.polymer.names import suggest
from polyloop.polymer.notation import looks_like_molecule, looks_like_polymer
from polyloop.tables.numbers import is_number
from polyloop.tables.table import Column, Table, as_text

MAX_COLUMNS = 20_000
PAGE_ROWS = 10_000
POLYMER_TITLE = re.compile(
    r"(?:p|big|canonical|polymer)?[ _-]?smiles(?:[ _-]?(?:string|\d+))?"
    r"|polymers?(?:[ _-]?names?)?|repeat[ _-]?units?",
    re.IGNORECASE,
)
_HEAD = 50  # rows searched for the header


def find_delimiter(start: str) -> str:
    delimiter = max("\t;,", key=lambda candidate: _regularity(start, candidate))
    # A plain list has none, and a comma in it belongs to a name such as nylon 6,6.
    return delimiter if _regularity(start, delimiter)[0] else "\x1f"


def split_lines(
    lines: Iterable[str], delimiter: str, name: str, longest: int
) -> Iterator[list[str]]:
    """The rows of delimited text. No line and no cell may be `longest` characters."""

    def checked() -> Iterator[str]:
        for line in lines:
            if len(line) >= longest:
                raise TableError(f"{name} has a line past the limit of {longest:,} characters.")
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), longest))  # a huge cell is one bad row
    rows = 0
    try:
        for row in csv.reader(checked(), delimiter=delimiter, strict=True, skipinitialspace=True):
            rows += 1
            yield row
    except csv.Error as error:
        raise TableError(
            f'{name}, row {rows + 1}: a quotation mark (") is not closed, '
            f"or text follows it in the same cell ({error})."
        ) from None


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter splits, and how many into the usual width."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), _HEAD))
    # The comma of "nylon 6,6" or "poly(1,4-...)" splits no cells.
    split = [row for row in rows if len(row) > 1 and not looks_like_polymer(delimiter.join(row))]
    if 2 * len(split) < sum(len(row) == 1 and looks_like_polymer(row[0]) for row in rows):
        return 0, 0
    return len(split), max(Counter(map(len, split)).values(), default=0)


def lay_out(cells: Iterable[Sequence[Any]], name: str, size: int = 0) -> Iterator[Table]:
    """Pages of the table in some rows of cells, without any title above it or blank rows in it.

    The first page decides which columns there are.
    """
    size = size or PAGE_ROWS
    numbered = ((n, row) for n, row in enumerate(cells, 1) if any(map(as_text, row)))
    if not (body := list(islice(numbered, max(size, _HEAD)))):
        raise TableError(f"{name} is empty.")
    at = _find_header([list(map(as_text, row)) for _, row in body[:_HEAD]])
    header = [] if at is None else list(map(as_text, body[at][1]))
    if not (body := body if at is None else body[at + 1 :]):
        raise TableError(f"{name} has a header and no rows.")
    width = max(len(header), *(len(row) for _, row in body))
    if width > MAX_COLUMNS:
        raise TableError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    titles, kept = header + [""] * (width - len(header)), None
    limit = len(header) or width
    while body:
        # One unquoted comma shifts the rest of its row into the wrong columns.
        faults = {
            number: "the row has more cells than the header; quote a cell that holds the delimiter"
            for number, row in body
            if limit < len(row) and any(map(as_text, row[limit:]))
        }
        columns: list[Column] = list(zip_longest(*(row[:width] for _, row in body), fillvalue=""))
        columns += [[""] * len(body)] * (width - len(columns))
        if kept is None:
            # A later page may fill a column that has no title and is empty so far.
            is_whole = len(body) + (0 if at is None else at + 1) < size or size > PAGE_ROWS
            spare = range(0 if is_whole else limit)
            kept = [
                n for n in range(width) if titles[n] or n in spare or any(map(as_text, columns[n]))
            ]
            if at is None:
                titles = ["polymer" if len(kept) == 1 else f"column {n + 1}" for n in range(width)]
        numbers = [number for number, _ in body]
        yield Table(name, [titles[n] for n in kept], [columns[n] for n in kept], numbers, faults)
        body = list(islice(numbered, size))


def _is_bad_polymer(text: str) -> bool:
    is_misspelt = text.lower().startswith(("poly", "nylon")) and bool(suggest(text))
    return is_misspelt or looks_like_molecule(text) or ("*" in text and " " not in text)


def _find_header(rows: list[list[str]]) -> int | None:
    """The header is the fullest row of words above the first polymer, if there is one."""
    above = []
    for row in rows:
        titled = any(map(POLYMER_TITLE.fullmatch, row))
        if not titled and any(map(looks_like_polymer, row)):
            break
        words = [cell for cell in row if cell and not is_number(cell)]
        # A list with no header may begin with a bad row, which must not pass for a title.
        is_data = len(words) == 1 and not titled and _is_bad_polymer(words[0])
        above.append(0 if is_data else len(words) + 1000 * titled * len(words))
    return above.index(max(above)) if any(above) else None
