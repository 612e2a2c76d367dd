"""Listing every recipe on a grid of shares, with its predictions, a page at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched

import numpy as np

from polyloop.arrays import Arrays, concatenate
from polyloop.designing.recipe_models import PRICE, RecipeModels
from polyloop.designing.space import MAX_GRID, Members
from polyloop.designing.unused import check_unused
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
_AT_ONCE = 1_024  # recipes in one prediction: the pairs of two blocks of monomers
_PART_ROWS, _PARTS_IN_A_PAGE = 10_000, 8


def library_pages(
    models: RecipeModels, criteria: Criteria, step: int, n_jobs: int | None
) -> Iterator[Annotated]:
    """Yield the recipes whose shares are multiples of `step` and that meet the rules."""
    space = models.space
    if step not in STEPS:
        raise PolyloopError(f"`step` must be one of {', '.join(map(str, STEPS))} mol %.")
    if (grid := space.grid_at_most(step)) > MAX_GRID or grid * space.choices_at_most > MAX_ROWS:
        raise PolyloopError(
            f"A library may have up to {MAX_ROWS:,} rows, and {MAX_GRID:,} of the same monomers; "
            "lower `max_monomers`, or raise `step`."
        )
    for line in criteria.in_words():
        log.info("%s", line)
    as_columns = prediction_job(models.models, models.options).as_columns
    work, listed, used = partial(_part, models, criteria, step), 0, set[int]()
    choices = batched(space.choices(), max(min(_AT_ONCE, _PART_ROWS // grid), 1), strict=False)
    parts = track(parallel_imap(work, choices, n_jobs), "Predicting", None)
    # A Parquet file's index is in memory until the end, and grows with the number of pages.
    for some in batched(parts, _PARTS_IN_A_PAGE, strict=False):
        counts, members, found = zip(*some, strict=True)
        listed, used, results = listed + sum(counts), used.union(*members), concatenate(found)
        columns: dict[str, Column] = {"polymer": results["polymer"].tolist()}
        columns |= {PRICE: results[PRICE]} if models.has_price else {}
        chances = {"p_success": results["p_success"]} if criteria.bounds else {}
        table = replace(Table.of(columns), kinds=[str, None][: len(columns)])
        if used:  # with no recipe at all, not even a header is written
            yield Annotated(table, results, as_columns).with_columns(**chances)
    check_unused(space, used, ", `step`")
    log.info("Listed %s recipes.", f"{listed:,}")


def _part(
    models: RecipeModels, criteria: Criteria, step: int, choices: Sequence[Members]
) -> tuple[int, set[int], Arrays]:
    """Predict for some choices of monomers.

    Returns the number of their recipes, the monomers in those, and the rows that pass.
    """
    mixtures, parts, made = list(models.space.mixtures(choices, step)), [], []
    for some in [*batched(mixtures, _AT_ONCE, strict=False)] or [()]:
        taken, texts, found = models.predict(some)
        results = {**found[:, : len(models.models.targets)].arrays()}
        results["polymer"], results["error"] = np.array([texts, [""] * len(texts)], object)
        results["p_success"] = Specification(criteria, models.models).chance(found).round(4)
        if models.has_price:
            results[PRICE] = np.array(list(map(models.space.price, taken)), float)
        passes = criteria.passes(found)
        parts.append({name: each[passes] for name, each in results.items()})
        made += taken
    return len(made), set().union(*(each.members for each in made)), concatenate(parts)
