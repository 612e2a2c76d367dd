"""Why a polymer is out of a model's domain, in words."""

from collections.abc import Sequence

import numpy as np

from polyloop.arrays import Array
from polyloop.features.statements import IN_WORDS, Statement
from polyloop.graph.atom_environments import ELEMENT, GROUP, name_atoms
from polyloop.graph.batch import once
from polyloop.models.predictor import Model
from polyloop.models.samples import Samples
from polyloop.polymer.polymer import Polymer


def reasons(model: Model, polymers: Sequence[Polymer], samples: Samples, inside: Array) -> Array:
    """(polymers, targets): the first cause that applies, or "" for a polymer that is `inside`."""
    found = np.full(inside.shape, "", object)
    if model.domain is None or inside.all():
        return found
    domain, seen, names = model.domain, samples.surroundings, once(name_atoms, polymers)
    novelty = domain.strangeness(seen).novelty
    unseen = [domain.count(seen.colours[level]) == 0 for level in (ELEMENT, GROUP)]
    unlearned = domain.statements.unlearned(seen, samples.stated)
    atoms_of = np.split(seen.shares.indices, seen.shares.indptr[1:-1])
    for row, target in np.argwhere(inside == 0).tolist():
        atoms, distance, limit = atoms_of[row], novelty[row, target], domain.limits[1, target]
        elements, groups = (
            sorted({names[colour] for colour in seen.colours[level, atoms[new[atoms, target]]]})
            for level, new in zip((ELEMENT, GROUP), unseen, strict=True)
        )
        levels = zip(model.conditions, samples.levels[row], strict=True)
        beyond = [f"{each.name} is outside {each.known}" for each, x in levels if each.beyond(x)]
        if len(ignored := np.flatnonzero(unlearned[row, :, target])):
            cause = f"it states {IN_WORDS[Statement(ignored[0])]}, which the model has not learned"
        elif elements:
            cause = f"unseen element {', '.join(elements)}"
        elif beyond:
            cause = "; ".join(beyond)
        elif groups:
            cause = f"unseen group {', '.join(groups[:3])}" + ", ..." * (len(groups) > 3)
        elif distance > limit:
            cause = f"distance from the training polymers is {distance:.2g}, over {limit:.2g}"
        else:
            cause = "distance: it has new environments, where the model is least sure"
        found[row, target] = cause
    return found
