"""Distilling a model into one small network that holds none of its training rows."""

from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from typing import Any

import numpy as np

from polyloop.arrays import Array, blocks
from polyloop.data.dataset import Inputs
from polyloop.errors import PolyloopError
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import TrainingData, TrainOptions
from polyloop.learners.student import Student, StudentSettings
from polyloop.models.predictor import Predictor, learner_conditions
from polyloop.models.scores import Scores
from polyloop.polymer.naming.compounds import solvents
from polyloop.polymer.naming.lab_names import NO_NAMES
from polyloop.polymer.notation.small_molecules import read_molecule
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.recombine import recombine
from polyloop.runtime.parallel import parallel_imap
from polyloop.runtime.progress import track
from polyloop.uncertainty.training_set import TrainingSet

MAX_EXAMPLES = 500_000
_FROM_LIBRARY = 0.15  # of the examples, at most
_TRAINING_SHARE = 0.1  # the training polymers are repeated to make about this much
_AT_ONCE = 1_000


def distill_model(
    teacher: Predictor,
    library: Callable[[int], list[Polymer]],
    examples: int | None,
    settings: StudentSettings,
    options: TrainOptions,
) -> Predictor:
    """Teach one network what `teacher` says of its training polymers and of `examples` others.

    Those are recombined from the training polymers, apart from some that come from `library`.
    """
    if (known := teacher.training_set) is None:
        raise PolyloopError(
            "Distilling starts from a model's training polymers, and this one holds none; "
            "train it with `keep_structures=True`."
        )
    examples = int(np.clip(40 * len(known.rows), 5_000, 50_000)) if examples is None else examples
    if not 100 <= examples <= MAX_EXAMPLES:
        raise PolyloopError(f"The number of examples must be from 100 to {MAX_EXAMPLES:,}.")

    random, outside = np.random.default_rng(options.seed), library(int(_FROM_LIBRARY * examples))
    # A table of small molecules has few of the pairs that its own polymers could form with them.
    molecules = [each.name for each in teacher.conditions if each.is_molecule]
    own = known.polymers.take(random.choice(len(known.rows), examples // 2 * bool(molecules)))
    fresh = _recombined(known, examples - len(outside) - len(own), teacher, options.seed)
    fresh += [*outside, *own]
    borrowed = np.r_[known.rows, random.choice(len(known.texts), len(fresh))]
    given = {name: each[borrowed] for name, each in known.condition_values.items()}
    for name in molecules:
        rows = len(known.rows) + np.flatnonzero(random.random(len(fresh)) < 0.5)
        given[name][rows] = random.choice(_molecules_like(known.condition_values[name]), len(rows))
    inputs = Inputs(PolymerBatch([*known.polymers, *fresh]), given)
    runs = blocks(np.arange(len(inputs)), _AT_ONCE)
    labels = parallel_imap(partial(_label, teacher), (inputs[n] for n in runs), options.n_jobs)
    values, variances, novelty, scales = np.concatenate(
        list(track(labels, "Labelling", len(runs))), 1
    )

    # Some new polymers are held back, to measure how well the network imitates.
    order = len(known.rows) + random.permutation(len(fresh))
    held, taught = np.split(order, [min(len(order) // 10, 2_000)])
    repeats = max(round(_TRAINING_SHARE * len(fresh) / len(known.rows)), 1)
    rows = np.concatenate([np.arange(len(known.rows)).repeat(repeats), taught])
    # The surer the teacher is of a value, or of a whole target, the closer it must be followed.
    usual = np.quantile(scales, 0.15, axis=0)
    weight = (np.minimum(usual / scales, 1) * np.clip(np.median(usual) / usual, 0.5, 3)) ** 2
    beside = learner_conditions(inputs, teacher.conditions, None)
    features = settings.inputs(inputs.polymers)
    data = TrainingData(features, beside, values, weight)
    student = Student.imitate(data[rows], variances[rows], settings, options)

    found = student.estimate(features[held], beside[held])
    misses = np.abs(found.values - values[held])
    facts = {"distilled_from": teacher.method, "examples": len(inputs)}
    return Predictor(
        *("distilled", student, teacher.targets, teacher.conditions, teacher.domain),
        teacher.intervals.for_student(found, novelty[held], misses),
        source=None,
        transfer=np.zeros((1, values.shape[1])),
        scores=_scores(teacher, misses, weight[held]),
        card=teacher.card,
        provenance={**teacher.provenance, **facts},
        calibrations=teacher.calibrations,
    )


def _molecules_like(known: Array) -> Array:
    """List the different molecules, with all listed solvents if most of them are such."""
    listed = np.array([read_molecule(each.smiles, NO_NAMES) for each in solvents()], object)
    return np.unique(np.r_[known, listed] if np.isin(known, listed).mean() > 0.5 else known)


def _recombined(known: TrainingSet, count: int, teacher: Predictor, seed: int) -> list[Polymer]:
    """Make `count` new polymers, each from the pieces of two that have values of one target.

    A target with few values gets more than its share of them.
    """
    polymers, has_value = known.polymers, ~np.isnan(known.values[known.rows])
    # A series of compositions is one parent, or it would crowd out the other chemistry.
    families = [frozenset(polymer.structure.unit_texts) for polymer in polymers]
    tables = [
        [*{families[n]: polymers[n] for n in np.flatnonzero(rows)}.values()] for rows in has_value.T
    ]
    kin = has_value.T.astype(float) @ has_value / has_value.sum(axis=0)[:, None]
    weights = (has_value.sum(axis=0) ** 0.5 / kin.sum(axis=1)).tolist()
    random, found = Random(seed), dict[str, Polymer]()
    for _ in track(range(3 * count), "Recombining", None):
        (table,) = random.choices(tables, weights)
        child = recombine(random.choice(table), random.choice(table), random)
        if child and not unsupported_reason(teacher.homopolymers_only, child):
            found[child.written] = child
        if len(found) >= count:
            break
    if len(found) < 10:
        raise PolyloopError("The training polymers are too few or too large to recombine.")
    return list(found.values())


def _label(teacher: Predictor, inputs: Inputs) -> Array:
    """Stack the teacher's standardised values and variances, the novelty and the errors' scale."""
    found, intervals = teacher.estimate(inputs), teacher.intervals
    novelty = teacher.domain.novelty(inputs).overall(intervals.familiar)
    variances, scales = intervals.learner_variance(found), intervals.scales(found, novelty)
    return np.array([found.values, variances, novelty, scales])


def _scores(teacher: Predictor, misses: Array, sample_weight: Array) -> dict[str, Scores]:
    """Add the error of imitation near the training polymers to each of the teacher's errors."""
    found = {}
    for target, own in zip(teacher.targets, teacher.outputs, strict=True):
        scores = teacher.scores[target.name]
        miss = np.average(misses[:, own] ** 2, weights=sample_weight[:, own] ** 2) ** 0.5
        miss *= (scores.get("baseline_rmse") or 0) if target.per_unit else target.scale
        also = {kind: _with_miss(each, miss) for kind, each in scores.get("also", {}).items()}
        found[target.name] = _with_miss(scores, miss) | {"also": also, "is_derived": True}
    return found


def _with_miss(scores: Mapping[str, Any], miss: float) -> Scores:
    """Add an independent error to a number's scores, in squares."""
    if not scores.get("rmse"):
        return dict(scores)
    growth = float(1 + (miss / scores["rmse"]) ** 2)
    grown = {name: scores[name] * growth**0.5 for name in ("rmse", "mae")}
    return {**scores, **grown, "r2": scores["r2"] and 1 - (1 - scores["r2"]) * growth}
