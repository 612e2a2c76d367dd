"""Draw tables in a terminal."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
lazy from rich import box, table
lazy from rich.console import Console
lazy from rich.text import Text

from polyloop.rounding import plain
from polyloop.tables.table import as_text


def draw(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print rows as an aligned table, with no heading if all titles in `header` are empty.

    Cells are printed literally: text such as "[bold]" is not read as Rich's markup.
    """
    rows = list(rows)
    drawn = table.Table(
        box=box.SIMPLE_HEAD, show_header=any(header), show_edge=False, pad_edge=False
    )
    for place, title in enumerate(header):
        numeric = not any(isinstance(row[place], str) for row in rows)
        heading = Text(format_cell(title))
        drawn.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*(Text(format_cell(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(drawn)


def format_cell(cell: Any) -> str:
    """Write a cell for a terminal, with numbers rounded and control characters made spaces."""
    if isinstance(cell, float | np.floating):
        return plain(float(cell))
    return "".join(letter if letter.isprintable() else " " for letter in as_text(cell))
