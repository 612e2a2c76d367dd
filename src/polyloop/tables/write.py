"""Writing a table in the format that a file's name asks for."""

import csv
import datetime
import gzip
import io
import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import numpy as np

from polyloop.errors import TableError
from polyloop.files import PathLike, write_atomically
from polyloop.tables.table import Column, Table, as_text

_CELLS_AT_ONCE = 500_000
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_TEXT = 1_048_575, 16_384, 32_767


def check_format(path: PathLike) -> None:
    suffixes = Path(str(path).lower().removesuffix(".gz")).suffix
    packed = str(path).lower().endswith(".gz")
    if suffixes not in ("", ".csv", ".tsv", ".txt", *(() if packed else (".xlsx", ".parquet"))):
        raise TableError(f"Cannot write {path}: name it .csv, .tsv, .csv.gz, .xlsx or .parquet.")


def write_table(table: Table, path: PathLike) -> None:
    write_pages([table], path)


def write_pages(pages: Iterable[Table], path: PathLike) -> None:
    """One page or more of one table."""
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
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    for number, page in enumerate(pages):
        if not number:
            writer.writerow(page.header)
        writer.writerows(_rows(page))


def _rows(table: Table) -> Iterator[tuple[Any, ...]]:
    step = max(_CELLS_AT_ONCE // len(table.columns), 1)
    for start in range(0, len(table), step):
        yield from zip(
            *(_cells(column[start : start + step]) for column in table.columns), strict=True
        )


def _cells(column: Column) -> Column:
    """Python's own values, with None for a gap."""
    if not isinstance(column, np.ndarray):
        return column
    cells = column.astype(object)
    if column.dtype.kind == "f":
        cells[np.isnan(column)] = None
    return list(cells.tolist())


def _write_parquet(pages: Iterable[Table], stream: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    def typed(column: Column, kind: Any) -> Any:
        kind = {str: pa.string(), bool: pa.bool_()}.get(kind, kind)
        try:
            return pa.array(column, kind, from_pandas=True)
        except (pa.ArrowException, OverflowError):  # a sheet's column may mix numbers and text
            return pa.array(map(as_text, column), pa.string())

    with ExitStack() as stack:
        writer = None
        for page in pages:
            arrays = list(
                map(typed, page.columns, writer.schema.types if writer else page.column_kinds)
            )
            table = pa.table(arrays, names=page.header)
            writer = writer or stack.enter_context(parquet.ParquetWriter(stream, table.schema))
            if table.schema != writer.schema:
                raise TableError(f"{page.name} has other types than the part before it; write CSV.")
            writer.write_table(table)


def _write_workbook(pages: Iterable[Table], stream: BinaryIO) -> None:
    from xlsxwriter import Workbook

    pages = iter(pages)
    first = next(pages)
    too_large = TableError(
        f"A workbook holds {_EXCEL_ROWS:,} rows of {_EXCEL_COLUMNS:,} columns, and the result "
        "has more; write CSV or Parquet."
    )
    if len(first) > _EXCEL_ROWS or len(first.header) > _EXCEL_COLUMNS:
        raise too_large
    options = {
        "constant_memory": True,
        "default_date_format": "yyyy-mm-dd",
        "remove_timezone": True,
    }
    with Workbook(stream, options) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, title in enumerate(first.header):
            sheet.set_column(place, place, min(max(len(title) + 2, 14), 40))
            sheet.write_string(0, place, title, bold)
        for number, row in enumerate(chain.from_iterable(map(_rows, chain([first], pages))), 1):
            if number > _EXCEL_ROWS:
                raise too_large
            for place, cell in enumerate(row):
                is_finite = isinstance(cell, int | float) and math.isfinite(cell)
                if is_finite or isinstance(cell, datetime.date):
                    sheet.write(number, place, cell)
                elif cell is not None and cell != "":
                    if len(str(cell)) > _EXCEL_TEXT:
                        raise TableError(
                            f"A cell of row {number + 1} is too long for a workbook; write CSV."
                        )
                    sheet.write_string(number, place, str(cell))  # never a formula or a link
