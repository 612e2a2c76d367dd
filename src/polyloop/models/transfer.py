"""Starting from another model: its predictions are a first guess, and further conditions."""

import numpy as np

from polyloop.arrays import Array

MAX_DEPTH = 8  # of models that start from models
_PENALTIES = np.geomspace(0.01, 1e4, 13)


def fit_transfer(source_predictions: Array, values: Array) -> tuple[Array, Array]:
    """Regress each target on the source model's predictions, by ridge regression.

    Returns the coefficients, (1 + the source's targets, targets), and for each row the first
    guess that they would give had that row been left out.
    """
    terms = np.column_stack([np.ones(len(values)), source_predictions])
    lines, guesses = np.zeros((terms.shape[1], values.shape[1])), np.zeros(values.shape)
    for target, known in enumerate(~np.isnan(values).T):
        fits = [_ridge(terms[known], values[known, target], each) for each in _PENALTIES]
        lines[:, target], errors = min(fits, key=lambda fit: float(fit[1] @ fit[1]))
        guesses[:, target] = terms @ lines[:, target]
        guesses[known, target] = values[known, target] - errors
    return lines, guesses


def _ridge(terms: Array, values: Array, penalty: float) -> tuple[Array, Array]:
    """Return the coefficients of a ridge regression, and its leave-one-out errors."""
    penalties = np.append(0.01, np.full(terms.shape[1] - 1, penalty))
    solver = np.linalg.solve(terms.T @ terms + np.diag(penalties), terms.T)
    line = solver @ values
    return line, (values - terms @ line) / (1 - np.einsum("rc,cr->r", terms, solver))
