"""The applicability domain, from counts of the environments seen in training. It holds no row."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array, StateDict, inside, shaped, within
from polyloop.data.conditions import LENGTH, Condition
from polyloop.data.dataset import Inputs
from polyloop.data.folds import FEW_POLYMERS
from polyloop.features.small_molecules import molecule_environments
from polyloop.features.statements import Statement
from polyloop.graph.atom_environments import ELEMENT, GROUP, RADII, AtomEnvironments
from polyloop.graph.sparse_counts import look_up
from polyloop.uncertainty.learned_statements import LearnedStatements

# The training structures that would pass each test, had they been left out.
_PASS_GROUPS, _PASS_DISTANCE = 0.97, 0.95
# A solvent such as water is all unseen groups when left out, which must not excuse any other.
_MOLECULE_LIMITS = np.array([[0.3], [0.7]])
_MARGIN = 1e-6  # above the rounding of sums, which differs from one spelling to another


class DomainScores(NamedTuple):
    """How new some structures are. Each score is a share of the heavy atoms: (rows, outputs)."""

    elements: Array  # of an element that no training structure has
    groups: Array  # whose neighbours and bonds none has
    unseen: Array  # whose widest environment none has
    novelty: Array  # the mean over radii of 1 / (1 + the training structures with the environment)


@dataclass(frozen=True)
class SeenEnvironments:
    """The environments of the training polymers, or molecules, and how new another may be."""

    colours: Array  # in rising order
    counts: Array  # (colours, outputs): different structures with a value that have it, up to 255
    limits: Array  # (2, outputs): of `groups` and of `novelty`

    @classmethod
    def fit(cls, seen: AtomEnvironments, identities: Array, known: Array) -> SeenEnvironments:
        """Count the environments of the rows with `known` values, once for each identity."""
        _, examples, groups = np.unique(identities, return_index=True, return_inverse=True)
        has_value = np.zeros((len(examples), known.shape[1]), bool)
        np.logical_or.at(has_value, groups, known)
        distinct = seen[examples]
        found = distinct.counts()
        counts = ((found.amounts > 0).T @ has_value.astype(int)).clip(max=255).astype(np.uint8)
        limits = np.zeros((2, known.shape[1]))
        alone = cls(found.colours, np.maximum(counts, 1) - 1, limits).scores(distinct)
        for output, rows in enumerate(has_value.T):
            if rows.sum() >= FEW_POLYMERS:  # a few structures vouch only for their own kind
                limits[:, output] = (
                    np.quantile(alone.groups[rows, output], _PASS_GROUPS),
                    np.quantile(alone.novelty[rows, output], _PASS_DISTANCE),
                )
        return cls(found.colours, counts, limits)

    def count(self, colours: Array) -> Array:
        """Count the training structures that have each colour: (colours, outputs)."""
        places, found = look_up(self.colours, colours)
        counts = np.zeros((len(colours), self.counts.shape[1]), np.uint8)
        counts[found] = self.counts[places[found]]
        return counts

    def scores(self, structures: AtomEnvironments) -> DomainScores:
        """Measure how new each structure is."""
        levels = [(each.amounts, self.count(each.colours)) for each in structures.by_level]
        new = [levels[n][0] @ (levels[n][1] == 0) for n in (ELEMENT, GROUP, -1)]
        rarity = [shares @ (1 / (1.0 + counts)) for shares, counts in levels[RADII]]
        return DomainScores(new[0], new[1], new[2], np.mean(rarity, axis=0))

    def holds(self, scores: DomainScores) -> Array:
        """Tell whether each structure is like enough to the training ones: (rows, outputs)."""
        groups, novelty = self.limits + _MARGIN
        near = (scores.novelty <= novelty) | (scores.unseen == 0)
        return np.asarray((scores.elements == 0) & (scores.groups <= groups) & near)

    def state_dict(self) -> StateDict:
        """Return its arrays for saving."""
        return vars(self)

    @classmethod
    def from_state_dict(cls, state: StateDict, outputs: int) -> SeenEnvironments:
        """Rebuild what `state_dict` saved."""
        colours = shaped(state, "colours", -1).astype(np.uint64)
        counts = shaped(state, "counts", len(colours), outputs).astype(np.uint8)
        return cls(colours, counts, shaped(state, "limits", 2, outputs))


@dataclass(frozen=True)
class Novelty:
    """How new the polymer and each small molecule of some rows are."""

    polymers: DomainScores
    molecules: Mapping[str, DomainScores]  # by the condition's name

    def overall(self, familiar: Array) -> Array:
        """Return the novelty of the newest structure in each row: (rows, outputs).

        A molecule with no unseen environment has none, and such a polymer's is times `familiar`.
        """
        own = self.polymers.novelty * np.where(self.polymers.unseen == 0, familiar, 1)
        others = (each.novelty * (each.unseen > 0) for each in self.molecules.values())
        return np.asarray(np.max([own, *others], axis=0))

    @property
    def has_unseen(self) -> Array:
        """Whether a row has an environment that no training row has: (rows, outputs)."""
        each = (self.polymers, *self.molecules.values())
        return np.asarray(np.any([scores.unseen > 0 for scores in each], axis=0))


@dataclass(frozen=True)
class Domain:
    """What a model has seen of polymers, of what is stated about them, and of small molecules."""

    polymers: SeenEnvironments
    statements: LearnedStatements
    molecules: Mapping[str, SeenEnvironments] = field(default_factory=dict)  # by condition

    @classmethod
    def fit(
        cls,
        inputs: Inputs,
        conditions: Sequence[Condition],
        known: Array,
        blind_to: Collection[Statement],
    ) -> Domain:
        """Find the domain of the rows with `known` values, for a method that is `blind_to` some."""
        has_length = LENGTH in inputs.condition_values
        statements = LearnedStatements.fit(inputs.polymers, known, blind_to, has_length)
        return cls._of(inputs, [c.name for c in conditions if c.is_molecule], known, statements)

    def refitted(self, inputs: Inputs, known: Array) -> Domain:
        """Return the domain of fewer `known` values of the same rows, with the same statements."""
        return self._of(inputs, self.molecules, known, self.statements)

    @classmethod
    def _of(
        cls, inputs: Inputs, molecules: Iterable[str], known: Array, statements: LearnedStatements
    ) -> Domain:
        polymers, given = inputs.polymers, inputs.condition_values
        seen = SeenEnvironments.fit(polymers.environments, polymers.identities, known)
        beside = {}
        for name in molecules:
            found = SeenEnvironments.fit(molecule_environments(given[name]), given[name], known)
            beside[name] = replace(found, limits=np.minimum(found.limits, _MOLECULE_LIMITS))
        return cls(seen, statements, beside)

    def novelty(self, inputs: Inputs) -> Novelty:
        """Measure how new each row is."""
        molecules = {
            name: seen.scores(molecule_environments(inputs.condition_values[name]))
            for name, seen in self.molecules.items()
        }
        return Novelty(self.polymers.scores(inputs.polymers.environments), molecules)

    def holds(self, inputs: Inputs, novelty: Novelty, is_wide: Array) -> Array:
        """Tell whether each row is in each output's domain: (rows, outputs).

        `is_wide` marks the unusually wide intervals. A row that has no new environment is outside
        only if it states something that the model has not learned.
        """
        found = self.polymers.holds(novelty.polymers) & ~(is_wide & novelty.has_unseen)
        for name, seen in self.molecules.items():
            found &= seen.holds(novelty.molecules[name])
        return np.asarray(found & ~self.statements.unlearned(inputs.polymers).any(axis=1))

    def state_dict(self) -> StateDict:
        """Return its arrays for saving."""
        state = {**self.polymers.state_dict(), **inside("statements", self.statements.state_dict())}
        for number, seen in enumerate(self.molecules.values()):
            state |= inside(f"molecule-{number}", seen.state_dict())
        return state

    @classmethod
    def from_state_dict(
        cls, state: StateDict, conditions: Sequence[Condition], outputs: int
    ) -> Domain:
        """Rebuild a saved domain."""
        if not len((polymers := SeenEnvironments.from_state_dict(state, outputs)).colours):
            raise ValueError("its domain is empty")
        statements = LearnedStatements.from_state_dict(within("statements", state), outputs)
        molecules = {
            each.name: SeenEnvironments.from_state_dict(within(f"molecule-{n}", state), outputs)
            for n, each in enumerate(each for each in conditions if each.is_molecule)
        }
        return cls(polymers, statements, molecules)
