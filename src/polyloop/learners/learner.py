"""What every learning method provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from numbers import Integral, Real
from operator import call
from typing import Any, ClassVar, Self

import numpy as np

from polyloop.arrays import Array, StateDict, concatenate
from polyloop.data.conditions import ColumnKind
from polyloop.data.folds import ENOUGH_VALUES, Fold, enough
from polyloop.errors import PolyloopError
from polyloop.features.periodic.table import Periodic, column_names
from polyloop.features.statements import Statement
from polyloop.graph.batch import PolymerBatch
from polyloop.runtime.parallel import parallel_map, thread_map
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
    sample_weight: Array | None = None  # (rows,); a network also takes (rows, targets)
    kinds: tuple[ColumnKind, ...] = ()  # of the columns of `conditions`

    def __getitem__(self, rows: Array) -> TrainingData:
        weight = None if self.sample_weight is None else self.sample_weight[rows]
        given = self.inputs[rows], self.conditions[rows], self.values[rows]
        return TrainingData(*given, weight, self.kinds)

    @property
    def weights(self) -> Array:
        """The `sample_weight`, or ones if there is none."""
        return np.ones(len(self.values)) if self.sample_weight is None else self.sample_weight

    def less(self, guess: Array, columns: Array, kinds: Sequence[ColumnKind]) -> TrainingData:
        """Return what a first `guess` leaves to learn, with further `columns` of conditions."""
        given = np.hstack([self.conditions, columns]), self.values - guess
        return TrainingData(self.inputs, *given, self.sample_weight, (*self.kinds, *kinds))

    def by_target(self) -> Iterator[TrainingData]:
        """Yield, for each target, the rows that have a value, with `values` of shape (rows,)."""
        for column in self.values.T:
            yield replace(self, values=column)[np.flatnonzero(~np.isnan(column))]


@dataclass(frozen=True)
class Estimate:
    """A learner's standardised predictions, with its own signs of a large error.

    Each of the `uncertainty_terms` is 0 or more, and should grow with the squared error.
    `Intervals` learns how much each is worth.
    """

    values: Array  # (rows, targets)
    uncertainty_terms: Array  # (rows, targets, terms)

    @classmethod
    def plain(cls, values: Array) -> Estimate:
        """Make an estimate that has no uncertainty terms."""
        return cls(values, np.zeros((*values.shape, 0)))

    def __getitem__(self, index: Any) -> Estimate:
        return Estimate(self.values[index], self.uncertainty_terms[index])

    @classmethod
    def join(cls, parts: Sequence[Estimate]) -> Estimate:
        """Join the estimates of further rows."""
        return cls(**concatenate([vars(part) for part in parts]))


HeldOut = dict[Fold, Estimate]  # of the rows of each fold, made without them


class Learner[S: Settings](ABC):
    """A fitted method. A subclass is a frozen dataclass, whose first field is `settings`."""

    settings_type: ClassVar[type[Settings]]
    chunk_chars: ClassVar[int]  # as much polymer text as it predicts in a third of a second
    n_uncertainty_terms: ClassVar[int] = 0
    holds_rows: ClassVar[bool] = False  # whether it keeps something of each training polymer
    blind_to: ClassVar[tuple[Statement, ...]] = ()  # what its inputs do not show
    settings: S

    @classmethod
    @abstractmethod
    def learn(
        cls, data: TrainingData, folds: list[Fold], settings: S, options: TrainOptions
    ) -> tuple[Self, HeldOut]:
        """Fit all rows. Also estimate the rows of as many of `folds` as it can afford to."""

    @abstractmethod
    def estimate(self, inputs: Any, conditions: Array) -> Estimate:
        """Predict from what `Settings.inputs` gives, and the standardised conditions."""

    def predict(self, inputs: Any, conditions: Array) -> Array:
        """Predict the standardised values alone: (polymers, targets)."""
        return self.estimate(inputs, conditions).values

    def covariance(self, inputs: Any, conditions: Array, target: int) -> tuple[Array, Array]:
        """Return the covariance of one target's standardised values, and each row's noise."""
        raise PolyloopError("Only a model of the method auto or gp has a joint posterior.")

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


class Refitted[S: Settings](Learner[S]):
    """A method that gets its held-out estimates by being fitted again without a fold."""

    residuals_wanted: ClassVar[int] = ENOUGH_VALUES

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingData, settings: S, options: TrainOptions) -> Self:
        """Learn from all rows of `data`."""

    @classmethod
    def seconds(cls, data: TrainingData, settings: S) -> float:
        """Guess how long a fit takes on one core; 0 if it uses all cores by itself."""
        return 0

    @classmethod
    def learn(
        cls, data: TrainingData, folds: list[Fold], settings: S, options: TrainOptions
    ) -> tuple[Self, HeldOut]:
        main = enough([fold for fold in folds if fold.is_main], data.values, cls.residuals_wanted)
        is_small = len(main) > 1  # on a large table, further fits would cost much and tell little
        folds = main + [fold for fold in folds if is_small and not fold.is_main]
        tasks = cls.fold_tasks(data, settings, [None, *folds])
        seconds = len(tasks) * cls.seconds(data, settings)
        (whole, _), *rest = fit_all(tasks, seconds, options)
        return whole, {fold: found for fold, (_, found) in zip(folds, rest, strict=True)}

    @classmethod
    def fold_tasks(
        cls, data: TrainingData, settings: S, folds: Sequence[Fold | None]
    ) -> list[Callable[[TrainOptions], Any]]:
        """Make tasks that each fit without one fold and estimate it. None holds nothing out."""
        return [partial(cls._without, data, settings, n, fold) for n, fold in enumerate(folds)]

    @classmethod
    def _without(
        cls, data: TrainingData, settings: S, number: int, fold: Fold | None, options: TrainOptions
    ) -> tuple[Self, Estimate | None]:
        options = replace(options, seed=(options.seed + 7_919 * number) % 2**31)
        if fold is None:
            return cls.fit(data, settings, options), None
        train, test = data[np.flatnonzero(~fold.held)], data[np.flatnonzero(fold.held)]
        train.values[:, np.isnan(train.values).all(axis=0)] = 0  # all its values are in this fold
        fitted = cls.fit(train, settings, options)
        return fitted, fitted.estimate(test.inputs, test.conditions)


def fit_all(
    tasks: Sequence[Callable[[TrainOptions], Any]], seconds: float, options: TrainOptions
) -> list[Any]:
    """Run tasks that take `seconds` in all: on threads, or in processes if those repay their start.

    With 0 seconds they take turns, and each may use all cores.
    """
    if not seconds:
        return [task(options) for task in track(tasks, "Training", len(tasks))]
    alone = [partial(task, replace(options, n_jobs=1)) for task in tasks]
    mapper = thread_map if seconds < 6 else parallel_map
    return list(mapper(call, alone, options.n_jobs, "Training"))
