"""Which tacticities, chain lengths and block lengths a model has learned to answer to."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array, StateDict, shaped
from polyloop.features.statements import Statement, statements_of
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.colours import colour_of

LEAST_ROWS = 3  # that must make a statement for a model to apply it to other polymers


@dataclass(frozen=True)
class LearnedStatements:
    """The statements that a model applies to any polymer, and those known only by example."""

    general: Array  # (statements, targets): learned from enough rows
    examples: Array  # colours of a polymer, a statement and a target: learned from fewer

    @classmethod
    def fit(
        cls,
        polymers: PolymerBatch,
        has_value: Array,
        blind_to: Collection[Statement],
        knows_length: bool,
    ) -> LearnedStatements:
        """Count what the training `polymers` state. `has_value` is (rows, targets)."""
        stated = polymers.features(statements_of)
        rows = stated.T.astype(int) @ has_value
        visible = ~np.isin(list(Statement), list(blind_to))[:, None]
        general = rows >= LEAST_ROWS
        general[Statement.CIS_OR_TRANS] = True  # it is part of a bond, like its order
        general &= visible
        general |= (rows > 0) & (rows == has_value.sum(axis=0))  # it is all that the model knows
        general[Statement.SHORT_CHAIN] = knows_length
        cases = np.nonzero(stated[:, :, None] & has_value[:, None] & visible & ~general)
        return cls(general, np.unique(_colours(polymers, *cases)))

    def unlearned(self, polymers: PolymerBatch) -> Array:
        """Mark the statements that the model would ignore: (polymers, statements, targets)."""
        found = polymers.features(statements_of)[:, :, None] & ~self.general
        if len(self.examples) and found.any():
            cases = np.nonzero(found)
            found[cases] = ~np.isin(_colours(polymers, *cases), self.examples)
        return np.asarray(found)

    def state_dict(self) -> StateDict:
        """Return its arrays for saving."""
        return {"general": self.general.astype(np.uint8), "examples": self.examples}

    @classmethod
    def from_state_dict(cls, state: StateDict, targets: int) -> LearnedStatements:
        """Rebuild what `state_dict` saved."""
        general = shaped(state, "general", len(Statement), targets) > 0
        return cls(general, shaped(state, "examples", -1).astype(np.uint64))


def _colours(polymers: PolymerBatch, rows: Array, statements: Array, targets: Array) -> Array:
    return colour_of(polymers.identities[rows], statements, targets)
