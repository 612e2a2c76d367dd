"""Training and scoring methods on the same splits, side by side on the cores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from polyloop.arrays import Array
from polyloop.datasets.resolve import open_data
from polyloop.evaluation.leaks import without_seen
from polyloop.evaluation.results import Evaluation, Trial
from polyloop.evaluation.splits import Split
from polyloop.evaluation.splitting import SplitOptions
from polyloop.learners.learner import TrainOptions
from polyloop.learners.methods import DEFAULT_METHOD, learner_type
from polyloop.models.samples import Samples
from polyloop.models.scores import interval_scores, score
from polyloop.models.training import Columns, Start, Trainer
from polyloop.options import as_list, check_known, pick
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.parallel import parallel_map
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.tables.reading import ReadOptions
from polyloop.uncertainty.intervals import CONFIDENCE, as_confidence

_TRAINING_ROWS_SCORED = 5_000


def evaluate(
    data: Any,
    target: str | Sequence[str] | None = None,
    method: str | Sequence[str] = DEFAULT_METHOD,
    *,
    confidence: float = CONFIDENCE,
    **options: Any,
) -> Evaluation:
    """Score one method or several on held-out rows. A polymer's spellings stay together.

    `options` are those of `polyloop evaluate`, with `_` for `-`, `n_jobs` for `--jobs` and
    `from_model` for `--from`.

    >>> table = {"polymer": ["*CC*", "*CC(*)C", "*CC(*)Cl", "*CCO*"], "Tg": [195, 263, 354, 206]}
    >>> result = evaluate(table, "Tg", "gp", folds=2, n_jobs=1)
    >>> result.summary()["targets"]["Tg"]["n"], len(result.predictions)
    (4, 4)
    """
    kinds = {name: learner_type(name).settings_type for name in as_list(method) or [DEFAULT_METHOD]}
    groups = [ReadOptions, SelectOptions, SplitOptions, TrainOptions, Start, *kinds.values()]
    check_known(options, groups, f"evaluating {' and '.join(kinds)}")
    splitting, run = pick(SplitOptions, options), pick(TrainOptions, options)
    confidence, source = as_confidence(confidence), pick(Start, options).opened()
    recipes = [Trainer(name, pick(kind, options), source) for name, kind in kinds.items()]

    def check(polymer: Polymer) -> str:  # methods are compared on the rows that all can take
        return next(filter(None, (recipe.objection(polymer) for recipe in recipes)), "")

    table, reading, target = open_data(data, target, options)
    if splitting.column is not None:
        table.find(splitting.column)
    selection = pick(SelectOptions, options)
    rows = read_measurements(table, target, reading, selection, check, splitting.column)
    splits, seen = splitting.splits(rows, run.seed), None
    if source:
        splits, seen = without_seen(splits, rows.polymers, source)
    tasks, alone = [], replace(run, n_jobs=1) if len(splits) * len(recipes) > 1 else run
    for recipe in recipes:
        shared = recipe, Columns.of(rows), recipe.samples(rows, run.n_jobs), rows.values
        tasks += [(*shared, split, alone, confidence) for split in splits]
    trials = list(parallel_map(_trial, tasks, run.n_jobs, "Evaluating"))
    return Evaluation(rows, trials, confidence, seen)


def _trial(task: tuple[Trainer, Columns, Samples, Array, Split, TrainOptions, float]) -> Trial:
    recipe, columns, samples, values, split, run, confidence = task
    train, test = split.train, samples[split.test]
    some = train[:: len(train) // _TRAINING_ROWS_SCORED + 1]
    with threadpool_limits(1):  # so that the scores do not depend on the number of jobs
        model, _ = recipe.fit(columns, samples[train], values[train], run)
        found, fitted = model.assess(test, confidence), model.assess(samples[some]).values
    assert model.intervals
    constant = model.intervals.constant_half_widths(confidence)
    scores = []
    for n, target in enumerate(model.targets):
        actual, sizes = values[split.test, n], test.sizes[:, n]
        predicted, widths, inside = (each[:, n] for each in found)
        errors, known = predicted - actual, ~np.isnan(actual)
        fixed = interval_scores(errors, constant[n] * target.scale * sizes, confidence)
        scores.append(
            score(actual, predicted)
            | {"train_rmse": score(values[some, n], fitted[:, n])["rmse"]}
            | {"baseline_rmse": score(actual, sizes * target.mean)["rmse"]}
            | interval_scores(errors, widths, confidence)
            | {"constant_interval_score": fixed["interval_score"]}
            | {"in_domain": float(inside[known].mean()) if known.any() else np.nan}
        )
    return Trial(recipe.method, split, found, scores)
