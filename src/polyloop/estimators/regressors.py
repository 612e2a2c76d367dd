"""Each method as a scikit-learn regressor."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from polyloop.arrays import Array
from polyloop.errors import TableError
from polyloop.estimators.base import Trained
from polyloop.estimators.parameters import (
    AutoRegressorParameters,
    MolecularParameters,
    NetworkParameters,
    RegressorParameters,
)
from polyloop.tables.results.jobs import values_job
from polyloop.uncertainty.intervals import CONFIDENCE


class _Regressor(RegressorMixin, Trained):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        """Predict the values.

        Parameters
        ----------
        X : sequence of polymers, or table
            With the columns that it had in `fit`.

        Returns
        -------
        numpy.ndarray
            In the shape of the y that was fitted.
        """
        values = self._apply(values_job, X)["values"]
        return values[:, 0] if self.is_flat_ else values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the mean R² of the targets, each on its scale and over the rows that have it.

        Parameters
        ----------
        X, y, sample_weight
            As for `fit`.
        """
        predicted = self._apply(values_job, X)["values"]
        names = [target.name for target in self.model_.targets]
        is_named = sorted(map(str, getattr(y, "columns", ()))) == sorted(names)
        actual = pd.DataFrame(y).rename(columns=str)
        actual = (actual[names] if is_named else actual).to_numpy(float, True, np.nan)
        if actual.shape != predicted.shape:
            raise TableError(
                f"y has the shape {actual.shape}, and the predictions {predicted.shape}."
            )
        for n, target in enumerate(self.model_.targets):
            actual[:, n], predicted[:, n] = target.transform.forward(
                np.array([actual, predicted])[..., n]
            )
        weights = np.ones(len(actual)) if sample_weight is None else np.asarray(sample_weight)
        scores = [
            r2_score(actual[known, n], predicted[known, n], sample_weight=weights[known])
            for n, known in enumerate(np.isfinite(actual).T)
            if known.sum() > 1
        ]
        return float(np.mean(scores)) if scores else np.nan

    def predict_interval(self, X: Any, confidence: float = CONFIDENCE) -> tuple[Array, Array]:
        """Predict the ends of the intervals.

        Parameters
        ----------
        X : sequence of polymers, or table
            With the columns that it had in `fit`.
        confidence : float, default 0.9
            The share of true values that the intervals should hold.

        Returns
        -------
        low, high : numpy.ndarray
            Each in the shape of the y that was fitted.
        """
        found = self._predict(X, confidence)[:, 0 if self.is_flat_ else slice(None)]
        return found.low, found.high


class AutoRegressor(AutoRegressorParameters, _Regressor):
    """The default method: an ensemble of a Gaussian process, boosted trees and networks.

    Parameters
    ----------
    from_model : {"none", "builtin"}, default "none"
        "builtin" takes the built-in model as a prior, as `polyloop.train` does. It knows common
        polymers, so it flatters a cross-validation of them; `polyloop.evaluate` allows for that.
    molecule_column : str or list of str, optional
        The columns of X that hold solvents, salts or plasticizers, by name or SMILES.
    scale : {"auto", "linear", "log"}, default "auto"
        "auto" takes the logarithm of what spans decades, and keeps a bounded number in its bounds.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    random_state : int, RandomState or None, default 0
        The same integer gives the same result.

    Examples
    --------
    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> low, high = AutoRegressor().fit(polymers, tg).predict_interval(["*CC(*)F"])
    >>> bool(low[0] < high[0])
    True
    """

    method = "auto"


class GPRegressor(RegressorParameters, _Regressor):
    """A Gaussian process on periodic counts, descriptors and bands.

    Parameters
    ----------
    molecule_column : str or list of str, optional
        The columns of X that hold solvents, salts or plasticizers, by name or SMILES.
    scale : {"auto", "linear", "log"}, default "auto"
        "auto" takes the logarithm of what spans decades, and keeps a bounded number in its bounds.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    random_state : int, RandomState or None, default 0
        The same integer gives the same result.

    Examples
    --------
    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> GPRegressor().fit(polymers, tg).predict(["*CC(*)F"]).shape
    (1,)
    """

    method = "gp"


