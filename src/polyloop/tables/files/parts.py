"""Reading one table from several files: a list of them, or a folder that Dask or Spark wrote."""

import os
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, BinaryIO

from polyloop.errors import TableError, shorten
from polyloop.tables.files.formats import DRAWING_SUFFIXES, TABLE_SUFFIXES, tables_among, unpack
from polyloop.tables.files.layout import FileOptions, NoRowsError
from polyloop.tables.files.parquet import common_schema, partition_keys, read_parquet
from polyloop.tables.table import Table, as_text

Keys = dict[str, str | None]


def parts_of(data: Any) -> dict[str, Keys]:
    """Return a table's files in order, each with the columns that folders named key=value add."""
    found: dict[str, Keys] = {}
    for given in map(os.fspath, data if isinstance(data, list) else [data]):
        if not (folder := Path(given).expanduser()).is_dir():
            found[given] = {}
            continue
        inside = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        files = [
            str(path)
            for path in inside
            if not any(step.startswith((".", "_")) for step in path.parts)
            and not path.name.lower().startswith(("readme", "license", "licence"))
        ]
        if not (tables := list(map(Path, tables_among(files, (*TABLE_SUFFIXES, ".part"))))):
            raise TableError(f"The folder {given} holds no table.")
        for path in sorted(tables, key=_natural_order):
            found[str(folder / path)] = partition_keys(path.parts[:-1])
    return found


def read_parts(data: Any, how: FileOptions, whole: bool) -> Iterator[Table]:
    """Yield the pages of one file or of several. A part with no rows is skipped."""
    if list(found := parts_of(data)) == [str(data)]:
        yield from _read_file(str(data), how, whole)
    else:
        yield from Parts.of(found, how).all_pages(whole)


@dataclass
class Parts:
    """A table's files, and what makes each of them fit the first. Any one can be read alone."""

    keys: dict[str, Keys]  # by path
    how: FileOptions
    schema: Any  # of all parts, if they are Parquet files
    first: tuple[list[str], Keys] | None = None  # the titles and keys of the first that was read

    @classmethod
    def of(cls, keys: dict[str, Keys], how: FileOptions) -> Parts:
        """Prepare to read what `parts_of` has found."""
        if all(path.lower().endswith(".parquet") and os.path.isfile(path) for path in keys):
            paths, schema = common_schema(list(keys))
            return cls({path: keys[path] for path in paths} or keys, how, schema)
        return cls(keys, how, None)

    def pages(self, path: str, whole: bool = False) -> Generator[Table]:
        """Yield the pages of one part, if it has any rows."""
        with suppress(NoRowsError):
            for page in map(
                _named, map(_without_index, _read_file(path, self.how, whole, self.schema))
            ):
                self.first = self.first or (page.header, self.keys[path])
                yield _match_first_part(page, self.keys[path], *self.first)

    def all_pages(self, whole: bool = False) -> Generator[Table]:
        """Yield the pages of all parts."""
        for path in self.keys:
            yield from self.pages(path, whole)
        if self.first is None:
            raise NoRowsError(f"{next(iter(self.keys))} has no rows, nor has any part beside it.")


def _match_first_part(page: Table, keys: Keys, header: list[str], first_keys: Keys) -> Table:
    """Give a page the first part's columns followed by its own `keys`, or refuse other columns."""
    # A row with too many cells, which is a bad row, adds columns that have no title.
    titles = zip_longest(header, page.header, fillvalue="")
    if any(ours != theirs for ours, theirs in titles) or list(keys) != list(first_keys):
        raise TableError(f"{page.name} has other columns than the part before it.")
    own = min(len(header), len(page.header))
    keys = {name: value for name, value in keys.items() if name not in header}
    added = [[cell] * len(page) for cell in [""] * (len(header) - own) + [*keys.values()]]
    kinds = [*page.column_kinds[:own], *[str] * len(added)]
    return replace(
        page, header=header + list(keys), columns=page.columns[:own] + added, kinds=kinds
    )


def _without_index(page: Table) -> Table:
    """Drop the untitled column of row numbers with which Dask begins each line of a part."""
    is_dask = page.path is not None and re.search(r"(?:^|\W)\d+\.(?:part|csv)", page.path.name)
    if not is_dask or page.header[0] or not all(as_text(c).isdigit() for c in page.columns[0]):
        return page
    return replace(page, header=page.header[1:], columns=page.columns[1:])


def _named(page: Table) -> Table:
    """Name a drawing that has no title after its file, so that all drawings have equal columns."""
    path = page.path
    if not path or path.suffix.lower() not in DRAWING_SUFFIXES or page.header != ["polymer"]:
        return page
    columns = [*page.columns, [path.stem] * len(page)]
    return replace(page, header=["polymer", "name"], columns=columns, kinds=[str, str])


def _natural_order(path: Path) -> str:
    """Return a sort key under which part.10 follows part.9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def _read_file(path: str, how: FileOptions, whole: bool, schema: Any = None) -> Iterator[Table]:
    if path == "-":
        yield from unpack(sys.stdin.buffer, "standard input", how, whole)
        return
    with _open(path) as file:
        pages = read_parquet(file, path, how, schema) if schema else unpack(file, path, how, whole)
        with closing(pages):  # if the caller stops early, close the reader before its file
            yield from (replace(page, path=Path(path).expanduser()) for page in pages)


def _open(path: str) -> BinaryIO:
    try:
        return open(os.path.expanduser(path), "rb")
    except OSError as error:
        raise TableError(f"Cannot read {shorten(path, 200)}: {error.strerror}.") from None
