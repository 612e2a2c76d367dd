"""Training a model on a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import rdkit

from polyloop import __version__
from polyloop.datasets.resolve import open_data
from polyloop.evaluation.results import Evaluation, Trial
from polyloop.evaluation.splits import Split
from polyloop.learners.learner import TrainOptions
from polyloop.learners.methods import DEFAULT_METHOD, learner_type
from polyloop.models.card import Card, Property
from polyloop.models.predictor import Model, Prediction
from polyloop.models.scores import interval_scores
from polyloop.models.suspects import find_suspects
from polyloop.models.training import Columns, Start, Trainer
from polyloop.options import check_known, pick
from polyloop.runtime.files import PathLike
from polyloop.runtime.progress import log
from polyloop.tables.faults import Fault
from polyloop.tables.files.read import input_files
from polyloop.tables.measurements import Measurements, SelectOptions, read_measurements
from polyloop.tables.reading import ReadOptions
from polyloop.uncertainty.intervals import CONFIDENCE
from polyloop.uncertainty.training_set import TrainingSet

MAX_SUSPECTS = 20  # that get a line each


def train(
    data: Any,
    target: str | Sequence[str] | None = None,
    method: str = DEFAULT_METHOD,
    *,
    keep_structures: bool = False,
    report: PathLike | None = None,
    **options: Any,
) -> Model:
    """Train on a file, a data set, a frame or a mapping of columns. Bad rows are left out.

    `options` are those of `polyloop train`, with `_` for `-`, `n_jobs` for `--jobs` and
    `from_model` for `--from`.

    >>> table = {"polymer": ["*CC*", "*CC(*)Cl", "CCO"], "Tg (K)": [195, 354, 206]}
    >>> model = train(table, "Tg (K)", epochs=2, seed=1)
    >>> model.targets[0].unit, model.provenance["rows"], model.provenance["left_out"]
    ('K', 2, 1)
    """
    kind = learner_type(method)
    check_known(
        options,
        [ReadOptions, SelectOptions, TrainOptions, Start, kind.settings_type],
        f"training {method}",
    )
    run = pick(TrainOptions, options)
    if report is not None:
        from polyloop.evaluation.report import check_report

        check_report(report, input_files(data))
    recipe = Trainer(method, pick(kind.settings_type, options), pick(Start, options).opened())
    table, reading, target = open_data(data, target, options)
    rows = read_measurements(table, target, reading, pick(SelectOptions, options), recipe.objection)
    samples = recipe.samples(rows, run.n_jobs)
    model, held_out = recipe.fit(Columns.of(rows), samples, rows.values, run)
    units = zip(model.targets, rows.units, strict=True)
    stated = {target.name: Property(unit=unit) for target, unit in units if unit != target.unit}
    model, predicted = replace(model, card=Card(properties=stated)), held_out.values.copy()
    for condition in (each for each in model.conditions if each.logarithmic):
        log.info(
            "%s spans decades (%s), so its logarithm is used.", condition.name, condition.known
        )

    if len(rest := np.flatnonzero((np.isnan(predicted) > np.isnan(rows.values)).any(axis=1))):
        predicted[rest] = model.assess(samples[rest]).values
    suspects = find_suspects(rows, samples, predicted)
    for suspect in suspects[:MAX_SUSPECTS]:
        log.warning("Check %s", suspect)
    if suspects:
        log.warning("Values that look wrong: %s. They were trained on.", f"{len(suspects):,}")
    for each in model.targets:
        log.info("%s: %s.", each.name, model.error_in_words(each))

    if report is not None:
        _as_evaluation(model, rows, held_out, suspects).report(report)

    facts = {
        "polyloop": __version__,
        "rdkit": rdkit.__version__,
        "data": table.short_name,
        "rows": len(rows),
        "left_out": len(rows.left_out),
    }
    kept = TrainingSet([polymer.written for polymer in rows.polymers], rows.values, rows.levels)
    return replace(
        model,
        provenance={**facts, **model.provenance},
        training_set=kept if keep_structures or kind.holds_rows else None,
    )


def _as_evaluation(
    model: Model, rows: Measurements, held_out: Prediction, suspects: list[Fault]
) -> Evaluation:
    split = Split.of("held out", np.isfinite(held_out.values).sum(axis=1) > 0)
    found = Prediction(*(each[split.test] for each in held_out))
    errors = found.values - rows.values[split.test]
    scores = [
        {**model.scores[name], **interval_scores(errors[:, n], found.half_widths[:, n], CONFIDENCE)}
        for n, name in enumerate(rows.targets)
    ]
    trials = [Trial(model.method, split, found, scores)]
    return Evaluation(rows, trials, CONFIDENCE, is_calibration=True, suspects=suspects)
