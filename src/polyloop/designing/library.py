"""Listing every recipe on a grid of shares, with its predictions, a page at a time."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched
from math import comb

import numpy as np

from polyloop.arrays import Arrays
from polyloop.designing.recipe_models import PRICE, RecipeModels
from polyloop.designing.space import Mixture
from polyloop.errors import PolyloopError
from polyloop.runtime.parallel import parallel_imap
from polyloop.runtime.progress import log, track
from polyloop.screening.criteria import Criteria
from polyloop.screening.specification import Specification
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import prediction_job
from polyloop.tables.table import Column, Table

STEPS = (1, 2, 5, 10, 25, 50)  # mol %
DEFAULT_STEP = 10
MAX_ROWS = 10**10
_PAGE = 1_024  # recipes: the pairs of two blocks of monomers


def library_pages(
    models: RecipeModels, criteria: Criteria, step: int, n_jobs: int | None
) -> Iterator[Annotated]:
    """Yield the recipes whose shares are multiples of `step` and that meet the rules."""
    space = models.space
    if step not in STEPS:
        raise PolyloopError(f"`step` must be one of {', '.join(map(str, STEPS))} mol %.")
    most = min(space.max_monomers, len(space.stock.items))
    if (rows := space.sets_at_most * max(comb(100 // step - 1, n) for n in range(most))) > MAX_ROWS:
        raise PolyloopError(
            f"The library may have {rows:.0e} rows, and the limit is {MAX_ROWS:.0e}; "
            "lower `max_monomers`, or raise `step`."
        )
    for line in criteria.in_words():
        log.info("%s", line)
    as_columns = prediction_job(models.models, models.options).as_columns
    work, listed = partial(_page, models, criteria), 0
    pages = parallel_imap(work, batched(space.every(step), _PAGE, strict=False), n_jobs)
    for count, columns, results in track(pages, "Predicting", None):
        listed += count
        chances = {"p_success": results["p_success"]} if criteria.bounds else {}
        yield Annotated(Table.of(columns), results, as_columns).with_columns(**chances)
    if not listed:
        raise PolyloopError(
            f"These monomers give no recipe in steps of {step} mol %; `polyloop.design` with a "
            "goal says why, and `step=1` fits any limits on shares."
        )
    log.info("Listed %s recipes.", f"{listed:,}")


def _page(
    models: RecipeModels, criteria: Criteria, mixtures: Sequence[Mixture]
) -> tuple[int, dict[str, Column], Arrays]:
    """Predict for some mixtures. Return their number, and the rows that meet the rules."""
    taken, texts, found = models.predict(mixtures)
    rows = np.flatnonzero(criteria.passes(found)) if taken else np.zeros(0, int)
    found, columns = found[rows], dict[str, Column](polymer=[texts[n] for n in rows])
    if models.has_price:
        columns[PRICE] = np.array([models.space.price(taken[n]) for n in rows], float)
    results = {**found[:, : len(models.models.targets)].arrays()}
    results["p_success"] = Specification(criteria, models.models).chance(found).round(4)
    return len(taken), columns, results | {"error": np.full(len(rows), "", object)}
