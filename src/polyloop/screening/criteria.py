"""Read a screen's rules and goals, and apply them to predictions."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError, shorten
from polyloop.models.card import Predicted
from polyloop.models.model_set import find_probability, find_target, unknown_target
from polyloop.options import as_list
from polyloop.screening.shortlist import MAX_KEPT
from polyloop.tables.categories import find_level
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.where import ORDERS, meets, read_rule
from polyloop.uncertainty.intervals import CONFIDENCE, as_confidence

DEFAULT_TOP = 100
_EQUALS = {"=": operator.eq, "==": operator.eq, "!=": operator.ne}


@dataclass(frozen=True)
class ScreenOptions:
    """`ScreenOptions` holds the rules and goals of a screen as the user wrote them.

    Attributes
    ----------
    where : str or sequence of str
        Rules that a row must meet, such as "tg > 450" or "soluble = yes".
    maximize, minimize : str or sequence of str
        The targets to rank by.
    top : int or None
        How many of the best rows to keep.
    safe : bool
        Whether to judge a prediction by the worse end of its interval. A rule on a class must then
        hold with a probability of `confidence`.
    in_domain : bool
        Whether to keep only the rows in the domain of the targets that are asked about.
    confidence : float
        That of the intervals.
    """

    where: str | Sequence[str] = ()
    maximize: str | Sequence[str] = ()
    minimize: str | Sequence[str] = ()
    top: int | None = None
    safe: bool = False
    in_domain: bool = False
    confidence: float = CONFIDENCE

    def __post_init__(self) -> None:
        object.__setattr__(self, "confidence", as_confidence(self.confidence))
        top = self.top
        if top is not None and not (isinstance(top, Integral) and 1 <= top <= MAX_KEPT // 2):
            raise PolyloopError(f"`top` must be a whole number from 1 to {MAX_KEPT // 2:,}.")


class Quantity(NamedTuple):
    """A target's value or, if `of_class` gives a class's place, the probability of that class."""

    target: str
    of_class: int | None = None

    @classmethod
    def find(cls, name: str, targets: Mapping[str, Predicted]) -> Quantity | None:
        """Find what a rule or a goal names, or return None if the models do not predict it."""
        if (target := find_target(name, targets)) is not None:
            return cls(target)
        return cls(*found) if (found := find_probability(name, targets)) else None

    def classes(self, targets: Mapping[str, Predicted]) -> tuple[str, ...]:
        """Return the classes that it can be, or none if it is a number."""
        return targets[self.target].classes if self.of_class is None else ()


@dataclass(frozen=True)
class Criteria:
    """`Criteria` holds a screen's rules and goals after matching them with the models' targets.

    Attributes
    ----------
    options : ScreenOptions
        The options that they were made from.
    bounds : list of tuple
        The rules on predictions, each as a `Quantity`, a comparison sign and a number. A rule on a
        class has the class's place as its number.
    rules : list of str
        The rules on any other column.
    goals : dict
        By `Quantity`, 1 to maximize it or -1 to minimize it.
    targets : mapping
        All targets of the models, in the order of a prediction's columns.
    """

    options: ScreenOptions
    bounds: list[tuple[Quantity, str, float]]
    rules: list[str]
    goals: dict[Quantity, int]
    targets: Mapping[str, Predicted]

    @classmethod
    def of(cls, options: ScreenOptions, targets: Mapping[str, Predicted]) -> Criteria:
        """Parse the rules and goals in `options`, and refuse those that do not fit `targets`."""
        bounds, rules, goals = list[tuple[Quantity, str, float]](), [], dict[Quantity, int]()
        for rule in as_list(options.where):
            name, sign, wanted, number = read_rule(rule)
            if (found := Quantity.find(name, targets)) is None:
                rules.append(rule)
            elif classes := found.classes(targets):
                if sign not in _EQUALS or (place := find_level(wanted, classes)) is None:
                    raise PolyloopError(_about_classes(rule, found.target, classes))
                bounds.append((found, sign, place))
            elif sign in ORDERS:
                bounds.append((found, sign, number))
            else:
                raise PolyloopError(f"{shorten(rule)} is about a prediction; use <, <=, > or >=.")
        for names, direction in ((options.maximize, 1), (options.minimize, -1)):
            for name in as_list(names):
                if (found := Quantity.find(name, targets)) is None:
                    raise PolyloopError(unknown_target(name, targets))
                if classes := found.classes(targets):
                    raise PolyloopError(_about_classes(name, found.target, classes))
                if goals.setdefault(found, direction) != direction:
                    raise PolyloopError(f"'{name}' cannot be both maximized and minimized.")
        if options.top and not goals:
            if not bounds:
                raise PolyloopError("Say what is best with `maximize` or `minimize`.")
            found, sign, number = bounds[0]
            goal = Quantity(found.target, int(number)) if sign in _EQUALS else found
            goals = {goal: _direction(sign)}
        return cls(options, bounds, rules, goals, targets)

    @property
    def top(self) -> int | None:
        """Return how many rows to keep, or None for all that pass or for the Pareto front."""
        return self.options.top or (DEFAULT_TOP if len(self.goals) == 1 else None)

    @property
    def named(self) -> list[str]:
        """Return the targets that a goal or a rule names, or all targets if none is named."""
        names = [each.target for each in (*self.goals, *(bound[0] for bound in self.bounds))]
        return list(dict.fromkeys(names or self.targets))

    def passing(self, page: Annotated) -> Annotated:
        """Return the rows of a page that have a prediction and meet every requirement."""
        passes = page.is_good
        for found, sign, number in self.bounds:
            if sign in _EQUALS and self.options.safe:
                chance = self._judged_values(page, Quantity(found.target, int(number)), 1)
                passes &= (1 - chance if sign == "!=" else chance) >= self.options.confidence
            else:
                values = self._judged_values(page, found, _direction(sign))
                passes &= (ORDERS | _EQUALS)[sign](values, number)
        for target in self.named if self.options.in_domain else ():
            passes &= self._target_column(page, page.prediction.in_domain, target) == 1
        for rule in self.rules:
            if not page.table().matches(name := read_rule(rule)[0]):
                raise PolyloopError(f"{unknown_target(name, self.targets)} Nor is it a column.")
            passes &= meets(page.table(), rule).astype(bool)
        return page.take(np.flatnonzero(passes).tolist())

    def objectives(self, page: Annotated) -> Array:
        """Return the (rows, goals) values to rank by, with signs such that higher is better."""
        goals = self.goals.items()
        return np.column_stack([sign * self._judged_values(page, t, sign) for t, sign in goals])

    def _judged_values(self, page: Annotated, quantity: Quantity, direction: int) -> Array:
        """Return the predictions or, in a safe screen, the worse ends of their intervals."""
        found, (target, of_class) = page.prediction, quantity
        if of_class is not None:
            return self._target_column(page, found.probabilities[..., of_class], target)
        if self.targets[target].classes:
            return self._target_column(page, found.values, target)
        worse = found.low if direction > 0 else found.high
        return self._target_column(page, worse if self.options.safe else found.values, target)

    def _target_column(self, page: Annotated, numbers: Array, target: str) -> Array:
        """Take a target's column of `numbers`, and refuse it if a good row has no value there."""
        column = numbers[:, list(self.targets).index(target)]
        if np.isnan(column[page.is_good]).any():
            raise PolyloopError(
                "The model has no intervals and no domain; train it again to get them."
            )
        return column


def _direction(sign: str) -> int:
    """Return 1 if a rule with this comparison sign favours high values, and -1 if low ones."""
    return 1 if sign[0] in ">=" else -1


def _about_classes(written: str, target: str, classes: Sequence[str]) -> str:
    return (
        f"{shorten(written)} does not fit the classes of {target}, which are {', '.join(classes)}. "
        f"Write a rule such as '{target} = {classes[-1]}', or use the probability "
        f"'{target}_p_{classes[-1]}'."
    )
