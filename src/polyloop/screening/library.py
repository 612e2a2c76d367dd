"""Predict for a library of any size, one page of rows at a time."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from polyloop.datasets.resolve import open_pages
from polyloop.errors import PolyloopError
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions
from polyloop.options import as_list, pick
from polyloop.runtime.cluster import on_cluster
from polyloop.runtime.files import PathLike, check_destination
from polyloop.runtime.parallel import parallel_imap
from polyloop.tables.files.read import files_read
from polyloop.tables.files.write import check_format
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import Mapper, annotate_pages
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.chunks import PageReader
from polyloop.tables.results.jobs import Further, prediction_job
from polyloop.tables.results.journal import journaled
from polyloop.tables.solvents import in_solvents, solvent_title
from polyloop.tables.table import Table


@contextmanager
def predicting(
    polymers: Any,
    models: ModelSet,
    output: PathLike | None,
    options: Mapping[str, Any],
    further: Further | None = None,
) -> Iterator[Iterator[Annotated]]:
    """Yield an iterator over pages of predictions, for use in a `with` block.

    If the block is to write the file `output`, finished results are kept in a journal beside it
    until the block ends well, so that a stopped run can be resumed. `options` holds the keywords of
    `polyloop.predict_to_file` that are set. `further` is as for `Job.also`.
    """
    check_output(output, files_read(polymers, options), options)
    pages, reading = open_pages(polymers, options)
    run, spread = Run.of(models, reading, options, further), mapper_for(options)
    with (
        journaled(spread, output, options.get("resume", False))
        if output
        else nullcontext(spread) as mapper,
        closing(run.predictions(pages, mapper)) as found,
    ):
        yield found


def check_output(output: PathLike | None, inputs: list[str], options: Mapping[str, Any]) -> None:
    """Refuse a file that cannot be written or is among the `inputs`, or to resume without one."""
    if output is not None:
        check_format(output)
        check_destination(output, inputs)
    elif options.get("resume"):
        raise PolyloopError("Only a run that writes a file can be resumed; name it with `output`.")


@dataclass(frozen=True)
class Run:
    """What is done to each page of one library."""

    reader: PageReader
    solvent_title: str
    solvents: Sequence[str]

    @classmethod
    def of(
        cls,
        models: ModelSet,
        reading: ReadOptions,
        options: Mapping[str, Any],
        further: Further | None,
    ) -> Run:
        """Check the options, which are as for `predicting`."""
        job, title = prediction_job(models, pick(PredictOptions, options)), ""
        reader = PageReader.of(
            reading, job.also(further) if further else job, options.get("conditions")
        )
        if solvents := as_list(options.get("solvent")):
            title = solvent_title(models.conditions, solvents, reader.reading.notation.names)
            if title in reader.fixed:
                raise PolyloopError(f"Give '{title}' with `solvent` or in `conditions`, not both.")
        return cls(reader, title, solvents)

    def in_solvents(self, pages: Iterable[Table]) -> Iterable[Table]:
        """Repeat each row for each solvent, if there are any."""
        return in_solvents(pages, self.solvent_title, self.solvents) if self.solvents else pages

    def predictions(self, pages: Iterable[Table], mapper: Mapper) -> Generator[Annotated]:
        """Yield the predictions of each page."""
        return annotate_pages(self.in_solvents(pages), self.reader, mapper)


def mapper_for(options: Mapping[str, Any]) -> Mapper:
    """Return what spreads chunks of rows over a cluster, or else over this machine's cores."""
    if options.get("scheduler") is not None:
        return partial(on_cluster, address=options["scheduler"])
    return partial(parallel_imap, n_jobs=options.get("n_jobs", -1))
