"""The columns that `predict` adds for a model: values, intervals, the domain and neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.features.periodic.surroundings import ELEMENT, GROUP, name_atoms
from polyloop.models.domain import Domain
from polyloop.models.intervals import CONFIDENCE, as_confidence
from polyloop.models.model import Model
from polyloop.models.samples import Samples
from polyloop.polymer.polymer import Polymer
from polyloop.progress import log
from polyloop.tables.annotate import Job

MAX_NEAREST = 20


@dataclass(frozen=True)
class Asking:
    """What to say of each prediction."""

    confidence: float = CONFIDENCE
    reasons: bool = False
    nearest: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "confidence", as_confidence(self.confidence))
        if not (isinstance(self.nearest, Integral) and 0 <= self.nearest <= MAX_NEAREST):
            raise PolyloopError(f"nearest must be a whole number from 0 to {MAX_NEAREST}.")

    def suffixes(self) -> dict[str, type]:
        found: dict[str, type] = {"pred": float, "low": float, "high": float, "in_domain": bool}
        found |= {"reason": str} if self.reasons else {}
        for rank in range(1, self.nearest + 1):
            found[f"near_{rank}"] = str
            found |= {f"near_{rank}_value": float, f"near_{rank}_similarity": float}
        return found


def answering(model: Model, asking: Asking) -> Job:
    if asking.nearest and model.training_set is None:
        raise PolyloopError(
            "This model holds no training structures, so it has no nearest polymers to show; "
            "train one with --keep-structures."
        )
    if model.intervals is None:
        log.warning("This model has no intervals and no domain; train it again to get them.")
    suffixes = asking.suffixes().items()
    kinds = {f"{t.name}_{suffix}": kind for t in model.targets for suffix, kind in suffixes}
    compute = partial(_answer, model, asking)
    return replace(model.prediction(), columns=list(kinds), compute=compute, kinds=kinds)


def _answer(model: Model, asking: Asking, polymers: Sequence[Polymer], levels: Array) -> Array:
    samples = model.samples(polymers, levels)
    values, widths, inside = model.assess(samples, asking.confidence)
    columns = [*map(model.rounded, (values, values - widths, values + widths)), inside]
    if asking.reasons:
        columns.append(np.full(values.shape, "", object))
        if model.domain is not None and len(rows := np.flatnonzero((inside == 0).any(axis=1))):
            columns[-1][rows] = _reasons(
                model, model.domain, [polymers[n] for n in rows.tolist()], samples[rows]
            )
    if asking.nearest and model.training_set:
        near = model.training_set.nearest(samples.surroundings, asking.nearest)
        columns.append(near.reshape(*values.shape, -1))
    return np.dstack(columns).reshape(len(values), -1)


def _reasons(
    model: Model, domain: Domain, polymers: Sequence[Polymer], samples: Samples
) -> list[list[str]]:
    """For each polymer and target, why it is out of the domain, or ""."""
    seen, names = samples.surroundings, name_atoms(polymers)
    strange = domain.strangeness(seen)
    inside = domain.holds(strange)
    unseen = [domain.count(seen.colours[level]) == 0 for level in (ELEMENT, GROUP)]
    found: list[list[str]] = []
    for row, atoms in enumerate(np.split(seen.shares.indices, seen.shares.indptr[1:-1])):
        beyond = [
            f"{each.name} is outside {each.known}"
            for each, level in zip(model.conditions, samples.levels[row], strict=True)
            if each.beyond(level)
        ]
        found.append([])
        for target in range(len(model.targets)):
            elements, groups = (
                sorted({names[colour] for colour in seen.colours[level, atoms[new[atoms, target]]]})
                for level, new in zip((ELEMENT, GROUP), unseen, strict=True)
            )
            if elements:
                cause = f"unseen element {', '.join(elements)}"
            elif groups:
                cause = f"unseen group {', '.join(groups[:3])}" + ", ..." * (len(groups) > 3)
            else:
                novelty, limit = strange.novelty[row, target], domain.limits[1, target]
                cause = f"distance from the training polymers is {novelty:.2g}, over {limit:.2g}"
            found[-1].append("; ".join([cause] * (not inside[row, target]) + beyond))
    return found
