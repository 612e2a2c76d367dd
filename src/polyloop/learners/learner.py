"""What every learning method provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from numbers import Integral, Real
from operator import call
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from polyloop.arrays import Array, StateDict
from polyloop.errors import PolyloopError
from polyloop.features.periodic.table import Periodic, column_names
from polyloop.features.statements import Statement
from polyloop.graph.batch import PolymerBatch
from polyloop.runtime.parallel import parallel_map
from polyloop.runtime.progress import track


def feature_names(available: Callable[[], Iterable[str]]) -> Any:
    """Declare a field of `Settings` that names features: by default, all that are `available`.

    A saved model keeps the names that it was trained with, so a new feature does not disturb it.
    """
    return field(default_factory=lambda: tuple(available()), metadata={"available": available})


@dataclass(frozen=True)
class Settings(ABC):
    """A method's options, each with a `range` or `choices` as metadata, and its `feature_names`."""

    @property
    def homopolymers_only(self) -> bool:
        """Whether the method takes only homopolymers with two ends."""
        return False

    @abstractmethod
    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> Any:
        """Compute what the method sees of some polymers. An array of row numbers selects from it.

        Nothing is learned here, so the folds of a table can share one result.
        """

    def options(self) -> dict[str, Any]:
        """Return the options that a user may set, by name."""
        return {f.name: vars(self)[f.name] for f in fields(self) if "available" not in f.metadata}

    def __post_init__(self) -> None:
        for option in fields(self):
            value, rule = getattr(self, option.name), option.metadata
            if "choices" in rule and value not in rule["choices"]:
                choices = ", ".join(rule["choices"])
                raise PolyloopError(f"`{option.name}` must be one of {choices}; it is {value!r}.")
            if "range" in rule:
                low, high = rule["range"]
                whole = isinstance(low, int)
                if not isinstance(value, Integral if whole else Real) or not low <= value <= high:
                    kind = "a whole number" if whole else "a number"
                    raise PolyloopError(
                        f"`{option.name}` must be {kind} from {low:,} to {high:,}; it is {value!r}."
                    )
                object.__setattr__(self, option.name, type(low)(value))


@dataclass(frozen=True)
class PeriodicSettings(Settings):
    """The settings of a method that takes the columns of the periodic features."""

    columns: tuple[str, ...] = feature_names(column_names)

    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> Any:
        return polymers.features(Periodic.of, self.columns, n_jobs=n_jobs)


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
    sample_weight: Array | None = None  # (rows,); a network also takes (rows, targets)

    def __getitem__(self, rows: Array) -> "TrainingData":
        return TrainingData(**{n: each[rows] for n, each in vars(self).items() if each is not None})

    @property
    def weights(self) -> Array:
        """The `sample_weight`, or ones if there is none."""
        return np.ones(len(self.values)) if self.sample_weight is None else self.sample_weight

    def by_target(self) -> Iterator["TrainingData"]:
        """Yield, for each target, the rows that have a value, with `values` of shape (rows,)."""
        for column in self.values.T:
            yield replace(self, values=column)[np.flatnonzero(~np.isnan(column))]

    def held_out(self, wanted: float = np.inf) -> list[Array]:
        """List the masks of the first folds, until they hold `wanted` values of each target."""
        masks, counts = [], np.zeros(self.values.shape[1])
        for fold in range(self.folds.max() + 1) if self.folds.any() else ():
            if counts.min() < wanted:
                masks.append(self.folds == fold)
                counts += np.isfinite(self.values[masks[-1]]).sum(axis=0)
        return masks


@dataclass(frozen=True)
class Estimate:
    """A learner's standardised predictions, with its own signs of a large error.

    Each of the `uncertainty_terms` is 0 or more, and should grow with the squared error.
    `Intervals` learns how much each is worth.
    """

    values: Array  # (rows, targets)
    uncertainty_terms: Array  # (rows, targets, terms)

    @classmethod
    def plain(cls, values: Array) -> "Estimate":
        """Make an estimate that has no uncertainty terms."""
        return cls(values, np.zeros((*values.shape, 0)))

    @classmethod
    def gathered(
        cls, parts: "Sequence[Estimate]", masks: Sequence[Array], shape: Any, terms: int = 0
    ) -> "Estimate":
        """Put the estimates of some folds into their rows, and NaN into the rest."""
        whole = cls(np.full(shape, np.nan), np.full((*shape, terms), np.nan))
        for part, mask in zip(parts, masks, strict=True):
            whole.values[mask], whole.uncertainty_terms[mask] = part.values, part.uncertainty_terms
        return whole


