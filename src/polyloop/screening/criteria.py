"""What a screen asks of each polymer: rules, the domain, and goals."""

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
    """The rules and goals of a screen, in the words that the user gives."""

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
    options: ScreenOptions
    bounds: list[tuple[str, str, float]]
    rules: list[str]
    goals: dict[str, int]
    targets: list[str]

    @classmethod
    def of(cls, options: ScreenOptions, targets: Collection[str]) -> "Criteria":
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
        return self.options.top or (DEFAULT_TOP if len(self.goals) == 1 else None)

    @property
    def named(self) -> list[str]:
        """The targets that are asked about; all, if none is."""
        names = [*self.goals, *(target for target, _, _ in self.bounds)]
        return list(dict.fromkeys(names or self.targets))

    def passing(self, page: Annotated) -> Annotated:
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
        """(rows, goals): more is better."""
        goals = self.goals.items()
        return np.column_stack([sign * self._judged_values(page, t, sign) for t, sign in goals])

    def _judged_values(self, page: Annotated, target: str, direction: int) -> Array:
        found = page.prediction
        worse = found.low if direction > 0 else found.high
        return self._target_column(page, worse if self.options.safe else found.values, target)

    def _target_column(self, page: Annotated, numbers: Array, target: str) -> Array:
        """Take a target's column, and refuse to judge good rows by gaps."""
        column = numbers[:, self.targets.index(target)]
        if np.isnan(column[page.is_good]).any():
            raise PolyloopError(
                "The model has no intervals and no domain; train it again to get them."
            )
        return column


def _direction(sign: str) -> int:
    return 1 if sign.startswith(">") else -1
