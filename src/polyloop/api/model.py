"""A trained model as users hold it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polyloop.api.keywords import Names, Polymers
from polyloop.arrays import Array
from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Posterior
from polyloop.data.targets import class_labels
from polyloop.graph.batch import PolymerBatch
from polyloop.models.description import describe
from polyloop.models.installed import default_models, open_model, solubility_model
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import Predictor
from polyloop.models.storage.model_file import save_model
from polyloop.options import as_list
from polyloop.runtime.files import PathLike
from polyloop.runtime.progress import log
from polyloop.tables.results.annotate import run_strictly
from polyloop.tables.results.jobs import descriptor_job, inputs_job, values_job
lazy from polyloop.pages import render


class Model:
    """A trained model, as `train`, `load` and `distill` return it.

    Attributes
    ----------
    method : str
        The method that it was trained with, or "distilled".
    targets : tuple
        Each predicted property's `name`, and the `count`, `mean` and `scale` of its values, which
        are of log10 if it is `logarithmic`; or its `classes`.
    units : mapping
        By target, the unit of its predictions; "" if its table gave none.
    conditions : tuple
        Each needed condition's `name`, and its `levels` or its range from `low` to `high`, unless
        it `is_molecule`.
    scores : mapping
        By target, the errors on rows held out in training: `rmse`, `mae`, `r2` and others.
    card : Card
        What its maker says of its data, credit, terms and weaknesses.
    provenance : mapping
        The versions, the table and the seed that it was made with.
    names : mapping
        The lab's own names that it was trained with, each with its structure. It reads them too.
    holds_structures : bool
        Whether its file would give away the training polymers, or the structures of those names.

    Examples
    --------
    >>> import polyloop
    >>> table = {"polymer": ["*CC*", "*CC(*)Cl", "*CC(*)F"], "density": [0.85, 1.39, 1.30]}
    >>> model = polyloop.train(table, "density", "gp")
    >>> model.predict(["*CC(*)Br", "*CCO*"]).shape
    (2,)
    """

    def __init__(self, core: Predictor) -> None:
        self._core = core
        self.method, self.targets, self.conditions = core.method, core.targets, core.conditions
        self.scores, self.card, self.provenance = core.scores, core.card, core.provenance
        self.units = {each.name: core.property_of(each).unit for each in core.targets}
        self.names, self.holds_structures = dict(core.names), core.holds_structures

    def predict(self, polymers: Polymers, conditions: Mapping[str, Any] | None = None) -> Array:
        """Predict the values alone. `polyloop.predict` also gives intervals, and marks bad rows.

        Parameters
        ----------
        polymers : polymer, sequence of polymers, or table
            As for `polyloop.predict`. A bad row raises `TableError`.
        conditions : mapping, optional
            Values of the model's conditions for all rows.

        Returns
        -------
        numpy.ndarray
            Of shape (polymers,) for one target, and (polymers, targets) for several. A class
            target gives its likeliest class.
        """
        values = run_strictly(values_job(self._core), polymers, conditions)["values"]
        if any(target.classes for target in self.targets):
            each = zip(self.targets, values.T, strict=True)
            values = np.column_stack(
                [class_labels(t.classes, x) if t.classes else x for t, x in each]
            )
        return np.array(values[:, 0].tolist()) if len(self.targets) == 1 else values

    def posterior(
        self,
        polymers: Polymers,
        target: str | None = None,
        conditions: Mapping[str, Any] | None = None,
    ) -> Posterior:
        """Compute the joint distribution of a numeric target in up to 5,000 rows.

        Its covariance is that of the Gaussian process of an "auto" or "gp" model. Unlike the
        intervals, it is not calibrated on held-out rows.

        Parameters
        ----------
        polymers, conditions
            As for `predict`.
        target : str, optional
            By default the first.

        Returns
        -------
        Posterior
        """
        place, job = ModelSet([self._core]).choose(target)[1], inputs_job(self._core)
        rows, *columns = run_strictly(job, polymers, conditions, 1)["values"].T
        given = zip(self.conditions, columns, strict=True)
        values = {c.name: each if c.is_molecule else each.astype(float) for c, each in given}
        return self._core.posterior(Inputs(PolymerBatch(rows), values), place)

    def featurize(self, polymers: Polymers, conditions: Mapping[str, Any] | None = None) -> Array:
        """Compute the learned descriptors, which are the last hidden layer of its network.

        Parameters
        ----------
        polymers, conditions
            As for `predict`.

        Returns
        -------
        numpy.ndarray
            Of shape (polymers, the network's width).
        """
        return run_strictly(descriptor_job(self._core), polymers, conditions)["values"]

    def save(self, path: PathLike) -> None:
        """Write the model to one file, which every later release of polyloop opens.

        Parameters
        ----------
        path : path
            The file is replaced only once the new one is whole.
        """
        save_model(self._core, path)
        if self.holds_structures:
            log.warning(
                "%s holds training structures and their values. "
                "`polyloop.distill` makes a model that does not, for sharing.",
                path,
            )

    def __repr__(self) -> str:
        return f"<Model {self.method}: {', '.join(target.name for target in self.targets)}>"

    def _repr_html_(self) -> str:
        return render("model.html", lines=describe(self._core))


ModelLike = Model | PathLike  # a model, its file, or the name of an installed one
Models = ModelLike | Sequence[ModelLike] | None


def load(given: ModelLike) -> Model:
    """Open a saved model, or an installed one by its name.

    Parameters
    ----------
    given : path or name
        A file, "builtin", or the name of a pack. A file of that name comes first. One that is
        damaged, foreign or from a newer polyloop raises `ModelFileError`.

    Returns
    -------
    Model

    Examples
    --------
    >>> load("builtin").card.properties["tg"].basis
    'measurement'
    """
    return given if isinstance(given, Model) else Model(open_model(given))


def core_of(given: ModelLike) -> Predictor:
    """Return the `Predictor` inside a model, which is opened if need be."""
    return load(given)._core


def model_files(given: Models) -> list[PathLike]:
    """Return those of some models that are given by a path or a name."""
    return [each for each in as_list(given) if not isinstance(each, Model)]


def model_set(given: Models, targets: Names | None = (), solvents: Names | None = ()) -> ModelSet:
    """Open one model or several; with none, the installed ones that answer by default.

    If there are `solvents` and none of them takes a small molecule, the model of solubility joins
    them. If some `targets` are named, the others are left out.
    """
    models = list(map(core_of, as_list(given))) or default_models()
    if as_list(solvents) and not any(each.is_molecule for each in ModelSet(models).conditions):
        models.append(solubility_model())
    return ModelSet(models).only(as_list(targets))


def predicted_by(given: Models, targets: Names | None, solvents: Names | None) -> ModelSet:
    """Open the models of `predict`. Asked only about solvents, it gives only solubility."""
    if as_list(solvents) and not (as_list(given) or as_list(targets)):
        return ModelSet([solubility_model()])
    return model_set(given, targets, solvents)
