"""Decoding a text file, and handing it to the reader for the format that its start shows."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import chain

lazy from charset_normalizer import from_bytes

from polyloop.errors import TableError
from polyloop.runtime.progress import log
from polyloop.tables.files.cdxml import is_xml, read_cdxml
from polyloop.tables.files.delimited import read_delimited
from polyloop.tables.files.json_records import is_json, is_json_lines, read_json, read_json_lines
from polyloop.tables.files.layout import FileOptions
from polyloop.tables.files.sdf import is_sdf, read_sdf
from polyloop.tables.table import Table

HEAD = 2**24  # bytes that decide the encoding; no line may be longer
MAX_DOCUMENT = 2**27  # characters of JSON or XML, which take many times their size once parsed


def read_text(stream: io.BufferedReader, name: str, how: FileOptions) -> Iterator[Table]:
    """Yield the pages of a text file, detecting its encoding and its format."""
    code, start = _decode(stream.peek(), name, how.encoding)
    text = io.TextIOWrapper(stream, code, newline="")
    try:
        if is_xml(start):
            yield from read_cdxml(_document(text, name), name, how)
        elif is_json(start) and is_json_lines(start):
            yield from read_json_lines(_lines(text, name), name, how)
        elif is_json(start):
            yield from read_json(_document(text, name), name, how)
        elif is_sdf(start):
            yield from read_sdf(_lines(text, name), name, how)
        else:
            yield from read_delimited(_lines(text, name), start, name, how)
    except UnicodeError:
        raise _encoding_error(name, how.encoding) from None
    finally:
        text.detach()


def _document(text: io.TextIOWrapper, name: str) -> str:
    """Read a whole text without its byte-order mark, refusing one that is too long."""
    if len(content := text.read(MAX_DOCUMENT + 1)) > MAX_DOCUMENT:
        raise TableError(
            f"{name} is past the limit of {MAX_DOCUMENT:,} characters for JSON and XML; "
            "JSON Lines and SDF may be longer."
        )
    return content.removeprefix("\ufeff")


def _encoding_error(name: str, encoding: str | None) -> TableError:
    return TableError(
        f"{name} is not a table in {encoding or 'a known format or encoding'}; save it as CSV "
        'in UTF-8, Excel or Parquet, or name its encoding, as in `encoding="gbk"`.'
    )


def _decode(head: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """Return the encoding, and the start of the text decoded with it."""
    code = encoding or _detect_encoding(head)
    try:
        start = head[:800_000].decode(code or "", "replace").removeprefix("\ufeff")
    except LookupError, ValueError:  # no such codec, or one that is not for text
        raise _encoding_error(name, encoding) from None
    if "\0" in start:
        raise _encoding_error(name, encoding)
    if code == "cp1252" and not encoding:
        log.info("Reading %s as Western European text; if it is not, use `encoding`.", name)
    return str(code), start


def _detect_encoding(head: bytes) -> str | None:
    """Return UTF-8 if it fits `head`, or else UTF-16 or Windows-1252, or else None."""
    # A table has too few words to tell other code pages from Western Europe's. SMILES looks like
    # noise to the detector, so its test for noise is off. A character cut off at HEAD is dropped.
    letters = head.rstrip(bytes(range(128, 256))) if len(head) == HEAD else head
    choices = ["utf_8", "utf_16", "cp1252"]
    fits = from_bytes(letters, cp_isolation=choices, threshold=1e9, preemptive_behaviour=False)
    if any("utf_8" in fit.could_be_from_charset for fit in fits):
        return "utf_8"
    return next((fit.encoding for fit in fits), None)


def _lines(text: io.TextIOWrapper, name: str) -> Iterator[str]:
    """Yield the lines without a byte-order mark, refusing one that is too long."""
    lines = iter(partial(text.readline, HEAD), "")
    for line in chain([next(lines, "").removeprefix("\ufeff")], lines):
        if len(line) >= HEAD:
            raise TableError(f"{name} has a line past the limit of {HEAD:,} characters.")
        yield line
