"""Writing a table in the format that a file's name asks for."""

import datetime
import gzip
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TextIO

import numpy as np
lazy import pyarrow as pa
lazy from pyarrow import parquet
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from polyloop.errors import TableError
from polyloop.runtime.files import PathLike, write_atomically
from polyloop.tables.table import Column, Formatted, Table, as_text, stored_values

WRITTEN_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".xlsx", ".parquet")
_CELLS_AT_ONCE = 100_000
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_TEXT = 1_048_575, 16_384, 32_767
# These need no apostrophe: a dash for a missing value, and a signed number with error and unit.
_HARMLESS = r"-+\s*$|[+-][\d.,][\d.,' ]*(?:[eE][+-]?\d+)?(?:(?:±|\+/-)[\d., ]+)?[\w°%/ ]*$"
_FORMULA = re.compile(rf"\s*+(?!{_HARMLESS})[=+@-]")
_SIGN_FIRST = re.compile(r"\0\s*[=+@-]")  # a quick test of a whole column, joined by NULs
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def check_format(path: PathLike) -> None:
    """Refuse a file name whose suffix is not that of a format that can be written."""
    suffixes = Path(str(path).lower().removesuffix(".gz")).suffix
    packed = str(path).lower().endswith(".gz")
    if suffixes not in ("", ".csv", ".tsv", ".txt", *(() if packed else (".xlsx", ".parquet"))):
        raise TableError(f"Cannot write {path}: name it .csv, .tsv, .csv.gz, .xlsx or .parquet.")


def write_table(table: Table, path: PathLike) -> None:
    """Write a table to `path`, in the format that its suffix names."""
    write_pages([table], path)


def write_pages(pages: Iterable[Table], path: PathLike) -> None:
    """Write one or more pages of a table to `path`. The file is written whole or not at all."""
    check_format(path)
    name = str(path).lower()
    with write_atomically(path) as stream:
        if name.endswith(".xlsx"):
            _write_workbook(pages, stream)
        elif name.endswith(".parquet"):
            _write_parquet(pages, stream)
        elif name.endswith(".gz"):
            with gzip.GzipFile("", "wb", 4, stream, mtime=0) as packed:
                _write_bytes(pages, packed, name.removesuffix(".gz"))
        else:
            _write_bytes(pages, stream, name)


def _write_bytes(pages: Iterable[Table], stream: Any, name: str) -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    try:
        write_delimited(pages, text, "\t" if name.endswith(".tsv") else ",")
    finally:
        text.detach()


def write_delimited(pages: Iterable[Table], stream: TextIO, delimiter: str = ",") -> None:
    """Write the pages of a table to a text stream as CSV, or with another delimiter."""
    for number, page in enumerate(pages):
        if not number:
            stream.write(_lines([[title] for title in page.header], delimiter))
        for columns in _in_parts(page):
            stream.write(_lines(columns, delimiter))


def _lines(columns: list[Column], delimiter: str) -> str:
    """Write some rows. Column by column, that takes half the time that the csv module does."""
    rows = zip(*(_fields(each, delimiter) for each in columns), strict=True)
    return "".join([(delimiter.join(row) or '""') + "\n" for row in rows])


def _fields(column: Any, delimiter: str) -> list[str]:
    """Write the cells as fields. What a spreadsheet would run as a formula gets an apostrophe."""
    if _is_numeric(column):
        fields = list(map(repr, column.tolist()))
        for gap in np.flatnonzero(np.isnan(column)).tolist():
            fields[gap] = ""
        return fields
    fields = ["" if cell is None else str(cell) for cell in column]
    if _SIGN_FIRST.search(joined := "\0".join(["", *fields])):
        is_formula = (isinstance(cell, str) and _FORMULA.match(cell) for cell in column)
        fields = [
            f"'{each}" if found else each for each, found in zip(fields, is_formula, strict=True)
        ]
    if any(sign in joined for sign in f'{delimiter}"\r\n'):
        is_bare = re.compile(f'[^{delimiter}"\r\n]*').fullmatch
        fields = [each if is_bare(each) else '"' + each.replace('"', '""') + '"' for each in fields]
    return fields


