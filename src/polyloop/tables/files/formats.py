"""Recognizing a file's format, decompressing it, and keeping it within the limits on size."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from polyloop.errors import TableError, shorten
from polyloop.tables.files.layout import FileOptions
from polyloop.tables.files.parquet import read_parquet
from polyloop.tables.files.text import HEAD, read_text
from polyloop.tables.files.workbook import read_workbook
from polyloop.tables.table import Table

MAX_BYTES = 2**30  # the most that is held in memory at once
MAX_COMPRESSION = 100  # the highest ratio for a larger file; a repetitive real table reaches 37
DRAWING_SUFFIXES = (".mol", ".cdxml", ".cdx")
TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".smi",
    ".cxsmiles",
    ".sdf",
    ".sd",
    *DRAWING_SUFFIXES,
    ".json",
    ".jsonl",
    ".ndjson",
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
    ".gz",
    ".zip",
)

_TIGHTEST_DEFLATE = 1_100  # no gzip has a higher compression ratio
_GZIP, _ZIP, _OLD_EXCEL, _PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_BINARY_CHEMDRAW = b"VjCD"


def unpack(
    stream: Any, name: str, how: FileOptions, whole: bool, packed: bool = False
) -> Generator[Table]:
    """Yield the pages of a binary stream, whose format is told by its first bytes and not its name.

    A table that will be held `whole` is refused at once if it is known to be too large. `packed`
    says that the stream comes out of a gzip or zip file.
    """
    buffered = io.BufferedReader(stream, HEAD)
    try:
        if whole and not packed and stream.seekable():
            check_size(_stated_size(stream), name)
        head = buffered.peek()[:4]
        if head.startswith(_GZIP) and not packed:
            _check_compression(buffered.peek(), name)
            yield from unpack(gzip.GzipFile(fileobj=buffered), name, how, whole, packed=True)
        elif head in (_ZIP, _OLD_EXCEL, _PARQUET):
            # These formats need seeking, so a pipe or a compressed file is read into memory.
            file = (
                io.BytesIO(_read_all(buffered, name)) if packed or not stream.seekable() else stream
            )
            file.seek(0)
            yield from _read_container(file, head, name, how, whole, packed)
        elif head == _BINARY_CHEMDRAW:
            raise TableError(
                f"{name} is a binary ChemDraw file, whose repeat brackets RDKit does not read; "
                "save it as CDXML or as a molfile."
            )
        else:
            yield from read_text(buffered, name, how)
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise TableError(f"{name} is a damaged or locked archive: {error}.") from None
    finally:
        if not buffered.closed:
            buffered.detach()


def _read_container(
    file: Any, signature: bytes, name: str, how: FileOptions, whole: bool, packed: bool
) -> Iterator[Table]:
    """Yield the pages of a Parquet file, a workbook or a zip file that begins with `signature`."""
    if signature == _PARQUET:
        yield from read_parquet(file, name, how)
        return
    if signature == _ZIP:
        archive = zipfile.ZipFile(file)
        if not {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
            if packed:
                raise TableError(f"{name} is an archive in an archive; unpack it.")
            table = archive.getinfo(_only_table(archive, name))
            if whole or table.file_size > MAX_COMPRESSION * table.compress_size:
                check_size(table.file_size, name)
            with archive.open(table) as member:
                yield from unpack(member, name, how, whole, packed=True)
            return
        check_size(sum(member.file_size for member in archive.infolist()), name)
    file.seek(0)
    yield from read_workbook(_read_all(file, name), name, how)


def _stated_size(file: Any) -> int:
    """Return a file's length, or the unpacked length that a gzip's last four bytes state.

    Those bytes can state at most 4 GiB.
    """
    start = file.tell()
    is_gzip = file.read(2) == _GZIP
    size: int = file.seek(0, io.SEEK_END) - start
    if is_gzip and size > MAX_BYTES // _TIGHTEST_DEFLATE:  # a smaller gzip cannot pass the limit
        file.seek(-4, io.SEEK_END)
        size = max(size, int.from_bytes(file.read(4), "little"))
    file.seek(start)
    return size


def _check_compression(head: bytes, name: str) -> None:
    """Refuse a gzip whose first bytes alone unpack past the limit."""
    if len(head) > MAX_BYTES // _TIGHTEST_DEFLATE:
        start, size = gzip.GzipFile(fileobj=io.BytesIO(head[: MAX_BYTES // MAX_COMPRESSION])), 0
        with suppress(EOFError):
            while piece := start.read(2**20):
                check_size(size := size + len(piece), name)


def _read_all(stream: Any, name: str) -> bytes:
    content: bytes = stream.read(MAX_BYTES + 1)
    check_size(len(content), name)
    return content


def check_size(size: int, name: str) -> None:
    """Refuse a table of more than `MAX_BYTES` bytes."""
    if size > MAX_BYTES:
        raise TableError(f"{name} holds more than the limit of 1 GiB; split it into parts.")


def tables_among(files: Sequence[str], suffixes: tuple[str, ...] = TABLE_SUFFIXES) -> list[str]:
    """Return the names of tables. Beside other tables, JSON and drawings only describe the data."""
    tables = [file for file in files if file.lower().endswith(suffixes)]
    return [t for t in tables if not t.lower().endswith((".json", *DRAWING_SUFFIXES))] or tables


def _only_table(archive: zipfile.ZipFile, name: str) -> str:
    """Return the name of the one table in a zip file, ignoring hidden files."""
    files = [
        member
        for member in archive.namelist()
        if not member.endswith("/")
        and not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(member).parts)
    ]
    tables = tables_among(files) or files
    if len(tables) != 1:
        held = ", ".join(map(shorten, tables[:10])) or "nothing"
        raise TableError(f"{name} must hold one table, and holds {held}; unpack the one you want.")
    return tables[0]
