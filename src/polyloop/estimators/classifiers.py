"""Methods as scikit-learn classifiers."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from polyloop.arrays import Array
from polyloop.data.dataset import Dataset
from polyloop.data.targets import MAX_CLASSES, TargetColumn
from polyloop.errors import TableError
from polyloop.estimators.base import Trained
from polyloop.estimators.parameters import AutoParameters, TrainedParameters


class _Classifier(ClassifierMixin, Trained):  # type: ignore[misc]
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the model.

        Parameters
        ----------
        X : sequence of polymers, or table
            In a table, the first column holds the polymers and any others are conditions.
        y : array of shape (rows,)
            Each row's class, of from 2 to 20.
        sample_weight : array of shape (rows,), optional
            How much each row counts in the fit. A row of weight 0 is left out.

        Returns
        -------
        self
        """
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        self.classes_, places = np.unique(labels, return_inverse=True)
        if not 2 <= (count := len(self.classes_)) <= MAX_CLASSES:
            raise TableError(f"y must have from 2 to {MAX_CLASSES} classes; it has {count:,}.")
        name = getattr(y, "name", None)
        return super().fit(X, {name if isinstance(name, str) else "y": places}, sample_weight)

    def _as_learned(self, dataset: Dataset) -> Dataset:
        classes = tuple(map(str, self.classes_))
        return replace(dataset, columns=[TargetColumn(dataset.targets[0], classes=classes)])

    def predict(self, X: Any) -> Array:
        """Predict each row's likeliest class.

        Parameters
        ----------
        X : sequence of polymers, or table
            With the columns that it had in `fit`.

        Returns
        -------
        numpy.ndarray of shape (rows,)
        """
        places = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[places])

    def predict_proba(self, X: Any) -> Array:
        """Predict the calibrated probability of each of `classes_`.

        Parameters
        ----------
        X : sequence of polymers, or table
            With the columns that it had in `fit`.

        Returns
        -------
        numpy.ndarray of shape (rows, classes)
        """
        found = self._predict(X).probabilities[:, 0]
        return np.asarray(found / found.sum(axis=1, keepdims=True))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = False
        return tags


class AutoClassifier(AutoParameters, _Classifier):
    """The default method for classes, with probabilities that are calibrated on held-out rows.

    Parameters
    ----------
    from_model : {"none", "builtin"}, default "none"
        "builtin" takes the built-in model as a prior, as `polyloop.train` does. It knows common
        polymers, so it flatters a cross-validation of them; `polyloop.evaluate` allows for that.
    molecule_column : str or list of str, optional
        The columns of X that hold solvents, salts or plasticizers, by name or SMILES.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    random_state : int, RandomState or None, default 0
        The same integer gives the same result.

    Examples
    --------
    >>> polymers, dissolves = ["PE", "PS", "PEO", "PVP"], ["no", "no", "yes", "yes"]
    >>> AutoClassifier().fit(polymers, dissolves).predict_proba(["PMMA"]).shape
    (1, 2)
    """

    method = "auto"


class GPClassifier(TrainedParameters, _Classifier):
    """The Gaussian process for classes, with probabilities that are calibrated on held-out rows.

    Parameters
    ----------
    molecule_column : str or list of str, optional
        The columns of X that hold solvents, salts or plasticizers, by name or SMILES.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    random_state : int, RandomState or None, default 0
        The same integer gives the same result.

    Examples
    --------
    >>> polymers, dissolves = ["PE", "PS", "PEO", "PVP"], ["no", "no", "yes", "yes"]
    >>> GPClassifier().fit(polymers, dissolves).classes_.tolist()
    ['no', 'yes']
    """

    method = "gp"
