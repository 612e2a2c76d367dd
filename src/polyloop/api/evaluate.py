"""Scoring methods on rows that they were not trained on."""

from collections.abc import Sequence
from typing import Literal, Unpack

lazy import pandas as pd

from polyloop.api.keywords import Names, ReadKeywords, TableLike, public
from polyloop.api.model import ModelLike
from polyloop.api.train import trainers_of
from polyloop.data.conditions import Condition
from polyloop.data.targets import ScaleOption
from polyloop.datasets.resolve import open_data, with_conditions
from polyloop.errors import PolyloopError
from polyloop.evaluation.leaks import say_seen_by_prior, without_seen
from polyloop.evaluation.plots import save_plot
from polyloop.evaluation.report import report_page, save_report
from polyloop.evaluation.results import Results
from polyloop.evaluation.splitting import SplitKind, SplitOptions
from polyloop.evaluation.trials import run_trials
from polyloop.learners.methods import DEFAULT_METHOD
from polyloop.models.remarks import say_how_learned
from polyloop.options import as_list, pick
from polyloop.pages import render
from polyloop.runtime.files import PathLike
from polyloop.runtime.progress import Progress, reporting
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.uncertainty.intervals import CONFIDENCE, as_confidence


class Evaluation(Results):
    """The outcome of `evaluate`. Jupyter shows it as its report.

    Attributes
    ----------
    scores : pandas.DataFrame
        A row for each method, training size and target. Scores are means over the splits.
    predictions : pandas.DataFrame
        Each prediction for a held-out row, beside the row's own columns.
    reading : TableReading
        How the table was read.
    """

    @property
    def scores(self) -> pd.DataFrame:
        """A row of scores for each method, training size and target."""
        return self.score_table().to_frame()

    @property
    def predictions(self) -> pd.DataFrame:
        """Each prediction for a held-out row, beside the row's own columns."""
        return self.prediction_rows().frame()

    def plot(self, path: PathLike) -> None:
        """Save the learning curve if there are several training sizes, and else the parity plot.

        Parameters
        ----------
        path : path
            A .png, .svg or .pdf file.
        """
        save_plot(self, path)

    def report(self, path: PathLike) -> None:
        """Save one page of scores, plots and structures, which needs no other file.

        Parameters
        ----------
        path : path
            An .html file.
        """
        save_report(self, path)

    def _repr_html_(self) -> str:
        return render("framed.html", page=report_page(self, most=300))

    def __repr__(self) -> str:
        return str(self.scores.to_string(index=False))


