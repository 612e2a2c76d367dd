"""Filter and rank a stream of predictions."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from polyloop.errors import PolyloopError
from polyloop.models.model_set import ModelSet, unknown_target
from polyloop.options import pick
from polyloop.runtime.files import PathLike, check_report
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.screening.library import predicting
from polyloop.screening.report import ShortlistReport
from polyloop.screening.shortlist import shortlist
from polyloop.tables.files.read import files_read
from polyloop.tables.results.annotated import Annotated, RowCount
from polyloop.tables.results.jobs import WRITTEN, number_titles
from polyloop.tables.table import NumberStyle, Table
from polyloop.tables.where import column_title, in_words, meets

DEFAULT_TOP = 100


def screen_criteria(options: Mapping[str, Any], models: ModelSet) -> Criteria:
    """Read a screen's rules and goals. If the best are wanted with no goal, a rule is the goal."""
    criteria = Criteria.of(pick(ScreenOptions, options), models.targets)
    if criteria.goals or not criteria.options.top:
        return criteria
    if not criteria.bounds:
        raise PolyloopError("Say what is best with `maximize` or `minimize`.")
    return replace(criteria, goals=[criteria.bounds[0].goal])


@contextmanager
def screening(
    library: Any,
    models: ModelSet,
    criteria: Criteria,
    output: PathLike | None,
    options: Mapping[str, Any],
) -> Iterator[Iterator[Annotated]]:
    """Yield the rows that pass, page by page, or one page of the best if there is a goal.

    The arguments are as for `predicting`. A report that `options` ask for is saved at the end.
    """
    check_report(options.get("report"), files_read(library, options))
    report = ShortlistReport.begin("Screen", criteria, options.get("report"))
    further = WRITTEN if report.path else {}
    with predicting(library, models, output, options, further) as pages:
        yield report.listing(_best(_passing(pages, criteria, report), criteria))
    report.save()


def _best(pages: Iterable[Annotated], criteria: Criteria) -> Iterator[Annotated]:
    if criteria.goals:
        top = criteria.options.top or (DEFAULT_TOP if len(criteria.goals) == 1 else None)
        yield shortlist(pages, lambda page: criteria.objectives(page.prediction), top)
    else:
        yield from pages


def eligible(
    pages: Iterable[Annotated], criteria: Criteria, report: ShortlistReport, seen: RowCount
) -> Iterator[Annotated]:
    """Yield the rows of each page that have a prediction, and meet the rules on other columns."""
    for number, page in enumerate(seen.of(pages)):
        passes = page.is_good
        table = _with_units(page, criteria) if criteria.rules else page.source
        for rule in criteria.rules:
            if column_title(table, rule.name) is None:
                unknown = unknown_target(rule.name, criteria.targets)
                raise PolyloopError(f"{unknown} Nor is it a column.")
            passes &= meets(table, rule)
            if not number:
                report.say(f"Rule: {in_words(table, rule)}.")
        page = page if passes.all() else page.take(np.flatnonzero(passes).tolist())
        report.consider(page.prediction)
        yield page
    if seen.rows:
        seen.check()


def _with_units(page: Annotated, criteria: Criteria) -> Table:
    """Lay out a page with units on its values and intervals, for rules that name those columns."""
    table = page.table()
    for name, stated in criteria.targets.items():
        for title in () if stated.classes else number_titles(name):
            table.styles[table.header.index(title)] = NumberStyle("point", stated.unit)
    return table


def _passing(
    pages: Iterable[Annotated], criteria: Criteria, report: ShortlistReport
) -> Iterator[Annotated]:
    """Yield the rows of each page that pass, and say the totals at the end."""
    seen, passed = RowCount(), 0
    for page in eligible(pages, criteria, report, seen):
        passed += len(rows := np.flatnonzero(criteria.passes(page.prediction)).tolist())
        yield page.take(rows)
    report.say(f"Of {seen.rows:,} rows, {seen.good:,} got a prediction and {passed:,} passed.")
