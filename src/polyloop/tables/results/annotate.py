"""Adding computed columns to a table, row for row, whatever is wrong with some rows."""

from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from polyloop.arrays import Array, Arrays, concatenate
from polyloop.data.dataset import Fault, Inputs
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.batch import PolymerBatch
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.parallel import chunks, parallel_imap
from polyloop.runtime.progress import log, track
from polyloop.tables.conditions import (
    condition_source,
    fixed_values,
    read_conditions,
)
from polyloop.tables.description import TableReading
from polyloop.tables.faults import report
from polyloop.tables.files.read import read_input
from polyloop.tables.lengths import column_lengths, column_masses, mass_column, with_length
from polyloop.tables.reading import (
    ReadOptions,
    announce,
    check_one_table,
    given_polymers,
    say_assumptions,
    say_units,
)
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import UNITS, Job
from polyloop.tables.results.repeats import Plan, Repeats
from polyloop.tables.table import Table

MAX_MESSAGES = 200  # the error column has the rest


class Chunk(NamedTuple):
    """Some rows of a table, as they go to a worker. It reads their polymers."""

    texts: list[str]
    known: Mapping[str, Polymer]  # those that were given as objects, by their texts
    condition_values: Arrays
    lengths: Array  # (rows, 2): the degree of polymerization and Mn, from columns; or NaN
    causes: list[str]  # what is already known to be wrong with each row
    monomers: bool  # whether a SMILES without ends is a monomer
    with_units: bool  # whether the results are to have each polymer's repeat units

    def keys(self) -> Iterator[Hashable]:
        """Yield, for each row, all that its results depend on."""
        columns = [*self.lengths.T, *self.condition_values.values()]
        # As bits, since one NaN does not equal another.
        exact = (c if c.dtype == object else c.astype(float).view(np.int64) for c in columns)
        return zip(self.texts, self.causes, *(each.tolist() for each in exact), strict=True)

    def take(self, rows: list[int]) -> Chunk:
        """Return some of the rows."""
        texts, causes = [self.texts[n] for n in rows], [self.causes[n] for n in rows]
        known = {text: self.known[text] for text in texts if text in self.known}
        values = {name: each[rows] for name, each in self.condition_values.items()}
        return Chunk(
            texts, known, values, self.lengths[rows], causes, self.monomers, self.with_units
        )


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
    return Annotated.join(annotate_pages([table], reading, job, mapper, conditions))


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
    pages: Iterable[Table],
    reading: ReadOptions,
    job: Job,
    mapper: Mapper,
    conditions: Mapping[str, Any] | None = None,
) -> Generator[Annotated]:
    """Run `job` on a table that comes in pages, with only a few of them in memory at a time."""
    reading = reading.with_names(job.names)
    fixed = fixed_values(job.conditions, conditions or {})
    waiting: deque[tuple[Table, list[str], Plan, int]] = deque()
    repeats = Repeats()

    described, said = list[TableReading](), set[str]()

    def cut() -> Iterator[Chunk]:
        roles, mn, with_units, has_told = None, None, False, False
        for page in pages:
            used = [n for each in job.conditions for n in page.matches(each.name)]
            roles = roles or reading.locate(page, used)
            check_one_table(page, roles)
            texts, known = reading.texts(page, roles)
            sources = [condition_source(each, page, texts, fixed) for each in job.conditions]
            values, lacking = read_conditions(job.conditions, sources, reading.notation.names)
            given = given_polymers(page, roles)
            built = reading.built(texts, given, roles.monomers)
            if job.answers_to_length and not described:
                mn = mass_column(page, used)
            masses, unread = column_masses(page, mn)
            if not described:
                others = {
                    s.place: c.role
                    for c, s in zip(job.conditions, sources, strict=True)
                    if s.table is page
                }
                others |= {mn[0]: "molar mass"} if mn else {}
                described.append(announce(page, roles, others))
                with_units = any(built)
            elif not (with_units or has_told) and (first := next(built, None)):
                say_units(chain([first], built))  # too late for another column
                has_told = True
            say_assumptions(texts, said, reading.notation.names)
            lengths, lacking = np.column_stack([column_lengths(page), masses]), unread | lacking
            causes = [known.get(place) or lacking.get(place, "") for place in range(len(page))]
            whole = Chunk(texts, given, values, lengths, causes, roles.monomers, with_units)
            plan = repeats.plan(whole.keys())
            runs = chunks((len(texts[n]) + 5 for n in plan.new), job.chunk_chars) or [slice(0)]
            waiting.append((page, texts, plan, len(runs)))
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
            page.with_polymers_as_text(), results, job.as_columns, described[0], sorted(said)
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
