"""Open a user's input, for which a data set's name serves as well as a table."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from polyloop.datasets.catalogue import PublicDataset, catalogue
from polyloop.datasets.fetch import fetch
from polyloop.datasets.layouts import LAYOUTS
from polyloop.errors import TableError, nearest
from polyloop.options import as_list, pick
from polyloop.tables.files.parts import Parts, parts_of
from polyloop.tables.files.read import input_files, read_input, read_pages, read_table
from polyloop.tables.reading import ReadOptions
from polyloop.tables.table import Table


def named(data: Any) -> PublicDataset | None:
    """Return the data set that `data` names, or None. A file of the same name takes precedence."""
    if isinstance(data, str) and not os.path.isfile(data):
        return catalogue().get(data.lower())
    return None


def open_input(data: Any, options: Mapping[str, Any]) -> tuple[Table, ReadOptions]:
    """Read polymers, a table or a data set, and return the table with its `ReadOptions`."""
    data, reading = _resolved(data, options)
    return read_input(data, reading), reading


def open_pages(data: Any, options: Mapping[str, Any]) -> tuple[Iterator[Table], ReadOptions]:
    """Open polymers, a table or a data set, and return its pages with its `ReadOptions`.

    A page is a `Table` of consecutive rows. Pages are read one at a time, as they are needed.
    """
    data, reading = _resolved(data, options)
    return read_pages(data, reading), reading


def open_parts(data: Any, options: Mapping[str, Any]) -> tuple[Parts, ReadOptions]:
    """Open a table's files by their full paths, so that other machines can find them too."""
    data, reading = _resolved(data, options)
    if not (files := input_files(data)) or "-" in files:
        raise TableError("The output can be a folder only if the input is one, or a file.")
    paths = {
        os.path.abspath(os.path.expanduser(path)): keys for path, keys in parts_of(data).items()
    }
    return Parts.of(paths, reading), reading


def _resolved(data: Any, options: Mapping[str, Any]) -> tuple[Any, ReadOptions]:
    """Replace a data set's name by its file or its laid-out table, and make the `ReadOptions`.

    The user's `options` override those that the catalogue gives for the data set.
    """
    if found := named(data):
        data, options = fetch(found), {**found.options, **options}
        if lay_out := LAYOUTS.get(found.name):
            needed = (fetch(catalogue()[name]) for name in found.needs)
            data = replace(lay_out(*map(read_table, (data, *needed))), name=found.name)
    return data, pick(ReadOptions, options)


def open_data(data: Any, target: Any, options: Mapping[str, Any]) -> tuple[Table, ReadOptions, Any]:
    """Read a table or a data set for training, and return it with its `ReadOptions` and targets.

    The targets are `target`, or a data set's own if that is None.
    """
    if found := named(data):
        return *open_input(data, options), list(found.targets) if target is None else target
    is_word = isinstance(data, str) and not os.path.exists(data) and "." not in data
    if is_word and (hint := nearest(data, catalogue())):
        raise TableError(f"'{data}' is neither a file nor a data set.{hint}")
    reading = pick(ReadOptions, options)
    return read_table(data, reading), reading, target


def with_conditions(data: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """Put a data set's own columns of conditions before those that `options` name."""
    own = found.conditions if (found := named(data)) else {}
    both = {name: [*columns, *as_list(options.get(name))] for name, columns in own.items()}
    return {**options, **both}