@public
def evaluate(
    data: TableLike,
    target: Names | None = None,
    method: Names = DEFAULT_METHOD,
    *,
    split: SplitKind = "random",
    folds: int | None = None,
    fold_column: str | None = None,
    group_column: str | None = None,
    train_size: float | Sequence[float] | None = None,
    repeats: int | None = None,
    learning_curve: bool = False,
    confidence: float = CONFIDENCE,
    from_model: ModelLike | None = None,
    feature_column: Names = (),
    molecule_column: Names = (),
    scale: ScaleOption = "auto",
    per_unit: bool | Names = False,
    where: Names = (),
    replicates: Literal["keep", "median"] = "keep",
    representation: str | None = None,
    depth: int | None = None,
    width: int | None = None,
    hidden_layers: int | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    seed: int = 0,
    device: str = "auto",
    n_jobs: int | None = -1,
    progress: Progress | None = None,
    **reading: Unpack[ReadKeywords],
) -> Evaluation:
    """Score one method or several on rows that they were not trained on.

    All rows of a polymer, in any spelling, stay on one side of a split, unless conditions or groups
    are what is held out.

    Parameters
    ----------
    data : table
        A path, the name of a data set, a data frame or a mapping of columns.
    target : str or list of str, optional
        The columns to learn: numbers, which may be limits or ranges, or classes. A named data set
        has its own by default.
    method : str or list of str, default "auto"
        As for `train`. Several are compared on the same splits, of the rows that all can take.
    split : {"random", "cluster", "extrapolation", "conditions"}, default "random"
        Hold out random polymers, whole clusters of like ones, the highest and the lowest fifth of
        the values, or some of the conditions that each polymer was measured under. The last is
        taken by itself if there are fewer polymers than folds.
    folds : int, optional
        The number of folds; by default 5.
    fold_column : str, optional
        A column that gives the table's own folds.
    group_column : str, optional
        A column of groups, such as families, labs or solvents, that are held out whole.
    train_size : float or list of float, optional
        Instead of folds, make random splits that train on this share of the polymers.
    repeats : int, optional
        The number of such splits at each size; by default 5.
    learning_curve : bool, default False
        Make such splits at ten sizes from 0.1 to 0.95.
    confidence : float, default 0.9
        The share of true values that the intervals should hold.
    from_model : Model, path or name, optional
        A model whose predictions serve as a first guess. This helps a small table most. By default
        "auto" takes the built-in model as a prior, as far as the table bears it out; "none" turns
        that off.
    feature_column : str or list of str, optional
        Columns of conditions, such as a temperature or a filler: numbers or categories.
    molecule_column : str or list of str, optional
        Columns of solvents, salts or plasticizers, by name or SMILES. The model takes them by their
        structure, so it can predict for others.
    scale : {"auto", "linear", "log", "classes"}, default "auto"
        How the targets are learned. "auto" takes the logarithm of what spans decades, keeps a
        bounded number in its bounds, and takes words, or 0 and 1 alone, as classes.
    per_unit : bool, str or list of str, default False
        The targets that are given per mole of the unit as written; True for all of them.
    where : str or list of str, optional
        Rules that a row must meet to be used, such as "sample != composite".
    replicates : {"keep", "median"}, default "keep"
        Whether the repeated measurements of a polymer stay apart or become their median.
    representation : str, optional
        For a network "periodic" (the default), "trimer", "dimer" or "monomer". For "forest" and
        "lgb-stack", "canonical" (the default) or "as-written".
    depth, width, hidden_layers : int, optional
        A network's message-passing steps, its hidden units, and its layers after the readout. Each
        method has its own defaults.
    epochs, batch_size, learning_rate : optional
        A network's passes over the rows, the rows in one step, and the peak of its learning rate.
    seed : int, default 0
        The same seed gives the same result.
    device : str, default "auto"
        Where networks are trained: "cpu", "cuda" or "cuda:N". "auto" is CUDA if there is one.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    progress : callable, optional
        Called as `progress(stage, done, total)` while the work goes on; `total` may be None. An
        exception that it raises cancels the work.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> table = {"polymer": ["*CC*", "*CC(*)C", "*CC(*)Cl", "*CCO*"], "Tg": [195, 263, 354, 206]}
    >>> result = evaluate(table, "Tg", "gp", folds=2, n_jobs=1)
    >>> result.summary()["targets"]["Tg"]["n"], len(result.predictions)
    (4, 4)
    """
    options = {**locals(), **reading}
    splitting, confidence = pick(SplitOptions, options), as_confidence(confidence)
    trainers = trainers_of(as_list(method) or [DEFAULT_METHOD], options)
    with reporting(progress):
        table, how, target = open_data(data, target, reading)
        if (column := splitting.column) is not None:
            table.find(column)
        only = max(trainer.homopolymers_only for trainer in trainers)
        chosen = pick(SelectOptions, with_conditions(data, options))
        read = read_measurements(table, target, how, chosen, only, column)
        rows, labels = read.dataset, () if column is None else read.table[column]
        if split == "extrapolation" and any(each.classes for each in rows.columns):
            raise PolyloopError("Extrapolation is in a number, and the target has classes.")
        say_how_learned(rows)
        if column and Condition(table.title(column), is_molecule=True) in rows.conditions:
            labels = rows.inputs.condition_values[table.title(column)]  # one group under any name
        values, seen = rows.values / rows.sizes, None
        splits = splitting.splits(rows.polymers, values, labels, rows.cases, seed)
        if source := next((each.source for each in trainers if each.source), None):
            splits, seen = without_seen(splits, rows.polymers, source)
        elif prior := next((each.prior_for(rows) for each in trainers if each.prior_model), None):
            say_seen_by_prior(rows.polymers, prior)
        return Evaluation(read, run_trials(trainers, rows, splits, confidence), confidence, seen)
