"""Read the rules and goals that a user gives, and judge predictions by them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conversion import convert, unit_under_log
from polyloop.data.prediction import Prediction
from polyloop.data.units import without_unit
from polyloop.errors import PolyloopError, shorten
from polyloop.models.card import Predicted
from polyloop.models.model_set import find_probability, find_target, unknown_target
from polyloop.models.wording import in_unit
from polyloop.options import as_list
from polyloop.screening.shortlist import MAX_KEPT
from polyloop.tables.categories import find_level
from polyloop.tables.rules import Limits, Rule
from polyloop.uncertainty.intervals import CONFIDENCE, as_confidence


@dataclass(frozen=True)
class ScreenOptions:
    """`ScreenOptions` holds rules and goals as the user wrote them.

    Attributes
    ----------
    where : str or sequence of str
        Rules that a row must meet, such as "tg > 450", "tg = 100 ± 10 °C" or "soluble = yes".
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

    def stated(self, targets: Mapping[str, Predicted]) -> Predicted:
        """Return its label and its unit."""
        own = targets[self.target]
        if self.of_class is None:
            return own
        return Predicted(f"the chance that {own.label} is {own.classes[self.of_class]}")


class Goal(NamedTuple):
    """A quantity to make high (a `direction` of 1) or low (-1), or else to bring near an `aim`."""

    quantity: Quantity
    direction: int
    aim: float | None = None


class Bound(NamedTuple):
    """A rule on a prediction. One on a class has that class's probability, and no `limits`."""

    rule: Rule
    quantity: Quantity
    limits: Limits | None

    @classmethod
    def of(cls, rule: Rule, quantity: Quantity, targets: Mapping[str, Predicted]) -> Bound:
        """Put a rule into its quantity's unit, or refuse one that does not fit it."""
        if classes := quantity.classes(targets):
            if rule.sign not in ("=", "!=") or (place := find_level(rule.value, classes)) is None:
                raise PolyloopError(_about_classes(rule.text, quantity.target, classes))
            return cls(rule, Quantity(quantity.target, place), None)
        if not rule.has_limits or rule.sign == "!=":
            raise PolyloopError(
                f"{shorten(rule.text)} is about a prediction; use <, <=, > or >=, or else = with a "
                f"tolerance, as in '{rule.name} = 380 ± 10'."
            )
        return cls(rule, quantity, rule.limits(quantity.stated(targets).unit))

    @property
    def goal(self) -> Goal:
        """The goal of meeting it by as much as possible."""
        if self.limits and self.rule.tolerance is not None:
            low, high = self.limits.low, self.limits.high
            return Goal(self.quantity, -1, (low + high) / 2 if low > -np.inf else None)
        return Goal(self.quantity, 1 if self.rule.sign[0] in ">=" else -1)

    def in_words(self, targets: Mapping[str, Predicted]) -> str:
        """Say it in words, with its unit."""
        stated = self.quantity.stated(targets) if self.limits else targets[self.quantity.target]
        return self.rule.in_words(stated.label, stated.unit, stated.is_temperature)


