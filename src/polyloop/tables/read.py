"""Opening whatever holds a table: a file, the parts of one, or a Python object."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from polyloop.errors import TableError, shorten
from polyloop.polymer.notation import looks_like_polymer
from polyloop.polymer.polymer import Polymer
from polyloop.tables.formats import TABLE_SUFFIXES, Opening, check_size, unpack
from polyloop.tables.table import Column, Table

_AS_FOUND = Opening()


def read_table(data: Any, how: Opening = _AS_FOUND) -> Table:
    """The table in a file ("-" is standard input), a data frame, or a mapping of columns."""
    if isinstance(data, Table):
        return data
    if _is_stored(data):
        pages, size, last = list[Table](), 0, 0
        for page in _read_parts(data, how):
            if len(page) and page.rows[0] <= last:  # another part: its rows are numbered onward
                number = {row: n for n, row in enumerate(page.rows, last + 1)}
                faults = {number[row]: cause for row, cause in page.faults.items()}
                page = replace(page, rows=list(number.values()), faults=faults)
            last = page.rows[-1] if len(page) else last
            pages.append(page)
            size += sum(len(str(cell)) + 1 for column in page.columns for cell in column)
            check_size(size, page.name)
        return Table.join(pages)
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
    if isinstance(data, Iterable) and not is_table and not _is_stored(data):
        return Table.of({"polymer": [str(p) if isinstance(p, Polymer) else p for p in data]})
    return read_table(data, how)


def read_pages(data: Any, how: Opening = _AS_FOUND) -> Iterator[Table]:
    """As `read_input`, a page at a time. A folder or a list of paths holds parts of one table."""
    return _read_parts(data, how) if input_files(data) else iter([read_input(data, how)])


def _read_parts(data: Any, how: Opening) -> Iterator[Table]:
    first: tuple[list[str], list[str]] | None = None
    for path, keys in parts_of(data).items():
        for page in _read_file(path, how):
            header, names = first = first or (page.header, list(keys))
            # A row with too many cells, which is a bad row, adds columns that have no title.
            titles = zip_longest(header, page.header, fillvalue="")
            if any(ours != theirs for ours, theirs in titles) or list(keys) != names:
                raise TableError(f"{path} has other columns than the part before it.")
            own = min(len(header), len(page.header))
            added = [[cell] * len(page) for cell in [""] * (len(header) - own) + [*keys.values()]]
            columns, kinds = (
                page.columns[:own] + added,
                [*page.column_kinds[:own], *[str] * len(added)],
            )
            yield replace(page, header=header + names, columns=columns, kinds=kinds)


def parts_of(data: Any) -> dict[str, dict[str, str]]:
    """The files in their order, each with the columns that its folders' names give as key=value."""
    found: dict[str, dict[str, str]] = {}
    for given in map(os.fspath, data if isinstance(data, list) else [data]):
        if not (folder := Path(given).expanduser()).is_dir():
            found[given] = {}
            continue
        inside = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        tables = [
            path
            for path in inside
            if path.suffix.lower() in (*TABLE_SUFFIXES, ".part")
            and not any(step.startswith((".", "_")) for step in path.parts)
        ]
        if not tables:
            raise TableError(f"The folder {given} holds no table.")
        for path in sorted(tables, key=_by_number):
            keys = (step.partition("=") for step in path.parts[:-1] if "=" in step)
            found[str(folder / path)] = {key: value for key, _, value in keys}
    return found


def input_files(data: Any) -> list[str]:
    """The files that `read_input` would read."""
    is_polymer = isinstance(data, str) and not is_file_name(data)
    return list(parts_of(data)) if _is_stored(data) and not is_polymer else []


def _by_number(path: Path) -> str:
    """So that part.10 follows part.9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def _is_stored(data: Any) -> bool:
    paths = data if isinstance(data, list) and data else [data]
    return isinstance(data, str) or all(isinstance(each, os.PathLike) for each in paths)


def _read_file(path: str, how: Opening) -> Iterator[Table]:
    if path == "-":
        yield from unpack(sys.stdin.buffer, "standard input", how)
        return
    try:
        stream = open(os.path.expanduser(path), "rb")  # noqa: SIM115
    except OSError as error:
        raise TableError(f"Cannot read {shorten(path, 200)}: {error.strerror}.") from None
    with stream:
        for page in unpack(stream, path, how):
            yield replace(page, path=Path(path).expanduser())
