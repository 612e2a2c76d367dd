"""The computations that can be run on each row of a table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from polyloop.arrays import Array, Arrays
from polyloop.data.conditions import ScaledCondition
from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Prediction
from polyloop.data.targets import class_labels
from polyloop.errors import PolyloopError
from polyloop.features.catalogue import named_features
from polyloop.graph.bulk_reading import canonical_in_bulk
from polyloop.models.card import Predicted
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions, Predictor
from polyloop.options import pick
from polyloop.polymer.naming.lab_names import NO_NAMES, LabNames
from polyloop.tables.table import Column

UNITS = "repeat_units"  # a result of every job, if the table's first page has monomers

Further = Mapping[str, Callable[[Inputs], Iterable[Any]]]  # by name, a result for each row

_FLAGS, _NO_TEXT = np.array([False, True, None]), np.array("", object)


@dataclass(frozen=True)
class Job:
    """A computation on polymers, and how its results become columns. It travels to workers."""

    title: str
    compute: Callable[[Inputs], Arrays]  # each array has a row for each polymer
    gaps: Arrays  # the same arrays for one bad row
    as_columns: Callable[[Arrays], Mapping[str, Column]]
    chunk_chars: int  # as much polymer text as makes a third of a second's work
    homopolymers_only: str = ""
    conditions: Sequence[ScaledCondition] = ()
    names: LabNames = NO_NAMES  # that its models remember
    answers_to_length: bool = False  # whether a model has a law for it, so that Mn is read

    @property
    def titles(self) -> list[str]:
        """The titles of its columns."""
        return list(self.as_columns({**self.gaps, "error": np.array([""])}))

    def also(self, further: Further) -> Job:
        """Return the job with `further` results, which are for the caller and are no columns."""
        gaps = {**self.gaps, **dict.fromkeys(further, _NO_TEXT[None])}
        return replace(self, compute=partial(_with_further, self.compute, further), gaps=gaps)


def _with_further(compute: Callable[[Inputs], Arrays], further: Further, inputs: Inputs) -> Arrays:
    return {**compute(inputs), **{n: np.fromiter(f(inputs), object) for n, f in further.items()}}


def _written(inputs: Inputs) -> list[str]:
    return [polymer.written for polymer in inputs.polymers]


WRITTEN: Further = {"written": _written}  # a text of each polymer that reads back with no option


def canonical_job() -> Job:
    """Make the job of each polymer's canonical form."""

    def compute(inputs: Inputs) -> Array:
        return np.array(canonical_in_bulk(inputs.polymers), object)[:, None]

    return matrix_job("Canonicalizing", ["canonical"], compute, (40_000,), _NO_TEXT)


def feature_job(name: str, representation: str | None = None) -> Job:
    """Make the job of a fixed feature set."""
    columns, compute, *needs, dtype = named_features(name, representation)
    return matrix_job("Describing", columns, lambda x: compute(x.polymers), needs, dtype(np.nan))


def values_job(model: Predictor) -> Job:
    """Make the job of a model's values, with no intervals."""
    names = [target.name for target in model.targets]
    return matrix_job("Predicting", names, model.predict_values, _needs(ModelSet([model])))


def descriptor_job(model: Predictor) -> Job:
    """Make the job of a network's learned descriptors."""
    if (weights := model.learner.descriptor_weights) is None:
        raise PolyloopError(
            f"Learned descriptors come from a network, and this {model.method} model has none."
        )
    names = [f"learned_{n}" for n in range(len(weights))]
    return matrix_job("Describing", names, model.learned_descriptors, _needs(ModelSet([model])))


def matrix_job(
    title: str, names: Sequence[str], compute: Callable[..., Array], needs: Any, gap: Any = np.nan
) -> Job:
    """Make a job whose one result, `values`, is (rows, names). `needs` are its last fields."""

    def as_columns(results: Arrays) -> dict[str, Column]:
        values = results["values"].T
        return dict(zip(names, values.tolist() if values.dtype == object else values, strict=True))

    gaps = {"values": np.full((1, len(names)), gap)}
    return Job(title, lambda inputs: {"values": compute(inputs)}, gaps, as_columns, *needs)