def _in_parts(table: Table) -> Iterator[list[Column]]:
    """Yield the columns of some rows at a time."""
    step = max(_CELLS_AT_ONCE // len(table.columns), 1)
    for start in range(0, len(table), step):
        yield [column[start : start + step] for column in table.columns]


def _rows(table: Table) -> Iterator[tuple[Any, ...]]:
    """Yield the rows as Python values."""
    for columns in _in_parts(table):
        yield from zip(*(_numbers(c) if _is_numeric(c) else c for c in columns), strict=True)


def _is_numeric(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "fiub"


def _numbers(column: Any) -> Any:
    """Return an array as a list of Python's own values, with None for NaN."""
    return np.where(np.isnan(column), np.array(None), column).tolist()


def _write_parquet(pages: Iterable[Table], stream: BinaryIO) -> None:
    def typed(column: Column, kind: Any) -> Any:
        kind = {str: pa.string(), bool: pa.bool_()}.get(kind, kind)
        try:
            cells = column if kind == pa.string() else stored_values(column)
            return pa.array(cells, kind, from_pandas=True)
        except pa.ArrowException, OverflowError:  # a sheet's column may mix numbers and text
            return pa.array(map(as_text, column), pa.string())

    with ExitStack() as stack:
        writer = None
        for page in pages:
            kinds = writer.schema.types if writer else page.column_kinds
            arrays = list(map(typed, page.columns, kinds, strict=True))
            table = pa.table(arrays, names=page.header)
            writer = writer or stack.enter_context(parquet.ParquetWriter(stream, table.schema))
            if table.schema != writer.schema:
                raise TableError(f"{page.name} has other types than the part before it; write CSV.")
            writer.write_table(table)


def _write_workbook(pages: Iterable[Table], stream: BinaryIO) -> None:
    pages = iter(pages)
    first = next(pages)
    too_large = TableError(
        f"A workbook holds {_EXCEL_ROWS:,} rows of {_EXCEL_COLUMNS:,} columns, and the result "
        "has more; write CSV or Parquet."
    )
    if len(first) > _EXCEL_ROWS or len(first.header) > _EXCEL_COLUMNS:
        raise too_large
    try:
        with TemporaryDirectory() as folder:
            options = {"constant_memory": True, "remove_timezone": True, "tmpdir": folder}
            book = Workbook(packed := io.BytesIO(), options)
            sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
            styled = cache(lambda code: book.add_format({"num_format": code}))
            sheet.freeze_panes(1, 0)
            for index, title in enumerate(first.header):
                sheet.set_column(index, index, min(max(len(title) + 2, _width(first, index)), 40))
                sheet.write_string(0, index, title, bold)
            for number, row in enumerate(chain.from_iterable(map(_rows, chain([first], pages))), 1):
                if number > _EXCEL_ROWS:
                    raise too_large
                for index, cell in enumerate(row):
                    _write_cell(sheet, number, index, cell, styled)
            book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    stream.write(packed.getbuffer())


def _width(table: Table, index: int) -> int:
    """Return a column's least width. A date with its time shows as #### in the usual width."""
    cells = stored_values(table.columns[index][:100])
    return 20 if any(isinstance(cell, datetime.date) for cell in cells) else 14


def _write_cell(sheet: Any, row: int, column: int, cell: Any, styled: Callable[..., Any]) -> None:
    if isinstance(cell, Formatted):
        sheet.write(row, column, cell.value, styled(cell.number_format))
    elif isinstance(cell, int | float) and math.isfinite(cell):
        sheet.write(row, column, cell)
    elif isinstance(cell, tuple(_TIME_FORMATS)):
        code = next(code for kind, code in _TIME_FORMATS.items() if isinstance(cell, kind))
        sheet.write_datetime(row, column, cell, styled(code))
    elif text := "" if cell is None else str(cell):
        if len(text) > _EXCEL_TEXT:
            raise TableError(f"A cell of row {row + 1} is too long for a workbook; write CSV.")
        sheet.write_string(row, column, text)  # never a formula or a link
