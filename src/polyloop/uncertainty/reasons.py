"""Why a polymer is out of a model's domain, in words."""

from collections.abc import Sequence

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conditions import ScaledCondition
from polyloop.data.dataset import Inputs
from polyloop.features.statements import IN_WORDS, Statement
from polyloop.graph.atom_environments import ELEMENT, GROUP
from polyloop.uncertainty.domain import Domain


def domain_reasons(
    domain: Domain,
    conditions: Sequence[ScaledCondition],
    inputs: Inputs,
    novelty: Array,
    in_domain: Array,
) -> Array:
    """Give the first cause that applies, or "" for a polymer `in_domain`: (polymers, targets)."""
    found, seen = np.full(in_domain.shape, "", object), inputs.polymers.environments
    if in_domain.all():
        return found
    names = inputs.polymers.atom_names
    unseen = [domain.count(seen.colours[level]) == 0 for level in (ELEMENT, GROUP)]
    unlearned = domain.statements.unlearned(inputs.polymers)
    atoms_of = np.split(seen.shares.indices, seen.shares.indptr[1:-1])
    for row, target in np.argwhere(in_domain == 0).tolist():
        atoms, distance, limit = atoms_of[row], novelty[row, target], domain.limits[1, target]
        elements, groups = (
            sorted({names[colour] for colour in seen.colours[level, atoms[new[atoms, target]]]})
            for level, new in zip((ELEMENT, GROUP), unseen, strict=True)
        )
        given = ((each, inputs.condition_values[each.name][row]) for each in conditions)
        beyond = [f"{each.name} is outside {each.known}" for each, x in given if each.beyond(x)]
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
