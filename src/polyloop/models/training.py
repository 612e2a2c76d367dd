"""Training in memory: `Trainer.fit(Dataset)` gives a `TrainingResult`."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import rdkit

from polyloop import __version__
from polyloop.arrays import Array
from polyloop.data.conditions import LENGTH, ScaledCondition
from polyloop.data.dataset import Dataset, Fault, Inputs
from polyloop.data.groups import shuffled
from polyloop.data.prediction import Prediction
from polyloop.data.targets import Target
from polyloop.errors import PolyloopError
from polyloop.features.molecules import unsupported_reason
from polyloop.features.statements import statements_of
from polyloop.graph.batch import environments_of
from polyloop.graph.colours import distinct
from polyloop.learners.learner import Settings, TrainingData, TrainOptions
from polyloop.learners.methods import homopolymer_method, learner_type
from polyloop.models.predictor import Predictor, learner_conditions, source_predictions
from polyloop.models.scores import score
from polyloop.models.suspects import find_suspects
from polyloop.models.transfer import MAX_DEPTH, fit_transfer
from polyloop.uncertainty.domain import Domain
from polyloop.uncertainty.intervals import CONFIDENCE, Intervals
from polyloop.uncertainty.learned_statements import LearnedStatements
from polyloop.uncertainty.training_set import TrainingSet

FOLDS = 5


@dataclass(frozen=True)
class TrainingResult:
    """A trained model, with what training found out about the rows."""

    model: Predictor
    dataset: Dataset  # the rows that were trained on
    held_out: Prediction  # for each of those, made without it; NaN for a row never held out
    left_out: list[Fault]

    @cached_property
    def suspects(self) -> list[Fault]:
        """The rows whose values look wrong, the worst first. They were trained on all the same."""
        predicted = self.held_out.values.copy()
        never = (np.isnan(predicted) > np.isnan(self.dataset.values)).any(axis=1)
        if len(rows := np.flatnonzero(never)):
            predicted[rows] = self.model.predict_values(self.dataset.inputs[rows])
        return find_suspects(self.dataset, predicted)


@dataclass(frozen=True)
class Trainer:
    """A method with all that it needs besides rows."""

    method: str
    settings: Settings
    options: TrainOptions
    source: Predictor | None = None  # the model to start from
    keep_structures: bool = False

    def __post_init__(self) -> None:
        if self.source and len(self.source.lineage) >= MAX_DEPTH:
            raise PolyloopError(f"At most {MAX_DEPTH} models can start from one another.")

    @property
    def homopolymers_only(self) -> str:
        """The name of the method, its own or its source's, that takes only homopolymers; or ""."""
        own = homopolymer_method(self.method, self.settings)
        return own or (self.source.homopolymers_only if self.source else "")

    def prepare(self, inputs: Inputs) -> Any:
        """Compute all that is not fitted, and return the learner's part of it.

        The batch keeps the results, so the folds that are taken from it afterwards share them.
        """
        source_predictions(inputs, self.source)
        inputs.polymers.features(statements_of)
        inputs.polymers.features(environments_of)
        return self.settings.inputs(inputs.polymers, self.options.n_jobs)

    def fit(self, dataset: Dataset) -> TrainingResult:
        """Train on the rows that can be used, and calibrate on held-out predictions of them."""
        dataset, left_out = self._usable(dataset)
        inputs, kind, weight = dataset.inputs, learner_type(self.method), dataset.sample_weight
        features, given = self.prepare(inputs), inputs.condition_values
        each = dataset.values / dataset.sizes
        targets = tuple(map(partial(Target.of, weight), dataset.targets, each.T, dataset.per_unit))
        conditions = tuple(ScaledCondition.fit(c, given[c.name]) for c in dataset.conditions)
        mean, scale = np.array([(target.mean, target.scale) for target in targets]).T
        standard, groups = (each - mean) / scale, distinct(inputs.polymers.identities)[1]

        transfer, guess = np.zeros((1, len(targets))), np.zeros(standard.shape)
        if self.source:
            transfer, guess = fit_transfer(source_predictions(inputs, self.source), standard)
        folds = shuffled(groups, self.options.seed) % FOLDS
        beside = learner_conditions(inputs, conditions, self.source)
        data = TrainingData(features, beside, standard - guess, folds, weight)
        learner, estimate = kind.learn(data, self.settings, self.options)
        estimate = replace(estimate, values=estimate.values + guess)

        known = ~np.isnan(standard)
        statements = LearnedStatements.fit(inputs.polymers, known, kind.blind_to, LENGTH in given)
        domain, alone = Domain.fit(inputs.polymers.environments, groups, known, statements)
        intervals = Intervals.fit(estimate, alone.novelty, standard)
        model = Predictor(
            self.method, learner, targets, conditions, domain, intervals, self.source, transfer
        )
        held_out = model.assess(inputs, estimate, alone, CONFIDENCE)
        columns = dataset.values.T, held_out.values.T, (mean * dataset.sizes).T
        scores = dict(zip(dataset.targets, map(_scores, *columns), strict=True))
        facts = {"polyloop": __version__, "rdkit": rdkit.__version__, "rows": len(dataset)}
        facts |= {"left_out": len(left_out), "seed": int(self.options.seed)}
        kept = TrainingSet.of(dataset) if self.keep_structures or kind.holds_rows else None
        model = replace(model, training_set=kept, scores=scores, provenance=facts)
        return TrainingResult(model, dataset, held_out, left_out)

    def _usable(self, dataset: Dataset) -> tuple[Dataset, list[Fault]]:
        """Leave out the rows that cannot be learned from, and scale the weights to a mean of 1."""
        causes = list(map(partial(unsupported_reason, self.homopolymers_only), dataset.polymers))
        if (weight := dataset.sample_weight) is not None:
            causes = [c if w else "its weight is 0" for c, w in zip(causes, weight, strict=True)]
            weight = weight / weight[weight > 0].mean() if np.ptp(weight[weight > 0]) else None
        dataset = replace(dataset, sample_weight=weight)
        left_out = [dataset.fault(row, cause) for row, cause in enumerate(causes) if cause]
        return dataset[np.flatnonzero(np.equal(causes, ""))] if left_out else dataset, left_out


def _scores(actual: Array, predicted: Array, mean: Array) -> dict[str, Any]:
    actual = np.where(np.isnan(predicted), np.nan, actual)
    found = score(actual, predicted) | {"baseline_rmse": score(actual, mean)["rmse"]}
    return {name: None if np.isnan(value) else value for name, value in found.items()}
