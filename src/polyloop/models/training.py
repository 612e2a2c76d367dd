"""Training in memory: `Trainer.fit(Dataset)` gives a `TrainingResult`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import rdkit

from polyloop.arrays import Array
from polyloop.data.conditions import ColumnKind
from polyloop.data.dataset import Dataset, Fault, Inputs
from polyloop.data.folds import folds_of
from polyloop.data.prediction import Prediction
from polyloop.data.targets import Target
from polyloop.errors import PolyloopError
from polyloop.features.molecules import unsupported_reason
from polyloop.features.small_molecules import shared_descriptors
from polyloop.features.statements import statements_of
from polyloop.graph.batch import environments_of
from polyloop.learners.learner import (
    Estimate,
    HeldOut,
    Learner,
    Settings,
    TrainingData,
    TrainOptions,
)
from polyloop.learners.methods import homopolymer_method, learner_type
from polyloop.models.calibration import HeldFold, calibrate, held_out_scores
from polyloop.models.predictor import (
    Predictor,
    learner_conditions,
    prior_features,
    source_predictions,
)
from polyloop.models.suspects import find_suspects
from polyloop.models.transfer import MAX_DEPTH, fit_transfer
from polyloop.uncertainty.domain import Domain
from polyloop.uncertainty.training_set import TrainingSet
from polyloop.version import __version__
lazy from polyloop.learners.ensemble import Ensemble
lazy from polyloop.learners.gp.limits import expected_values
lazy from polyloop.learners.prior import MAX_POLYMERS, Prior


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
        return find_suspects(self.dataset, predicted, self.held_out.probabilities)


@dataclass(frozen=True)
class Trainer:
    """A method with all that it needs besides rows."""

    method: str
    settings: Settings
    options: TrainOptions
    source: Predictor | None = None  # the model to start from
    keep_structures: bool = False
    prior_model: Predictor | None = None  # what "auto" or "gp" may take as its `Prior`

    def __post_init__(self) -> None:
        if self.source and len(self.source.lineage) >= MAX_DEPTH:
            raise PolyloopError(f"At most {MAX_DEPTH} models can start from one another.")

    @property
    def homopolymers_only(self) -> str:
        """The name of the method, its own or its source's, that takes only homopolymers; or ""."""
        own = homopolymer_method(self.method, self.settings)
        return own or (self.source.homopolymers_only if self.source else "")

    def prior_for(self, dataset: Dataset) -> Predictor | None:
        """Return the `prior_model`, unless the table is too large to gain from one."""
        is_small = self.prior_model and dataset.polymer_groups.max() < MAX_POLYMERS
        return self.prior_model if is_small else None

    def prepare(self, inputs: Inputs) -> Any:
        """Compute all that is not fitted, and return the learner's part of it.

        The batch keeps the results, so the folds that are taken from it afterwards share them.
        """
        source_predictions(inputs, self.source)
        if any(each.dtype == object for each in inputs.condition_values.values()):
            inputs.polymers.features(shared_descriptors)
        inputs.polymers.features(statements_of)
        inputs.polymers.features(environments_of)
        return self.settings.inputs(inputs.polymers, self.options.n_jobs)

    def fit(self, dataset: Dataset) -> TrainingResult:
        """Train on the rows that can be used, and calibrate on held-out predictions of them."""
        dataset, left_out = self._usable(dataset)
        inputs, kind, weight = dataset.inputs, learner_type(self.method), dataset.sample_weight
        features, seed = self.prepare(inputs), self.options.seed
        columns = zip(dataset.columns, dataset.scales, dataset.scaled[0].T, strict=True)
        targets = tuple(Target.of(*each, weight) for each in columns)
        conditions = tuple(c.fit(inputs.condition_values[c.name]) for c in dataset.conditions)
        beside = learner_conditions(inputs, conditions, None)
        kinds = [kind for each in conditions for kind in each.column_kinds]
        standard, low, high = (_outputs(targets, each) for each in dataset.scaled)
        data, spread = TrainingData(features, beside, standard, weight, tuple(kinds)), 0 * standard
        if (low < high).any():
            standard, spread = expected_values(inputs.polymers, data, low, high, self.options)

        learner, transfer, prior, estimates = self._learn(dataset, replace(data, values=standard))

        known = ~np.isnan(standard)
        domain = Domain.fit(inputs, conditions, known, kind.blind_to)
        folds = [HeldFold.of(*each, dataset, known, domain) for each in estimates.items()]
        # Where only limits are known, errors are measured from a value that might be the true one.
        drawn = standard + spread * np.random.default_rng(seed).standard_normal(spread.shape)
        intervals, classes = calibrate(folds, targets, dataset, drawn, kind.n_uncertainty_terms)
        facts = {"polyloop": __version__, "rdkit": rdkit.__version__, "rows": len(dataset)}
        facts |= {"left_out": len(left_out), "seed": int(seed)}
        model = Predictor(
            *(self.method, learner, targets, conditions, domain, intervals, self.source, transfer),
            TrainingSet.of(dataset) if self.keep_structures or kind.holds_rows else None,
            provenance=facts,
            calibrations=classes,
            prior=prior,
            prior_model=self.prior_model if prior else None,
        )
        held_out, scores = held_out_scores(model, dataset, folds)
        return TrainingResult(replace(model, scores=scores), dataset, held_out, left_out)

    def _learn(
        self, dataset: Dataset, data: TrainingData
    ) -> tuple[Learner[Any], Array, Prior | None, HeldOut]:
        """Fit the learner, and the transfer or the prior; and estimate the held-out rows.

        A model that has seen a polymer knows it better than any new one. So the rows of such
        polymers are estimated without its help, and their errors are never too small.
        """
        polymers, folds = dataset.polymers, folds_of(dataset, self.options.seed)
        kind = learner_type(self.method)
        learn = partial(kind.learn, folds=folds, settings=self.settings, options=self.options)
        if self.source:
            predictions = source_predictions(dataset.inputs, self.source)
            transfer, guess = fit_transfer(predictions, data.values)
            kinds = [ColumnKind.NUMBER] * predictions.shape[1]
            learner, rest = learn(data.less(guess, predictions, kinds))
            helped = {f: replace(e, values=e.values + guess[f.held]) for f, e in rest.items()}
            if (is_seen := self.source.may_have_seen(polymers)).any():
                helped = _unless_seen(helped, learn(data)[1], is_seen)
            return learner, transfer, None, helped

        (learner, plain), transfer = learn(data), np.zeros((1, data.values.shape[1]))
        if (model := self.prior_for(dataset)) is None:
            return learner, transfer, None, plain
        is_seen, ensemble = model.may_have_seen(polymers), cast("Ensemble", learner)
        features = polymers.features(prior_features, model), len(model.targets)
        prior, helped = Prior.fit(*features, data, (ensemble, plain), is_seen, self.options)
        return learner, transfer, prior, _unless_seen(helped, plain, is_seen)

    def _usable(self, dataset: Dataset) -> tuple[Dataset, list[Fault]]:
        """Leave out the rows that cannot be learned from, and scale the weights to a mean of 1."""
        causes = list(map(partial(unsupported_reason, self.homopolymers_only), dataset.polymers))
        if (weight := dataset.sample_weight) is not None:
            causes = [c if w else "its weight is 0" for c, w in zip(causes, weight, strict=True)]
            weight = weight / weight[weight > 0].mean() if np.ptp(weight[weight > 0]) else None
        dataset = replace(dataset, sample_weight=weight)
        left_out = [dataset.fault(row, cause) for row, cause in enumerate(causes) if cause]
        return dataset[np.flatnonzero(np.equal(causes, ""))] if left_out else dataset, left_out


def _unless_seen(helped: HeldOut, plain: HeldOut, is_seen: Array) -> HeldOut:
    """Take the `helped` estimates, but the `plain` ones for the rows that `is_seen` marks."""
    found = {}
    for fold, each in helped.items():
        seen = is_seen[fold.held]
        rows = np.arange(len(seen)) + len(seen) * seen
        found[fold] = Estimate.join([each, plain[fold]])[rows]
    return found


def _outputs(targets: Sequence[Target], scaled: Array) -> Array:
    """Standardise the targets' values, which are on their scales: (rows, outputs)."""
    return np.hstack(list(map(Target.standardise, targets, scaled.T, strict=True)))
