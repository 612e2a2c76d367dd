"""What the estimators share. X is polymers, alone or as a first column before conditions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from polyloop.api.model import Model, core_of
from polyloop.api.train import announced, trainers_of
from polyloop.arrays import Array, Arrays
from polyloop.data.dataset import Dataset
from polyloop.data.prediction import Prediction
from polyloop.errors import TableError
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions, Predictor
from polyloop.options import pick
from polyloop.tables.files.read import read_table
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import run_strictly
from polyloop.tables.results.jobs import Job, prediction_job
from polyloop.uncertainty.intervals import CONFIDENCE

POLYMER = "polymer"


def as_frame(X: Any, titles: list[str] | None = None) -> pd.DataFrame:
    """Return X as a frame with `titles`. By default they are "polymer", and then its own."""
    if isinstance(X, str) or np.ndim(X) not in (1, 2):
        raise TableError("X must be a sequence of polymers, or a table whose first column is one.")
    frame = X
    if not isinstance(X, pd.DataFrame):
        frame = pd.DataFrame(np.asarray(X, object), columns=_names(X) or None)
    titles = titles or [
        POLYMER,
        *(f"x{t}" if isinstance(t, int) else str(t) for t in frame.columns[1:]),
    ]
    if len(titles) != frame.shape[1]:
        raise TableError(f"X has {frame.shape[1]} columns, and the estimator takes {len(titles)}.")
    if len(frame) and pd.api.types.is_number(frame.iloc[0, 0]) and pd.notna(frame.iloc[0, 0]):
        raise TableError("The first column of X holds numbers; the polymers must come first.")
    return frame.set_axis(titles, axis=1).reset_index(drop=True)


def _names(X: Any) -> list[str]:
    """Return the titles of a frame's columns; none for an array or for numbered columns."""
    titles = list(getattr(X, "columns", ()))
    return list(map(str, titles)) if any(isinstance(title, str) for title in titles) else []


def _weights(given: Any, rows: int) -> Array:
    weight = np.ones(rows) if given is None else np.asarray(given, float)
    if weight.shape != (rows,) or not (
        np.isfinite(weight).all() and weight.any() and weight.min() >= 0
    ):
        raise TableError(f"`sample_weight` must be {rows} numbers of 0 or more, and not all zero.")
    return weight


class TakesPolymers(BaseEstimator):  # type: ignore[misc]
    """An estimator whose X holds polymers. A bad row is an error, as X and y must stay aligned."""

    implicit_ends: bool
    n_jobs: int | None
    feature_names_in_: Array

    def _remember_columns(self, X: Any, frame: pd.DataFrame) -> None:
        self.columns_, self.n_features_in_ = list(frame.columns), frame.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if names := _names(X):
            self.feature_names_in_ = np.array(names, object)

    def _run(self, job: Job, frame: pd.DataFrame) -> Arrays:
        reading = {"polymer_column": POLYMER, "implicit_ends": self.implicit_ends}
        return run_strictly(job, frame, None, self.n_jobs, **reading)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


class Trained(TakesPolymers):
    """An estimator whose parameters are the options of one method. `model_` is what it fitted."""

    method: ClassVar[str]
    model_: Model

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the model.

        Parameters
        ----------
        X : sequence of polymers, or table
            In a table, the first column holds the polymers and any others are conditions.
        y : array of shape (rows,) or (rows, targets)
            NaN is a gap. A text such as ">300" or "100-110" is a limit or a range.
        sample_weight : array of shape (rows,), optional
            How much each row's squared error counts in the fit. Only the ratios matter, and a row
            of weight 0 is left out. The intervals and the scores count each other row once.

        Returns
        -------
        self
        """
        frame, targets = as_frame(X), pd.DataFrame(y).reset_index(drop=True)
        if len(targets) != len(frame):
            raise TableError(f"X has {len(frame)} rows and y has {len(targets)}.")
        targets.columns = [f"y{t}" if isinstance(t, int) else str(t) for t in targets.columns]
        options, seed = self.get_params(), self.random_state
        is_seed = isinstance(seed, int | np.integer)
        options["seed"] = seed if is_seed else check_random_state(seed).randint(2**31 - 1)
        (trainer,) = trainers_of([self.method], options)
        table = replace(read_table(pd.concat([frame, targets], axis=1)), name="X")
        weight = _weights(sample_weight, len(frame))
        how = ReadOptions(polymer_column=POLYMER, implicit_ends=self.implicit_ends, strict=True)
        chosen = pick(SelectOptions, options | {"feature_column": list(frame)[1:]})
        table, only = table.take(np.flatnonzero(weight).tolist()), trainer.homopolymers_only
        read = read_measurements(table, list(targets), how, chosen, only, may_be_classes=False)
        dataset = replace(read.dataset, sample_weight=weight[read.dataset.row_numbers - 1])
        dataset = self._as_learned(dataset)
        self.model_, self.is_flat_ = announced(trainer.fit(dataset), read), np.ndim(y) == 1
        self._remember_columns(X, frame)
        return self

    def _as_learned(self, dataset: Dataset) -> Dataset:
        """Return the rows that were read as they are to be learned. The targets are numbers."""
        return dataset

    def _predict(self, X: Any, confidence: float = CONFIDENCE) -> Prediction:
        options = PredictOptions(confidence)
        results = self._apply(lambda model: prediction_job(ModelSet([model]), options), X)
        return pick(Prediction, results)

    def _apply(self, job: Callable[[Predictor], Job], X: Any) -> Arrays:
        check_is_fitted(self)
        given, fitted = _names(X), list(getattr(self, "feature_names_in_", ()))
        if len(fitted) > 1 and given and given != fitted:
            raise TableError(
                f"X has the columns {', '.join(given)}; the feature names in fit were "
                f"{', '.join(fitted)}, and they must be in the order of those."
            )
        return self._run(job(core_of(self.model_)), as_frame(X, self.columns_))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        return tags
