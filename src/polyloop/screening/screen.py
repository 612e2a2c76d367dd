"""Screening a library."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from polyloop.api.predict import ExecutionOptions, Models, predicting
from polyloop.errors import PolyloopError, TableError
from polyloop.models.installed import load_all
from polyloop.models.targets import named_targets
from polyloop.options import check_known, names_of, pick
from polyloop.runtime.files import PathLike
from polyloop.runtime.progress import log
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.screening.shortlist import shortlist
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.predictions import PredictOptions

if TYPE_CHECKING:
    import pandas as pd


def screen(library: Any, model: Models = None, **options: Any) -> "pd.DataFrame":
    """The rows of `polyloop.predict` that pass, the best first if there is a goal.

    `options` are those of `polyloop screen`. Only the rows that pass are held in memory.

    >>> screen(["PE", "PS", "PC", "PDMS"], where="tg > 300", top=5).polymer.tolist()
    ['PC', 'PS']
    """
    with screening(library, model, None, options) as (pages, _):
        return Annotated.join(pages).frame()


@contextmanager
def screening(
    library: Any, model: Models, output: PathLike | None, options: Mapping[str, Any]
) -> Iterator[tuple[Iterator[Annotated], Criteria]]:
    """Pages of the result, for a block that writes `output`, if there is one."""
    check_known(
        options, [ReadOptions, PredictOptions, ExecutionOptions, ScreenOptions], "screening"
    )
    models, wishes = load_all(model), pick(ScreenOptions, options)
    if (wishes.safe or wishes.in_domain) and not all(each.intervals for each in models):
        raise PolyloopError("The model has no intervals and no domain; train it again to get them.")
    criteria = Criteria.of(wishes, named_targets(models))
    rest = {name: value for name, value in options.items() if name not in names_of(ScreenOptions)}
    with predicting(library, model, output, rest) as pages:
        yield _chosen(_passing(pages, criteria), criteria), criteria


def _chosen(pages: Iterator[Annotated], criteria: Criteria) -> Iterator[Annotated]:
    yield from [shortlist(pages, criteria.merits, criteria.top)] if criteria.goals else pages


def _passing(pages: Iterable[Annotated], criteria: Criteria) -> Iterator[Annotated]:
    rows = good = passed = 0
    for page in pages:
        found = criteria.passing(page)
        rows, good = rows + len(page.source), good + len(page.good())
        passed += len(found.source)
        yield found
    if rows and not good:
        raise TableError("No row was good.")
    log.info(f"Of {rows:,} rows, {good:,} got a prediction and {passed:,} passed.")
