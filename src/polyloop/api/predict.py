"""Predicting for polymers, and screening a library by the predictions."""

from collections.abc import Mapping
from typing import Any, Unpack

lazy import pandas as pd

from polyloop.api.keywords import Names, Polymers, ReadKeywords, public
from polyloop.api.model import Models, model_files, model_set, predicted_by
from polyloop.runtime.files import PathLike, check_destination, names_folder
from polyloop.runtime.progress import Progress, reporting
from polyloop.screening.by_parts import predict_to_folder
from polyloop.screening.library import predicting
from polyloop.screening.screen import screen_criteria, screening
from polyloop.tables.files.write import write_pages
from polyloop.tables.results.annotated import Annotated
from polyloop.uncertainty.intervals import CONFIDENCE


@public
def predict(
    polymers: Polymers,
    model: Models = None,
    *,
    target: Names = (),
    confidence: float = CONFIDENCE,
    reasons: bool = False,
    nearest: int = 0,
    solvent: Names = (),
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Predict the properties of polymers, each with an interval and the domain's verdict.

    Parameters
    ----------
    polymers : polymer, sequence of polymers, or table
        A polymer is a text, a `Polymer` or an RDKit molecule. A table is a path, the name of a data
        set, a data frame or a mapping of columns.
    model : Model, path, name, or a list of them, optional
        By default all installed models answer, side by side.
    target : str or list of str, optional
        The properties to predict, in this order. By default all are.
    confidence : float, default 0.9
        The share of true values that the intervals should hold.
    reasons : bool, default False
        Add a column `T_reason`, which says why a polymer is out of the domain.
    nearest : int, default 0
        Add so many of the nearest training polymers, with their values and similarities.
    solvent : str or list of str, optional
        Solvents, by name or SMILES. Each polymer gets a row for each, with `chi` and `soluble`;
        or with the targets of a `model` that takes a small molecule.
    conditions : mapping, optional
        Values of the model's conditions for all rows, such as `{"Mn": 50_000}`. The others are
        taken from the columns of their names.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    scheduler : str, optional
        The address of a Dask scheduler whose workers are to do the work.
    progress : callable, optional
        Called as `progress(stage, done, total)` while the work goes on; `total` may be None. An
        exception that it raises cancels the work.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Returns
    -------
    pandas.DataFrame
        The input's columns; `T_pred`, `T_low`, `T_high` and `T_in_domain` for each target T; and
        `error`, which is "" for a good row. A class target has each class's probability, as
        `T_p_CLASS`, in place of an interval. If units were built from monomers, `repeat_units`
        shows them. Jupyter draws the structures.

    Examples
    --------
    >>> result = predict(["polystyrene", "*CC(*)C*"])
    >>> bool(result.tg_low[0] < 373 < result.tg_high[0]), result.error[1]
    (True, 'three ends are marked; a chain has two')
    """
    options, models = {**locals(), **reading}, predicted_by(model, target, solvent)
    with reporting(progress), predicting(polymers, models, None, options) as pages:
        return Annotated.join(pages).frame()


@public
def predict_to_file(
    polymers: Polymers,
    output: PathLike,
    model: Models = None,
    *,
    target: Names = (),
    resume: bool = False,
    confidence: float = CONFIDENCE,
    reasons: bool = False,
    nearest: int = 0,
    solvent: Names = (),
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **reading: Unpack[ReadKeywords],
) -> None:
    """Write what `predict` returns to a file, in memory that does not grow with the input.

    Parameters
    ----------
    polymers : polymer, sequence of polymers, or table
        A polymer is a text, a `Polymer` or an RDKit molecule. A table is a path, the name of a data
        set, a data frame or a mapping of columns.
    output : path
        A .csv, .tsv, .csv.gz, .xlsx or .parquet file. It appears only once it is whole. A name
        that ends in a slash, or an empty folder, gets a part for each file of the input.
    model : Model, path, name, or a list of them, optional
        By default all installed models answer, side by side.
    target : str or list of str, optional
        The properties to predict, in this order. By default all are.
    resume : bool, default False
        Go on from where a stopped run with the same input, options and output left off.
    confidence : float, default 0.9
        The share of true values that the intervals should hold.
    reasons : bool, default False
        Add a column `T_reason`, which says why a polymer is out of the domain.
    nearest : int, default 0
        Add so many of the nearest training polymers, with their values and similarities.
    solvent : str or list of str, optional
        Solvents, by name or SMILES. Each polymer gets a row for each, with `chi` and `soluble`;
        or with the targets of a `model` that takes a small molecule.
    conditions : mapping, optional
        Values of the model's conditions for all rows, such as `{"Mn": 50_000}`. The others are
        taken from the columns of their names.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    scheduler : str, optional
        The address of a Dask scheduler whose workers are to do the work.
    progress : callable, optional
        Called as `progress(stage, done, total)` while the work goes on; `total` may be None. An
        exception that it raises cancels the work.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     predict_to_file(["PS", "PMMA"], f"{folder}/predictions.xlsx")
    """
    options = {**locals(), **reading}
    models = predicted_by(model, target, solvent)
    if names_folder(output):
        with reporting(progress):
            predict_to_folder(polymers, models, output, options)
        return
    check_destination(output, model_files(model))
    with reporting(progress), predicting(polymers, models, output, options) as pages:
        write_pages((page.table() for page in pages), output)


@public
def screen(
    library: Polymers,
    model: Models = None,
    *,
    where: Names = (),
    maximize: Names = (),
    minimize: Names = (),
    top: int | None = None,
    safe: bool = False,
    in_domain: bool = False,
    report: PathLike | None = None,
    confidence: float = CONFIDENCE,
    reasons: bool = False,
    nearest: int = 0,
    solvent: Names = (),
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Filter and rank a library of polymers by their predicted properties.

    Parameters
    ----------
    library : sequence of polymers, or table
        As for `predict`. Only the rows that pass are held in memory.
    model : Model, path, name, or a list of them, optional
        By default all installed models answer, side by side.
    where : str or list of str, optional
        Rules that a row must meet, on a prediction or on a column, such as "tg > 150 °C",
        "tg = 380 ± 10", "soluble = yes" or "soluble_p_yes > 0.8".
    maximize, minimize : str or list of str, optional
        The targets or classes' probabilities to rank by. Several give the Pareto front.
    top : int, optional
        How many of the best to keep: 100 for one goal. With no goal, the first rule is one.
    safe : bool, default False
        Judge by the worse end of each interval. A rule on a class must then hold with a probability
        of `confidence`.
    in_domain : bool, default False
        Keep only the rows that are in the domain of the targets that are asked about.
    report : path, optional
        Save an HTML page there, with the first rows drawn and the trade-offs plotted.
    confidence : float, default 0.9
        The share of true values that the intervals should hold.
    reasons : bool, default False
        Add a column `T_reason`, which says why a polymer is out of the domain.
    nearest : int, default 0
        Add so many of the nearest training polymers, with their values and similarities.
    solvent : str or list of str, optional
        Solvents, by name or SMILES. Each polymer gets a row for each, with `chi` and `soluble`;
        or with the targets of a `model` that takes a small molecule.
    conditions : mapping, optional
        Values of the model's conditions for all rows, such as `{"Mn": 50_000}`. The others are
        taken from the columns of their names.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    scheduler : str, optional
        The address of a Dask scheduler whose workers are to do the work.
    progress : callable, optional
        Called as `progress(stage, done, total)` while the work goes on; `total` may be None. An
        exception that it raises cancels the work.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Returns
    -------
    pandas.DataFrame
        The rows of `predict` that pass, the best first if there is a goal.

    Examples
    --------
    >>> screen(["PE", "PS", "PC", "PDMS"], where="tg > 300", top=5).polymer.tolist()
    ['PC', 'PS']
    """
    options, models = {**locals(), **reading}, model_set(model, (), solvent)
    criteria = screen_criteria(options, models)
    with reporting(progress), screening(library, models, criteria, None, options) as pages:
        return Annotated.join(pages).frame()
