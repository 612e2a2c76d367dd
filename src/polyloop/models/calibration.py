"""Learning a model's intervals and probabilities from the folds that training held out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from polyloop.arrays import Array
from polyloop.data.dataset import Dataset
from polyloop.data.folds import Fold
from polyloop.data.prediction import Prediction
from polyloop.data.targets import Target, output_slices
from polyloop.learners.learner import Estimate
from polyloop.models.predictor import Predictor
from polyloop.models.scores import Scores, confusion, target_scores, with_error_correlations
from polyloop.uncertainty.domain import Domain, Novelty
from polyloop.uncertainty.intervals import CONFIDENCE, Intervals
from polyloop.uncertainty.probabilities import Calibration


@dataclass(frozen=True)
class HeldFold:
    """A fold's rows, as a model that was trained without them saw them."""

    fold: Fold
    rows: Array
    estimate: Estimate
    domain: Domain  # of the other rows
    novelty: Novelty

    @classmethod
    def of(
        cls, fold: Fold, estimate: Estimate, dataset: Dataset, known: Array, whole: Domain
    ) -> HeldFold:
        """Measure how new the fold's rows are to the others. `known` is (rows, outputs)."""
        rows, others = np.flatnonzero(fold.held), known & ~fold.held[:, None]
        domain = whole.refitted(dataset.inputs, others)
        return cls(fold, rows, estimate, domain, domain.novelty(dataset.inputs[rows]))

    def prediction(self, model: Predictor, dataset: Dataset) -> Prediction:
        """Put the estimate into the targets' units, with the final `model`'s calibration."""
        without, inputs = replace(model, domain=self.domain), dataset.inputs[self.rows]
        return without.assess(inputs, self.estimate, self.novelty, CONFIDENCE)


def calibrate(
    folds: Sequence[HeldFold],
    targets: Sequence[Target],
    dataset: Dataset,
    outputs: Array,
    terms: int,
) -> tuple[Intervals, dict[str, Calibration]]:
    """Fit the intervals, and each class target's probabilities, to the rows of all `folds`.

    `outputs` are the standardised values, and `terms` counts the learner's uncertainty terms.
    """
    count = outputs.shape[1]
    # Where known polymers were held out too, their errors tell what a familiar one is worth.
    familiar = np.full(count, float(all(each.fold.kind != "conditions" for each in folds)))
    none = np.zeros((0, count))
    rows = np.concatenate([np.zeros(0, int), *(each.rows for each in folds)])
    estimate = Estimate.join(
        [Estimate(none, np.zeros((0, count, terms))), *(f.estimate for f in folds)]
    )
    novelty = np.vstack([none, *(each.novelty.overall(familiar) for each in folds)])
    is_main = np.repeat([each.fold.is_main for each in folds], [len(each.rows) for each in folds])
    # A row whose family is held out, but whose every environment is known, is no new case.
    counts = np.vstack([none, *(f.novelty.has_unseen | (f.fold.kind != "families") for f in folds)])
    values = np.where(counts, outputs[rows], np.nan)
    intervals = Intervals.fit(estimate, novelty, values, is_main.astype(bool), familiar)

    calibrations = {}
    for target, own, places in zip(targets, output_slices(targets), dataset.values.T, strict=True):
        if target.classes:
            used = np.isfinite(values + estimate.values)[:, own.start]
            once = 1 / np.bincount(rows[used])[rows[used]]  # a row may be in several folds
            given = estimate.values[used, own], novelty[used, own.start], places[rows[used]]
            calibrations[target.name] = Calibration.fit(target, *given, once)
    return intervals, calibrations


def held_out_scores(
    model: Predictor, dataset: Dataset, folds: Sequence[HeldFold]
) -> tuple[Prediction, dict[str, Scores]]:
    """Return the main folds' prediction of each row, and each target's scores.

    The scores are those of the main folds, whose kind is `held_out`. Under `also` are those of the
    other kinds.
    """
    most = max(len(target.classes) for target in model.targets)
    empty = partial(Prediction.empty, len(dataset), len(model.targets), most)
    main, found = folds[0].fold.kind if folds else "polymers", defaultdict[str, Prediction](empty)
    for each in folds:
        for name, part in each.prediction(model, dataset).arrays().items():
            found[each.fold.kind].arrays()[name][each.rows] = part
    held_out, scores = found.pop(main, None) or empty(), {}

    def scored(place: int, prediction: Prediction) -> Scores:
        target, actual = model.targets[place], dataset.measured[:, place]
        given = target.transform, actual, prediction[:, place], dataset.sizes[:, place]
        return {
            name: None if np.isnan(x) else x for name, x in target_scores(target, *given).items()
        }

    for place, target in enumerate(model.targets):
        also = {kind: scored(place, each) for kind, each in found.items()}
        scores[target.name] = scored(place, held_out) | {"held_out": main, "also": also}
        if target.classes:
            pair = dataset.values[:, place], held_out.values[:, place]
            scores[target.name]["confusion"] = confusion(target.classes, *pair)
    with np.errstate(invalid="ignore"):
        errors = [
            target.transform.forward(dataset.measured[:, n])
            - target.transform.forward(held_out.values[:, n])
            for n, target in enumerate(model.targets)
        ]
    return held_out, with_error_correlations(scores, model.targets, np.column_stack(errors))
