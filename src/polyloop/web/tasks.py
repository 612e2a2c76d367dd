"""What the page's jobs do in a worker process. Their files are in its current folder."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

from polyloop.api.design import IN_A_DESIGN, recipe_models
from polyloop.api.model import Model, core_of
from polyloop.api.suggest import next_batch
from polyloop.api.train import train
from polyloop.data.dataset import Inputs
from polyloop.datasets.resolve import open_input, open_pages
from polyloop.designing.design import design_recipes
from polyloop.errors import TableError
from polyloop.models.description import error_in_words
from polyloop.models.model_set import ModelSet
from polyloop.models.storage.model_file import save_model
from polyloop.options import in_plain_words
from polyloop.polymer.depiction.picture import page_picture
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.progress import log, reporting
from polyloop.screening.library import predicting
from polyloop.tables.files.workbook import SeveralSheetsError
from polyloop.tables.files.write import write_pages
from polyloop.tables.measurements import SelectOptions
from polyloop.tables.preview import FIRST_COLUMNS, FIRST_ROWS, preview
from polyloop.tables.results.annotated import Annotated, RowCount
from polyloop.tables.table import Table, as_text
from polyloop.web.jobs import report_progress
from polyloop.web.workspace import MODEL, REPORT

MAX_ROWS = 200_000
RESULTS = Path("results")  # the folder of the files to download; no upload is given this name

_MAX_MESSAGES, _MAX_FAULTS, _MAX_CELL = 100, 100, 200
_WRITTEN_AT_ONCE = 500  # rows, between two reports of progress
_ALL_BUT_ONE_CORE = -2  # which is left to the server

Options = Mapping[str, Any]
Result = dict[str, Any]


@contextmanager
def _messages() -> Iterator[list[dict[str, Any]]]:
    """Gather what the block tells the user, and report its progress."""
    found: list[dict[str, Any]] = []

    class Gatherer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            text, is_warning = in_plain_words(record.getMessage()), record.levelno > logging.INFO
            message = {"text": text, "is_warning": is_warning}
            if not (is_warning and len(found) >= _MAX_MESSAGES) and message not in found:
                found.append(message)

    log.setLevel(logging.INFO)
    log.addHandler(handler := Gatherer())
    try:
        with reporting(report_progress):
            yield found
    finally:
        log.removeHandler(handler)


def _count_rows(file: Path, options: Options) -> int:
    """Count a table's rows, and refuse too many as soon as that shows."""
    for rows in accumulate(map(len, open_pages(file, options)[0]), initial=0):
        _check_rows(rows)
    return rows


def _check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise TableError(f"The limit here is {MAX_ROWS:,} rows; the commands take any number.")


def read_sheet(file: Path, options: Options, guess_targets: bool, conditions: list[str]) -> Result:
    """Show how a table is read. It may have columns of a model's `conditions`."""
    with _messages():
        try:
            table, how = open_input(file, options)
        except SeveralSheetsError as error:
            return {"error": in_plain_words(str(error)), "sheets": error.sheets}
        _check_rows(len(table))
        targets = options["target"] or (None if guess_targets else ())
        columns = [*options["feature_column"], *filter(table.matches, conditions)]
        found = preview(table, targets, how, SelectOptions(columns, options["molecule_column"]))
    first = [*found.first] or [""] * min(len(table), FIRST_ROWS)
    shown = {n: t for n, t in enumerate(table.header) if n < FIRST_COLUMNS or t in found.roles}
    return {
        "error": in_plain_words(found.error),
        "sheets": table.layout.sheets,
        "reading": str(found.reading or ""),
        "columns": [{"title": t, "role": found.roles.get(t, "")} for t in shown.values()],
        "targets": [{"name": t.name, "unit": t.unit, "classes": t.classes} for t in found.targets],
        "first": [_shown_row(table, row, shown, each) for row, each in enumerate(first)],
        "rows": len(table),
        "usable": found.usable,
        "fault_count": len(found.faults),
        "faults": [
            {"row": int(f.row), "text": f.text[:_MAX_CELL], "cause": in_plain_words(f.cause)}
            for f in found.faults[:_MAX_FAULTS]
        ],
    }


