"""Results on standard output: a readable table in a terminal, and CSV in a pipe."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from polyloop.datasets.resolve import named
from polyloop.errors import PolyloopError, TableError
from polyloop.files import check_destination
from polyloop.progress import log
from polyloop.tables.annotated import Annotated
from polyloop.tables.read import is_file_name
from polyloop.tables.table import Table, as_text
from polyloop.tables.write import check_format, write_delimited, write_table

_MAX_ROWS, _MAX_COLUMNS = 1_000, 12  # past these a drawn table is slow, or too narrow to read


def prepare(inputs: list[str], output: str | None, options: Mapping[str, Any]) -> str | list[str]:
    """The one table or the polymers in `inputs`, once the output is known to be writable."""
    files = [text for text in inputs if is_file_name(text) or named(text)]
    if files and len(inputs) > 1:
        raise PolyloopError(
            f"Give one table, or polymers in quotes; '{files[0]}' is a table among other inputs."
        )
    if output is not None and output != "-":
        check_format(output)
        check_destination(output, [*files, options.get("model", "")])
    return files[0] if files else inputs


def run_on_rows(
    job: Callable[..., Annotated], inputs: list[str], output: str | None = None, **options: Any
) -> None:
    """The course of a command that adds columns to its input."""
    result = job(prepare(inputs, output, options), **options)
    rows, good = len(result.source), len(result.good())
    deliver(result.table(), output, f", {rows - good:,} of them with an error," * (good < rows))
    if not good:
        raise TableError("No row was good.")


def deliver(table: Table, output: str | None, remark: str = "") -> None:
    if output is None or output == "-":
        show(table)
    else:
        write_table(table, output)
        log.info("Wrote %s rows%s to %s.", f"{len(table):,}", remark, output)


def show(table: Table) -> None:
    if not sys.stdout.isatty() or len(table) > _MAX_ROWS or len(table.header) > _MAX_COLUMNS:
        write_delimited(table, sys.stdout)
        return
    shown = [n for n, title in enumerate(table.header) if title != "error" or any(table.columns[n])]
    draw([table.header[n] for n in shown], zip(*(table.columns[n] for n in shown), strict=True))


def draw(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A table for the eye, with no heading if `header` is blank. Text is never markup."""
    from rich import box, table
    from rich.console import Console
    from rich.text import Text

    rows = list(rows)
    drawn = table.Table(
        box=box.SIMPLE_HEAD, show_header=any(header), show_edge=False, pad_edge=False
    )
    for place, title in enumerate(header):
        numeric = not any(isinstance(row[place], str) for row in rows)
        drawn.add_column(
            Text(_legible(title)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in rows:
        drawn.add_row(*(Text(_legible(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(drawn)


def _legible(cell: Any) -> str:
    if isinstance(cell, float | np.floating) and not np.isnan(cell):
        return f"{cell:.0f}" if 1e3 <= abs(float(cell)) < 1e7 else f"{cell:#.4g}"
    return "".join(letter if letter.isprintable() else " " for letter in as_text(cell))
