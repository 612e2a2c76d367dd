"""Each method as a scikit-learn regressor."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from polyloop.arrays import Array
from polyloop.errors import TableError
from polyloop.estimators.base import Trained, TrainedNetwork
from polyloop.models.predictor import Model
from polyloop.tables.results.predictions import PredictOptions, answering
from polyloop.uncertainty.intervals import CONFIDENCE


class _Regressor(RegressorMixin, Trained):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        """In the shape of the y that was fitted."""
        values = self._apply(Model.prediction, X)
        return values[:, 0] if self.is_flat_ else values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The mean R² of the targets, each over the rows in which it has a value."""
        predicted = self._apply(Model.prediction, X)
        names = [target.name for target in self.model_.targets]
        is_named = sorted(map(str, getattr(y, "columns", ()))) == sorted(names)
        actual = pd.DataFrame(y).rename(columns=str)
        actual = (actual[names] if is_named else actual).to_numpy(float, na_value=np.nan)
        if actual.shape != predicted.shape:
            raise TableError(
                f"y has the shape {actual.shape}, and the predictions {predicted.shape}."
            )
        weights = np.ones(len(actual)) if sample_weight is None else np.asarray(sample_weight)
        scores = [
            r2_score(actual[known, n], predicted[known, n], sample_weight=weights[known])
            for n, known in enumerate(~np.isnan(actual).T)
            if known.sum() > 1
        ]
        return float(np.mean(scores)) if scores else np.nan

    def predict_interval(self, X: Any, confidence: float = CONFIDENCE) -> tuple[Array, Array]:
        """The low and the high ends, each in the shape of the y that was fitted."""
        found = self._apply(lambda model: answering([model], PredictOptions(confidence)), X).astype(
            float
        )
        low, high = found[:, 1::4], found[:, 2::4]
        return (low[:, 0], high[:, 0]) if self.is_flat_ else (low, high)


class _PeriodicRegressor(_Regressor):
    def __init__(
        self, *, implicit_ends: bool = False, n_jobs: int | None = -1, random_state: Any = 0
    ) -> None:
        self.implicit_ends = implicit_ends
        self.n_jobs = n_jobs
        self.random_state = random_state


class AutoRegressor(_PeriodicRegressor):
    """The default method: a blend of a Gaussian process, boosted trees and networks.

    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> low, high = AutoRegressor().fit(polymers, tg).predict_interval(["*CC(*)F"])
    >>> bool(low[0] < high[0])
    True
    """

    method = "auto"


class GPRegressor(_PeriodicRegressor):
    """A Gaussian process on periodic counts, descriptors and bands.

    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> GPRegressor().fit(polymers, tg).predict(["*CC(*)F"]).shape
    (1,)
    """

    method = "gp"


class BoostingRegressor(_PeriodicRegressor):
    """Boosted extra trees on periodic counts, descriptors and bands.

    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> BoostingRegressor().fit(polymers, tg).predict(["*CC(*)F"]).shape
    (1,)
    """

    method = "boosting"


class MPNNRegressor(_Regressor, TrainedNetwork):
    """The message-passing network on periodic graphs (Antoniuk et al.).

    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> MPNNRegressor(epochs=2).fit(polymers, tg).predict(["*CC(*)F"]).shape
    (1,)
    """


class _MolecularRegressor(_Regressor):
    def __init__(
        self,
        *,
        representation: str = "canonical",
        implicit_ends: bool = False,
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        self.representation = representation
        self.implicit_ends = implicit_ends
        self.n_jobs = n_jobs
        self.random_state = random_state


class LGBStackRegressor(_MolecularRegressor):
    """Stacked LightGBM models on four fingerprints (Goh et al.).

    >>> polymers, gap = ["*CC*", "*CC(*)C", "*C=C*", "*c1ccc(*)s1"], [6.9, 6.5, 1.0, 1.5]
    >>> LGBStackRegressor().fit(polymers, gap).predict(["*CC(*)F"]).shape
    (1,)
    """

    method = "lgb-stack"


class ForestRegressor(_MolecularRegressor):
    """500 trees on RDKit's descriptors: the baseline of Antoniuk et al.

    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> bool(195 <= ForestRegressor().fit(polymers, tg).predict(["*CC(*)F"])[0] <= 373)
    True
    """

    method = "forest"
