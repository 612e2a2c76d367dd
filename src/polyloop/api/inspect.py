"""Showing how a table would be read, without computing anything for it."""

from collections.abc import Sequence
from typing import Any

from polyloop.datasets.resolve import open_pages
from polyloop.options import as_list, check_known
from polyloop.tables.description import TableReading
from polyloop.tables.numbers import style_of
from polyloop.tables.reading import ReadOptions


def inspect_table(data: Any, target: str | Sequence[str] = (), **options: Any) -> TableReading:
    """The header's rows, the columns' roles, the shares' basis and the decimal signs of a table.

    `options` are those for reading, such as `polymer_column` and `header_row`. Where two readings
    fit, it raises the `TableError` that a command would.

    >>> found = inspect_table({"PS (wt%)": [70], "PAN (wt%)": [30], "Tg": ["107,5 °C"]}, "Tg")
    >>> found.roles["PS (wt%)"], found.basis, found.decimal_signs, found.units["Tg"]
    ("share of 'PS'", 'weight', {'Tg': 'comma'}, '°C')
    """
    check_known(options, [ReadOptions], "inspecting a table")
    pages, reading = open_pages(data, options)
    table = next(pages)
    targets = dict.fromkeys(map(table.find, as_list(target)), "target")
    for column in targets:
        style_of(table, column)
    return TableReading.of(table, reading.locate(table, targets), targets)
