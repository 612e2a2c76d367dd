"""Training and scoring methods on the same splits, side by side on the cores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from polyloop.arrays import Array
from polyloop.datasets.resolve import open_data
from polyloop.errors import PolyloopError
from polyloop.evaluation.results import Evaluation, Trial
from polyloop.evaluation.scores import score
from polyloop.evaluation.splits import Split, by_column, k_fold, monte_carlo, number_groups
from polyloop.models.learner import Run
from polyloop.models.methods import DEFAULT_METHOD, learner_type, objection
from polyloop.models.model import Samples
from polyloop.models.recipe import Recipe
from polyloop.options import as_list, check_known, pick
from polyloop.parallel import side_by_side
from polyloop.polymer.polymer import Polymer
from polyloop.tables.measurements import Measurements, Selection, read_measurements
from polyloop.tables.reading import Reading

LEARNING_CURVE = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Splitting:
    """How to hold rows out. With no option, five folds."""

    folds: int | None = None
    fold_column: str | None = None
    train_size: float | Sequence[float] | None = None
    learning_curve: bool = False
    repeats: int | None = None

    def __post_init__(self) -> None:
        if (self.folds is not None) + (self.fold_column is not None) + self.is_monte_carlo > 1:
            raise PolyloopError(
                "Choose one of --folds, --fold-column and random splits "
                "(--train-size, --repeats, --learning-curve)."
            )

    @property
    def is_monte_carlo(self) -> bool:
        return self.learning_curve or self.train_size is not None or self.repeats is not None

    def splits(self, data: Measurements, seed: int) -> list[Split]:
        groups = number_groups(data.polymers)
        if self.fold_column is not None:
            return by_column(groups, data.table, self.fold_column)
        if not self.is_monte_carlo:
            return k_fold(groups, 5 if self.folds is None else self.folds, seed)
        sizes = sorted(
            set(as_list(self.train_size) or (LEARNING_CURVE if self.learning_curve else [0.8]))
        )
        return monte_carlo(groups, sizes, 5 if self.repeats is None else self.repeats, seed)


def evaluate(
    data: Any,
    target: str | Sequence[str] | None = None,
    method: str | Sequence[str] = DEFAULT_METHOD,
    **options: Any,
) -> Evaluation:
    """Score one method or several on held-out rows. A polymer's spellings stay together.

    `options` are those of `polyloop evaluate`, with `_` for `-` and `n_jobs` for `--jobs`.

    >>> table = {"polymer": ["*CC*", "*CC(*)C", "*CC(*)Cl", "*CCO*"], "Tg": [195, 263, 354, 206]}
    >>> result = evaluate(table, "Tg", folds=2, epochs=2, n_jobs=1)
    >>> result.summary()["targets"]["Tg"]["n"], len(result.predictions)
    (4, 4)
    """
    kinds = {name: learner_type(name) for name in as_list(method) or [DEFAULT_METHOD]}
    groups = [Reading, Selection, Splitting, Run, *(kind.settings_type for kind in kinds.values())]
    check_known(options, groups, f"evaluating {' and '.join(kinds)}")
    splitting, run = pick(Splitting, options), pick(Run, options)
    settings = {name: pick(kind.settings_type, options) for name, kind in kinds.items()}

    def check(polymer: Polymer) -> str:  # methods are compared on the rows that all can take
        causes = (objection(name, settings[name], polymer) for name in kinds)
        return next(filter(None, causes), "")

    table, reading, target = open_data(data, target, options)
    if splitting.fold_column is not None:
        table.find(splitting.fold_column)
    selection = pick(Selection, options)
    rows = read_measurements(table, target, reading, selection, check, splitting.fold_column)
    splits = splitting.splits(rows, run.seed)
    tasks = []
    for name in kinds:
        recipe = Recipe.of(name, settings[name], rows)
        samples = recipe.samples(rows, run.n_jobs)
        tasks += [(recipe, samples, rows.values, split, replace(run, n_jobs=1)) for split in splits]
    return Evaluation(rows, list(side_by_side(_trial, tasks, run.n_jobs, "Evaluating")))


def _trial(task: tuple[Recipe, Samples, Array, Split, Run]) -> Trial:
    recipe, samples, values, split, run = task
    with threadpool_limits(1):  # so that the scores do not depend on the number of jobs
        model = recipe.fit(samples[split.train], values[split.train], run)
        predicted = model.predict_samples(samples)
    baseline = samples.sizes * [target.mean for target in model.targets]
    scores = [
        score(actual[split.test], ours[split.test])
        | {
            "train_rmse": score(actual[split.train], ours[split.train])["rmse"],
            "baseline_rmse": score(actual[split.test], mean[split.test])["rmse"],
        }
        for actual, ours, mean in zip(values.T, predicted.T, baseline.T, strict=True)
    ]
    return Trial(recipe.method, split, np.array(predicted[split.test]), scores)