def prediction_job(models: ModelSet, options: PredictOptions) -> Job:
    """Make the job whose results are the arrays of a `Prediction`."""
    if options.nearest and not all(model.training_set for model in models.models):
        raise PolyloopError(
            "The model holds no training structures, so it has no nearest polymers to show; "
            "train one with `keep_structures=True`."
        )
    classes = max(len(each.classes) for each in models.targets.values())
    gaps = Prediction.empty(1, len(models.targets), classes)
    if options.reasons:
        gaps = replace(gaps, reasons=np.full(gaps.values.shape, _NO_TEXT))
    if options.nearest:
        near = np.full((*gaps.values.shape, options.nearest), np.nan)
        texts = np.full(near.shape, _NO_TEXT)
        gaps = replace(gaps, near_polymers=texts, near_values=near, near_similarities=near)
    work, columns = partial(_predict, models, options), partial(_all_columns, models.targets)
    return Job("Predicting", work, gaps.arrays(), columns, *_needs(models))


def inputs_job(model: Predictor) -> Job:
    """Make the job whose `values` are each row's polymer, and then its values of the conditions."""

    def compute(inputs: Inputs) -> Array:
        given = (inputs.condition_values[each.name] for each in model.conditions)
        return np.column_stack([np.fromiter(inputs.polymers, object), *given])

    names = ["", *(each.name for each in model.conditions)]
    return matrix_job("Reading", names, compute, _needs(ModelSet([model])), _NO_TEXT)


def target_columns(name: str, classes: Sequence[str], found: Prediction) -> dict[str, Column]:
    """Lay out the prediction of one target as columns, whose titles begin with its `name`."""
    columns = {"pred": value_column(classes, found.values)}
    columns |= {f"p_{each}": found.probabilities[:, n] for n, each in enumerate(classes)}
    columns |= {} if classes else {"low": found.low, "high": found.high}
    columns["in_domain"] = _FLAGS[np.nan_to_num(found.in_domain, nan=2).astype(int)]
    return {f"{name}_{suffix}": column for suffix, column in columns.items()}


def number_titles(name: str) -> list[str]:
    """List the columns of a numeric target that are in its unit."""
    columns = target_columns(name, (), Prediction.empty(0, 1, 0)[:, 0])
    return [title for title, each in columns.items() if np.asarray(each).dtype == float]


def value_column(classes: Sequence[str], values: Array) -> Column:
    """Return a target's values as a column. Classes are words, numbers or flags."""
    if not classes:
        return values
    labels, kind = class_labels(classes, values), type(class_labels(classes, np.zeros(1))[0])
    if kind is str:
        return [label or "" for label in labels]
    return labels if kind is bool else labels.astype(float)


def _all_columns(targets: Mapping[str, Predicted], results: Arrays) -> dict[str, Column]:
    columns, prediction = dict[str, Column](), pick(Prediction, results)
    in_good_rows = cache(lambda text: ["" if error else text for error in results["error"]])
    for place, (name, stated) in enumerate(targets.items()):
        columns |= target_columns(name, stated.classes, found := prediction[:, place])
        facts = {"unit": stated.unit, "basis": stated.basis} if stated.basis else {}
        for suffix, text in (facts | {"model": stated.model} if stated.model else facts).items():
            columns[f"{name}_{suffix}"] = list(in_good_rows(text))
        if found.reasons is not None:
            columns[f"{name}_reason"] = found.reasons.tolist()
        for rank, (texts, values, similarities) in enumerate(found.neighbours(), 1):
            near = f"{name}_near_{rank}"
            columns |= {near: texts.tolist(), f"{near}_value": value_column(stated.classes, values)}
            columns[f"{near}_similarity"] = similarities
    return columns


def _needs(models: ModelSet) -> tuple[int, str, Sequence[ScaledCondition], LabNames, bool]:
    chunk_chars = min(model.learner.chunk_chars for model in models.models)
    only = max(model.homopolymers_only for model in models.models)
    has_law = any(model.physics for model in models.models)
    return chunk_chars, only, models.conditions, models.names, has_law


def _predict(models: ModelSet, options: PredictOptions, inputs: Inputs) -> Arrays:
    return models.predict(inputs, options).arrays()
