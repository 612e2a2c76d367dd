"""Predicting for polymers or a table of them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from polyloop.datasets.resolve import open_pages
from polyloop.errors import PolyloopError
from polyloop.models.installed import Given, load_all
from polyloop.options import as_list, check_known, pick
from polyloop.runtime.cluster import on_cluster
from polyloop.runtime.files import PathLike, check_destination
from polyloop.runtime.parallel import parallel_imap
from polyloop.tables.files.read import input_files
from polyloop.tables.files.write import check_format, write_pages
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import Mapper, annotate_pages
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.journal import journaled
from polyloop.tables.results.predictions import PredictOptions, answering

if TYPE_CHECKING:
    import pandas as pd

Models = Given | Sequence[Given] | None


@dataclass(frozen=True)
class ExecutionOptions:
    """Where the work is done, and under which conditions for all rows."""

    conditions: Mapping[str, Any] | None = None
    n_jobs: int | None = -1
    scheduler: str | None = None
    resume: bool = False

    @property
    def spread(self) -> Mapper:
        if self.scheduler is None:
            return partial(parallel_imap, n_jobs=self.n_jobs)
        return partial(on_cluster, address=self.scheduler)


def predict(polymers: Any, model: Models = None, **options: Any) -> "pd.DataFrame":
    """The input's columns; `T_pred`, `T_low`, `T_high` and `T_in_domain` for each target T; and
    `error`, which is "" for a good row.

    `polymers` is one polymer, a sequence of them, a data frame or a table's path. With no `model`,
    the installed ones answer. `options` are those of `polyloop predict`.

    >>> result = predict(["polystyrene", "*CC(*)C*"])
    >>> bool(result.tg_low[0] < 373 < result.tg_high[0]), result.error[1]
    (True, 'three ends are marked; a chain has two')
    """
    with predicting(polymers, model, None, options) as pages:
        return Annotated.join(pages).frame()


def predict_to_file(polymers: Any, output: PathLike, model: Models = None, **options: Any) -> None:
    """The same, written to a table in constant memory. `resume=True` finishes a stopped run."""
    with predicting(polymers, model, output, options) as pages:
        write_pages((page.table() for page in pages), output)


@contextmanager
def predicting(
    polymers: Any, model: Models, output: PathLike | None, options: Mapping[str, Any]
) -> Iterator[Iterator[Annotated]]:
    """Pages of predictions, for a block that writes `output`, if there is one."""
    check_known(options, [ReadOptions, PredictOptions, ExecutionOptions], "predicting")
    running = pick(ExecutionOptions, options)
    if output is not None:
        check_format(output)
        files = [each for each in as_list(model) if isinstance(each, str | os.PathLike)]
        check_destination(output, [*input_files(polymers), *files])
    elif running.resume:
        raise PolyloopError("Only a run that writes a file can be resumed; name it with -o.")
    job = answering(load_all(model), pick(PredictOptions, options))
    pages, reading = open_pages(polymers, options)
    kept = (
        journaled(running.spread, output, running.resume) if output else nullcontext(running.spread)
    )
    with (
        kept as spread,
        closing(annotate_pages(pages, reading, job, spread, running.conditions)) as found,
    ):
        yield found
