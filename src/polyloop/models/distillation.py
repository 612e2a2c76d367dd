"""Distilling a model into one small network that holds none of its training rows."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conditions import encode_conditions
from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Estimate, TrainOptions
from polyloop.learners.mpnn.learner import require_torch
from polyloop.learners.student import Student, StudentSettings
from polyloop.models.card import Card
from polyloop.models.installed import Given, load
from polyloop.models.predictor import Model
from polyloop.options import check_known, pick
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.recombine import recombine
from polyloop.runtime.files import PathLike
from polyloop.runtime.parallel import parallel_imap
from polyloop.runtime.progress import log, track
from polyloop.uncertainty.training_set import TrainingSet

MAX_EXAMPLES = 500_000
_FROM_LIBRARY = 0.15  # of the examples, at most
_TRAINING_SHARE = 0.1  # the training polymers are repeated to make about this much
_AT_ONCE = 1_000


def distill(
    model: Given,
    library: Any = None,
    *,
    examples: int | None = None,
    card: Card | PathLike | None = None,
    **options: Any,
) -> Model:
    """A fast model that predicts almost as `model` does, with its intervals and its domain.

    A network learns what `model` says of its training polymers, of `examples` new ones made from
    their pieces, and of some from `library`, which is a table or a sequence of polymers.

    >>> from polyloop import train
    >>> table = {"polymer": ["PE", "PP", "PVC", "PS", "PET"], "Tg": [195, 263, 354, 373, 345]}
    >>> distill(train(table, "Tg", "gp"), examples=100, epochs=2).holds_structures
    False
    """
    check_known(options, [TrainOptions, StudentSettings], "distill")
    run, settings = pick(TrainOptions, options), pick(StudentSettings, options)
    teacher = load(model)
    known, intervals = teacher.training_set, teacher.intervals
    if known is None or intervals is None:
        raise PolyloopError(
            "Distilling starts from a model's training polymers, and this one holds none; "
            "train it with --keep-structures."
        )
    examples = int(np.clip(40 * len(known.rows), 5_000, 50_000)) if examples is None else examples
    if not 100 <= examples <= MAX_EXAMPLES:
        raise PolyloopError(f"The number of examples must be from 100 to {MAX_EXAMPLES:,}.")
    card = card if card is None or isinstance(card, Card) else Card.read(card)
    if card and (stray := set(card.properties) - {target.name for target in teacher.targets}):
        raise PolyloopError(f"The card describes '{stray.pop()}', which is no target.")
    require_torch()

    random = np.random.default_rng(run.seed)
    outside = _sample(library, int(_FROM_LIBRARY * examples), teacher, random)
    fresh = _recombined(known, examples - len(outside), teacher, run) + outside
    polymers = PolymerBatch([*known.polymers, *fresh])
    levels = np.vstack([known.levels[known.rows], random.choice(known.levels, len(fresh))])
    runs = [slice(n, n + _AT_ONCE) for n in range(0, len(polymers), _AT_ONCE)]
    asked = parallel_imap(
        partial(_ask, teacher), ((polymers[n], levels[n]) for n in runs), run.n_jobs
    )
    values, doubts, novelty, scales = np.concatenate(list(track(asked, "Asking", len(runs))), 1)

    # Some new polymers are held back, to measure how well the network imitates.
    order = len(known.rows) + random.permutation(len(fresh))
    held, taught = np.split(order, [min(len(order) // 10, 2_000)])
    repeats = max(round(_TRAINING_SHARE * len(fresh) / len(known.rows)), 1)
    rows = np.concatenate([np.arange(len(known.rows)).repeat(repeats), taught])
    inputs, given = (
        Student.inputs(polymers, settings),
        encode_conditions(teacher.conditions, levels),
    )
    # The surer the teacher is of a value, or of a whole target, the closer it must be followed.
    usual = np.quantile(scales, 0.15, axis=0)
    emphasis = np.minimum(usual / scales, 1) * np.clip(np.median(usual) / usual, 0.5, 3)
    lesson = Estimate(values[rows], doubts[rows, :, None])
    student = Student.imitate(inputs[rows], given[rows], lesson, emphasis[rows], settings, run)
    found = student.estimate(inputs[held], given[held])
    slips = np.abs(found.values - values[held])

    distilled = Model(
        "distilled",
        student,
        teacher.targets,
        teacher.conditions,
        {**teacher.provenance, "distilled_from": teacher.method, "examples": len(polymers)},
        teacher.domain,
        intervals.for_student(found, novelty[held], slips),
        scores=_scores(teacher, slips, emphasis[held]),
        card=card or teacher.card,
    )
    for target in distilled.targets:
        log.info("%s: %s.", target.name, distilled.error_in_words(target))
    return distilled


def _sample(library: Any, count: int, teacher: Model, random: np.random.Generator) -> list[Polymer]:
    if library is None:
        return []
    table, reading = open_input(library, {})
    texts = list(dict.fromkeys(reading.texts(table)[0]))
    parsed = reading.parse([texts[n] for n in random.permutation(len(texts))[: 2 * count]])
    found = [each for each in parsed if isinstance(each, Polymer) and not teacher.objection(each)]
    if not found:
        raise PolyloopError(f"{table.name} has no polymer that the model can take.")
    return found[:count]


def _recombined(known: TrainingSet, count: int, teacher: Model, run: TrainOptions) -> list[Polymer]:
    """Both parents have values of one target. A small table gets more than its share."""
    polymers, has_value = known.polymers, ~np.isnan(known.values[known.rows])
    # A series of compositions is one parent, or it would crowd out the other chemistry.
    families = [frozenset(polymer.structure.unit_texts) for polymer in polymers]
    tables = [
        [*{families[n]: polymers[n] for n in np.flatnonzero(rows)}.values()] for rows in has_value.T
    ]
    kin = has_value.T.astype(float) @ has_value / has_value.sum(axis=0)[:, None]
    weights = (has_value.sum(axis=0) ** 0.5 / kin.sum(axis=1)).tolist()
    random, found = Random(run.seed), dict[str, Polymer]()
    for _ in track(range(3 * count), "Recombining", None):
        (table,) = random.choices(tables, weights)
        child = recombine(random.choice(table), random.choice(table), random)
        if child and not teacher.objection(child):
            found[child.written] = child
        if len(found) >= count:
            break
    if len(found) < 10:
        raise PolyloopError("The training polymers are too few or too large to recombine.")
    return list(found.values())


def _ask(teacher: Model, task: tuple[Sequence[Polymer], Array]) -> Array:
    """(4, polymers, targets): standardised values, doubts, novelty and the errors' scale."""
    assert teacher.domain
    assert teacher.intervals
    samples = teacher.samples(PolymerBatch(task[0]), task[1])
    found, novelty = (
        teacher.estimate(samples),
        teacher.domain.strangeness(samples.surroundings).novelty,
    )
    doubts, scales = teacher.intervals.doubt(found), teacher.intervals.scales(found, novelty)
    return np.array([found.values, doubts, novelty, scales])


def _scores(teacher: Model, slips: Array, emphasis: Array) -> dict[str, dict[str, Any]]:
    """The teacher's, with the error of imitation near its training polymers added in squares."""
    found = {}
    for target, slip, weights in zip(teacher.targets, slips.T, emphasis.T, strict=True):
        scores = found[target.name] = dict(teacher.scores[target.name])
        if scores["rmse"]:
            relative = np.average(slip**2, weights=weights**4)
            size = scores["baseline_rmse"] / target.scale if target.per_unit else 1
            growth = 1 + relative * (size * target.scale / scores["rmse"]) ** 2
            scores["r2"] = scores["r2"] and 1 - (1 - scores["r2"]) * float(growth)
            for name in ("rmse", "mae"):
                scores[name] *= float(growth) ** 0.5
            scores["is_derived"] = True
    return found
