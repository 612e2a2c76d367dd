"""Read a screen's rules and goals, and apply them to predictions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError, shorten
from polyloop.models.model_set import find_target, unknown_target
from polyloop.options import as_list
from polyloop.screening.shortlist import MAX_KEPT
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.where import ORDERS, meets, read_rule

DEFAULT_TOP = 100


@dataclass(frozen=True)
class ScreenOptions:
    """`ScreenOptions` holds the rules and goals of a screen as the user wrote them.

    Attributes
    ----------
    where : str or sequence of str
        Rules that a row must meet, such as "tg > 450".
    maximize, minimize : str or sequence of str
        The targets to rank by.
    top : int or None
        How many of the best rows to keep.
    safe : bool
        Whether to judge a prediction by the worse end of its interval.
    in_domain : bool
        Whether to keep only the rows in the domain of the targets that are asked about.
    """

    where: str | Sequence[str] = ()
    maximize: str | Sequence[str] = ()
    minimize: str | Sequence[str] = ()
    top: int | None = None
    safe: bool = False
    in_domain: bool = False

    def __post_init__(self) -> None:
        top = self.top
        if top is not None and not (isinstance(top, Integral) and 1 <= top <= MAX_KEPT // 2):
            raise PolyloopError(f"`top` must be a whole number from 1 to {MAX_KEPT // 2:,}.")


@dataclass(frozen=True)
class Criteria:
    """`Criteria` holds a screen's rules and goals after matching them with the models' targets.

    Attributes
    ----------
    options : ScreenOptions
        The options that they were made from.
    bounds : list of tuple
        The rules on predictions, each as a target, a comparison sign and a number.
    rules : list of str
        The rules on any other column.
    goals : dict
        By target, 1 to maximize it or -1 to minimize it.
    targets : list of str
        All targets of the models, in the order of a prediction's columns.
    """

    options: ScreenOptions
    bounds: list[tuple[str, str, float]]
    rules: list[str]
    goals: dict[str, int]
    targets: list[str]

    @classmethod
    def of(cls, options: ScreenOptions, targets: Collection[str]) -> "Criteria":
        """Parse the rules and goals in `options`, and refuse those that do not fit `targets`."""
        bounds, rules, goals = [], [], dict[str, int]()
        for rule in as_list(options.where):
            name, sign, _, number = read_rule(rule)
            if (target := find_target(name, targets)) is None:
                rules.append(rule)
            elif sign in ORDERS:
                bounds.append((target, sign, number))
            else:
                raise PolyloopError(f"{shorten(rule)} is about a prediction; use <, <=, > or >=.")
        for names, direction in ((options.maximize, 1), (options.minimize, -1)):
            for name in as_list(names):
                if (target := find_target(name, targets)) is None:
                    raise PolyloopError(unknown_target(name, targets))
                if goals.setdefault(target, direction) != direction:
                    raise PolyloopError(f"'{target}' cannot be both maximized and minimized.")
        if options.top and not goals:
            if not bounds:
                raise PolyloopError("Say what is best with `maximize` or `minimize`.")
            goals = {bounds[0][0]: _direction(bounds[0][1])}
        return cls(options, bounds, rules, goals, list(targets))

    @property
    def top(self) -> int | None:
        """Return how many rows to keep, or None for all that pass or for the Pareto front."""
        return self.options.top or (DEFAULT_TOP if len(self.goals) == 1 else None)

    @property
    def named(self) -> list[str]:
        """Return the targets that a goal or a rule names, or all targets if none is named."""
        names = [*self.goals, *(target for target, _, _ in self.bounds)]
        return list(dict.fromkeys(names or self.targets))

    def passing(self, page: Annotated) -> Annotated:
        """Return the rows of a page that have a prediction and meet every requirement."""
        passes = page.is_good
        for target, sign, number in self.bounds:
            passes &= ORDERS[sign](self._judged_values(page, target, _direction(sign)), number)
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

    def _judged_values(self, page: Annotated, target: str, direction: int) -> Array:
        """Return a target's predictions or, in a safe screen, the worse ends of their intervals."""
        found = page.prediction
        worse = found.low if direction > 0 else found.high
        return self._target_column(page, worse if self.options.safe else found.values, target)

    def _target_column(self, page: Annotated, numbers: Array, target: str) -> Array:
        """Take a target's column of `numbers`, and refuse it if a good row has no value there."""
        column = numbers[:, self.targets.index(target)]
        if np.isnan(column[page.is_good]).any():
            raise PolyloopError(
                "The model has no intervals and no domain; train it again to get them."
            )
        return column


def _direction(sign: str) -> int:
    """Return 1 if a rule with this comparison sign favours high values, and -1 if low ones."""
    return 1 if sign.startswith(">") else -1
