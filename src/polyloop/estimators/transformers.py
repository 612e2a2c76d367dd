"""Each feature set as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from polyloop.api.model import core_of
from polyloop.arrays import Array
from polyloop.estimators.base import POLYMER, TakesPolymers, Trained, as_frame
from polyloop.estimators.parameters import (
    MolecularFeatureParameters,
    NetworkParameters,
    PeriodicFeatureParameters,
)
from polyloop.tables.results.jobs import descriptor_job, feature_job


class LearnedDescriptors(NetworkParameters, TransformerMixin, Trained):  # type: ignore[misc]
    """The last hidden layer of a network that `fit` trains, after Antoniuk et al.

    In a `Pipeline` the network is trained anew on each fold's training rows, so nothing leaks.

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
    >>> LearnedDescriptors(epochs=2).fit(polymers, tg).transform(["*CC(*)F"]).shape
    (1, 300)
    """

    method = "mpnn"

    def transform(self, X: Any) -> Array:
        """Compute the descriptors, as an array of shape (rows, width).

        Parameters
        ----------
        X : sequence of polymers, or table
            With the columns that it had in `fit`.
        """
        return self._apply(descriptor_job, X)["values"]

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name the columns that `transform` gives. `input_features` is not used."""
        check_is_fitted(self)
        return np.array(descriptor_job(core_of(self.model_)).titles, object)


class _FixedFeatures(TransformerMixin, TakesPolymers):  # type: ignore[misc]
    features: str

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the name of the one column of `X`. There is nothing to learn, so `y` is not used."""
        self._remember_columns(X, as_frame(X, [POLYMER]))
        return self

    def transform(self, X: Any) -> Array:
        """Compute the features, as an array of shape (rows, features).

        Parameters
        ----------
        X : sequence of polymers, or table
            A table has one column.
        """
        job = feature_job(self.features, vars(self).get("representation"))
        return self._run(job, as_frame(X, [POLYMER]))["values"]

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name the columns that `transform` gives. `input_features` is not used."""
        return np.array(feature_job(self.features).titles, object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class PeriodicFeatures(PeriodicFeatureParameters, _FixedFeatures):
    """Features of the infinite chain, for copolymers and ladders too.

    Parameters
    ----------
    features : {"counts", "intensive", "bands"}, default "counts"
        Counts of atom environments and spacings, descriptors that do not grow with the unit, or
        Hückel bands.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.

    Examples
    --------
    >>> bands = PeriodicFeatures("bands").set_output(transform="pandas")
    >>> ethylene, thiophene = bands.fit_transform(["*CC*", "*c1ccc(*)s1"]).gap
    >>> ethylene > thiophene
    True
    """


class MolecularFeatures(MolecularFeatureParameters, _FixedFeatures):
    """RDKit's descriptors or LGB-Stack's fingerprints, for homopolymers.

    Parameters
    ----------
    features : str, default "descriptors"
        "descriptors" (NaN where one fails), "avalon", "avalon-count", "layered", "rdkit", or
        "fingerprints" for those four.
    representation : {"canonical", "as-written"}, default "canonical"
        The molecule that stands in for the chain: an oligomer that does not depend on the spelling,
        or the unit as written.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.

    Examples
    --------
    >>> MolecularFeatures("avalon").fit_transform(["*CC*", "PET"]).shape
    (2, 4096)
    """
