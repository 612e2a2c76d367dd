"""A trained model in memory: `Predictor.predict(Inputs)` gives a `Prediction`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from polyloop.arrays import Array, fields_only
from polyloop.data.conditions import ScaledCondition
from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Posterior, Prediction
from polyloop.data.targets import Target, output_slices
from polyloop.errors import PolyloopError
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Estimate, Learner
from polyloop.learners.methods import homopolymer_method
from polyloop.models.card import Card, Predicted, Property
from polyloop.models.physics import Physics
from polyloop.polymer.naming.lab_names import NO_NAMES, LabNames
from polyloop.uncertainty.domain import Domain, Novelty
from polyloop.uncertainty.intervals import CONFIDENCE, Intervals, as_confidence
from polyloop.uncertainty.probabilities import Calibration
from polyloop.uncertainty.reasons import domain_reasons
from polyloop.uncertainty.training_set import TrainingSet

if TYPE_CHECKING:  # a dataclass would resolve a lazy import, and this one is slow
    from polyloop.learners.prior import Prior

MAX_NEAREST = 20
MAX_JOINT = 5_000  # rows in a joint posterior, whose memory grows as the square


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
    source: Predictor | None  # the model that it started from
    transfer: Array  # from `fit_transfer`; one row of zeros if there is no source
    training_set: TrainingSet | None = None
    scores: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # held out, by target
    card: Card = field(default_factory=Card)
    provenance: Mapping[str, Any] = field(default_factory=dict)
    names: LabNames = NO_NAMES  # a lab's own, with which its table was read
    calibrations: Mapping[str, Calibration] = field(default_factory=dict)  # by class target
    physics: Physics | None = None
    prior: Prior | None = None
    prior_model: Predictor | None = None  # whose `prior_features` that takes

    __getstate__ = fields_only

    def predict(self, inputs: Inputs, options: PredictOptions) -> Prediction:
        """Predict each target with its interval or its probabilities, and the domain's verdict."""
        novelty = self.domain.novelty(inputs)
        found = self.assess(inputs, self.estimate(inputs), novelty, options.confidence)
        if options.reasons:
            is_outside = np.zeros(novelty.has_unseen.shape, bool)
            is_outside[:, self._first_outputs] = found.in_domain == 0
            reasons = domain_reasons(self.domain, self.conditions, inputs, novelty, is_outside)
            found = replace(found, reasons=reasons[:, self._first_outputs])
        if self.physics:
            found = self.physics.apply(self._names, found, inputs.polymers, options.confidence)
        if options.nearest and self.training_set:
            found = replace(found, **self.training_set.nearest(inputs.polymers, options.nearest))
        return found

    def predict_values(self, inputs: Inputs) -> Array:
        """Predict the values alone, which for numbers takes less work: (rows, targets)."""
        if self.calibrations:
            return self.predict(inputs, PredictOptions()).values
        values = self.in_units(self.estimate(inputs).values, inputs)
        if self.physics:
            return self.physics.for_length(self._names, values, inputs.polymers)
        return values

    def posterior(self, inputs: Inputs, place: int) -> Posterior:
        """Return the joint posterior of the numeric target at `place`."""
        target, output = self.targets[place], self._first_outputs[place]
        if target.classes:
            raise PolyloopError(f"'{target.name}' has classes; a joint posterior is of numbers.")
        if len(inputs) > MAX_JOINT:
            raise PolyloopError(f"A joint posterior takes up to {MAX_JOINT:,} rows.")
        covariance, noise = self.learner.covariance(*self._learner_inputs(inputs), output)
        sizes = inputs.unit_sizes([target.per_unit])[:, 0]
        mean = self.estimate(inputs).values[:, output] * target.scale + target.mean
        if target.logarithmic:
            mean, sizes = mean + np.log10(sizes), np.ones(len(sizes))
        spread = target.scale * sizes
        return Posterior(mean * sizes, covariance * np.outer(spread, spread), noise * spread**2)

    def correlations(self, inputs: Inputs, place: int) -> Array:
        """Tell how the rows' true values of the target at `place` go together: (rows, rows)."""
        given = self._learner_inputs(inputs)
        covariance = self.learner.covariance(*given, self._first_outputs[place])[0]
        spread = np.sqrt(np.maximum(covariance.diagonal(), 1e-9))
        return np.asarray(covariance / np.outer(spread, spread)).clip(-1, 1)

    def learned_descriptors(self, inputs: Inputs) -> Array:
        """Return the last hidden layer of its network: (rows, width)."""
        hidden = self.learner.learned_descriptors(*self._learner_inputs(inputs))
        return hidden.astype(float).round(7)

    def estimate(self, inputs: Inputs) -> Estimate:
        """Predict the outputs, which are in standard deviations from each target's mean."""
        features, conditions = self._learner_inputs(inputs)
        found = self.learner.estimate(features, conditions)
        if self.prior and self.prior_model:
            known = inputs.polymers.features(prior_features, self.prior_model)
            found = self.prior.improve(found, features, conditions, known)
        guess = self.transfer[0] + source_predictions(inputs, self.source) @ self.transfer[1:]
        return replace(found, values=found.values + guess)

    def assess(
        self, inputs: Inputs, estimate: Estimate, novelty: Novelty, confidence: float
    ) -> Prediction:
        """Put an estimate into the targets' units, with its uncertainty and its domain."""
        intervals, first = self.intervals, self._first_outputs
        overall = novelty.overall(intervals.familiar)
        scales = intervals.scales(estimate, overall)
        widths = intervals.half_widths(scales, confidence)
        widths = np.hypot(widths, intervals.unreached(overall, confidence))
        # Near a boundary between classes, doubt is no sign of strange chemistry.
        is_wide = scales > intervals.widest
        is_wide[:, first] &= [not target.classes for target in self.targets]
        inside = self.domain.holds(inputs, novelty, is_wide)
        for condition in self.conditions:
            beyond = condition.beyond(inputs.condition_values[condition.name])[:, None]
            widths, inside = np.hypot(widths, beyond), inside & (beyond == 0)
        ends = estimate.values, estimate.values - widths, estimate.values + widths
        values, low, high = (self.in_units(each, inputs) for each in ends)
        most = max(len(target.classes) for target in self.targets)
        probabilities = np.full((*values.shape, most), np.nan)
        for place, (target, own) in enumerate(zip(self.targets, self.outputs, strict=True)):
            if calibration := self.calibrations.get(target.name):
                found = calibration.probabilities(estimate.values[:, own], overall[:, own.start])
                probabilities[:, place, : len(target.classes)] = found
                values[:, place], low[:, place], high[:, place] = found.argmax(1), np.nan, np.nan
        in_domain = np.where(np.isnan(widths), np.nan, inside)[:, first]
        return Prediction(values, low, high, in_domain, probabilities)

    def in_units(self, standard: Array, inputs: Inputs) -> Array:
        """Turn the outputs into the numeric targets' values: (rows, targets)."""
        sizes = inputs.unit_sizes([target.per_unit for target in self.targets])
        each = standard[:, self._first_outputs].T
        return np.column_stack(list(map(Target.in_units, self.targets, each, sizes.T, strict=True)))

    @cached_property
    def outputs(self) -> list[slice]:
        """Each target's columns among the learner's outputs."""
        return output_slices(self.targets)

    @property
    def _names(self) -> list[str]:
        return [target.name for target in self.targets]

    @property
    def _first_outputs(self) -> list[int]:
        return [each.start for each in self.outputs]

    @property
    def lineage(self) -> list[Predictor]:
        """This model, the one that it started from, and so on."""
        return [self, *(self.source.lineage if self.source else ())]

    def may_have_seen(self, polymers: PolymerBatch) -> Array:
        """Mark the polymers that it, or any model that it builds on, may have been trained on."""
        if self.training_set:
            seen = np.isin(polymers.identities, self.training_set.polymers.identities)
        else:  # without its structures, any polymer with no unseen environment may be one of them
            seen = (self.domain.polymers.scores(polymers.environments).unseen == 0).any(axis=1)
        for model in filter(None, (self.source, self.prior_model)):
            seen |= model.may_have_seen(polymers)
        return np.asarray(seen)

    @property
    def holds_structures(self) -> bool:
        """Whether training polymers or a lab's named ones could be read or rebuilt from it."""
        return any(m.training_set or m.learner.holds_rows or m.names for m in self.lineage)

    @property
    def homopolymers_only(self) -> str:
        """The name of a method in its lineage that takes only homopolymers, or ""."""
        return max(homopolymer_method(each.method, each.learner.settings) for each in self.lineage)

    def property_of(self, target: Target) -> Predicted:
        """Return what the card says of a target; failing that, what its name does."""
        stated = self.card.properties.get(target.name, Property())
        label, unit = stated.label or target.name, stated.unit or target.unit
        is_temperature = self.physics is not None and target.name in self.physics.temperatures
        kind = target.classes, target.logarithmic
        return Predicted(label, unit, stated.basis, *kind, self.card.name, is_temperature)

    def _learner_inputs(self, inputs: Inputs) -> tuple[Any, Array]:
        given = learner_conditions(inputs, self.conditions, self.source)
        return self.learner.settings.inputs(inputs.polymers), given


def learner_conditions(
    inputs: Inputs, conditions: Sequence[ScaledCondition], source: Predictor | None
) -> Array:
    """Return what a learner gets beside the structure: conditions, and a source's predictions."""
    columns = [
        each.encode(inputs.condition_values[each.name], inputs.polymers) for each in conditions
    ]
    return np.hstack([*columns, source_predictions(inputs, source)])


def source_predictions(inputs: Inputs, source: Predictor | None) -> Array:
    """Return a source model's standardised predictions under its typical conditions."""
    return inputs.polymers.features(_typical, source) if source else np.empty((len(inputs), 0))


def _typical(polymers: PolymerBatch, source: Predictor) -> Array:
    typical = {each.name: np.full(len(polymers), each.typical) for each in source.conditions}
    return source.estimate(Inputs(polymers, typical)).values


def prior_features(polymers: PolymerBatch, model: Predictor) -> Array:
    """Return a distilled model's predictions, less a constant, and then its learned descriptors."""
    hidden = model.learned_descriptors(Inputs(polymers))
    last = np.asarray(model.learner.descriptor_weights)[:, : len(model.targets)]
    return np.hstack([hidden @ last, hidden])
