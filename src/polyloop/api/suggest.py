"""Proposing the next experiments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, Unpack

lazy import pandas as pd

from polyloop.api.design import IN_A_DESIGN, recipe_models
from polyloop.api.keywords import Names, Polymers, ReadKeywords, TableLike, public
from polyloop.api.model import Model, ModelLike, Models, load, model_set
from polyloop.api.train import announced, trainers_of
from polyloop.data.dataset import Dataset
from polyloop.data.targets import ScaleOption
from polyloop.datasets.resolve import with_conditions
from polyloop.errors import PolyloopError
from polyloop.learners.gp.kernels import GPSettings
from polyloop.options import as_list, pick
from polyloop.runtime.files import PathLike, check_report
from polyloop.runtime.progress import Progress, reporting
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.screening.report import ShortlistReport
from polyloop.suggesting.history import joined, rows_of
from polyloop.suggesting.sources import Sources, files_of
from polyloop.suggesting.suggest import MAX_BATCH, Campaign
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.tables.results.annotated import Annotated
from polyloop.uncertainty.intervals import CONFIDENCE

METHODS = ("gp", "auto")  # those that have a joint posterior; the first is the default
BATCH = 5
_FOR_RECIPES = ("conditions", "confidence", "n_jobs")
_FOR_MONOMERS = (
    *_FOR_RECIPES,
    "max_monomers",
    "names",
    "mechanism",
    "decimal",
    "encoding",
    "strict",
)


@public
def suggest(
    data: TableLike | Sequence[TableLike],
    target: Names | None = None,
    *,
    candidates: Polymers | None = None,
    monomer_table: TableLike | None = None,
    n: int = BATCH,
    where: Names = (),
    maximize: Names = (),
    minimize: Names = (),
    max_monomers: int = IN_A_DESIGN,
    report: PathLike | None = None,
    model: Models = None,
    method: Literal["gp", "auto"] = "gp",
    from_model: ModelLike | None = None,
    feature_column: Names = (),
    molecule_column: Names = (),
    scale: ScaleOption = "auto",
    conditions: Mapping[str, Any] | None = None,
    confidence: float = CONFIDENCE,
    seed: int = 0,
    n_jobs: int | None = -1,
    progress: Progress | None = None,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Learn from the measurements so far, and propose a varied batch of next experiments.

    Parameters
    ----------
    data : table, or list of tables
        The measurements, and any earlier batches. A row with no value yet is pending.
    target : str or list of str, optional
        The columns to learn, as for `train`.
    candidates : sequence of polymers, or table, optional
        What could be made next. It may be of any size.
    monomer_table : table or list of names, optional
        In place of `candidates`: monomers as for `design`, whose recipes are searched.
    n : int, default 5
        The number of experiments, up to 1,000.
    where : str or list of str, optional
        What a success is, such as "Tg = 100 ± 5" or "soluble = yes". A rule on a column of the
        candidates, such as "price < 50", leaves out those that fail it; one on a column that only
        the measurements have leaves out those rows.
    maximize, minimize : str or list of str, optional
        The goals. With no goal and no rule, the batch is the one that teaches most.
    max_monomers : int, default 3
        The most monomers in one recipe of a `monomer_table`.
    report : path, optional
        Save an HTML page there, with the batch drawn and the trade-offs plotted.
    model : Model, path, name, or a list of them, optional
        Further models, such as "builtin", whose properties the rules and goals may name.
    method : {"gp", "auto"}, default "gp"
        How the measurements are learned. "auto" is several times slower.
    from_model : Model, path or name, optional
        As for `train`: the built-in model is a prior, unless this is "none".
    feature_column, molecule_column, scale, seed : optional
        As for `train`.
    conditions, confidence, n_jobs, progress : optional
        As for `predict`.
    **reading
        How to read the tables: `polymer_column` and the other `ReadKeywords`. `sheet` and
        `header_row` are those of the first, and columns are looked for in each that has them.

    Returns
    -------
    pandas.DataFrame
        The chosen candidates with their own columns, an empty column for each target, the columns
        of `predict`, `p_success` and `why`. `p_success` is the chance of meeting all rules or, with
        no rule, of beating the best so far. Fill it in, and give it back among the `data`.

    Examples
    --------
    >>> measured = {"polymer": ["PE", "PP", "PVC", "PS", "PMMA"], "Tg": [-78, -15, 81, 100, 105]}
    >>> batch = suggest(measured, "Tg", maximize="Tg", candidates=["PS", "PEO", "PC"], n=1)
    >>> batch.polymer.tolist(), bool(batch.Tg.isna().all())
    (['PC'], True)
    """
    options = {**locals(), **reading}
    with reporting(progress):
        return next_batch(data, options)[0].frame()


def next_batch(data: Any, options: Mapping[str, Any]) -> tuple[Annotated, Criteria]:
    """Choose a batch, for the keywords of `suggest` that are set. Also return what was asked."""
    candidates, monomers = options.get("candidates"), options.get("monomer_table")
    if (candidates is None) == (monomers is None):
        raise PolyloopError("Say what could be made, with either `candidates` or `monomer_table`.")
    if not (
        isinstance(count := options.get("n", BATCH), Integral) and 1 <= int(count) <= MAX_BATCH
    ):
        raise PolyloopError(f"`n` must be a whole number from 1 to {MAX_BATCH:,}.")
    if isinstance(candidates, Iterator):  # they are read twice
        options = {**options, "candidates": (candidates := list(candidates))}
    given = list(data) if isinstance(data, list | tuple) and data else [data]
    check_report(options.get("report"), files_of(given, options))
    further = list(map(load, as_list(options.get("model"))))
    sources = Sources.open(given, options, [t.name for each in further for t in each.targets])
    model, dataset = _trained(sources, with_conditions(given[0], options))

    options, models = sources.for_candidates, model_set([model, *further])
    criteria = Criteria.of(pick(ScreenOptions, options), models.targets)
    begun = rows_of(sources.begun, sources.targets, model.conditions)
    campaign = Campaign(models, criteria, dataset, begun, int(count))
    report = ShortlistReport.begin("Next experiments", criteria, options.get("report"))
    if monomers is not None:
        own = {name: options[name] for name in _FOR_MONOMERS if name in options}
        recipes = recipe_models(monomers, own | {"model": [model, *further]}, IN_A_DESIGN)
        candidates = campaign.recipes(recipes, options.get("seed", 0))
        options = {name: options[name] for name in _FOR_RECIPES if name in options}
    (batch,) = report.listing([campaign.next_batch(candidates, options, report)])
    report.save()
    return batch, criteria


def _trained(sources: Sources, options: Mapping[str, Any]) -> tuple[Model, Dataset]:
    """Learn from the measured rows of all tables."""
    if (method := options.get("method", METHODS[0])) not in METHODS:
        raise PolyloopError(f"`method` must be {' or '.join(METHODS)}; it is {method!r}.")
    (trainer,) = trainers_of([method], options, METHODS)
    trainer = replace(trainer, settings=GPSettings.quick()) if method == "gp" else trainer
    chosen, (table, how) = pick(SelectOptions, {**options, "where": ()}), sources.tables[0]
    if len(sources.tables) > 1:
        beside = *as_list(chosen.feature_column), *as_list(chosen.molecule_column)
        table, how = joined(sources.tables, list(dict.fromkeys([*sources.targets, *beside])))
    read = read_measurements(table, sources.targets, how, chosen)
    return announced(trainer.fit(read.dataset), read), read.dataset
