"""Opening whatever holds a table: a file, several files, a folder or a Python object."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from rdkit import Chem

from polyloop.errors import TableError
from polyloop.polymer.notation.detection import looks_like_polymer
from polyloop.polymer.polymer import Polymer
from polyloop.tables.files.formats import TABLE_SUFFIXES, check_size
from polyloop.tables.files.layout import FileOptions
from polyloop.tables.files.parts import parts_of, read_parts
from polyloop.tables.table import Column, Layout, Table

_DEFAULTS = FileOptions()


def read_table(data: Any, how: FileOptions = _DEFAULTS) -> Table:
    """Read a whole table from files, a data frame or a mapping. The path "-" is standard input."""
    if isinstance(data, Table):
        return data
    if _is_stored(data):
        pages, size, last = list[Table](), 0, 0
        for page in read_parts(data, how, whole=True):
            if len(page) and page.rows[0] <= last:  # a new part: continue the row numbers
                number = {row: n for n, row in enumerate(page.rows, last + 1)}
                faults = {number[row]: cause for row, cause in page.faults.items()}
                page = replace(page, rows=list(number.values()), faults=faults)
            last = page.rows[-1] if len(page) else last
            pages.append(page)
            size += sum(sum(map(len, map(str, column))) + len(page) for column in page.columns)
            check_size(size, page.name)
        return Table.join(pages)
    return replace(_in_memory(data), layout=Layout(decimal=how.decimal))


def _in_memory(data: Any) -> Table:
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        if not len(data.columns):
            raise TableError("The data frame has no columns.")
        cells = data.astype(object).to_numpy(copy=True)
        cells[data.isna().to_numpy(bool)] = None
        columns: list[Column] = cells.T.tolist()
        header, rows = list(map(str, data.columns)), range(1, len(data) + 1)
        return Table("the data frame", header, columns, rows, {}, frame=data)
    if hasattr(data, "get_columns"):  # Polars
        return Table.of(data.to_dict(as_series=False), "the data frame")
    if isinstance(data, Mapping):
        return Table.of(
            {str(name): list(map(_none_for_nan, cells)) for name, cells in data.items()}
        )
    raise TableError(f"A {type(data).__name__} is no table; give a path or a data frame.")


def _none_for_nan(cell: Any) -> Any:
    """Make a NaN the gap that it is in a frame, so that it is never written out as "nan"."""
    return None if isinstance(cell, float) and cell != cell else cell


def is_file_name(text: str) -> bool:
    """Decide whether an argument that could be a polymer or a file's name is a file's name."""
    is_there = os.path.exists(text) and not (os.path.isdir(text) and looks_like_polymer(text))
    return text == "-" or is_there or text.lower().endswith(TABLE_SUFFIXES)


def read_input(data: Any, how: FileOptions = _DEFAULTS) -> Table:
    """Read a whole table, or make one of a single column from a polymer or a sequence of them."""
    if isinstance(data, Polymer | Chem.Mol) or (isinstance(data, str) and not is_file_name(data)):
        data = [data]
    if hasattr(data, "to_frame") and not isinstance(data, Table):  # a series
        data = data.to_frame(data.name or "polymer")
    is_table = isinstance(data, str | Mapping | Table) or hasattr(data, "columns")
    if isinstance(data, Iterable) and not is_table and not _is_stored(data):
        return Table.of({"polymer": list(data)})
    return read_table(data, how)


def read_pages(data: Any, how: FileOptions = _DEFAULTS) -> Iterator[Table]:
    """Read a table or polymers a page at a time. An input in memory is a single page."""
    if input_files(data):
        return read_parts(data, how, whole=False)
    return iter([read_input(data, how)])


def files_read(data: Any, options: Mapping[str, Any]) -> list[str]:
    """Return the `input_files`, and the file of a lab's names if `options` have one."""
    names = options.get("names")
    return input_files(data) + ([os.fspath(names)] if isinstance(names, str | os.PathLike) else [])


def input_files(data: Any) -> list[str]:
    """Return the files that `read_input` would read for `data`."""
    is_polymer = isinstance(data, str) and not is_file_name(data)
    return list(parts_of(data)) if _is_stored(data) and not is_polymer else []


def _is_stored(data: Any) -> bool:
    """Return whether `data` has the type of a path, or is a list of `os.PathLike` objects."""
    paths = data if isinstance(data, list) and data else [data]
    return isinstance(data, str) or all(isinstance(each, os.PathLike) for each in paths)
