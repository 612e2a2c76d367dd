"""Filter and rank a stream of predictions."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.models.model_set import ModelSet, unknown_target
from polyloop.options import pick
from polyloop.runtime.files import PathLike, check_report, names_folder
from polyloop.screening.by_parts import sifting
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.screening.report import ShortlistReport
from polyloop.screening.shortlist import contenders, shortlist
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

    The arguments are as for `sifting`. A report that `options` ask for is saved at the end.
    """
    check_report(options.get("report"), files_read(library, options))
    report = ShortlistReport.begin("Screen", criteria, options.get("report"))
    if criteria.goals and names_folder(output):
        raise PolyloopError(f"A shortlist is one table, and {output} is a folder; name a file.")
    sieve = _Sieve(criteria, report)
    with sifting(library, models, output, options, sieve, WRITTEN if report.path else {}) as pages:
        yield sieve.result(pages)
    report.save()


@dataclass
class _Sieve:
    """What a screen keeps of the rows that stream past, and what it has found so far."""

    criteria: Criteria
    report: ShortlistReport
    seen: RowCount = field(default_factory=RowCount)
    passed: int = 0

    def of(self, pages: Iterable[Annotated]) -> Iterator[Annotated]:
        """Yield the rows that pass or, if there is a goal, those that may be among the best."""
        if self.criteria.goals:
            yield from contenders(self._passing(pages), self._objectives, self._top)
        else:
            yield from self.report.listing(self._passing(pages))

    def absorb(self, other: _Sieve) -> None:
        """Add the findings of a later part of the library."""
        self.seen.absorb(other.seen)
        self.report.absorb(other.report)
        self.passed += other.passed

    def result(self, kept: Iterable[Annotated]) -> Iterator[Annotated]:
        """Yield the screen's rows, given all that `of` has `kept`, and say the totals."""
        best = [shortlist(kept, self._objectives, self._top)] if self.criteria.goals else []
        yield from () if best else kept
        if (seen := self.seen).rows:
            seen.check()
        self.report.say(
            f"Of {seen.rows:,} rows, {seen.good:,} got a prediction and {self.passed:,} passed."
        )
        yield from self.report.listing(best)

    @property
    def _top(self) -> int | None:
        return self.criteria.options.top or (DEFAULT_TOP if len(self.criteria.goals) == 1 else None)

    def _objectives(self, page: Annotated) -> Array:
        return self.criteria.objectives(page.prediction)

    def _passing(self, pages: Iterable[Annotated]) -> Iterator[Annotated]:
        for page in eligible(self.seen.of(pages), self.criteria, self.report):
            rows = np.flatnonzero(self.criteria.passes(page.prediction)).tolist()
            self.passed += len(rows)
            yield page.take(rows)


def eligible(
    pages: Iterable[Annotated], criteria: Criteria, report: ShortlistReport
) -> Iterator[Annotated]:
    """Yield the rows of each page that have a prediction, and meet the rules on other columns."""
    for number, page in enumerate(pages):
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


def _with_units(page: Annotated, criteria: Criteria) -> Table:
    """Lay out a page with units on its values and intervals, for rules that name those columns."""
    table = page.table()
    for name, stated in criteria.targets.items():
        for title in () if stated.classes else number_titles(name):
            table.styles[table.header.index(title)] = NumberStyle("point", stated.unit)
    return table
