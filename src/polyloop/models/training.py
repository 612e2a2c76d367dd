"""From measurements to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conditions import ScaledCondition, Target, encode_conditions
from polyloop.errors import PolyloopError
from polyloop.features.statements import statements_of
from polyloop.graph.atom_environments import AtomEnvironments
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Settings, TrainingData, TrainOptions
from polyloop.learners.methods import learner_type, objection
from polyloop.models.installed import Given, load
from polyloop.models.predictor import Model, Prediction
from polyloop.models.samples import Samples
from polyloop.models.scores import score
from polyloop.models.transfer import MAX_DEPTH, Transfer
from polyloop.polymer.polymer import Polymer
from polyloop.tables.conditions import LENGTH, Condition
from polyloop.tables.measurements import Measurements, unit_sizes
from polyloop.uncertainty.domain import Domain
from polyloop.uncertainty.intervals import CONFIDENCE, Intervals
from polyloop.uncertainty.learned_statements import LearnedStatements

FOLDS = 5


@dataclass(frozen=True)
class Start:
    """The model that training starts from, if any."""

    from_model: Given | None = None

    def opened(self) -> Model | None:
        source = None if self.from_model is None else load(self.from_model)
        if source is not None and len(source.lineage) >= MAX_DEPTH:
            raise PolyloopError(f"At most {MAX_DEPTH} models can start from one another.")
        return source


@dataclass(frozen=True)
class Trainer:
    """All that training needs besides rows."""

    method: str
    settings: Settings
    source: Model | None = None

    def objection(self, polymer: Polymer) -> str:
        own = objection(self.method, self.settings, polymer)
        return own or (self.source.objection(polymer) if self.source else "")

    def samples(self, data: Measurements, n_jobs: int | None) -> Samples:
        polymers = PolymerBatch(data.polymers)
        return Samples(
            learner_type(self.method).inputs(polymers, self.settings, n_jobs),
            data.levels,
            unit_sizes(polymers, data.per_unit),
            self.source.lend(polymers) if self.source else np.empty((len(polymers), 0)),
            AtomEnvironments.of(polymers),
            statements_of(polymers),
        )

    def fit(
        self, columns: "Columns", samples: Samples, values: Array, run: TrainOptions
    ) -> tuple[Model, Prediction]:
        """The model, and for each row a prediction made without it, or else NaN."""
        each = values / samples.sizes
        targets = tuple(map(Target.of, columns.targets, each.T, columns.per_unit))
        conditions = tuple(map(ScaledCondition.fit, columns.conditions, samples.levels.T))
        mean, scale = np.array([(target.mean, target.scale) for target in targets]).T
        standard = (each - mean) / scale

        groups = samples.surroundings.groups()
        folds = np.random.default_rng(run.seed).permutation(groups.max() + 1)[groups] % FOLDS
        transfer, guess = None, np.zeros(values.shape)
        if self.source:
            transfer, guess = Transfer.fit(self.source, samples.borrowed, standard)
        given = np.hstack([encode_conditions(conditions, samples.levels), samples.borrowed])
        lesson = TrainingData(samples.inputs, given, standard - guess, folds)
        learner, held_out = learner_type(self.method).learn(lesson, self.settings, run)
        held_out = replace(held_out, values=held_out.values + guess)

        known, knows_length = ~np.isnan(values), any(c.name == LENGTH for c in conditions)
        learned = LearnedStatements.fit(
            samples.surroundings, samples.stated, known, learner.blind_to, knows_length
        )
        domain, alone = Domain.fit(samples.surroundings, groups, known, learned)
        intervals = Intervals.fit(held_out, alone.novelty, standard)
        scales = intervals.scales(held_out, alone.novelty)
        widths = intervals.half_widths(scales, CONFIDENCE) * scale * samples.sizes
        inside = domain.holds(samples, alone, scales > intervals.widest).astype(float)
        predicted = (held_out.values * scale + mean) * samples.sizes
        scores = map(_scores, values.T, predicted.T, (mean * samples.sizes).T)
        facts = {"seed": int(run.seed)}
        model = Model(self.method, learner, targets, conditions, facts, domain, intervals, transfer)
        return replace(model, scores=dict(zip(columns.targets, scores, strict=True))), Prediction(
            predicted, widths, inside
        )


@dataclass(frozen=True)
class Columns:
    """What a table's numbers stand for."""

    targets: Sequence[str]
    per_unit: Sequence[bool]
    conditions: Sequence[Condition]

    @classmethod
    def of(cls, data: Measurements) -> "Columns":
        return cls(data.targets, data.per_unit.tolist(), data.conditions)


def _scores(actual: Array, predicted: Array, mean: Array) -> dict[str, Any]:
    actual = np.where(np.isnan(predicted), np.nan, actual)
    found = score(actual, predicted) | {"baseline_rmse": score(actual, mean)["rmse"]}
    return {name: None if np.isnan(value) else value for name, value in found.items()}