S = TypeVar("S", bound=Settings)


class Learner(ABC, Generic[S]):
    """A fitted method. A subclass is a frozen dataclass, whose first field is `settings`."""

    settings_type: ClassVar[type[Settings]]
    chunk_chars: ClassVar[int]  # as much polymer text as it predicts in a third of a second
    n_uncertainty_terms: ClassVar[int] = 0
    holds_rows: ClassVar[bool] = False  # whether it keeps something of each training polymer
    blind_to: ClassVar[tuple[Statement, ...]] = ()  # what its inputs do not show
    settings: S

    @classmethod
    @abstractmethod
    def learn(cls, data: TrainingData, settings: S, options: TrainOptions) -> tuple[Self, Estimate]:
        """Fit all rows. Also return estimates of some or all rows, each made without that row."""

    @abstractmethod
    def estimate(self, inputs: Any, conditions: Array) -> Estimate:
        """Predict from what `Settings.inputs` gives, and the standardised conditions."""

    def predict(self, inputs: Any, conditions: Array) -> Array:
        """Predict the standardised values alone: (polymers, targets)."""
        return self.estimate(inputs, conditions).values

    def learned_descriptors(self, inputs: Any, conditions: Array) -> Array:
        """Return the last hidden layer of its network: (polymers, width)."""
        raise NotImplementedError

    @property
    def descriptor_weights(self) -> Array | None:
        """The weights from `learned_descriptors` to the outputs; None if it has no network."""
        return None

    @abstractmethod
    def state_dict(self) -> StateDict:
        """Return all that was learned, as named arrays and texts."""

    @classmethod
    @abstractmethod
    def from_state_dict(cls, state: StateDict, settings: S, conditions: int, targets: int) -> Self:
        """Rebuild a saved learner. Raise ValueError or KeyError if its parts do not fit."""


class Refitted(Learner[S]):
    """A method that gets its held-out estimates by being fitted again without a fold."""

    residuals_wanted: ClassVar[int] = 300  # coverage is then known to within 2%

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingData, settings: S, options: TrainOptions) -> Self:
        """Learn from all rows of `data`."""

    @classmethod
    def seconds(cls, data: TrainingData, settings: S) -> float:
        """Guess how long a fit takes on one core; 0 if it uses all cores by itself."""
        return 0

    @classmethod
    def learn(cls, data: TrainingData, settings: S, options: TrainOptions) -> tuple[Self, Estimate]:
        folds = data.held_out(cls.residuals_wanted)
        tasks = cls.fold_tasks(data, settings, [None, *folds])
        # A second process would double the memory of a large table, to save a third of the time.
        seconds = len(tasks) * cls.seconds(data, settings) if len(folds) > 1 else 0
        (whole, _), *rest = fit_all(tasks, seconds, options)
        return whole, Estimate.gathered([held for _, held in rest], folds, data.values.shape)

    @classmethod
    def fold_tasks(
        cls, data: TrainingData, settings: S, folds: Sequence[Array | None]
    ) -> list[Callable[[TrainOptions], Any]]:
        """Make tasks that each fit without one fold and estimate it. None holds nothing out."""
        return [partial(cls._without, data, settings, n, held) for n, held in enumerate(folds)]

    @classmethod
    def _without(
        cls, data: TrainingData, settings: S, number: int, held: Array | None, options: TrainOptions
    ) -> tuple[Self, Estimate | None]:
        options = replace(options, seed=(options.seed + 7_919 * number) % 2**31)
        if held is None:
            return cls.fit(data, settings, options), None
        train, test = data[np.flatnonzero(~held)], data[np.flatnonzero(held)]
        train.values[:, np.isnan(train.values).all(axis=0)] = 0  # all its values are in this fold
        fitted = cls.fit(train, settings, options)
        return fitted, fitted.estimate(test.inputs, test.conditions)


def fit_all(
    tasks: Sequence[Callable[[TrainOptions], Any]], seconds: float, options: TrainOptions
) -> list[Any]:
    """Run tasks that take `seconds` in all, side by side if that repays starting processes."""
    if seconds < 6:
        return [task(options) for task in track(tasks, "Training", len(tasks))]
    alone = [partial(task, replace(options, n_jobs=1)) for task in tasks]
    return list(parallel_map(call, alone, options.n_jobs, "Training"))
