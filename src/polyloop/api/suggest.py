"""Proposing the next experiments."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, Unpack

lazy import pandas as pd

from polyloop.api.design import IN_A_DESIGN, recipe_models
from polyloop.api.keywords import Names, Polymers, ReadKeywords, TableLike, public
from polyloop.api.model import Model, ModelLike, Models, core_of
from polyloop.api.train import announced, trainers_of
from polyloop.data.targets import ScaleOption
from polyloop.datasets.resolve import open_data, open_pages, with_conditions
from polyloop.errors import PolyloopError
from polyloop.learners.gp.kernels import GPSettings
from polyloop.models.model_set import ModelSet
from polyloop.options import as_list, pick
from polyloop.runtime.files import PathLike, check_report
from polyloop.runtime.progress import Progress, reporting
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.screening.report import ShortlistReport
from polyloop.suggesting.history import joined, rows_of
from polyloop.suggesting.suggest import MAX_BATCH, Campaign
from polyloop.tables.files.read import files_read
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.tables.results.annotated import Annotated
from polyloop.uncertainty.intervals import CONFIDENCE

METHODS = ("gp", "auto")  # those that have a joint posterior; the first is the default
BATCH = 5
_OF_ONE_FILE = ("sheet", "header_row")
_COLUMNS = ("polymer_column", "fraction_column")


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
        candidates, such as "price < 50", leaves out those that fail it.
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
    sources = list(data) if isinstance(data, list | tuple) and data else [data]
    check_report(options.get("report"), inputs_of_suggest(sources, options))
    campaign, trained = _campaign(sources, options)
    report = ShortlistReport.begin("Next experiments", campaign.criteria, options.get("report"))
    if monomers is None:
        if not _is_candidates(sources[0], options):
            options = _for_another_table(candidates, options)
    else:
        kept = ("conditions", "confidence", "n_jobs", "names", "strict")
        own = {
            name: options[name]
            for name in (*kept, "max_monomers", "mechanism", "decimal", "encoding")
            if name in options
        }
        models = recipe_models(
            monomers, own | {"model": [trained, *as_list(options.get("model"))]}, IN_A_DESIGN
        )
        candidates = campaign.recipes(models, options.get("seed", 0))
        options = {name: options[name] for name in kept if name in options} | {
            "polymer_column": "polymer"
        }
    batch = Annotated.join(report.listing([campaign.next_batch(candidates, options, report)]))
    report.save()
    return batch, campaign.criteria


def inputs_of_suggest(sources: Sequence[Any], options: Mapping[str, Any]) -> list[str]:
    """List the files that are read, which no output may replace."""
    given = [*sources, options.get("candidates"), options.get("monomer_table")]
    return [
        path
        for each in given
        if isinstance(each, str | os.PathLike)
        for path in files_read(each, options)
    ]


def _campaign(sources: Sequence[Any], options: Mapping[str, Any]) -> tuple[Campaign, Model]:
    """Read the tables of measurements, and train on them."""
    count, method = options.get("n", BATCH), options.get("method", METHODS[0])
    if not (isinstance(count, Integral) and 1 <= int(count) <= MAX_BATCH):
        raise PolyloopError(f"`n` must be a whole number from 1 to {MAX_BATCH:,}.")
    if method not in METHODS:
        raise PolyloopError(f"`method` must be {' or '.join(METHODS)}; it is {method!r}.")
    chosen = replace(pick(SelectOptions, with_conditions(sources[0], options)), where=())
    table, how, target = open_data(sources[0], options.get("target"), options)
    if not (targets := as_list(target)):
        raise PolyloopError(f"Name a target. {table.list_columns()}")
    titles = [*targets, *as_list(chosen.feature_column), *as_list(chosen.molecule_column)]
    tables = [
        (table, how),
        *(open_data(x, target, _for_another_table(x, options))[:2] for x in sources[1:]),
    ]
    if len(tables) > 1:
        table, how = joined(tables, list(dict.fromkeys(titles)))
    read = read_measurements(table, targets, how, chosen)
    (trainer,) = trainers_of([method], options, METHODS)
    trainer = replace(trainer, settings=GPSettings.quick()) if method == "gp" else trainer
    trained = announced(trainer.fit(read.dataset), read)
    models = ModelSet([*map(core_of, [trained, *as_list(options.get("model"))])])
    criteria = Criteria.of(pick(ScreenOptions, options), models.targets)
    # In a table that holds the candidates too, a row with no value is one of those.
    tables = [
        each for each, x in zip(tables, sources, strict=True) if not _is_candidates(x, options)
    ]
    begun = rows_of(tables, targets, trained.conditions)
    return Campaign(models, criteria, read.dataset, begun, int(count)), trained


def _is_candidates(data: Any, options: Mapping[str, Any]) -> bool:
    both = data, options.get("candidates")
    if all(isinstance(each, str | os.PathLike) for each in both):
        return len(set(map(os.path.realpath, both))) == 1
    return data is both[1]


def _for_another_table(data: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out the options for reading that are about the first table alone."""
    general = {name: x for name, x in options.items() if name not in (*_OF_ONE_FILE, *_COLUMNS)}
    columns = {name: options[name] for name in _COLUMNS if options.get(name)}
    if columns and (isinstance(data, str) and data == "-"):
        return general | columns
    page = next(open_pages(data, general)[0]) if columns else None
    has_them = page and all(
        page.matches(title) for each in columns.values() for title in as_list(each)
    )
    return general | (columns if has_them else {})
