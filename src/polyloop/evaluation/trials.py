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
from polyloop.evaluation.splits import Split
from polyloop.models.predictor import PredictOptions
from polyloop.models.scores import interval_scores, score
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
    test, some = dataset[split.test], split.train[:: len(split.train) // _TRAINING_ROWS_SCORED + 1]
    with threadpool_limits(1):  # so that the scores do not depend on the number of jobs
        model = trainer.fit(dataset[split.train]).model
        found = model.predict(test.inputs, PredictOptions(confidence))
        fitted = model.predict_values(dataset.inputs[some])
    constant, scores = model.intervals.constant_half_widths(confidence), []
    for n, target in enumerate(model.targets):
        actual, sizes, own = test.values[:, n], test.sizes[:, n], found[:, n]
        width, known = constant[n] * target.scale * sizes, ~np.isnan(actual)
        fixed = interval_scores(actual, own.values - width, own.values + width, confidence)
        scores.append(
            score(actual, own.values)
            | {"train_rmse": score(dataset.values[some, n], fitted[:, n])["rmse"]}
            | {"baseline_rmse": score(actual, sizes * target.mean)["rmse"]}
            | interval_scores(actual, own.low, own.high, confidence)
            | {"constant_interval_score": fixed["interval_score"]}
            | {"in_domain": float(own.in_domain[known].mean()) if known.any() else np.nan}
        )
    return Trial(trainer.method, split, found, scores)


def held_out_trial(result: TrainingResult) -> Trial:
    """Present the held-out predictions of one training as a trial, for its report."""
    split = Split.of("held out", np.isfinite(result.held_out.values).sum(axis=1) > 0)
    found, actual = result.held_out[split.test], result.dataset.values[split.test]
    scores = [
        {**own, **interval_scores(actual[:, n], found.low[:, n], found.high[:, n], CONFIDENCE)}
        for n, own in enumerate(result.model.scores.values())
    ]
    return Trial(result.model.method, split, found, scores)
