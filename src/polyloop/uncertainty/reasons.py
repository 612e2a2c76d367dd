"""Why a row is out of a model's domain, in words."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conditions import ScaledCondition
from polyloop.data.dataset import Inputs
from polyloop.features.small_molecules import molecule_environments, molecules_in
from polyloop.features.statements import IN_WORDS, Statement
from polyloop.graph.atom_environments import ELEMENT, GROUP, AtomEnvironments, name_atoms
from polyloop.uncertainty.domain import Domain, Novelty, SeenEnvironments

UNSEEN = "unseen"  # the word of every reason that names an element or a group


def domain_reasons(
    domain: Domain,
    conditions: Sequence[ScaledCondition],
    inputs: Inputs,
    novelty: Novelty,
    is_outside: Array,
) -> Array:
    """Give the first cause that applies where `is_outside`, and "" elsewhere: (rows, outputs)."""
    found, polymers = np.full(is_outside.shape, "", object), inputs.polymers
    if not is_outside.any():
        return found
    unseen = _unseen_parts(domain.polymers, polymers.environments, polymers.atom_names)
    unlearned = domain.statements.unlearned(polymers)
    beside = [_condition_causes(each, domain, inputs, novelty) for each in conditions]
    for row, output in np.argwhere(is_outside).tolist():
        elements, groups = unseen(row, output)
        distance, limit = novelty.polymers.novelty[row, output], domain.polymers.limits[1, output]
        if ignored := np.flatnonzero(unlearned[row, :, output]).tolist():
            cause = f"it states {IN_WORDS[Statement(ignored[0])]}, which the model has not learned"
        elif beyond := elements or "; ".join(filter(None, (each(row, output) for each in beside))):
            cause = beyond
        elif groups:
            cause = groups
        elif not limit:
            cause = "the model knows too few polymers to speak of others"
        elif distance > limit:
            cause = "it is distant from the training polymers: few combine these groups"
        else:
            cause = "it joins known groups in a new way, and its interval is unusually wide"
        found[row, output] = cause
    return found


def _unseen_parts(
    seen: SeenEnvironments, structures: AtomEnvironments, names: Mapping[int, str]
) -> Callable[[int, int], tuple[str, str]]:
    """Make a function of a row and an output, which names its unseen elements and groups."""
    unseen = [seen.count(structures.colours[level]) == 0 for level in (ELEMENT, GROUP)]
    atoms_of = np.split(structures.shares.indices, structures.shares.indptr[1:-1])

    def name(row: int, output: int) -> tuple[str, str]:
        atoms = atoms_of[row]
        elements, groups = (
            sorted({names[each] for each in structures.colours[level, atoms[new[atoms, output]]]})
            for level, new in zip((ELEMENT, GROUP), unseen, strict=True)
        )
        symbols, some = ", ".join(elements), "; ".join(groups[:2]) + "; ..." * (len(groups) > 2)
        return symbols and f"{UNSEEN} element {symbols}", some and f"{UNSEEN} group ({some})"

    return name


def _condition_causes(
    condition: ScaledCondition, domain: Domain, inputs: Inputs, novelty: Novelty
) -> Callable[[int, int], str]:
    """Make a function of a row and an output, which says why a condition is outside, or ""."""
    name, values = condition.name, inputs.condition_values[condition.name]
    is_gap, is_beyond = condition.is_gap(values), condition.beyond(values) > 0
    if seen := domain.molecules.get(name):
        holds, atom_names = (
            seen.holds(novelty.molecules[name]),
            name_atoms(molecules_in(values)[0].cell),
        )
        unseen = _unseen_parts(seen, molecule_environments(values), atom_names)

    def cause(row: int, output: int) -> str:
        if is_beyond[row]:
            return f"{name} is " + ("not given" if is_gap[row] else f"outside {condition.known}")
        if not seen or holds[row, output]:
            return ""
        part = next(filter(None, unseen(row, output)), "")
        return f"{name} has the {part}" if part else f"{name} is unlike those in training"

    return cause
