"""The applicability domain, from counts of the environments seen in training. It holds no row."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array, StateDict, inside, shaped, within
from polyloop.graph.atom_environments import ELEMENT, GROUP, RADII, AtomEnvironments
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import look_up
from polyloop.uncertainty.learned_statements import LearnedStatements

# The training polymers that would pass each test, had they been left out.
_PASS_GROUPS, _PASS_DISTANCE = 0.97, 0.95
_MARGIN = 1e-6  # above the rounding of sums, which differs from one spelling to another


class DomainScores(NamedTuple):
    """How new some polymers are. Each score is a share of the heavy atoms: (polymers, targets)."""

    elements: Array  # of an element that no training polymer has
    groups: Array  # whose neighbours and bonds none has
    unseen: Array  # whose widest environment none has
    novelty: Array  # the mean over radii of 1 / (1 + the training polymers with the environment)


@dataclass(frozen=True)
class Domain:
    """The environments that a model has seen, and how new a polymer may be and still be inside."""

    colours: Array  # in rising order
    counts: Array  # (colours, targets): different polymers with a value that have it, up to 255
    limits: Array  # (2, targets): of `groups` and of `novelty`
    statements: LearnedStatements

    @classmethod
    def fit(
        cls, seen: AtomEnvironments, groups: Array, known: Array, statements: LearnedStatements
    ) -> tuple["Domain", DomainScores]:
        """Return the domain of the rows with `known` values, and each row's scores if left out."""
        examples = np.unique(groups, return_index=True)[1]
        has_value = np.zeros((len(examples), known.shape[1]), bool)
        np.logical_or.at(has_value, groups, known)
        distinct = seen[examples]
        found = distinct.counts()
        counts = ((found.amounts > 0).T @ has_value.astype(int)).clip(max=255).astype(np.uint8)
        limits = np.zeros((2, known.shape[1]))
        alone = cls(found.colours, np.maximum(counts, 1) - 1, limits, statements).scores(distinct)
        for target, rows in enumerate(has_value.T):
            limits[:, target] = (
                np.quantile(alone.groups[rows, target], _PASS_GROUPS),
                np.quantile(alone.novelty[rows, target], _PASS_DISTANCE),
            )
        domain = cls(found.colours, counts, limits, statements)
        return domain, DomainScores(*(each[groups] for each in alone))

    def count(self, colours: Array) -> Array:
        """Count the training polymers that have each colour: (colours, targets)."""
        places, found = look_up(self.colours, colours)
        return np.asarray(self.counts[places] * found[:, None])

    def scores(self, polymers: AtomEnvironments) -> DomainScores:
        """Measure how new each polymer is."""
        levels = [(each.amounts, self.count(each.colours)) for each in polymers.by_level]
        new = [levels[n][0] @ (levels[n][1] == 0) for n in (ELEMENT, GROUP, -1)]
        rarity = [shares @ (1 / (1.0 + counts)) for shares, counts in levels[RADII]]
        return DomainScores(new[0], new[1], new[2], np.mean(rarity, axis=0))

    def holds(self, polymers: PolymerBatch, scores: DomainScores, is_wide: Array) -> Array:
        """Tell whether each polymer is in each target's domain: (polymers, targets).

        `is_wide` marks the unusually wide intervals. A polymer that has no new environment is
        outside only if it states something that the model has not learned.
        """
        groups, novelty = self.limits + _MARGIN
        near = ((scores.novelty <= novelty) & ~is_wide) | (scores.unseen == 0)
        near &= ~self.statements.unlearned(polymers).any(axis=1)
        return np.asarray((scores.elements == 0) & (scores.groups <= groups) & near)

    def state_dict(self) -> StateDict:
        """Return its arrays for saving."""
        own = {"colours": self.colours, "counts": self.counts, "limits": self.limits}
        return own | inside("statements", self.statements.state_dict())

    @classmethod
    def from_state_dict(cls, state: StateDict, targets: int) -> "Domain":
        """Rebuild a saved domain."""
        colours = shaped(state, "colours", -1).astype(np.uint64)
        if not len(colours):
            raise ValueError("its domain is empty")
        counts = shaped(state, "counts", len(colours), targets).astype(np.uint8)
        statements = LearnedStatements.from_state_dict(within("statements", state), targets)
        return cls(colours, counts, shaped(state, "limits", 2, targets), statements)
