"""Predict for a library of any size, one page of rows at a time."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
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
from polyloop.tables.conditions import fixed_values
from polyloop.tables.files.read import files_read
from polyloop.tables.files.write import check_format
from polyloop.tables.results.annotate import Mapper, annotate_pages
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import Further, prediction_job
from polyloop.tables.results.journal import journaled
from polyloop.tables.solvents import in_solvents, solvent_title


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
    resume = options.get("resume", False)
    if output is not None:
        check_format(output)
        check_destination(output, files_read(polymers, options))
    elif resume:
        raise PolyloopError("Only a run that writes a file can be resumed; name it with `output`.")
    job = prediction_job(models, pick(PredictOptions, options))
    job = job.also(further) if further else job
    pages, reading = open_pages(polymers, options)
    if solvents := as_list(options.get("solvent")):
        own = reading.with_names(job.names).notation.names
        title = solvent_title(models.conditions, solvents, own)
        if title in fixed_values(models.conditions, options.get("conditions") or {}):
            raise PolyloopError(f"Give '{title}' with `solvent` or in `conditions`, not both.")
        pages = in_solvents(pages, title, solvents)
    mapper: Mapper = partial(parallel_imap, n_jobs=options.get("n_jobs", -1))
    if options.get("scheduler") is not None:
        mapper = partial(on_cluster, address=options["scheduler"])
    with (
        journaled(mapper, output, resume) if output else nullcontext(mapper) as mapper,
        closing(annotate_pages(pages, reading, job, mapper, options.get("conditions"))) as found,
    ):
        yield found
