"""Writing a table in the format that a file's name asks for."""

import csv
import datetime
import gzip
import io
import math
from collections.abc import Iterator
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
    check_format(path)
    name = str(path).lower()
    with write_atomically(path) as stream:
        if name.endswith(".xlsx"):
            _write_workbook(table, stream)
        elif name.endswith(".parquet"):
            _write_parquet(table, stream)
        elif name.endswith(".gz"):
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                _write_bytes(table, packed, name.removesuffix(".gz"))
        else:
            _write_bytes(table, stream, name)


def _write_bytes(table: Table, stream: Any, name: str) -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    write_delimited(table, text, "\t" if name.endswith(".tsv") else ",")
    text.detach()


def write_delimited(table: Table, stream: TextIO, delimiter: str = ",") -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(table.header)
    writer.writerows(_rows(table))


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
    return list(cells)


def _write_parquet(table: Table, stream: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    arrays = []
    for column in table.columns:
        try:
            arrays.append(pa.array(column, from_pandas=True))
        except (pa.ArrowException, OverflowError):  # a sheet's column may mix numbers and text
            arrays.append(pa.array(map(as_text, column), pa.string()))
    parquet.write_table(pa.table(arrays, names=table.header), stream)


def _write_workbook(table: Table, stream: BinaryIO) -> None:
    from xlsxwriter import Workbook

    if len(table) > _EXCEL_ROWS or len(table.header) > _EXCEL_COLUMNS:
        raise TableError(
            f"A workbook holds {_EXCEL_ROWS:,} rows of {_EXCEL_COLUMNS:,} columns, and the result "
            f"has {len(table):,} of {len(table.header):,}; write CSV or Parquet."
        )
    options = {
        "constant_memory": True,
        "default_date_format": "yyyy-mm-dd",
        "remove_timezone": True,
    }
    with Workbook(stream, options) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, title in enumerate(table.header):
            sheet.set_column(place, place, min(max(len(title) + 2, 14), 40))
            sheet.write_string(0, place, title, bold)
        for number, row in enumerate(_rows(table), 1):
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