class BoostingRegressor(RegressorParameters, _Regressor):
    """Boosted extra trees on periodic counts, descriptors and bands.

    Parameters
    ----------
    molecule_column : str or list of str, optional
        The columns of X that hold solvents, salts or plasticizers, by name or SMILES.
    scale : {"auto", "linear", "log"}, default "auto"
        "auto" takes the logarithm of what spans decades, and keeps a bounded number in its bounds.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    random_state : int, RandomState or None, default 0
        The same integer gives the same result.

    Examples
    --------
    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> BoostingRegressor().fit(polymers, tg).predict(["*CC(*)F"]).shape
    (1,)
    """

    method = "boosting"


class MPNNRegressor(NetworkParameters, _Regressor):
    """The message-passing network on periodic graphs of Antoniuk et al.

    Parameters
    ----------
    representation : {"periodic", "trimer", "dimer", "monomer"}, default "periodic"
        The graph: the infinite chain, or one of the paper's open chains.
    depth, width, hidden_layers : int, default 3, 300 and 2
        The message-passing steps, the hidden units, and the layers after the readout.
    epochs, batch_size, learning_rate : default 50, 50 and 0.001
        The passes over the rows, the rows in one step, and the peak of the learning rate.
    device : str, default "auto"
        Where networks are trained: "cpu", "cuda" or "cuda:N". "auto" is CUDA if there is one.
    molecule_column : str or list of str, optional
        The columns of X that hold solvents, salts or plasticizers, by name or SMILES.
    scale : {"auto", "linear", "log"}, default "auto"
        "auto" takes the logarithm of what spans decades, and keeps a bounded number in its bounds.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    random_state : int, RandomState or None, default 0
        The same integer gives the same result.

    Examples
    --------
    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> MPNNRegressor(epochs=2).fit(polymers, tg).predict(["*CC(*)F"]).shape
    (1,)
    """

    method = "mpnn"


class LGBStackRegressor(MolecularParameters, _Regressor):
    """Stacked LightGBM models on four fingerprints, after Goh et al. Homopolymers only.

    Parameters
    ----------
    representation : {"canonical", "as-written"}, default "canonical"
        The molecule that stands in for the chain: an oligomer that does not depend on the spelling,
        or the unit as written.
    molecule_column : str or list of str, optional
        The columns of X that hold solvents, salts or plasticizers, by name or SMILES.
    scale : {"auto", "linear", "log"}, default "auto"
        "auto" takes the logarithm of what spans decades, and keeps a bounded number in its bounds.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    random_state : int, RandomState or None, default 0
        The same integer gives the same result.

    Examples
    --------
    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> LGBStackRegressor().fit(polymers, tg).predict(["*CC(*)F"]).shape
    (1,)
    """

    method = "lgb-stack"


class ForestRegressor(MolecularParameters, _Regressor):
    """500 trees on RDKit's descriptors: the baseline of Antoniuk et al. Homopolymers only.

    Parameters
    ----------
    representation : {"canonical", "as-written"}, default "canonical"
        The molecule that stands in for the chain: an oligomer that does not depend on the spelling,
        or the unit as written.
    molecule_column : str or list of str, optional
        The columns of X that hold solvents, salts or plasticizers, by name or SMILES.
    scale : {"auto", "linear", "log"}, default "auto"
        "auto" takes the logarithm of what spans decades, and keeps a bounded number in its bounds.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    random_state : int, RandomState or None, default 0
        The same integer gives the same result.

    Examples
    --------
    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> bool(195 <= ForestRegressor().fit(polymers, tg).predict(["*CC(*)F"])[0] <= 373)
    True
    """

    method = "forest"
