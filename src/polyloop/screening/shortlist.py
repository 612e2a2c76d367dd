"""Find the best rows of a stream, in memory that does not grow with the stream."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.tables.results.annotated import Annotated

MAX_KEPT = 100_000
_PAIRS_AT_ONCE = 4_000_000


def shortlist(
    pages: Iterable[Annotated], objectives: Callable[[Annotated], Array], top: int | None
) -> Annotated:
    """Return the `top` rows that the fewest others beat, or the Pareto front if `top` is None.

    `objectives` gives a page's (rows, goals) values, of which higher is better. One row beats
    (dominates) another if it is as good in every goal and better in one. With several goals,
    the result has a column `beaten_by`.
    """
    (found,) = contenders(pages, objectives, top)
    values = objectives(found)
    beaten = beaten_by(values, values)
    order = np.lexsort([*-values.T[::-1], beaten])[:top]
    found = found.take(order.tolist())
    if values.shape[1] == 1:
        return found
    results = {**found.results, "beaten_by": beaten[order]}
    return replace(
        found,
        results=results,
        as_columns=lambda r: {"beaten_by": r["beaten_by"], **found.as_columns(r)},
    )


def contenders(
    pages: Iterable[Annotated], objectives: Callable[[Annotated], Array], top: int | None
) -> list[Annotated]:
    """Drop each row that `top` others beat, since no further row could put it on the `shortlist`.

    The rest make one page, in their order. If there are no `pages`, there is none.
    """
    kept: list[Annotated] = []
    for page in pages:
        if kept:
            page = page.take(_unbeaten(objectives(page), objectives(kept[0]), top or 1))
        both = Annotated.join([*kept, page])
        kept = [both.take(_unbeaten(objectives(both), objectives(both), top or 1))]
        if len(kept[0].source) > MAX_KEPT:
            raise PolyloopError(f"Over {MAX_KEPT:,} rows tie or trade off; give fewer goals.")
    return kept


def _unbeaten(values: Array, rivals: Array, limit: int) -> list[int]:
    """Return the indices of the rows of `values` that fewer than `limit` of `rivals` beat."""
    return [*np.flatnonzero(beaten_by(values, rivals) < limit).tolist()]


def beaten_by(values: Array, rivals: Array) -> Array:
    """Count, for each row of `values`, the rows of `rivals` that beat it."""
    if values.shape[1] == 1:
        return len(rivals) - np.searchsorted(np.sort(rivals[:, 0]), values[:, 0], "right")
    counts, step = np.zeros(len(values), int), _PAIRS_AT_ONCE // (len(rivals) + 1) + 1
    for start in range(0, len(values), step):
        some = values[start : start + step]
        as_good, better = np.ones((len(some), len(rivals)), bool), np.zeros((len(some), 1), bool)
        for ours, theirs in zip(some.T, rivals.T, strict=True):
            as_good &= theirs >= ours[:, None]
            better = better | (theirs > ours[:, None])
        counts[start : start + step] = (as_good & better).sum(axis=1)
    return counts
