"""Turning records, each of which names its own fields, into the pages of a table."""

import marshal
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from polyloop.tables.files.layout import FileOptions, NoRowsError, check_width, page_rows
from polyloop.tables.table import Column, Layout, NumberStyle, Table

_IN_MEMORY = 2**25  # bytes of records; more wait in a temporary file


class Record(NamedTuple):
    """One row's cells by their titles, and the reason if the row is damaged."""

    cells: dict[str, Any]
    fault: str = ""


def lay_out_records(
    records: Iterable[Record], name: str, how: FileOptions, first: Collection[str] = ()
) -> Iterator[Table]:
    """Yield pages that have a column for every field of any record. Rows are numbered from 1.

    The last record may bring a new field, so all records are read and set aside before the first
    page is made. The columns titled `first` stand before the others.
    """
    types, count = defaultdict[str, set[type]](set), 0
    with SpooledTemporaryFile(_IN_MEMORY) as waiting:
        for record in records:
            for title, cell in record.cells.items():
                types[title].add(type(cell))
            check_width(len(types), name)
            packed, count = marshal.dumps(tuple(record)), count + 1
            waiting.write(len(packed).to_bytes(8) + packed)
        if not count:
            raise NoRowsError(f"{name} has no records.")
        waiting.seek(0)
        sizes = (int.from_bytes(waiting.read(8)) for _ in range(count))
        stored = enumerate((marshal.loads(waiting.read(size)) for size in sizes), 1)
        titles = sorted(types or ["polymer"], key=lambda title: title not in first)
        kinds = [_kind(types[title] - {type(None)}) for title in titles]
        layout, styles = Layout(decimal=how.decimal), dict[int, NumberStyle]()
        while page := dict(islice(stored, page_rows(len(titles)))):
            columns: list[Column] = [[row.get(t) for row, _ in page.values()] for t in titles]
            faults = {number: fault for number, (_, fault) in page.items() if fault}
            yield Table(
                name, titles, columns, list(page), faults, None, layout, styles, None, kinds
            )


def _kind(types: set[type]) -> Any:
    """Return the one type in which all of a column's cells can be written."""
    if types and types <= {int, float}:
        return "float64" if float in types else "int64"
    return bool if types == {bool} else str
