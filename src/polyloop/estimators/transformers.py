"""Each feature set as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from polyloop.arrays import Array
from polyloop.estimators.base import POLYMER, TakesPolymers, TrainedNetwork, as_frame, reading
from polyloop.features.catalogue import feature_job
from polyloop.models.predictor import Model
from polyloop.tables.files.read import read_table
from polyloop.tables.results.annotate import annotate


class LearnedDescriptors(TransformerMixin, TrainedNetwork):  # type: ignore[misc]
    """The last hidden layer of a network that `fit` trains (Antoniuk et al.).

    In a `Pipeline` the network is trained anew on each fold's training rows, so nothing leaks.

    >>> polymers, tg = ["*CC*", "*CC(*)C", "*CC(*)Cl", "polystyrene"], [195, 263, 354, 373]
    >>> LearnedDescriptors(epochs=2).fit(polymers, tg).transform(["*CC(*)F"]).shape
    (1, 300)
    """

    def transform(self, X: Any) -> Array:
        return self._apply(Model.description, X)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array(self.model_.description().columns, object)


class _FixedFeatures(TransformerMixin, TakesPolymers):  # type: ignore[misc]
    features: str
    representation: str | None = None
    implicit_ends: bool
    n_jobs: int | None

    def fit(self, X: Any, y: Any = None) -> Self:
        """There is nothing to learn."""
        return self

    def transform(self, X: Any) -> Array:
        job = feature_job(self.features, self.representation)
        table = read_table(as_frame(X, [POLYMER]))
        return annotate(table, reading(self.implicit_ends), job, self.n_jobs).values()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array(feature_job(self.features).columns, object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class PeriodicFeatures(_FixedFeatures):
    """Features of the infinite chain, for copolymers and ladders too.

    `features` is counts (environments and spacings), intensive (descriptors) or bands (Hückel).

    >>> bands = PeriodicFeatures("bands").set_output(transform="pandas")
    >>> ethylene, thiophene = bands.fit_transform(["*CC*", "*c1ccc(*)s1"]).gap
    >>> ethylene > thiophene
    True
    """

    def __init__(
        self, features: str = "counts", *, implicit_ends: bool = False, n_jobs: int | None = -1
    ) -> None:
        self.features = features
        self.implicit_ends = implicit_ends
        self.n_jobs = n_jobs


class MolecularFeatures(_FixedFeatures):
    """RDKit's descriptors (NaN where one fails), or one or all of LGB-Stack's fingerprints.

    `features` is descriptors, avalon, avalon-count, layered, rdkit or fingerprints.

    >>> MolecularFeatures("avalon").fit_transform(["*CC*", "PET"]).shape
    (2, 4096)
    """

    def __init__(
        self,
        features: str = "descriptors",
        *,
        representation: str = "canonical",
        implicit_ends: bool = False,
        n_jobs: int | None = -1,
    ) -> None:
        self.features = features
        self.representation = representation
        self.implicit_ends = implicit_ends
        self.n_jobs = n_jobs
