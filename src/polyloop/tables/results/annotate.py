"""Adding computed columns to a table, row for row, whatever is wrong with some rows."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.graph.batch import PolymerBatch
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.parallel import chunks, parallel_imap
from polyloop.runtime.progress import log, track
from polyloop.tables.conditions import (
    Condition,
    condition_source,
    fixed_values,
    read_conditions,
    with_lengths,
)
from polyloop.tables.description import TableReading
from polyloop.tables.faults import Fault, report
from polyloop.tables.reading import ReadOptions, announce, check_one_table, say_assumptions
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.table import Column, Table

MAX_MESSAGES = 200  # the error column has the rest

_FLAGS = np.array([False, True, None])


@dataclass(frozen=True)
class Job:
    """A computation on polymers. Its functions travel to other processes."""

    title: str
    columns: Sequence[str]
    # Good rows' polymers and their values of the conditions, to (rows, columns).
    compute: Callable[[Sequence[Polymer], Array], Array]
    chunk_chars: int  # as much polymer text as makes a third of a second's work
    objection: Callable[[Polymer], str] | None = None  # why a polymer cannot be taken, or ""
    conditions: Sequence[Condition] = ()
    kinds: Mapping[str, type] = field(default_factory=dict)  # str or bool, for a column that is
    dtype: type = np.float64  # of the numbers
    # Columns with one text in all good rows, by the column that they follow.
    notes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


class Chunk(NamedTuple):
    texts: list[str]
    levels: Array
    causes: list[str]  # what is already known to be wrong with each row


Outcome = tuple[Array, list[str]]  # the results of a chunk's good rows, and each row's error
Mapper = Callable[[Callable[[Chunk], Outcome], Iterable[Chunk]], Iterator[Outcome]]


def annotate(
    table: Table,
    reading: ReadOptions,
    job: Job,
    n_jobs: int | None,
    conditions: Mapping[str, Any] | None = None,
) -> Annotated:
    """Run `job` on each row. `conditions` hold for all rows; the job's others are columns."""
    spread = partial(parallel_imap, n_jobs=n_jobs)
    return Annotated.join(annotate_pages([table], reading, job, spread, conditions))


def annotate_pages(
    pages: Iterable[Table],
    reading: ReadOptions,
    job: Job,
    spread: Mapper,
    conditions: Mapping[str, Any] | None = None,
) -> Generator[Annotated, None, None]:
    """The same for a table that comes in pages, with only a few of them in memory at a time."""
    fixed = fixed_values(job.conditions, conditions or {})
    waiting: deque[tuple[Table, list[str], list[slice]]] = deque()

    described, said = list[TableReading](), set[str]()

    def cut() -> Iterator[Chunk]:
        roles = None
        for page in pages:
            used = [n for each in job.conditions for n in page.matches(each.name)]
            roles = roles or reading.locate(page, used)
            check_one_table(page, roles)
            texts, known = reading.texts(page, roles)
            sources = [condition_source(each, page, texts, fixed) for each in job.conditions]
            levels, lacking = read_conditions(job.conditions, sources, len(page))
            if not described:
                others = {each.place: "condition" for each in sources if each.table is page}
                described.append(announce(page, roles, others))
            say_assumptions(texts, said)
            texts = with_lengths(page, texts)
            causes = [known.get(place) or lacking.get(place, "") for place in range(len(page))]
            runs = chunks((len(text) + 5 for text in texts), job.chunk_chars) or [slice(0)]
            waiting.append((page, texts, runs))
            yield from (Chunk(texts[run], levels[run], causes[run]) for run in runs)

    outcomes = track(spread(partial(_run, reading, job), cut()), job.title, None)
    bad = 0
    for first in outcomes:
        page, texts, runs = waiting.popleft()
        added = _assemble(job, len(page), zip(runs, chain([first], outcomes), strict=False))
        wrong = [(place, cause) for place, cause in enumerate(added.columns[-1]) if cause]
        told = wrong[: max(MAX_MESSAGES - bad, 0)]
        report(page.name, [Fault(page.rows[n], texts[n], c) for n, c in told], reading.strict)
        bad += len(wrong)
        yield Annotated(page, added, described[0], sorted(said))
    if bad > MAX_MESSAGES:
        log.warning("%s more bad rows are not listed here.", f"{bad - MAX_MESSAGES:,}")


def _assemble(job: Job, rows: int, outcomes: Iterable[tuple[slice, Outcome]]) -> Table:
    has_text = str in job.kinds.values()
    results: Array = np.full((rows, len(job.columns)), np.nan, object if has_text else job.dtype)
    causes: list[str] = []
    for run, (values, errors) in outcomes:
        causes += errors
        results[run][np.array([not error for error in errors], bool)] = values
    columns: dict[str, Column] = {}
    is_good = np.array([not cause for cause in causes], int)
    for title, column in zip(job.columns, results.T, strict=True):
        columns[title] = _typed(column, job.kinds.get(title, float), job.dtype)
        for name, text in job.notes.get(title, {}).items():
            columns[name] = np.array(["", text], object)[is_good]
    kinds = dict.fromkeys(job.columns) | {n: k for n, k in job.kinds.items() if k is not float}
    added = Table.of({**columns, "error": causes})
    return replace(added, kinds=[kinds.get(title, str) for title in added.header])


def _typed(column: Array, kind: type, dtype: type) -> Column:
    if kind is str:
        return [cell if isinstance(cell, str) else "" for cell in column]
    numbers: Array = column.astype(dtype, copy=False)
    return _FLAGS[np.nan_to_num(numbers, nan=2).astype(int)] if kind is bool else numbers


def _run(reading: ReadOptions, job: Job, chunk: Chunk) -> Outcome:
    texts, levels, errors = chunk
    good, places = [], []
    for place, polymer in enumerate(reading.parse(texts)):
        if isinstance(polymer, str):
            errors[place] = polymer if texts[place] or not errors[place] else errors[place]
        elif not errors[place]:
            errors[place] = job.objection(polymer) if job.objection else ""
            if not errors[place]:
                good.append(polymer)
                places.append(place)
    return job.compute(PolymerBatch(good), levels[places]) if good else np.empty(
        (0, len(job.columns))
    ), errors
