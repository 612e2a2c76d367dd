"""What the estimators share. X is polymers, alone or as a first column before conditions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from polyloop.api.train import train
from polyloop.arrays import Array
from polyloop.errors import TableError
from polyloop.learners.mpnn.settings import NetworkSettings as Defaults
from polyloop.models.predictor import Model
from polyloop.tables.files.read import read_table
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import Job, annotate

POLYMER = "polymer"


def as_frame(X: Any, titles: list[str] | None = None) -> pd.DataFrame:
    """X under `titles`; by default "polymer", and then its own."""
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
    """The titles of a frame's columns; none for an array, or for columns that are only numbered."""
    titles = list(getattr(X, "columns", ()))
    return list(map(str, titles)) if any(isinstance(title, str) for title in titles) else []


def reading(implicit_ends: bool) -> ReadOptions:
    """Rows of X and y must stay aligned, so a bad one is an error."""
    return ReadOptions(polymer_column=POLYMER, implicit_ends=implicit_ends, strict=True)


class TakesPolymers(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


class Trained(TakesPolymers):
    """An estimator whose parameters are the options of one method. `model_` is what it fitted."""

    method: ClassVar[str]
    implicit_ends: bool
    n_jobs: int | None
    model_: Model

    def fit(self, X: Any, y: Any) -> Self:
        """y is one target or several, with NaN for a gap."""
        frame, targets = as_frame(X), pd.DataFrame(y).reset_index(drop=True)
        if len(targets) != len(frame):
            raise TableError(f"X has {len(frame)} rows and y has {len(targets)}.")
        targets.columns = [f"y{t}" if isinstance(t, int) else str(t) for t in targets.columns]
        options = self.get_params() | vars(reading(self.implicit_ends))
        seed = options.pop("random_state")
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        data = replace(read_table(pd.concat([frame, targets], axis=1)), name="X")
        options |= {"seed": seed, "feature_column": list(frame.columns[1:])}
        self.model_ = train(data, list(targets.columns), self.method, **options)
        self.columns_, self.n_features_in_ = list(frame.columns), frame.shape[1]
        self.is_flat_ = np.ndim(y) == 1
        if names := _names(X):
            self.feature_names_in_ = np.array(names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def _apply(self, job: Callable[[Model], Job], X: Any) -> Array:
        check_is_fitted(self)
        given, fitted = _names(X), list(getattr(self, "feature_names_in_", ()))
        if len(fitted) > 1 and given and given != fitted:
            raise TableError(
                f"X has the columns {', '.join(given)}; the feature names in fit were "
                f"{', '.join(fitted)}, and they must be in the order of those."
            )
        table = read_table(as_frame(X, self.columns_))
        return annotate(table, reading(self.implicit_ends), job(self.model_), self.n_jobs).values()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        return tags


class TrainedNetwork(Trained):
    """The options of the network; the defaults are those of Antoniuk et al."""

    method = "mpnn"

    def __init__(
        self,
        *,
        representation: str = Defaults.representation,
        depth: int = Defaults.depth,
        width: int = Defaults.width,
        hidden_layers: int = Defaults.hidden_layers,
        epochs: int = Defaults.epochs,
        batch_size: int = Defaults.batch_size,
        learning_rate: float = Defaults.learning_rate,
        implicit_ends: bool = False,
        device: str = "auto",
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        self.representation = representation
        self.depth = depth
        self.width = width
        self.hidden_layers = hidden_layers
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.implicit_ends = implicit_ends
        self.device = device
        self.n_jobs = n_jobs
        self.random_state = random_state
