"""Writing a table in the format that a file's name asks for."""

import csv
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
from types import SimpleNamespace
from typing import Any, BinaryIO, TextIO

import numpy as np
lazy import pyarrow as pa
lazy from pyarrow import parquet
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from polyloop.errors import TableError
from polyloop.runtime.files import PathLike, write_atomically
from polyloop.tables.table import Column, Formatted, Table, as_text, stored_values

_CELLS_AT_ONCE = 500_000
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
    # csv quotes a cell with \r only if its own lines end in \r\n, which is then replaced by \n.
    lines = SimpleNamespace(write=lambda line: stream.write(line[:-2] + "\n"))
    writer = csv.writer(lines, delimiter=delimiter, lineterminator="\r\n")
    for number, page in enumerate(pages):
        if not number:
            writer.writerow(_escape_formulas(page.header))
        writer.writerows(_rows(page, _escape_formulas))


def _escape_formulas(cells: Column) -> Column:
    """Put an apostrophe before any text that a spreadsheet would run as a formula."""
    if not _SIGN_FIRST.search("\0".join(["", *filter(str.__instancecheck__, cells)])):
        return cells
    return [f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in cells]


def _rows(table: Table, for_text: Callable[[Column], Column] = list) -> Iterator[tuple[Any, ...]]:
    """Yield the rows as Python values. `for_text` is applied to all but numeric arrays."""
    step = max(_CELLS_AT_ONCE // len(table.columns), 1)
    for start in range(0, len(table), step):
        columns = (column[start : start + step] for column in table.columns)
        cells = (_numbers(each) if _is_numeric(each) else for_text(each) for each in columns)
        yield from zip(*cells, strict=True)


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
