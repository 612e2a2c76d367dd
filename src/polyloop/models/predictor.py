"""A trained model in memory: `Predictor.predict(Inputs)` gives a `Prediction`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conditions import ScaledCondition
from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Prediction
from polyloop.data.targets import Target
from polyloop.errors import PolyloopError
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Estimate, Learner
from polyloop.learners.methods import homopolymer_method
from polyloop.models.card import Card, Property
from polyloop.polymer.naming.lab_names import NO_NAMES, LabNames
from polyloop.uncertainty.domain import Domain, DomainScores
from polyloop.uncertainty.intervals import CONFIDENCE, Intervals, as_confidence
from polyloop.uncertainty.reasons import domain_reasons
from polyloop.uncertainty.training_set import TrainingSet

MAX_NEAREST = 20


@dataclass(frozen=True)
class PredictOptions:
    """What to say of each prediction besides its value."""

    confidence: float = CONFIDENCE  # of the interval
    reasons: bool = False  # why a polymer is out of the domain
    nearest: int = 0  # how many of the nearest training polymers

    def __post_init__(self) -> None:
        object.__setattr__(self, "confidence", as_confidence(self.confidence))
        if not (isinstance(self.nearest, Integral) and 0 <= self.nearest <= MAX_NEAREST):
            raise PolyloopError(f"`nearest` must be a whole number from 0 to {MAX_NEAREST}.")


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """A fitted learner, with the meaning of its inputs and outputs and how far to trust them.

    This is the core of what users hold as `polyloop.Model`.
    """

    method: str
    learner: Learner[Any]
    targets: tuple[Target, ...]
    conditions: tuple[ScaledCondition, ...]
    domain: Domain
    intervals: Intervals
    source: "Predictor | None"  # the model that it started from
    transfer: Array  # from `fit_transfer`; one row of zeros if there is no source
    training_set: TrainingSet | None = None
    scores: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # held out, by target
    card: Card = field(default_factory=Card)
    provenance: Mapping[str, Any] = field(default_factory=dict)
    names: LabNames = NO_NAMES  # a lab's own, with which its table was read

    def predict(self, inputs: Inputs, options: PredictOptions) -> Prediction:
        """Predict each target with its interval, and say whether each row is in the domain."""
        polymers, scores = inputs.polymers, self.domain.scores(inputs.polymers.environments)
        found = self.assess(inputs, self.estimate(inputs), scores, options.confidence)
        if options.reasons:
            reasons = domain_reasons(
                self.domain, self.conditions, inputs, scores.novelty, found.in_domain
            )
            found = replace(found, reasons=reasons)
        if options.nearest and self.training_set:
            found = replace(found, **self.training_set.nearest(polymers, options.nearest))
        return found

    def predict_values(self, inputs: Inputs) -> Array:
        """Predict the values alone, which takes less work: (rows, targets)."""
        return self.in_units(self.estimate(inputs).values, inputs)

    def learned_descriptors(self, inputs: Inputs) -> Array:
        """Return the last hidden layer of its network: (rows, width)."""
        hidden = self.learner.learned_descriptors(*self._learner_inputs(inputs))
        return hidden.astype(float).round(7)

    def estimate(self, inputs: Inputs) -> Estimate:
        """Predict in standard deviations from each target's mean."""
        found = self.learner.estimate(*self._learner_inputs(inputs))
        guess = self.transfer[0] + source_predictions(inputs, self.source) @ self.transfer[1:]
        return replace(found, values=found.values + guess)

    def assess(
        self, inputs: Inputs, estimate: Estimate, scores: DomainScores, confidence: float
    ) -> Prediction:
        """Put an estimate into the targets' units, with its interval and the domain's verdict."""
        scales = self.intervals.scales(estimate, scores.novelty)
        widths = self.intervals.half_widths(scales, confidence)
        inside = self.domain.holds(inputs.polymers, scores, scales > self.intervals.widest)
        for condition in self.conditions:
            beyond = condition.beyond(inputs.condition_values[condition.name])[:, None]
            widths, inside = np.hypot(widths, beyond), inside & (beyond == 0)
        ends = estimate.values, estimate.values - widths, estimate.values + widths
        values, low, high = (self.in_units(each, inputs) for each in ends)
        return Prediction(values, low, high, np.where(np.isnan(widths), np.nan, inside))

    def in_units(self, standard: Array, inputs: Inputs) -> Array:
        """Undo the standardisation. Digits past a millionth of the spread are rounding error."""
        scale, mean = np.array([(target.scale, target.mean) for target in self.targets]).T
        values = (standard * scale + mean) * inputs.unit_sizes([t.per_unit for t in self.targets])
        digits = 6 - np.floor(np.log10(scale)).astype(int)
        return np.column_stack(list(map(np.round, values.T, digits)))

    @property
    def lineage(self) -> list["Predictor"]:
        """This model, the one that it started from, and so on."""
        return [self, *(self.source.lineage if self.source else ())]

    @property
    def holds_structures(self) -> bool:
        """Whether training polymers or a lab's named ones could be read or rebuilt from it."""
        return any(m.training_set or m.learner.holds_rows or m.names for m in self.lineage)

    @property
    def homopolymers_only(self) -> str:
        """The name of a method in its lineage that takes only homopolymers, or ""."""
        return max(homopolymer_method(each.method, each.learner.settings) for each in self.lineage)

    def property_of(self, target: Target) -> Property:
        """Return what the card says of a target; failing that, what its name does."""
        stated = self.card.properties.get(target.name, Property())
        return replace(stated, label=stated.label or target.name, unit=stated.unit or target.unit)

    def _learner_inputs(self, inputs: Inputs) -> tuple[Any, Array]:
        given = learner_conditions(inputs, self.conditions, self.source)
        return self.learner.settings.inputs(inputs.polymers), given


def learner_conditions(
    inputs: Inputs, conditions: Sequence[ScaledCondition], source: Predictor | None
) -> Array:
    """Return what a learner gets beside the structure: conditions, and a source's predictions."""
    columns = [each.encode(inputs.condition_values[each.name]) for each in conditions]
    return np.hstack([*columns, source_predictions(inputs, source)])


def source_predictions(inputs: Inputs, source: Predictor | None) -> Array:
    """Return a source model's standardised predictions under its typical conditions."""
    return inputs.polymers.features(_typical, source) if source else np.empty((len(inputs), 0))


def _typical(polymers: PolymerBatch, source: Predictor) -> Array:
    typical = {each.name: np.full(len(polymers), each.typical) for each in source.conditions}
    return source.estimate(Inputs(polymers, typical)).values
