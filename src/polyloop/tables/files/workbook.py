"""Reading a sheet of an Excel or OpenDocument workbook, with its cells as they were shown."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import ParseError

lazy from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
)

from polyloop.errors import TableError, nearest, shorten
from polyloop.polymer.notation.detection import looks_like_polymer
from polyloop.tables.files.layout import FileOptions, lay_out
from polyloop.tables.files.xlsx_markup import SheetMarkup, is_percent, percent_suffix, read_markup
from polyloop.tables.table import Formatted, Layout, Table, as_text
from polyloop.tables.titles import split_comonomer

MAX_EMPTY_CELLS = 5_000_000  # the largest area of a sheet that is over nine tenths empty

_ROWS_SEARCHED = 100


class SeveralSheetsError(TableError):
    """Any of a workbook's `sheets` may be the one that is meant."""

    sheets: tuple[str, ...] = ()


def read_workbook(content: bytes, name: str, how: FileOptions) -> Iterator[Table]:
    """Read the sheet that the user named, or else the one with polymers, as a single page."""
    is_open_document = content.startswith(b"PK") and b"opendocument" in content[:200]
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = book.sheet_names
        if how.sheet is not None and how.sheet not in titles:
            hint = nearest(how.sheet, titles, cutoff=0)
            raise TableError(f"{name} has no sheet '{how.sheet}'.{hint}")
        sheets, markups = {}, {}
        for title in [how.sheet] if how.sheet else titles:
            markups[title] = _checked_markup(content, title, name)
            sheets[title] = book.get_sheet_by_name(title, load_merged_cells=not is_open_document)
        chosen = _choose(sheets, name)
        rows = _rows(sheets[chosen], markups[chosen])
    except (CalamineError, ParseError, KeyError, IndexError) as error:
        raise TableError(f"{name} is not a workbook that can be read: {error}.") from None
    # One page, so that a Parquet file made from it sees every type of cell in a column.
    layout = Layout(hides_percent=markups[chosen] is None, sheets=tuple(titles))
    return lay_out(rows, name, how, layout, whole=True)


def _checked_markup(content: bytes, title: str, name: str) -> SheetMarkup | None:
    """Return the markup of an .xlsx sheet, or None for other formats.

    Empty cells take memory too, so a vast and nearly empty sheet is refused before it is loaded.
    """
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive is None or "xl/workbook.xml" not in archive.namelist():
        return None
    markup = read_markup(archive, title)
    if markup.rows * markup.columns > max(MAX_EMPTY_CELLS, 10 * markup.filled):
        raise TableError(
            f"The sheet {shorten(title)} of {name} spans {markup.rows:,} rows and "
            f"{markup.columns:,} columns, nearly all empty; delete stray cells such as "
            f"{markup.last_cell}."
        )
    return markup


def _choose(sheets: dict[str, Any], name: str) -> str:
    """Return the title of the one sheet with polymers, or else of the one that is not empty."""
    filled = [title for title, sheet in sheets.items() if sheet.height] or list(sheets)[:1]
    chosen = [title for title in filled if len(filled) > 1 and _has_polymers(sheets[title])]
    if len(chosen := chosen or filled) != 1:
        listed = ", ".join(map(shorten, chosen))
        error = SeveralSheetsError(
            f"{name} has several sheets ({listed}); choose one with `sheet`."
        )
        error.sheets = tuple(chosen)
        raise error
    return chosen[0]


def _has_polymers(sheet: Any) -> bool:
    rows = sheet.to_python(nrows=_ROWS_SEARCHED)
    texts = {as_text(cell) for row in rows for cell in row if isinstance(cell, str)}
    return any(looks_like_polymer(split_comonomer(text)[0]) for text in texts)


def _rows(sheet: Any, markup: SheetMarkup | None) -> list[list[Any]]:
    """Return a sheet's rows, with number formats, formulas without values and merged cells."""

    def plain(cell: Any) -> Any:
        if isinstance(cell, float) and cell % 1 == 0 and abs(cell) < 1e15:
            return int(cell)  # a workbook stores 7 as 7.0
        return cell.value if isinstance(cell, CellError) else cell

    found = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [row if row.count("") == len(row) else list(map(plain, row)) for row in found]
    if markup:
        if markup.formulas:  # calamine ends a sheet at its last value
            rows += [[] for _ in range(markup.rows - len(rows))]
            rows = [row + [""] * (markup.columns - len(row)) for row in rows]
        for (row, column), formula in markup.formulas.items():
            rows[row][column] = formula
        for (row, column), code in markup.formats.items():
            cell = rows[row][column] if row < len(rows) and column < len(rows[row]) else ""
            if not isinstance(cell, str | bool):
                is_share = isinstance(cell, int | float) and is_percent(code)
                rows[row][column] = Formatted(cell, code, is_share, percent_suffix(code))
    with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):
        # A cell merged down a column belongs to each of its rows.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            for below in rows[top + 1 : bottom + 1]:
                if left < len(below) and below.count("") < len(below):
                    below[left] = rows[top][left]
    return rows
