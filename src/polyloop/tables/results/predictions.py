"""The columns that `predict` adds for a model: values, intervals, the domain and neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.models.predictor import Model
from polyloop.models.targets import named_targets
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.progress import log
from polyloop.tables.conditions import Condition
from polyloop.tables.results.annotate import Job
from polyloop.uncertainty.intervals import CONFIDENCE, as_confidence
from polyloop.uncertainty.reasons import reasons

MAX_NEAREST = 20


@dataclass(frozen=True)
class PredictOptions:
    """What to say of each prediction."""

    confidence: float = CONFIDENCE
    reasons: bool = False
    nearest: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "confidence", as_confidence(self.confidence))
        if not (isinstance(self.nearest, Integral) and 0 <= self.nearest <= MAX_NEAREST):
            raise PolyloopError(f"nearest must be a whole number from 0 to {MAX_NEAREST}.")

    def suffixes(self) -> dict[str, type]:
        found: dict[str, type] = {"pred": float, "low": float, "high": float, "in_domain": bool}
        found |= {"reason": str} if self.reasons else {}
        for rank in range(1, self.nearest + 1):
            found[f"near_{rank}"] = str
            found |= {f"near_{rank}_value": float, f"near_{rank}_similarity": float}
        return found


def answering(models: Sequence[Model], asking: PredictOptions) -> Job:
    conditions: dict[str, Condition] = {}
    for model in models:
        if asking.nearest and model.training_set is None:
            raise PolyloopError(
                "The model holds no training structures, so it has no nearest polymers to show; "
                "train one with --keep-structures."
            )
        if model.intervals is None:
            log.warning("This model has no intervals and no domain; train it again to get them.")
        for each in model.conditions:
            if conditions.setdefault(each.name, each).levels != each.levels:
                raise PolyloopError(f"The models differ in the levels of '{each.name}'; use one.")
    targets, suffixes = named_targets(models), asking.suffixes().items()
    kinds = {f"{name}_{suffix}": kind for name in targets for suffix, kind in suffixes}
    notes = {
        f"{name}_in_domain": {f"{name}_unit": each.unit, f"{name}_basis": each.basis}
        for name, each in targets.items()
        if each.basis
    }
    return Job(
        "Predicting",
        list(kinds),
        partial(_answer_all, models, list(conditions), asking),
        min(model.learner.chunk_chars for model in models),
        partial(_objection, [model for model in models if model.is_choosy]),
        list(conditions.values()),
        kinds,
        notes=notes,
    )


def _objection(models: Sequence[Model], polymer: Polymer) -> str:
    return next(filter(None, (model.objection(polymer) for model in models)), "") if models else ""


def _answer_all(
    models: Sequence[Model],
    conditions: list[str],
    asking: PredictOptions,
    polymers: Sequence[Polymer],
    levels: Array,
) -> Array:
    places = ([conditions.index(each.name) for each in model.conditions] for model in models)
    pairs = zip(models, places, strict=True)
    return np.hstack([_answer(model, asking, polymers, levels[:, own]) for model, own in pairs])


def _answer(
    model: Model, asking: PredictOptions, polymers: Sequence[Polymer], levels: Array
) -> Array:
    samples = model.samples(polymers, levels)
    values, widths, inside = model.assess(samples, asking.confidence)
    columns = [*map(model.rounded, (values, values - widths, values + widths)), inside]
    if asking.reasons:
        columns.append(reasons(model, polymers, samples, inside))
    if asking.nearest and model.training_set:
        near = model.training_set.nearest(samples.surroundings, asking.nearest)
        columns.append(near.reshape(*values.shape, -1))
    return np.dstack(columns).reshape(len(values), -1)