@dataclass(frozen=True)
class Criteria:
    """`Criteria` holds rules and goals after matching them with the models' targets.

    Attributes
    ----------
    options : ScreenOptions
        The options that they were made from.
    bounds : list of Bound
        The rules on predictions.
    rules : list of Rule
        The rules on any other column.
    goals : list of Goal
        What to rank by.
    targets : mapping
        All targets of the models, in the order of a prediction's columns.
    is_wary : bool
        Whether a number that is out of the domain is always judged by its whole interval.
    """

    options: ScreenOptions
    bounds: list[Bound]
    rules: list[Rule]
    goals: list[Goal]
    targets: Mapping[str, Predicted]
    is_wary: bool = False

    @classmethod
    def of(cls, options: ScreenOptions, targets: Mapping[str, Predicted]) -> Criteria:
        """Parse the rules and goals in `options`, and refuse those that do not fit `targets`."""
        bounds, rules, goals = [], [], dict[Quantity, int]()
        for rule in map(Rule.read, as_list(options.where)):
            if (found := Quantity.find(rule.name, targets)) is None:
                rules.append(rule)
            else:
                bounds.append(Bound.of(rule, found, targets))
        for names, direction in ((options.maximize, 1), (options.minimize, -1)):
            for name in as_list(names):
                if (found := Quantity.find(name, targets)) is None:
                    raise PolyloopError(unknown_target(name, targets))
                if classes := found.classes(targets):
                    raise PolyloopError(_about_classes(name, found.target, classes))
                if goals.setdefault(found, direction) != direction:
                    raise PolyloopError(f"'{name}' cannot be both maximized and minimized.")
        return cls(options, bounds, rules, [Goal(*each) for each in goals.items()], targets)

    @property
    def quantities(self) -> list[Quantity]:
        """The quantities of the goals, and then those of the rules."""
        every: list[Goal | Bound] = [*self.goals, *self.bounds]
        return list(dict.fromkeys(each.quantity for each in every))

    @property
    def named(self) -> list[str]:
        """The targets that a goal or a rule names, or all targets if none is named."""
        return list(dict.fromkeys([each.target for each in self.quantities] or self.targets))

    @property
    def units(self) -> dict[str, str]:
        """The unit in which to show each `named` target: its rule's, or else one that is no log."""
        own = {name: self.targets[name].unit for name in self.named}
        found = {name: unit_under_log(unit) or unit for name, unit in own.items()}
        for rule, (name, of_class), _ in self.bounds:
            if of_class is None and rule.unit and convert(1, rule.unit, own[name]) is not None:
                found[name] = unit_under_log(rule.unit) or rule.unit
        return found

    def shown(self, found: Prediction, target: str) -> tuple[Prediction, Predicted]:
        """Return one target's part of a prediction and its description, in its `units`."""
        stated = self.targets[target]
        unit = self.units.get(target) or unit_under_log(stated.unit) or stated.unit
        return in_unit(self.column(found, target), stated, unit)

    def in_words(self) -> list[str]:
        """Say each rule on a prediction, and each goal, in a sentence."""
        lines = [f"Rule: {bound.in_words(self.targets)}." for bound in self.bounds]
        for quantity, direction, aim in self.goals:
            stated, wish = quantity.stated(self.targets), "high" if direction > 0 else "low"
            wish = wish if aim is None else f"near {aim:g} {stated.unit}".rstrip()
            lines.append(f"Goal: {without_unit(stated.label)} as {wish} as possible.")
        return lines

    def column(self, found: Prediction, target: str) -> Prediction:
        """Return one target's part of a prediction."""
        return found[:, list(self.targets).index(target)]

    def judged(self, found: Prediction, quantity: Quantity) -> tuple[Array, Array]:
        """Return the least and the greatest value that each row counts with.

        They are both the prediction, unless it must be judged by its interval.
        """
        own = self.column(found, quantity.target)
        if quantity.of_class is not None:
            return (own.probabilities[:, quantity.of_class],) * 2
        whole = self.options.safe | (self.is_wary & (own.in_domain != 1))
        low, high = (np.where(whole, end, own.values) for end in (own.low, own.high))
        check_intervals(low)
        return low, high

    def meets(self, found: Prediction, bound: Bound) -> Array:
        """Tell whether each row meets one rule."""
        low, high = self.judged(found, bound.quantity)
        if bound.limits:
            return bound.limits.hold(low, high)
        is_wanted = bound.rule.sign == "="
        if self.options.safe:
            return np.asarray((low if is_wanted else 1 - low) >= self.options.confidence)
        likeliest = self.column(found, bound.quantity.target).values
        return np.asarray((likeliest == bound.quantity.of_class) == is_wanted)

    def is_inside(self, found: Prediction) -> Array:
        """Tell whether each row is in the domain of all targets that are `named`."""
        verdicts = np.array([self.column(found, target).in_domain for target in self.named])
        check_intervals(verdicts)
        return np.asarray((verdicts == 1).all(axis=0))

    def passes(self, found: Prediction) -> Array:
        """Tell whether each row meets all rules on predictions, and any demand on the domain."""
        passes = np.ones(len(found.values), bool)
        for bound in self.bounds:
            passes &= self.meets(found, bound)
        return passes & self.is_inside(found) if self.options.in_domain else passes

    def objectives(self, found: Prediction) -> Array:
        """Return the (rows, goals) values to rank by, with signs such that higher is better."""
        columns = []
        for quantity, direction, aim in self.goals:
            low, high = self.judged(found, quantity)
            worse = low if direction > 0 else -high
            columns.append(worse if aim is None else np.minimum(low - aim, aim - high))
        return np.column_stack(columns)


def check_intervals(numbers: Array) -> None:
    """Refuse the gaps that a model of the oldest format has for intervals and verdicts."""
    if np.isnan(numbers).any():
        raise PolyloopError("The model has no intervals and no domain; train it again to get them.")


def _about_classes(written: str, target: str, classes: Sequence[str]) -> str:
    return (
        f"{shorten(written)} does not fit the classes of {target}, which are {', '.join(classes)}. "
        f"Write a rule such as '{target} = {classes[-1]}', or use the probability "
        f"'{target}_p_{classes[-1]}'."
    )
