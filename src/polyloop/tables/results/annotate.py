"""Adding computed columns to a table, row for row, whatever is wrong with some rows."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from polyloop.arrays import Arrays, concatenate
from polyloop.data.dataset import Fault, Inputs
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.batch import PolymerBatch
from polyloop.runtime.parallel import chunks, parallel_imap
from polyloop.runtime.progress import log, track
from polyloop.tables.faults import report
from polyloop.tables.files.read import read_input
from polyloop.tables.lengths import with_length
from polyloop.tables.reading import (
    ReadOptions,
)
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.chunks import Chunk, PageReader
from polyloop.tables.results.jobs import UNITS, Job
from polyloop.tables.results.repeats import Plan, Repeats
from polyloop.tables.table import Table

MAX_MESSAGES = 200  # the error column has the rest


Mapper = Callable[[Callable[[Chunk], Arrays], Iterable[Chunk]], Iterator[Arrays]]


def annotate(
    table: Table,
    reading: ReadOptions,
    job: Job,
    n_jobs: int | None,
    conditions: Mapping[str, Any] | None = None,
) -> Annotated:
    """Run `job` on each row. `conditions` hold for all rows; the job's others are columns."""
    mapper = partial(parallel_imap, n_jobs=n_jobs)
    return Annotated.join(annotate_pages([table], PageReader.of(reading, job, conditions), mapper))


def run_strictly(
    job: Job,
    polymers: Any,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **reading: Any,
) -> Arrays:
    """Return the results of `job` for polymers or a table of them. A bad row is an error."""
    how = ReadOptions(strict=True, **reading)
    return annotate(read_input(polymers), how, job, n_jobs, conditions).results


def annotate_pages(
    pages: Iterable[Table], reader: PageReader, mapper: Mapper
) -> Generator[Annotated]:
    """Run the reader's job on a table's pages, with only a few of them in memory at a time."""
    reading, job, repeats = reader.reading, reader.job, Repeats()
    waiting: deque[tuple[Table, list[str], Plan, int]] = deque()

    def cut() -> Iterator[Chunk]:
        for page in pages:
            plan = repeats.plan((whole := reader.read(page)).keys(), page.path)
            sizes = (len(whole.texts[n]) + 5 for n in plan.new)
            runs = chunks(sizes, job.chunk_chars) or [slice(0)]
            waiting.append((page, whole.texts, plan, len(runs)))
            yield from (whole.take(plan.new[run]) for run in runs)

    outcomes = track(mapper(partial(_run, reading, job), cut()), job.title, None)
    bad = 0
    for first in outcomes:
        page, texts, plan, count = waiting.popleft()
        results = repeats.filled(plan, concatenate([first, *islice(outcomes, count - 1)]))
        wrong = [(place, cause) for place, cause in enumerate(results["error"]) if cause]
        told = wrong[: max(MAX_MESSAGES - bad, 0)]
        report(page.name, [Fault(page.rows[n], texts[n], c) for n, c in told], reading.strict)
        bad += len(wrong)
        yield Annotated(
            page.with_polymers_as_text(),
            results,
            job.as_columns,
            reader.described,
            sorted(reader.assumed),
        )
    if bad > MAX_MESSAGES:
        log.warning("%s more bad rows are not listed here.", f"{bad - MAX_MESSAGES:,}")


def _run(reading: ReadOptions, job: Job, chunk: Chunk) -> Arrays:
    """Compute the results of all rows of a chunk, with gaps and an `error` in the bad ones."""
    errors, lengths, good = list(chunk.causes), chunk.lengths.tolist(), {}
    for place, polymer in enumerate(reading.parse(chunk.texts, chunk.known, chunk.monomers)):
        if isinstance(polymer, str):
            errors[place] = polymer if chunk.texts[place] or not errors[place] else errors[place]
        elif cause := errors[place] or unsupported_reason(job.homopolymers_only, polymer):
            errors[place] = cause
        else:
            good[place] = with_length(polymer, *lengths[place])
    results = {name: gap.repeat(len(errors), axis=0) for name, gap in job.gaps.items()}
    if places := list(good):
        values = {name: each[places] for name, each in chunk.condition_values.items()}
        for name, found in job.compute(Inputs(PolymerBatch(good.values()), values)).items():
            results[name][places] = found
    if chunk.with_units:
        units = [good[place].units if place in good else "" for place in range(len(errors))]
        results[UNITS] = np.array(units, object)
    return results | {"error": np.array(errors, object)}
