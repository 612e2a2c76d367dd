"""What a model says of some polymers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from polyloop.arrays import Array, Arrays, concatenate


@dataclass(frozen=True)
class Prediction:
    """Arrays whose first axes are (rows, targets), in the targets' own units.

    Indexing selects from all of them at once: `prediction[:, 0]` is the first target's. The last
    four are None unless they were asked for.
    """

    values: Array
    low: Array  # the interval's ends
    high: Array
    in_domain: Array  # 1 or 0; NaN where there is no interval either
    reasons: Array | None = None  # why a polymer is out of the domain, or ""
    near_polymers: Array | None = None  # the nearest training rows, on a third axis
    near_values: Array | None = None
    near_similarities: Array | None = None

    def __getitem__(self, index: Any) -> "Prediction":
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
    def join(cls, parts: "Sequence[Prediction]", axis: int = 0) -> "Prediction":
        """Join predictions for further rows or, on axis 1, of further targets."""
        return cls(**concatenate([part.arrays() for part in parts], axis))
