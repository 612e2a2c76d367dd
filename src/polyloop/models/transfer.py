"""Starting from another model: its predictions are a first guess, and further conditions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from polyloop.arrays import Array

if TYPE_CHECKING:
    from polyloop.models.predictor import Model

MAX_DEPTH = 8  # of models that start from models
_PENALTIES = np.geomspace(0.01, 1e4, 13)


@dataclass(frozen=True)
class Transfer:
    source: "Model"
    lines: Array  # (1 + the source's targets, targets): the first guess, from its predictions

    @classmethod
    def fit(cls, source: "Model", borrowed: Array, values: Array) -> tuple["Transfer", Array]:
        """A ridge regression, and each row's guess without that row."""
        terms = np.column_stack([np.ones(len(borrowed)), borrowed])
        lines, guesses = np.zeros((terms.shape[1], values.shape[1])), np.zeros(values.shape)
        for target, known in enumerate(~np.isnan(values).T):
            fits = [_ridge(terms[known], values[known, target], each) for each in _PENALTIES]
            lines[:, target], errors = min(fits, key=lambda fit: float(fit[1] @ fit[1]))
            guesses[:, target] = terms @ lines[:, target]
            guesses[known, target] = values[known, target] - errors
        return cls(source, lines), guesses

    def guess(self, borrowed: Array) -> Array:
        return np.asarray(self.lines[0] + borrowed @ self.lines[1:])


def _ridge(terms: Array, values: Array, penalty: float) -> tuple[Array, Array]:
    """The coefficients, and the leave-one-out errors."""
    penalties = np.append(0.01, np.full(terms.shape[1] - 1, penalty))
    solver = np.linalg.solve(terms.T @ terms + np.diag(penalties), terms.T)
    line = solver @ values
    return line, (values - terms @ line) / (1 - np.einsum("rc,cr->r", terms, solver))
