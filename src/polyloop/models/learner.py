"""What every learning method provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.polymer.polymer import Polymer

Parts = Mapping[str, Array | str]


@dataclass(frozen=True)
class Settings:
    """A method's options. A field's metadata gives its `range` or its `choices`."""

    def __post_init__(self) -> None:
        for option in fields(self):
            value, rule = getattr(self, option.name), option.metadata
            if "choices" in rule and value not in rule["choices"]:
                choices = ", ".join(rule["choices"])
                raise PolyloopError(f"{option.name} must be one of {choices}; it is {value!r}.")
            if "range" in rule:
                low, high = rule["range"]
                whole = isinstance(low, int)
                if not isinstance(value, Integral if whole else Real) or not low <= value <= high:
                    kind = "a whole number" if whole else "a number"
                    raise PolyloopError(
                        f"{option.name} must be {kind} from {low:,} to {high:,}; it is {value!r}."
                    )
                object.__setattr__(self, option.name, type(low)(value))


@dataclass(frozen=True)
class Run:
    """How one training is carried out, whatever the method."""

    seed: int = 0
    device: str = "auto"
    n_jobs: int | None = -1

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int | np.integer) or not 0 <= self.seed < 2**31:
            raise PolyloopError(f"The seed must be a whole number from 0 to {2**31 - 1}.")


S = TypeVar("S", bound=Settings)


class Learner(ABC, Generic[S]):
    """A fitted method. Its targets and conditions come standardised, with NaN for a gap."""

    settings_type: ClassVar[type[Settings]]
    characters: ClassVar[int]  # as much polymer text as it predicts in a third of a second
    settings: S

    @classmethod
    def needs_one_unit(cls, settings: S) -> bool:
        """Whether the method takes only homopolymers with two ends."""
        return False

    @classmethod
    @abstractmethod
    def inputs(cls, polymers: Sequence[Polymer], settings: S, n_jobs: int | None = 1) -> Any:
        """What the method sees of some polymers; an array of row numbers selects from it.

        Nothing is learned here, so the folds of a table can share one result.
        """

    @classmethod
    @abstractmethod
    def fit(cls, inputs: Any, conditions: Array, values: Array, settings: S, run: Run) -> Self:
        """Learn `values`, which are (polymers, targets)."""

    @abstractmethod
    def predict(self, inputs: Any, conditions: Array) -> Array:
        """(polymers, targets)"""

    @abstractmethod
    def parts(self) -> Parts:
        """All that was learned, as numeric arrays and text."""

    @classmethod
    @abstractmethod
    def from_parts(cls, parts: Parts, settings: S, conditions: int, targets: int) -> Self:
        """The inverse of `parts`. Raises ValueError or KeyError if they do not fit together."""
