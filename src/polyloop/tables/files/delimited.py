"""Reading text whose cells are separated by commas, semicolons, tabs or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice

from polyloop.errors import TableError
from polyloop.polymer.notation.detection import looks_like_polymer, looks_like_structure
from polyloop.polymer.notation.unmarked import looks_like_molecule
from polyloop.tables.files.layout import FileOptions, lay_out
from polyloop.tables.table import Layout, Table
from polyloop.tables.titles import Holds, holds

_LONGEST_CELL = 2**24
_ROWS_COMPARED = 50
_NO_DELIMITER = "\x1f"
# A SMILES file has a label behind each structure, and CXSMILES its extensions between bars.
_LABELLED = re.compile(r"\s*(\S+(?:[ \t]+\|[^|]*\|)?)[ \t]+([^\s,;|+~].*?)\s*")


def read_delimited(
    lines: Iterator[str], start: str, name: str, how: FileOptions
) -> Iterator[Table]:
    """Yield the pages of a text whose `start` shows its delimiter.

    The two columns of a SMILES file with no header are called polymer and name.
    """
    is_smiles_file = name.lower().removesuffix(".gz").endswith((".smi", ".cxsmiles"))
    delimiter = _find_delimiter(start, is_smiles_file)
    rows = _split_labels(lines, start) if delimiter == " " else _split(lines, delimiter, name)
    for page in lay_out(rows, name, how, Layout(delimiter=delimiter)):
        is_labelled = delimiter == " " or (is_smiles_file and delimiter == "\t")
        is_untitled = is_labelled and page.header == ["column 1", "column 2"]
        yield replace(page, header=["polymer", "name"]) if is_untitled else page


def _find_delimiter(start: str, is_smiles_file: bool) -> str:
    """Return the delimiter that fits the first lines best. A space stands for a SMILES file."""
    lines = [line for line in start.splitlines()[:_ROWS_COMPARED] if line.strip()]
    if _has_labels(lines, is_smiles_file):
        return " "
    delimiter = max("\t;,", key=lambda candidate: _regularity(start, candidate))
    # A plain list has no delimiter, and a comma in it belongs to a name such as nylon 6,6.
    return delimiter if _regularity(start, delimiter)[0] else _NO_DELIMITER


def _has_labels(lines: list[str], is_smiles_file: bool) -> bool:
    """Return whether lines are structures with labels, and no table that tabs alone separate."""

    def is_structure(text: str) -> bool:  # a word such as "CON" is a SMILES by chance
        may_be_molecule = is_smiles_file or not text.isalpha()
        return looks_like_structure(text) or (may_be_molecule and looks_like_molecule(text))

    rows = [_split_label(line) for line in lines if "\t" not in line or "\t|" in line]
    labelled = sum(len(row) > 1 and is_structure(row[0]) for row in rows)
    has_bars_after_tab = any("\t|" in row[0] and is_structure(row[0]) for row in rows)
    return labelled > (0 if is_smiles_file else len(lines) / 2) or has_bars_after_tab


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """Count the first rows that `delimiter` splits, and those that it splits to the usual width."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        rows.extend(islice(reader, _ROWS_COMPARED))
    # The comma of "nylon 6,6" or "poly(1,4-...)" splits no cells.
    split = [row for row in rows if len(row) > 1 and not _is_one_cell(row, delimiter)]
    if 2 * len(split) < sum(len(row) == 1 and looks_like_polymer(row[0]) for row in rows):
        return 0, 0
    return len(split), max(Counter(map(len, split)).values(), default=0)


def _is_one_cell(row: list[str], delimiter: str) -> bool:
    is_within_bars = " |" in row[0] and row[-1].endswith("|")
    return is_within_bars or (all(row) and looks_like_polymer(delimiter.join(row)))


def _split_labels(lines: Iterator[str], start: str) -> Iterator[list[str]]:
    """Split the lines of a SMILES file. Under three titles or more, each word is a cell."""
    first = _split_label(start.lstrip().splitlines()[0])
    has_columns = holds(first[0]) == Holds.POLYMERS and len(first[-1].split()) > 1
    titles = len(first[-1].split()) if has_columns else 0
    rows = map(_split_label, islice(filter(str.strip, start.splitlines()), _ROWS_COMPARED))
    # A title of several words, such as "Tg (K)", stands above labels of another length.
    has_columns &= any(len(row[-1].split()) == titles for row in islice(rows, 1, None))
    for cells in map(_split_label, lines):
        is_lone_title = cells == first[:1] and holds(cells[0]) == Holds.POLYMERS
        structure, label = [*cells, "name" * is_lone_title][:2]
        yield [structure, *label.split()] if has_columns else [structure, label]


def _split_label(line: str) -> list[str]:
    """Split a line of a SMILES file into its structure and its label, if it has one."""
    found = None if looks_like_polymer(line.strip()) else _LABELLED.fullmatch(line)
    return list(found.groups()) if found else [line.strip()]


def _split(lines: Iterator[str], delimiter: str, name: str) -> Iterator[list[str]]:
    """Yield each row's cells, refusing an unclosed quotation mark that would swallow other rows."""
    record: list[str] = []  # the lines of the row that is being read

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))  # a huge cell spoils one row
    reader = csv.reader(recorded(), delimiter=delimiter, strict=True, skipinitialspace=True)
    for number in count(1):
        record.clear()
        try:
            row: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            row = _split_loosely(record[0], delimiter) if len(record) == 1 else None
        if row is None or (len(record) > 1 and _swallows_rows(row, delimiter)):
            raise TableError(
                f'{name}, row {number}: a quotation mark (") is not closed, so the next rows '
                "would be part of its cell."
            )
        yield row


def _split_loosely(line: str, delimiter: str) -> list[str] | None:
    """Split a line with a cell such as `"dry" film`. Return None if a quotation is not closed."""
    quoted, plain = r' *"((?:[^"]|"")*+)" *', f"([^{delimiter}]*)"
    cells = re.findall(f"(?:{quoted}|{plain}){delimiter}", line.rstrip("\r\n") + delimiter)
    if any(text.count('"') % 2 and text.lstrip().startswith('"') for _, text in cells):
        return None
    return [inner.replace('""', '"') or text for inner, text in cells]


def _swallows_rows(row: list[str], delimiter: str) -> bool:
    """Return whether a cell of several lines holds what looks like another row with a polymer."""
    lines = (line.split(delimiter) for cell in row for line in cell.splitlines()[1:])
    return any(
        len(cells) >= len(row) - 1 > 0 and len(cells) > 1 and any(map(looks_like_polymer, cells))
        for cells in lines
    )
