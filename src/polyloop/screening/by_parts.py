"""Running a library that is a folder of parts, with each part read and written by one worker."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

lazy import joblib

from polyloop.datasets.resolve import open_parts
from polyloop.models.model_set import ModelSet
from polyloop.runtime.cluster import on_cluster, on_each_worker
from polyloop.runtime.files import PathLike, names_folder
from polyloop.runtime.parallel import count_workers, parallel_imap, parallel_map
from polyloop.runtime.progress import log, track, withholding
from polyloop.screening.library import Run, check_output, mapper_for, predicting
from polyloop.screening.part_records import PartRecords, recording
from polyloop.tables.files.parts import Parts
from polyloop.tables.files.read import files_read, input_files
from polyloop.tables.files.write import WRITTEN_SUFFIXES, write_pages
from polyloop.tables.results.annotate import MAX_MESSAGES, Mapper
from polyloop.tables.results.annotated import Annotated, RowCount
from polyloop.tables.results.jobs import Further


class Sieve(Protocol):
    """Chooses among rows as they stream past, and keeps its own count of them."""

    def of(self, pages: Iterable[Annotated]) -> Iterator[Annotated]:
        """Yield the rows to keep."""

    def absorb(self, other: Self) -> None:
        """Add what a copy of it has found in a later part."""


@contextmanager
def sifting(
    library: Any,
    models: ModelSet,
    output: PathLike | None,
    options: Mapping[str, Any],
    sieve: Sieve,
    further: Further | None = None,
) -> Iterator[Iterator[Annotated]]:
    """Yield the predictions that `sieve` keeps. The other arguments are as for `predicting`.

    If `output` is a folder, they are written there instead, and iterating does that work.
    `options` may have `spell`, which rewrites their errors for a front end.
    """
    address, to_folder = options.get("scheduler"), names_folder(output)
    files = [os.path.abspath(each) for each in input_files(library)]
    if not (to_folder or (address and len(files) > 1 and _is_shared(files[0], address))):
        with predicting(library, models, output, options, further) as pages:
            yield sieve.of(pages)
        return
    if not to_folder:
        check_output(output, files_read(library, options), options)
    parts, reading = open_parts(library, options)
    run = Run.of(models, reading, options, further)
    with closing(parts.all_pages()) as tables:
        run.reader.read(next(iter(run.in_solvents(tables))))  # the first page decides for all
    with recording(output, options.get("resume", False)) as records:
        own = records.folder, _suffix(output, parts), options.get("spell", str)
        work = _Work(parts, run, deepcopy(sieve), *own)
        with closing(_merged(_outcomes(work, records, options), sieve)) as pages:
            yield pages


def predict_to_folder(
    library: Any, models: ModelSet, output: PathLike, options: Mapping[str, Any]
) -> RowCount:
    """Write a part of predictions for each part of `library`, and return the count of rows."""
    with sifting(library, models, output, options, count := RowCount()) as pages:
        list(pages)
    return count


class _Outcome(NamedTuple):
    """What comes back from one part."""

    pages: list[Annotated]  # none, if they were written
    sieve: Sieve
    warnings: list[str]


@dataclass(frozen=True)
class _Work:
    """All that a worker needs for any part."""

    parts: Parts
    run: Run
    sieve: Sieve  # with nothing found yet
    folder: Path | None  # to write into
    suffix: str
    spell: Callable[[str], str]

    def __call__(self, task: tuple[int, str], mapper: Mapper | None = None) -> _Outcome:
        """Run one part, given its number and its path."""
        reader = replace(self.run.reader, assumed={*self.run.reader.assumed})
        sieve = deepcopy(self.sieve)
        run, mapper = replace(self.run, reader=reader), mapper or partial(parallel_imap, n_jobs=1)
        with withholding() as warnings:
            pages = sieve.of(run.predictions(self.parts.pages(task[1]), mapper))
            if self.folder and (first := next(pages, None)):
                tables = (page.respelled(self.spell).table() for page in chain([first], pages))
                write_pages(tables, self.folder / self.name_of(task[0]))
            kept = list(pages)
        return _Outcome(kept, sieve, [f"{Path(task[1]).name}: {each}" for each in warnings])

    def name_of(self, number: int) -> str:
        """Name the part of the output that has the results of this part of the input."""
        return f"part-{number:05}{self.suffix}"


def _suffix(output: PathLike | None, parts: Parts) -> str:
    """Choose the written parts' format: that in the folder's name, or else Parquet for Parquet."""
    name = Path(output or "").name.lower()
    usual = ".parquet" if parts.schema else ".csv"
    return next((each for each in WRITTEN_SUFFIXES if name.endswith(each)), usual)


def _outcomes(work: _Work, records: PartRecords, options: Mapping[str, Any]) -> Iterator[_Outcome]:
    """Yield each part's outcome in order, from the records of a stopped run or else anew."""
    whole = joblib.hash(work)
    tasks = {
        joblib.hash((whole, task, _state_of(task[1]))): task for task in enumerate(work.parts.keys)
    }
    done = records.keep_only({key: work.name_of(number) for key, (number, _) in tasks.items()})
    if done:
        log.info("Took %s parts from the interrupted run.", f"{len(done):,}")
    with closing(
        _computed(work, [t for key, t in tasks.items() if key not in done], options)
    ) as new:
        for key in track(tasks, "Predicting", len(tasks)):
            yield records.read(key) if key in done else records.add(key, next(new))


def _computed(
    work: _Work, tasks: list[tuple[int, str]], options: Mapping[str, Any]
) -> Generator[_Outcome]:
    """Give each worker whole parts if it can read them, and there are enough. Or else, chunks."""
    address, n_jobs = options.get("scheduler"), options.get("n_jobs", -1)
    if address and len(work.parts.keys) > 1:
        probes = [tasks[0][1], *([os.fspath(work.folder)] if work.folder else [])]
        if not work.folder or all(_is_shared(each, address) for each in probes):
            yield from on_cluster(work, tasks, address)
            return
    if not address and len(tasks) >= 2 * count_workers(n_jobs):
        yield from parallel_map(work, tasks, n_jobs, "Predicting")
    else:
        yield from (work(task, mapper_for(options)) for task in tasks)


def _merged(outcomes: Iterable[_Outcome], sieve: Sieve) -> Generator[Annotated]:
    """Yield the pages that the parts have kept, and pass on their counts and first warnings."""
    said = 0
    for outcome in outcomes:
        for warning in outcome.warnings[: max(MAX_MESSAGES - said, 0)]:
            log.warning("%s", warning)
        said += len(outcome.warnings)
        sieve.absorb(outcome.sieve)
        yield from outcome.pages
    if said > MAX_MESSAGES:
        log.warning("More bad rows are not listed here.")


def _is_shared(path: str, address: str) -> bool:
    """Tell whether every worker finds this same file or folder at `path`, and say so if not."""
    is_shared = set(on_each_worker(_state_of, path, address)) == {_state_of(path)}
    if not is_shared:
        log.info("Not all workers see %s, so this machine reads and writes every row.", path)
    return is_shared


def _state_of(path: str) -> tuple[int, int] | None:
    """Return a file's or a folder's size and when it last changed, or None if it is not there."""
    return ((found := os.stat(path)).st_size, found.st_mtime_ns) if os.path.exists(path) else None
