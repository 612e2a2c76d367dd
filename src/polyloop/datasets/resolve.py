"""Letting a data set's name serve wherever a table does."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from polyloop.datasets.catalogue import PublicDataset, catalogue
from polyloop.datasets.fetch import fetch
from polyloop.errors import TableError, nearest
from polyloop.options import pick
from polyloop.tables.files.read import read_input, read_pages, read_table
from polyloop.tables.reading import ReadOptions
from polyloop.tables.table import Table


def named(data: Any) -> PublicDataset | None:
    """The data set that `data` names. A file of the same name comes first."""
    if isinstance(data, str) and not os.path.isfile(data):
        return catalogue().get(data.lower())
    return None


def open_input(data: Any, options: Mapping[str, Any]) -> tuple[Table, ReadOptions]:
    """Polymers, a table or a data set; and how to read its polymers."""
    data, reading = _resolved(data, options)
    return read_input(data, reading), reading


def open_pages(data: Any, options: Mapping[str, Any]) -> tuple[Iterator[Table], ReadOptions]:
    """The same, a page at a time."""
    data, reading = _resolved(data, options)
    return read_pages(data, reading), reading


def _resolved(data: Any, options: Mapping[str, Any]) -> tuple[Any, ReadOptions]:
    if found := named(data):
        data, options = fetch(found), {**found.options, **options}
    return data, pick(ReadOptions, options)


def open_data(data: Any, target: Any, options: Mapping[str, Any]) -> tuple[Table, ReadOptions, Any]:
    """A table or a data set, how to read it, and `target` or else the data set's targets."""
    if found := named(data):
        return *open_input(data, options), list(found.targets) if target is None else target
    is_word = isinstance(data, str) and not os.path.exists(data) and "." not in data
    if is_word and (hint := nearest(data, catalogue())):
        raise TableError(f"'{data}' is neither a file nor a data set.{hint}")
    reading = pick(ReadOptions, options)
    return read_table(data, reading), reading, target
