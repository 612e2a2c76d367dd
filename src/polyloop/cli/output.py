"""Results go to a file, to a terminal as a readable table, or to a pipe as CSV."""

import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from polyloop.cli.flags import with_flags
from polyloop.cli.terminal import draw
from polyloop.datasets.resolve import named, open_input
from polyloop.errors import PolyloopError
from polyloop.options import as_list
from polyloop.runtime.files import PathLike, check_destination
from polyloop.runtime.progress import log
from polyloop.tables.files.read import files_read, is_file_name
from polyloop.tables.files.write import check_format, write_delimited, write_pages
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.annotated import Annotated, RowCount
from polyloop.tables.results.jobs import Job
from polyloop.tables.table import Table

MAX_ROWS, MAX_COLUMNS = 1_000, 12  # past these a drawn table is slow, or too narrow to read


def check_files(inputs: list[str], output: str | None, options: Mapping[str, Any]) -> Any:
    """Check a command's input and output arguments, and return the input for the table readers.

    The result is one table's name, the paths of a table's parts, or a list of polymers. An output
    that cannot be written, or that would overwrite an input or a model, is refused before any work.
    """
    files = [text for text in inputs if is_file_name(text) or named(text)]
    if files and files != inputs:
        raise PolyloopError(
            f"Give one table, or polymers in quotes; '{files[0]}' is a table among others."
        )
    given: Any = inputs
    if files:
        given = files[0] if len(files) == 1 else list(map(Path, files))
    if output:
        check_format(output)
        check_destination(output, [*files_read(given, options), *as_list(options.get("model"))])
    return given


def run_job(job: Job, inputs: list[str], output: str | None = None, **options: Any) -> None:
    """Run `job` on each row of the input, and write the input with the job's columns added."""
    table, reading = open_input(check_files(inputs, output, options), options)
    found = annotate(table, reading, job, options.get("n_jobs", -1), options.get("conditions"))
    output_pages([found], output).check()


def output_pages(
    pages: Iterable[Annotated],
    output: str | None,
    display: Callable[[Annotated], bool] = lambda page: _draw_if_small(page.table()),
) -> RowCount:
    """Write pages of results to `output` or standard output, and return the count of their rows.

    If standard output is a terminal and there is only one page, `display` may draw it. It returns
    False to decline, and the page is then written as CSV.
    """
    count = RowCount()
    stream = (page.respelled(with_flags) for page in count.of(pages))
    if output:
        write_pages((page.table() for page in stream), output)
        say_written(count, output)
        return count
    first = list(islice(stream, 2 if sys.stdout.isatty() else 0))
    if len(first) != 1 or not display(first[0]):
        write_delimited((page.table() for page in chain(first, stream)), sys.stdout)
    return count


def say_written(count: RowCount, output: PathLike) -> None:
    """Tell the user how many rows went to `output`."""
    remark = f", {count.rows - count.good:,} of them with an error," * (count.good < count.rows)
    log.info("Wrote %s rows%s to %s.", f"{count.rows:,}", remark, output)


def output_table(table: Table, output: str | None) -> None:
    """Write one table to `output` or standard output. A terminal gets it drawn if it is small."""
    if output:
        write_pages([table], output)
        log.info("Wrote %s rows to %s.", f"{len(table):,}", output)
    elif not (sys.stdout.isatty() and _draw_if_small(table)):
        write_delimited([table], sys.stdout)


def _draw_if_small(table: Table) -> bool:
    """Draw a table unless it is too large to read, and return whether it was drawn."""
    if len(table) > MAX_ROWS or len(table.header) > MAX_COLUMNS:
        return False
    shown = [n for n, title in enumerate(table.header) if title != "error" or any(table.columns[n])]
    draw([table.header[n] for n in shown], zip(*(table.columns[n] for n in shown), strict=True))
    return True
