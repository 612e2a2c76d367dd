"""Predicting for a library of any size, a page at a time."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from polyloop.datasets.resolve import open_pages
from polyloop.errors import PolyloopError
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions
from polyloop.options import pick
from polyloop.runtime.cluster import on_cluster
from polyloop.runtime.files import PathLike, check_destination
from polyloop.runtime.parallel import parallel_imap
from polyloop.tables.files.read import input_files
from polyloop.tables.files.write import check_format
from polyloop.tables.results.annotate import Mapper, annotate_pages
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import prediction_job
from polyloop.tables.results.journal import journaled


@dataclass(frozen=True)
class ExecutionOptions:
    """Where the work is done, and under which conditions for all rows."""

    conditions: Mapping[str, Any] | None = None
    n_jobs: int | None = -1
    scheduler: str | None = None  # the address of a Dask scheduler
    resume: bool = False

    @property
    def mapper(self) -> Mapper:
        """The function that runs a job on chunks, on this machine or on the cluster."""
        if self.scheduler is None:
            return partial(parallel_imap, n_jobs=self.n_jobs)
        return partial(on_cluster, address=self.scheduler)


@contextmanager
def predicting(
    polymers: Any, models: ModelSet, output: PathLike | None, options: Mapping[str, Any]
) -> Iterator[Iterator[Annotated]]:
    """Give pages of predictions to a block that writes `output`, if there is one.

    `options` has the fields of `ReadOptions`, `PredictOptions` and `ExecutionOptions` that are set.
    """
    how = pick(ExecutionOptions, options)
    if output is not None:
        check_format(output)
        check_destination(output, input_files(polymers))
    elif how.resume:
        raise PolyloopError("Only a run that writes a file can be resumed; name it with `output`.")
    job = prediction_job(models, pick(PredictOptions, options))
    pages, reading = open_pages(polymers, options)
    with (
        journaled(how.mapper, output, how.resume) if output else nullcontext(how.mapper) as mapper,
        closing(annotate_pages(pages, reading, job, mapper, how.conditions)) as found,
    ):
        yield found
