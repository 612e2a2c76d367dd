"""Designing recipes from monomers, and listing all of them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Unpack

lazy import pandas as pd

from polyloop.api.keywords import Names, StockKeywords, TableLike, public
from polyloop.api.model import Models, model_files, model_set
from polyloop.designing.design import design_recipes
from polyloop.designing.library import DEFAULT_STEP, library_pages
from polyloop.designing.recipe_models import RecipeModels
from polyloop.designing.space import RecipeSpace
from polyloop.designing.stock_table import read_stock
from polyloop.options import pick
from polyloop.runtime.files import PathLike, check_destination, check_report
from polyloop.runtime.progress import Progress, reporting
from polyloop.screening.criteria import ScreenOptions
from polyloop.tables.files.read import files_read
from polyloop.tables.files.write import write_pages
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotated import Annotated
from polyloop.uncertainty.intervals import CONFIDENCE

IN_A_DESIGN, IN_A_LIBRARY = 3, 2  # the most monomers of a recipe, by default


@public
def design(
    monomers: TableLike,
    model: Models = None,
    *,
    where: Names = (),
    maximize: Names = (),
    minimize: Names = (),
    max_monomers: int = IN_A_DESIGN,
    top: int | None = None,
    safe: bool = False,
    in_domain: bool = False,
    report: PathLike | None = None,
    confidence: float = CONFIDENCE,
    reasons: bool = False,
    nearest: int = 0,
    solvent: str | None = None,
    conditions: Mapping[str, Any] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    **reading: Unpack[StockKeywords],
) -> pd.DataFrame:
    """Search the polymers that some monomers can make, for a varied shortlist of recipes.

    Parameters
    ----------
    monomers : name, list of names, or table
        Monomers by name or SMILES, and shipped sets such as "acrylics" or "bio-based". A table has
        a row for each, and may give its least and greatest share and its price.
    model : Model, path, name, or a list of them, optional
        By default all installed models answer, side by side.
    where : str or list of str, optional
        The specification: rules such as "tg = 20 ± 10 °C", "perm_O2 < 1 Barrer" or "price < 3".
    maximize, minimize : str or list of str, optional
        The goals to rank by. With none, recipes are ranked by their chance of meeting the rules.
    max_monomers : int, default 3
        The most monomers in one recipe, up to 6.
    top : int, optional
        How many recipes to return: 10 by default.
    safe : bool, default False
        Judge every prediction by its whole interval. One out of the domain is always judged so.
    in_domain : bool, default False
        Take only recipes that are in the domain of the targets that are asked about.
    report : path, optional
        Save an HTML page there, with the recipes drawn and the trade-offs plotted.
    confidence, reasons, nearest : optional
        As for `predict`.
    solvent : str, optional
        One solvent, so that rules and goals can name `chi` and `soluble`.
    conditions : mapping, optional
        Values of the model's conditions, such as `{"Mn": 50_000}`.
    seed : int, default 0
        The same seed gives the same result.
    progress : callable, optional
        As for `predict`.
    **reading
        How to read the monomers: `names`, `mechanism` and the other `StockKeywords`.

    Returns
    -------
    pandas.DataFrame
        The best recipe first. `polymer` is a text that `predict` reads back, and `by_mole` and
        `by_weight` give the recipe in your names. The columns of `predict` follow, and `p_success`,
        the chance of meeting all rules. If no recipe meets them, the nearest are returned with a
        warning, and `unmet` names the rules that each misses.

    Examples
    --------
    >>> best = design(["MMA", "butyl acrylate"], "builtin", where="tg = 20 ± 10 °C").iloc[0]
    >>> bool(283 < best.tg_pred < 303), best.unmet
    (True, '')
    """
    options = {**locals(), **reading}
    with reporting(progress):
        return design_recipes(recipe_models(monomers, options, IN_A_DESIGN), options)[0].frame()


@public
def design_library(
    monomers: TableLike,
    output: PathLike,
    model: Models = None,
    *,
    target: Names = (),
    where: Names = (),
    max_monomers: int = IN_A_LIBRARY,
    step: int = DEFAULT_STEP,
    safe: bool = False,
    in_domain: bool = False,
    confidence: float = CONFIDENCE,
    solvent: str | None = None,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    progress: Progress | None = None,
    **reading: Unpack[StockKeywords],
) -> None:
    """Write every recipe of some monomers with its predictions, in memory that does not grow.

    Parameters
    ----------
    monomers, model, solvent, conditions, progress : optional
        As for `design`.
    output : path
        A .csv, .tsv, .csv.gz, .xlsx or .parquet file. It appears only once it is whole.
    target, confidence, n_jobs : optional
        As for `predict`.
    where, safe, in_domain : optional
        As for `design`. Only the recipes that pass are written.
    max_monomers : int, default 2
        The most monomers in one recipe, up to 6.
    step : {1, 2, 5, 10, 25, 50}, default 10
        Shares are multiples of so many mol %.
    **reading
        How to read the monomers: `names`, `mechanism` and the other `StockKeywords`.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     design_library(["FDCA", "succinic acid", "diols"], f"{folder}/polyesters.csv")
    """
    options = {**locals(), **reading}
    check_destination(output, [*files_read(monomers, options), *model_files(model)])
    with reporting(progress):
        write_pages((page.table() for page in every_recipe(monomers, options)), output)


def recipe_models(monomers: Any, options: Mapping[str, Any], usual: int) -> RecipeModels:
    """Open the models and read the monomers. `usual` is the default of `max_monomers`."""
    check_report(options.get("report"), files_read(monomers, options))
    models = model_set(*map(options.get, ("model", "target", "solvent")))
    reading = pick(ReadOptions, {**options, "monomers": True})
    models = replace(models, own_names=reading.notation.names.before(models.own_names))
    stock = read_stock(monomers, reading.with_names(models.names))
    space = RecipeSpace.of(stock, options.get("max_monomers", usual), reading.mechanism)
    return RecipeModels.of(space, models, options)


def every_recipe(monomers: Any, options: Mapping[str, Any]) -> Iterator[Annotated]:
    """Yield the pages of a library, for the keywords of `design_library` that are set."""
    models = recipe_models(monomers, options, IN_A_LIBRARY)
    criteria = models.criteria(pick(ScreenOptions, options))
    step, n_jobs = options.get("step", DEFAULT_STEP), options.get("n_jobs", -1)
    return library_pages(models, criteria, step, n_jobs)
