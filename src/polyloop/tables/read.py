"""Opening whatever holds a table: a file in any of the usual formats, or a Python object."""

import gzip
import io
import os
import sys
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from polyloop.errors import TableError, nearest, shorten
from polyloop.polymer.notation import looks_like_polymer
from polyloop.polymer.polymer import Polymer
from polyloop.progress import log
from polyloop.tables.layout import lay_out, split_text
from polyloop.tables.numbers import decimal_signs
from polyloop.tables.table import Column, Table, as_text

MAX_BYTES = 2**30
TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".smi",
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
    ".gz",
    ".zip",
)


@dataclass(frozen=True)
class Opening:
    """What a file may leave in doubt."""

    sheet: str | None = None
    encoding: str | None = None


_AS_FOUND = Opening()


def read_table(data: Any, how: Opening = _AS_FOUND) -> Table:
    """The table in a file ("-" is standard input), a data frame, or a mapping of columns."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        return _read_file(os.fspath(data), how)
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        cells = data.astype(object).where(data.notna(), None)
        columns: list[Column] = [cells.iloc[:, n].tolist() for n in range(cells.shape[1])]
        header, rows = list(map(str, data.columns)), range(1, len(data) + 1)
        return Table("the data frame", header, columns, rows, {}, frame=data)
    if hasattr(data, "get_columns"):  # Polars
        return Table.of(data.to_dict(as_series=False), "the data frame")
    if isinstance(data, Mapping):
        return Table.of({str(title): list(column) for title, column in data.items()})
    raise TableError(f"A {type(data).__name__} is no table; give a path or a data frame.")


def is_file_name(text: str) -> bool:
    """Whether an argument that could be a polymer or a table is a table."""
    is_there = os.path.exists(text) and not (os.path.isdir(text) and looks_like_polymer(text))
    return text == "-" or is_there or text.lower().endswith(TABLE_SUFFIXES)


def read_input(data: Any, how: Opening = _AS_FOUND) -> Table:
    """As `read_table`, but one polymer or a sequence of them will do too."""
    if isinstance(data, Polymer) or (isinstance(data, str) and not is_file_name(data)):
        data = [data]
    if hasattr(data, "to_frame") and not isinstance(data, Table):  # a series
        data = data.to_frame(data.name or "polymer")
    is_table = isinstance(data, str | Mapping | Table) or hasattr(data, "columns")
    if isinstance(data, Iterable) and not is_table:
        return Table.of({"polymer": [str(p) if isinstance(p, Polymer) else p for p in data]})
    return read_table(data, how)


def _read_file(path: str, how: Opening) -> Table:
    if path == "-":
        return _unpack(_drain(sys.stdin.buffer, "standard input"), "standard input", how)
    try:
        with open(os.path.expanduser(path), "rb") as stream:
            content = _drain(stream, path)
    except OSError as error:
        raise TableError(f"Cannot read {shorten(path, 200)}: {error.strerror}.") from None
    return replace(_unpack(content, path, how), path=Path(path).expanduser())


def _drain(stream: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    content = stream.read(MAX_BYTES + 1)
    _check_size(len(content), name)
    return content


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TableError(f"{name} holds more than the limit of 1 GiB; split it into parts.")


def _unpack(content: bytes, name: str, how: Opening, packed: bool = False) -> Table:
    """Formats are told by their first bytes, since names often lie."""
    try:
        if content.startswith(b"\x1f\x8b") and not packed:
            inside = _drain(gzip.GzipFile(fileobj=io.BytesIO(content)), name)
            return _unpack(inside, name, how, packed=True)
        if content.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            _check_size(sum(member.file_size for member in archive.infolist()), name)
            if {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
                return _read_workbook(content, name, how.sheet)
            if not packed:
                return _unpack(archive.read(_only_table(archive, name)), name, how, packed=True)
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise TableError(f"{name} is a damaged or locked archive: {error}.") from None
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _read_workbook(content, name, how.sheet)
    if content.startswith(b"PAR1"):
        return _read_parquet(content, name)
    return _read_text(content, name, how.encoding)


def _only_table(archive: zipfile.ZipFile, name: str) -> str:
    files = [
        member
        for member in archive.namelist()
        if not member.endswith("/")
        and not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(member).parts)
    ]
    tables = [member for member in files if member.lower().endswith(TABLE_SUFFIXES)] or files
    if len(tables) != 1:
        held = ", ".join(map(shorten, tables[:10])) or "nothing"
        raise TableError(f"{name} must hold one table, and holds {held}; unpack the one you want.")
    return tables[0]


def _read_text(content: bytes, name: str, encoding: str | None) -> Table:
    from charset_normalizer import from_bytes

    # On a table's few words, other code pages cannot be told from Western Europe's. And SMILES
    # looks like noise to the detector, so its test for noise is off.
    choices = [encoding] if encoding else ["ascii", "utf_8", "utf_16", "cp1252"]
    found = from_bytes(
        content, cp_isolation=choices, threshold=1e9, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in (text := str(found)):
        raise TableError(
            f"{name} is not a table in {encoding or 'a known format or encoding'}; save it as CSV "
            "in UTF-8, Excel or Parquet, or name its encoding, as in --encoding gbk."
        )
    if found.encoding == "cp1252" and not encoding:
        log.info("Reading %s as Western European text; if it is not, use --encoding.", name)
    rows, delimiter = split_text(text.removeprefix("\ufeff"), name)
    points, commas = decimal_signs(cell.strip() for row in rows[:200] for cell in row)
    return replace(lay_out(rows, name), decimal_comma=not points and (commas or delimiter == ";"))


def _read_workbook(content: bytes, name: str, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = book.sheet_names
        if sheet is not None and sheet not in titles:
            raise TableError(f"{name} has no sheet '{sheet}'.{nearest(sheet, titles, cutoff=0)}")
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False)
            for title in ([sheet] if sheet else titles)
        }
    except CalamineError as error:
        raise TableError(f"{name} is not a workbook that can be read: {error}.") from None
    filled = [title for title, cells in sheets.items() if cells.height] or list(sheets)[:1]
    chosen = [
        title for title in filled if _has_polymers(sheets[title].to_python(nrows=50))
    ] or filled
    if len(chosen) != 1:
        listed = ", ".join(map(shorten, chosen))
        raise TableError(f"{name} has several sheets ({listed}); choose one with --sheet.")
    rows = sheets[chosen[0]].to_python(skip_empty_area=False)
    # A workbook stores 7 as 7.0.
    whole = (
        [int(c) if isinstance(c, float) and c % 1 == 0 and abs(c) < 1e15 else c for c in row]
        for row in rows
    )
    return lay_out(whole, name)


def _has_polymers(rows: Iterable[Iterable[Any]]) -> bool:
    return any(looks_like_polymer(as_text(cell)) for row in rows for cell in row)


def _read_parquet(content: bytes, name: str) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        _check_size(sum(group.total_byte_size for group in groups), name)
        stored = file.read()
    except (pa.ArrowException, OSError) as error:
        raise TableError(f"{name} is a damaged Parquet file: {error}") from None
    columns: list[Column] = [column.to_pylist() for column in stored.columns]
    return Table(name, stored.column_names, columns, range(1, stored.num_rows + 1), {})
