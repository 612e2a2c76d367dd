"""What a model says of some polymers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polyloop.arrays import Array, Arrays, concatenate


@dataclass(frozen=True)
class Prediction:
    """Arrays whose first axes are (rows, targets), in the targets' own units.

    Indexing selects from all of them at once: `prediction[:, 0]` is the first target's. A class
    target's value is the place of its likeliest class, and it has no interval. The last four arrays
    are None unless they were asked for.
    """

    values: Array
    low: Array  # the interval's ends
    high: Array
    in_domain: Array  # 1 or 0; NaN if the model has no domain
    probabilities: Array  # of the classes, on a third axis; NaN past a target's own classes
    reasons: Array | None = None  # why a polymer is out of the domain, or ""
    near_polymers: Array | None = None  # the nearest training rows, on a third axis
    near_values: Array | None = None
    near_similarities: Array | None = None

    def __getitem__(self, index: Any) -> Prediction:
        return Prediction(**{name: each[index] for name, each in self.arrays().items()})

    def arrays(self) -> Arrays:
        """Return the arrays that it has, by name."""
        return {name: each for name, each in vars(self).items() if each is not None}

    def neighbours(self) -> list[tuple[Any, Any, Any]]:
        """List the nearest training rows by rank: their polymers, values and similarities."""
        near = self.near_polymers, self.near_values, self.near_similarities
        ranks = (np.moveaxis(each, -1, 0) for each in near if each is not None)
        return list(zip(*ranks, strict=True))

    @classmethod
    def join(cls, parts: Sequence[Prediction], axis: int = 0) -> Prediction:
        """Join predictions for further rows or, on axis 1, of further targets."""
        most = max(part.probabilities.shape[-1] for part in parts)
        return cls(**concatenate([part.for_classes(most).arrays() for part in parts], axis))

    @classmethod
    def empty(cls, rows: int, targets: int, classes: int) -> Prediction:
        """Make a prediction that is NaN throughout."""
        values, low, high, in_domain = np.full((4, rows, targets), np.nan)
        return cls(values, low, high, in_domain, np.full((rows, targets, classes), np.nan))

    def for_classes(self, count: int) -> Prediction:
        """Return it with room for the probabilities of so many classes."""
        room = np.full((*self.values.shape, count), np.nan)
        room[..., : self.probabilities.shape[-1]] = self.probabilities[..., :count]
        return replace(self, probabilities=room)


@dataclass(frozen=True)
class Posterior:
    """The joint normal distribution of one target's true values in some rows.

    All is on the scale on which the target is learned: in log10 if it is logarithmic, and with no
    regard to its bounds.

    Attributes
    ----------
    mean : numpy.ndarray of shape (rows,)
        The predictions.
    covariance : numpy.ndarray of shape (rows, rows)
        How their errors go together. Measuring one row teaches most about those that vary with it.
    noise : numpy.ndarray of shape (rows,)
        The variance of a measurement about its true value.
    """

    mean: Array
    covariance: Array
    noise: Array
