"""A file in any of the usual formats, as pages of a table."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

from polyloop.errors import TableError, nearest, shorten
from polyloop.polymer.notation import looks_like_polymer
from polyloop.progress import log
from polyloop.tables.layout import PAGE_ROWS, find_delimiter, lay_out, split_lines
from polyloop.tables.numbers import decimal_signs
from polyloop.tables.table import Column, Table, as_text

MAX_BYTES = 2**30  # of what is held in memory at once
HEAD = 2**24  # bytes that decide the encoding; no line or cell may be longer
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


def unpack(stream: Any, name: str, how: Opening, packed: bool = False) -> Iterator[Table]:
    """The pages of a binary stream. Formats are told by their first bytes, since names lie."""
    buffered = io.BufferedReader(stream, HEAD)
    try:
        head = buffered.peek()[:4]
        if head.startswith(b"\x1f\x8b") and not packed:
            yield from unpack(gzip.GzipFile(fileobj=buffered), name, how, packed=True)
        elif head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")):
            # These are read from their ends, which a pipe or a packed file has not reached.
            whole = (
                io.BytesIO(_drain(buffered, name)) if packed or not stream.seekable() else stream
            )
            whole.seek(0)
            yield from _read_container(whole, head[:2], name, how, packed)
        else:
            yield from _read_text(buffered, name, how.encoding)
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise TableError(f"{name} is a damaged or locked archive: {error}.") from None
    finally:
        if not buffered.closed:
            buffered.detach()


def _read_container(
    file: Any, mark: bytes, name: str, how: Opening, packed: bool
) -> Iterator[Table]:
    if mark == b"PA":
        yield from _read_parquet(file, name)
        return
    if mark == b"PK":
        archive = zipfile.ZipFile(file)
        if not {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
            if packed:
                raise TableError(f"{name} is an archive in an archive; unpack it.")
            with archive.open(_only_table(archive, name)) as member:
                yield from unpack(member, name, how, packed=True)
            return
        check_size(sum(member.file_size for member in archive.infolist()), name)
    file.seek(0)
    yield from _read_workbook(_drain(file, name), name, how.sheet)


def _drain(stream: Any, name: str) -> bytes:
    content: bytes = stream.read(MAX_BYTES + 1)
    check_size(len(content), name)
    return content


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TableError(f"{name} holds more than the limit of 1 GiB; split it into parts.")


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


def _unknown(name: str, encoding: str | None) -> TableError:
    return TableError(
        f"{name} is not a table in {encoding or 'a known format or encoding'}; save it as CSV "
        "in UTF-8, Excel or Parquet, or name its encoding, as in --encoding gbk."
    )


def _dialect(head: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The encoding and the delimiter."""
    from charset_normalizer import from_bytes

    # On a table's few words, other code pages cannot be told from Western Europe's. And SMILES
    # looks like noise to the detector, so its test for noise is off. What is valid UTF-8 is UTF-8.
    choices = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    letters = head.rstrip(bytes(range(128, 256))) if len(head) == HEAD else head  # none cut in two
    fits = from_bytes(letters, cp_isolation=choices, threshold=1e9, preemptive_behaviour=False)
    found = max(fits, key=lambda fit: "utf_8" in fit.could_be_from_charset, default=None)
    if found is None or "\0" in (start := str(found)[:200_000].removeprefix("\ufeff")):
        raise _unknown(name, encoding)
    code = "utf_8" if "utf_8" in found.could_be_from_charset else found.encoding
    if code == "cp1252" and not encoding:
        log.info("Reading %s as Western European text; if it is not, use --encoding.", name)
    return code, find_delimiter(start)


def _read_text(stream: io.BufferedReader, name: str, encoding: str | None) -> Iterator[Table]:
    code, delimiter = _dialect(stream.peek(), name, encoding)
    text = io.TextIOWrapper(stream, code, newline="")
    lines = iter(partial(text.readline, HEAD), "")
    try:
        first, comma = next(lines, "").removeprefix("\ufeff"), None
        for page in lay_out(split_lines(chain([first], lines), delimiter, name, HEAD), name):
            if comma is None:
                cells = (cell.strip() for column in page.columns for cell in column[:200])
                points, commas = decimal_signs(cells)
                comma = not points and (commas or delimiter == ";")
            yield replace(page, decimal_comma=comma)
    except UnicodeError:
        raise _unknown(name, encoding) from None
    finally:
        text.detach()


def _read_workbook(content: bytes, name: str, sheet: str | None) -> Iterator[Table]:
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
    # One page, so that a Parquet file made from it sees every type of cell in a column.
    return lay_out(whole, name, len(rows) + PAGE_ROWS)


def _has_polymers(rows: Iterable[Iterable[Any]]) -> bool:
    return any(looks_like_polymer(as_text(cell)) for row in rows for cell in row)


def _read_parquet(file: Any, name: str) -> Iterator[Table]:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        stored, row = parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False), 1
        schema = stored.schema_arrow
        batches = stored.iter_batches(PAGE_ROWS, use_threads=False)
        for batch in batches if stored.metadata.num_rows else [schema.empty_table()]:
            check_size(batch.nbytes, name)
            columns: list[Column] = [column.to_pylist() for column in batch.columns]
            rows, row = range(row, row + batch.num_rows), row + batch.num_rows
            yield Table(name, schema.names, columns, rows, {}, kinds=schema.types)
    except (pa.ArrowException, OSError) as error:
        raise TableError(f"{name} is a damaged Parquet file: {error}") from None
