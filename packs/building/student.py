"""Distil a teacher into the network that is shipped."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from building.sources import marked_as
from building.teacher import SEED, Teacher, reconciled
from polyloop import Polymer, PolymerError
from polyloop.features.statements import Statement
from polyloop.learners.learner import TrainOptions
from polyloop.learners.student import StudentSettings
from polyloop.models.distillation import distill_model
from polyloop.models.physics import Physics
from polyloop.models.predictor import Predictor

EXAMPLES = 50_000


def distilled(teacher: Teacher, library: Sequence[str], physics: Physics | None) -> Predictor:
    """Teach one network what `teacher` says, with some examples from the `library`."""
    # A network tells tacticities apart only if it sees the same unit in each.
    known = teacher.training_set.texts if physics else ()
    regular = {marked_as(text, kind) for text in known for kind in ("isotactic", "syndiotactic")}
    texts = [*sorted(regular - {*known}), *library]

    def examples(count: int) -> list[Polymer]:
        return list(islice(_readable(texts), count))

    options = TrainOptions(SEED, n_jobs=1)
    student = with_selectivities(
        distill_model(teacher, examples, EXAMPLES, StudentSettings(), options)
    )
    return with_physics(student, physics) if physics else student


def _readable(texts: Sequence[str]) -> Iterable[Polymer]:
    for text in texts:
        with suppress(PolymerError):
            yield Polymer(text)


def with_selectivities(student: Predictor) -> Predictor:
    """Make each selectivity exactly the ratio of its permeabilities.

    `reconciled` is linear, as the network's last layer is, so it can be folded into that.
    """
    network, names = student.learner.network, [target.name for target in student.targets]
    last = np.vstack([network.weights["output"], network.weights["output_bias"]])
    means, scales = np.array([(target.mean, target.scale) for target in student.targets]).T
    offsets = np.outer(np.arange(len(last)) == len(last) - 1, means)
    logs = reconciled(dict(zip(names, (last[:, : len(names)] * scales + offsets).T, strict=True)))
    last[:, : len(names)] = (np.column_stack(list(logs.values())) - offsets) / scales
    weights = network.weights | {"output": last[:-1], "output_bias": last[-1]}
    learner = replace(student.learner, network=replace(network, weights=weights))
    return replace(student, learner=learner)


def with_physics(student: Predictor, physics: Physics) -> Predictor:
    """Add the rules, with which a short chain is in the domain of Tg and Tm."""
    general = student.domain.statements.general.copy()
    general[Statement.SHORT_CHAIN] = [each.name in physics.temperatures for each in student.targets]
    statements = replace(student.domain.statements, general=general)
    return replace(student, domain=replace(student.domain, statements=statements), physics=physics)
