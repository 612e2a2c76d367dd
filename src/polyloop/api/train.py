"""Training a model on a table."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, Literal, Unpack

from polyloop.api.keywords import Names, ReadKeywords, TableLike, public
from polyloop.api.model import Model, ModelLike, core_of
from polyloop.data.targets import ScaleOption
from polyloop.datasets.resolve import open_data, with_conditions
from polyloop.evaluation.results import Results
from polyloop.evaluation.trials import held_out_trial
from polyloop.learners.learner import TrainOptions
from polyloop.learners.methods import DEFAULT_METHOD, learner_type
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.models.card import Card, Property
from polyloop.models.description import error_in_words, prior_in_words
from polyloop.models.installed import built_in_model
from polyloop.models.remarks import say_how_learned
from polyloop.models.training import Trainer, TrainingResult
from polyloop.options import check_known, pick
from polyloop.runtime.files import PathLike, check_report
from polyloop.runtime.progress import Progress, log, reporting
from polyloop.tables.files.read import files_read
from polyloop.tables.measurements import Measurements, SelectOptions, read_measurements
from polyloop.uncertainty.intervals import CONFIDENCE
lazy from polyloop.evaluation.report import save_report

MAX_SUSPECTS = 20  # that get a line each
NO_MODEL = "none"  # as `from_model`


@public
def train(
    data: TableLike,
    target: Names | None = None,
    method: str = DEFAULT_METHOD,
    *,
    keep_structures: bool = False,
    report: PathLike | None = None,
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
) -> Model:
    """Train a model on a table of measurements.

    Bad rows are left out. They, the rows that look wrong and the estimated error are reported to
    the "polyloop" logger.

    Parameters
    ----------
    data : table
        A path, the name of a data set, a data frame or a mapping of columns.
    target : str or list of str, optional
        The columns to learn: numbers, which may be limits or ranges, or classes. A named data set
        has its own by default.
    method : str, default "auto"
        "auto", "gp", "boosting", "mpnn", "mpnn-forest", "lgb-stack" or "forest".
    keep_structures : bool, default False
        Keep the training polymers in the model, for `nearest` and `distill`. "auto" and "gp" always
        do.
    report : path, optional
        Save an HTML page of the held-out results there.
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
    Model

    Examples
    --------
    >>> table = {"polymer": ["*CC*", "*CC(*)Cl", "CCO"], "Tg (K)": [195, 354, 206]}
    >>> model = train(table, "Tg (K)", epochs=2, seed=1)
    >>> model.units, model.provenance["rows"], model.provenance["left_out"]
    ({'Tg (K)': 'K'}, 2, 1)
    """
    options = {**locals(), **reading}
    check_report(report, files_read(data, reading))
    (trainer,) = trainers_of([method], options)
    with reporting(progress):
        table, how, target = open_data(data, target, reading)
        chosen = pick(SelectOptions, with_conditions(data, options))
        read = read_measurements(table, target, how, chosen, trainer.homopolymers_only)
        result = trainer.fit(read.dataset)
    if report is not None:
        trials = [held_out_trial(result)]
        save_report(Results(read, trials, CONFIDENCE, None, True, result.suspects), report)
    return announced(result, read)


def trainers_of(
    methods: Sequence[str],
    options: Mapping[str, Any],
    with_prior: Sequence[str] = (DEFAULT_METHOD,),
) -> list[Trainer]:
    """Make a `Trainer` for each method. A setting that is None takes the method's default.

    The methods `with_prior` take the built-in model as one, unless `options` say otherwise.
    """
    kinds = {name: learner_type(name).settings_type for name in methods}
    given = {n: options[n] for n in NetworkSettings().options() if options.get(n) is not None}
    known = [each.name for kind in kinds.values() for each in fields(kind)]
    check_known(given, known, " and ".join(kinds))
    start, trainers = options.get("from_model"), []
    model = None if start in (None, NO_MODEL) else core_of(start)
    for name, kind in kinds.items():
        source, prior = model, None
        if name in with_prior and start != NO_MODEL and model in (None, built_in_model()):
            source, prior = None, built_in_model()
        how = pick(TrainOptions, options), source, options.get("keep_structures", False), prior
        trainers.append(Trainer(name, pick(kind, given), *how))
    return trainers


def announced(result: TrainingResult, read: Measurements) -> Model:
    """Tell the user what training found, and return the model with what its table says of it."""
    units = zip(result.model.targets, read.dataset.columns, strict=True)
    stated = {target.name: Property(unit=c.unit) for target, c in units if c.unit != target.unit}
    facts = {"data": read.table.short_name, "left_out": len(read.left_out + result.left_out)}
    facts = {**result.model.provenance, **facts}
    model = replace(result.model, card=Card(properties=stated), provenance=facts, names=read.names)
    say_how_learned(result.dataset)
    for each in (each for each in model.conditions if each.logarithmic):
        log.info("%s spans decades (%s), so its logarithm is used.", each.name, each.known)
    for suspect in result.suspects[:MAX_SUSPECTS]:
        log.warning("Check %s", suspect)
    if count := len(result.suspects):
        log.warning("Values that look wrong: %s. They were trained on.", f"{count:,}")
    for line in prior_in_words(model):
        log.info('The built-in model is a prior, unless `from_model="none"`: %s.', line)
    for target in model.targets:
        log.info("%s: %s.", target.name, error_in_words(model, target))
    return Model(model)
