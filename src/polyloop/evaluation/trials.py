"""Train and score methods on the same splits, in parallel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from polyloop.arrays import Array
from polyloop.data.dataset import Dataset
from polyloop.data.prediction import Prediction
from polyloop.data.scales import Scale
from polyloop.data.targets import Target
from polyloop.evaluation.leaks import predict_as_new
from polyloop.evaluation.splits import Split
from polyloop.models.predictor import PredictOptions
from polyloop.models.scores import interval_scores, on_scale, score, target_scores
from polyloop.models.training import Trainer, TrainingResult
from polyloop.runtime.parallel import parallel_map
from polyloop.uncertainty.intervals import CONFIDENCE

_TRAINING_ROWS_SCORED = 5_000


@dataclass(frozen=True)
class Trial:
    """A `Trial` is the outcome of one method on one split.

    Attributes
    ----------
    method : str
        The name of the method.
    split : Split
        The rows that it was trained on and tested on.
    found : Prediction
        Its predictions for the test rows.
    scores : list of dict
        The scores of each target, keyed by their names.
    """

    method: str
    split: Split
    found: Prediction
    scores: list[dict[str, float]]


def pool_trials(trials: Sequence[Trial]) -> tuple[Array, Prediction]:
    """Join the test rows of several trials, and the predictions for those rows."""
    rows = np.concatenate([trial.split.test for trial in trials])
    return rows, Prediction.join([trial.found for trial in trials])


def run_trials(
    trainers: Sequence[Trainer], dataset: Dataset, splits: Sequence[Split], confidence: float
) -> list[Trial]:
    """Train and score each trainer on each split. The features are computed once for all."""
    options = trainers[0].options
    alone = replace(options, n_jobs=1) if len(splits) * len(trainers) > 1 else options
    for trainer in trainers:
        trainer.prepare(dataset.inputs)
    # This copy for the workers keeps the features, and drops the large graphs behind them.
    shared = dataset[np.arange(len(dataset))]
    tasks = list(product([replace(each, options=alone) for each in trainers], splits))
    work = partial(_run_trial, shared, confidence)
    return list(parallel_map(work, tasks, options.n_jobs, "Evaluating"))


def _run_trial(dataset: Dataset, confidence: float, task: tuple[Trainer, Split]) -> Trial:
    """Train one method on the training rows of one split, and score it on the test rows."""
    trainer, split = task
    some = split.train[:: len(split.train) // _TRAINING_ROWS_SCORED + 1]
    with threadpool_limits(1):  # so that the scores do not depend on the number of jobs
        model = trainer.fit(dataset[split.train]).model
        found = predict_as_new(model, dataset.inputs[split.test], PredictOptions(confidence))
        fitted = model.predict_values(dataset.inputs[some])
    constant, scores = model.intervals.constant_half_widths(confidence), []
    for n, (target, scale) in enumerate(zip(model.targets, dataset.scales, strict=True)):
        actual, sizes = dataset.measured[split.test, n], dataset.sizes[split.test, n]
        own = found[:, n]
        each = _scores(target, scale, actual, own, sizes, confidence)
        if not target.classes:
            trained, width = dataset.measured[some, n], constant[model.outputs[n].start]
            fit = score(scale.forward(trained), on_scale(scale, fitted[:, n], trained))
            standard = target.standardise(target.transform.forward(own.values / sizes))[:, 0]
            low, high = (target.in_units(standard + each, sizes) for each in (-width, width))
            fixed = interval_scores(scale, actual, low, high, confidence)["interval_score"]
            each |= {"train_rmse": fit["rmse"], "constant_interval_score": fixed}
        inside = own.in_domain[~np.isnan(actual)]
        scores.append(each | {"in_domain": float(inside.mean()) if len(inside) else np.nan})
    return Trial(trainer.method, split, found, scores)


def _scores(
    target: Target, scale: Scale, actual: Array, found: Prediction, sizes: Array, confidence: float
) -> dict[str, float]:
    """Score the predictions of one target and, for a number, its intervals."""
    scores = target_scores(target, scale, actual, found, sizes)
    if not target.classes:
        scores |= interval_scores(scale, actual, found.low, found.high, confidence)
    return scores


def held_out_trial(result: TrainingResult) -> Trial:
    """Present the held-out predictions of one training as a trial, for its report."""
    split = Split.of("held out", np.isfinite(result.held_out.values).sum(axis=1) > 0)
    found, data, scores = result.held_out[split.test], result.dataset, []
    for n, target in enumerate(result.model.targets):
        actual, sizes = data.measured[split.test, n], data.sizes[split.test, n]
        scores.append(_scores(target, target.transform, actual, found[:, n], sizes, CONFIDENCE))
    return Trial(result.model.method, split, found, scores)
