"""Filter and rank a stream of predictions."""

from collections.abc import Iterable, Iterator

from polyloop.runtime.progress import log
from polyloop.screening.criteria import Criteria
from polyloop.screening.shortlist import shortlist
from polyloop.tables.results.annotated import Annotated, RowCount


def screened(pages: Iterable[Annotated], criteria: Criteria) -> Iterator[Annotated]:
    """Yield the rows that pass, page by page, or one page of the best if there is a goal."""
    passing = _passing(pages, criteria)
    if criteria.goals:
        yield shortlist(passing, criteria.objectives, criteria.top)
    else:
        yield from passing


def _passing(pages: Iterable[Annotated], criteria: Criteria) -> Iterator[Annotated]:
    """Yield the rows of each page that pass, and log the totals at the end."""
    seen, passed = RowCount(), RowCount()
    yield from passed.of(map(criteria.passing, seen.of(pages)))
    if seen.rows:
        seen.check()
    log.info(f"Of {seen.rows:,} rows, {seen.good:,} got a prediction and {passed.rows:,} passed.")
