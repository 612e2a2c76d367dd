"""What every learning method provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from numbers import Integral, Real
from operator import call
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from polyloop.arrays import Array, StateDict
from polyloop.errors import PolyloopError
from polyloop.features.statements import Statement
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.parallel import parallel_map
from polyloop.runtime.progress import track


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
class TrainOptions:
    """How one training is carried out, whatever the method."""

    seed: int = 0
    device: str = "auto"
    n_jobs: int | None = -1

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int | np.integer) or not 0 <= self.seed < 2**31:
            raise PolyloopError(f"The seed must be a whole number from 0 to {2**31 - 1}.")


@dataclass(frozen=True)
class TrainingData:
    """Training rows. Targets and conditions come standardised, with NaN for a gap."""

    inputs: Any
    conditions: Array
    values: Array  # (rows, targets)
    folds: Array  # (rows,) numbered from 0; a polymer's rows are in one fold

    def held_out(self, wanted: float = np.inf) -> list[Array]:
        """Masks of the first folds, until they hold `wanted` values of each target."""
        masks, counts = [], np.zeros(self.values.shape[1])
        for fold in range(self.folds.max() + 1) if self.folds.any() else ():
            if counts.min() < wanted:
                masks.append(self.folds == fold)
                counts += np.isfinite(self.values[masks[-1]]).sum(axis=0)
        return masks


@dataclass(frozen=True)
class Estimate:
    values: Array  # (rows, targets)
    doubts: Array  # (rows, targets, kinds): signs of a large squared error, each 0 or more

    @classmethod
    def plain(cls, values: Array) -> "Estimate":
        return cls(values, np.zeros((*values.shape, 0)))

    @classmethod
    def gathered(
        cls, parts: "Sequence[Estimate]", masks: Sequence[Array], shape: Any, doubts: int = 0
    ) -> "Estimate":
        """The estimates of some folds in their rows, and NaN in the rest."""
        whole = cls(np.full(shape, np.nan), np.full((*shape, doubts), np.nan))
        for part, mask in zip(parts, masks, strict=True):
            whole.values[mask], whole.doubts[mask] = part.values, part.doubts
        return whole


S = TypeVar("S", bound=Settings)


class Learner(ABC, Generic[S]):
    """A fitted method."""

    settings_type: ClassVar[type[Settings]]
    chunk_chars: ClassVar[int]  # as much polymer text as it predicts in a third of a second
    doubts: ClassVar[int] = 0  # the kinds that its estimates have
    holds_rows: ClassVar[bool] = False  # whether it keeps something of each training polymer
    blind_to: ClassVar[tuple[Statement, ...]] = ()  # what its inputs do not show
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
    def learn(cls, lesson: TrainingData, settings: S, run: TrainOptions) -> tuple[Self, Estimate]:
        """The learner of all rows; and for some or all rows, an estimate made without them."""

    @abstractmethod
    def estimate(self, inputs: Any, conditions: Array) -> Estimate: ...

    def predict(self, inputs: Any, conditions: Array) -> Array:
        """(polymers, targets)"""
        return self.estimate(inputs, conditions).values

    def for_network(self, inputs: Any, conditions: Array) -> tuple[Any, Array]:
        """What its network takes, if it has one."""
        return inputs, conditions

    @abstractmethod
    def state_dict(self) -> StateDict:
        """All that was learned, as numeric arrays and text."""

    @classmethod
    @abstractmethod
    def from_state_dict(cls, parts: StateDict, settings: S, conditions: int, targets: int) -> Self:
        """The inverse of `parts`. Raises ValueError or KeyError if they do not fit together."""


class Refitted(Learner[S]):
    """A method that gets its held-out estimates by being fitted again without a fold."""

    residuals_wanted: ClassVar[int] = 300  # coverage is then known to within 2%

    @classmethod
    @abstractmethod
    def fit(
        cls, inputs: Any, conditions: Array, values: Array, settings: S, run: TrainOptions
    ) -> Self:
        """Learn `values`, which are (polymers, targets)."""

    @classmethod
    def seconds(cls, lesson: TrainingData, settings: S) -> float:
        """About how long a fit takes on one core; 0 if it uses all cores by itself."""
        return 0

    @classmethod
    def learn(cls, lesson: TrainingData, settings: S, run: TrainOptions) -> tuple[Self, Estimate]:
        folds = lesson.held_out(cls.residuals_wanted)
        tasks = cls.fold_tasks(lesson, settings, [None, *folds])
        # A second process would double the memory of a large table, to save a third of the time.
        seconds = len(tasks) * cls.seconds(lesson, settings) if len(folds) > 1 else 0
        (whole, _), *rest = fit_all(tasks, seconds, run)
        return whole, Estimate.gathered([held for _, held in rest], folds, lesson.values.shape)

    @classmethod
    def fold_tasks(
        cls, lesson: TrainingData, settings: S, folds: Sequence[Array | None]
    ) -> list[Callable[[TrainOptions], Any]]:
        """For each fold, a fit without it that then estimates it. None holds nothing out."""
        return [partial(cls._without, lesson, settings, n, held) for n, held in enumerate(folds)]

    @classmethod
    def _without(
        cls, lesson: TrainingData, settings: S, number: int, held: Array | None, run: TrainOptions
    ) -> tuple[Self, Estimate | None]:
        inputs, conditions, values = lesson.inputs, lesson.conditions, lesson.values
        run = replace(run, seed=(run.seed + 7_919 * number) % 2**31)
        if held is None:
            return cls.fit(inputs, conditions, values, settings, run), None
        train, test = np.flatnonzero(~held), np.flatnonzero(held)
        values = values[train]
        values[:, np.isnan(values).all(axis=0)] = 0  # a target with all its values in this fold
        fitted = cls.fit(inputs[train], conditions[train], values, settings, run)
        return fitted, fitted.estimate(inputs[test], conditions[test])


def fit_all(
    tasks: Sequence[Callable[[TrainOptions], Any]], seconds: float, run: TrainOptions
) -> list[Any]:
    """Tasks that take `seconds` in all: side by side, if that repays starting the processes."""
    if seconds < 6:
        return [task(run) for task in track(tasks, "Training", len(tasks))]
    alone = [partial(task, replace(run, n_jobs=1)) for task in tasks]
    return list(parallel_map(call, alone, run.n_jobs, "Training"))