def _shown_row(table: Table, row: int, columns: Iterable[int], polymer: Polymer | str) -> Result:
    cells = [as_text(table.columns[n][row])[:_MAX_CELL] for n in columns]
    if isinstance(polymer, str):
        return {"row": int(table.rows[row]), "cells": cells, "error": in_plain_words(polymer)}
    picture = page_picture(polymer.structure)
    text = polymer.units if "\n" in polymer.written else polymer.written
    return {"row": int(table.rows[row]), "cells": cells, "polymer": text, "picture": picture}


def predict_table(models: ModelSet, file: Path, output: str, options: Options) -> Result:
    """Write a table with its predictions, and return its counts of rows and how it was read."""
    count, result, steps = RowCount(), {"reading": ""}, 0

    def advance(rows: int) -> None:
        """Each row is two steps: it is predicted, and it is written."""
        nonlocal steps
        report_progress("Predicting", steps := steps + rows, 2 * total)

    def predicted(inputs: Inputs) -> Iterable[None]:
        advance(len(inputs))
        return [None] * len(inputs)

    def tables(pages: Iterable[Annotated]) -> Iterator[Table]:
        for page in count.of(pages):
            if page.reading:
                result["reading"] = " ".join([str(page.reading), *page.assumed])
            advance(max(2 * count.rows - len(page.source) - steps, 0))  # bad and repeated rows
            # A Parquet file takes its types from its first page, which must therefore stay whole.
            table = page.respelled(in_plain_words).table()
            size = len(table) + 1 if output.endswith(".parquet") else _WRITTEN_AT_ONCE
            for start in range(0, len(table), size):
                yield (part := table.take(range(len(table))[start : start + size]))
                advance(len(part))

    RESULTS.mkdir()
    with _messages() as messages, reporting(lambda *_: None):
        total, counting = _count_rows(file, options), {"counted": predicted}
        with predicting(file, models, None, {**options, "n_jobs": 1}, counting) as pages:
            write_pages(tables(pages), RESULTS / output)
    if not count.good:
        causes = [each["text"] for each in messages if each["text"].lower().startswith("row")]
        raise TableError("\n".join(["No row got a prediction.", *causes[:3]]))
    return result | {"rows": count.rows, "good_rows": count.good}


def train_model(file: Path, options: Options) -> Result:
    """Train the default method, and save the model and its report."""
    RESULTS.mkdir()
    with _messages() as messages:
        _count_rows(file, options)
        model = core_of(train(file, report=RESULTS / REPORT, n_jobs=_ALL_BUT_ONE_CORE, **options))
    save_model(model, RESULTS / MODEL)
    errors = [f"{target.name}: {error_in_words(model, target)}." for target in model.targets]
    return {"errors": errors, "messages": [m for m in messages if m["text"] not in errors]}


def design_shortlist(models: ModelSet, stock: Any, options: Options) -> Result:
    """Design recipes from monomers, or from a table of them."""
    own = {**options, "model": list(map(Model, models.models)), "names": models.own_names}
    return _shortlist(
        "recipes",
        lambda given: design_recipes(recipe_models(stock, given, IN_A_DESIGN), given),
        own,
    )


def suggest_batch(models: ModelSet | None, files: list[Path], options: Options) -> Result:
    """Choose the next experiments. Rules and goals may name the properties of `models` too."""
    further = list(map(Model, models.models)) if models else []
    _count_rows(files[0], options)
    for other in filter(None, [*files[1:], options.get("candidates")]):
        _count_rows(other, {name: options[name] for name in ["encoding"] if name in options})
    own = {**options, "model": further, "n_jobs": _ALL_BUT_ONE_CORE}
    return _shortlist("next-experiments", lambda given: next_batch(files, given), own)


def _shortlist(
    name: str, choose: Callable[[Options], tuple[Annotated, Any]], options: Options
) -> Result:
    """Write what `choose` returns as a workbook, as CSV and as a report, and return the report."""
    RESULTS.mkdir()
    with _messages() as messages:
        page = choose({**options, "report": (report := RESULTS / f"{name}.html")})[0]
    table = page.respelled(in_plain_words).table()
    for suffix in ("xlsx", "csv"):
        write_pages([table], RESULTS / f"{name}.{suffix}")
    warnings = [each for each in messages if each["is_warning"]]
    return {"report": report.read_text("utf-8"), "messages": warnings}
