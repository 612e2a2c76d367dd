"""What a screen asks of each polymer: rules, the domain, and goals."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError, shorten
from polyloop.models.targets import find_target, unknown_target
from polyloop.options import as_list
from polyloop.screening.shortlist import MAX_KEPT
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.where import ORDERS, meets, read_rule

USUAL_TOP = 100


@dataclass(frozen=True)
class ScreenOptions:
    """As the user gives them."""

    where: str | Sequence[str] = ()
    maximize: str | Sequence[str] = ()
    minimize: str | Sequence[str] = ()
    top: int | None = None
    safe: bool = False  # judge by the interval's worse end
    in_domain: bool = False

    def __post_init__(self) -> None:
        top = self.top
        if top is not None and not (isinstance(top, Integral) and 1 <= top <= MAX_KEPT // 2):
            raise PolyloopError(f"top must be a whole number from 1 to {MAX_KEPT // 2:,}.")


@dataclass(frozen=True)
class Criteria:
    wishes: ScreenOptions
    bounds: list[tuple[str, str, float]]  # a target, a sign and a number
    rules: list[str]  # on any other column
    goals: dict[str, int]  # 1 for more of a target, -1 for less
    targets: Collection[str]

    @classmethod
    def of(cls, wishes: ScreenOptions, targets: Collection[str]) -> "Criteria":
        bounds, rules, goals = [], [], dict[str, int]()
        for rule in as_list(wishes.where):
            name, sign, _, number = read_rule(rule)
            if (target := find_target(name, targets)) is None:
                rules.append(rule)
            elif sign in ORDERS:
                bounds.append((target, sign, number))
            else:
                raise PolyloopError(f"{shorten(rule)} is about a prediction; use <, <=, > or >=.")
        for names, direction in ((wishes.maximize, 1), (wishes.minimize, -1)):
            for name in as_list(names):
                if (target := find_target(name, targets)) is None:
                    raise PolyloopError(unknown_target(name, targets))
                if goals.setdefault(target, direction) != direction:
                    raise PolyloopError(f"'{target}' cannot be both maximized and minimized.")
        if wishes.top and not goals:
            if not bounds:
                raise PolyloopError("Say what is best with --maximize or --minimize.")
            goals = {bounds[0][0]: _direction(bounds[0][1])}
        return cls(wishes, bounds, rules, goals, targets)

    @property
    def top(self) -> int | None:
        return self.wishes.top or (USUAL_TOP if len(self.goals) == 1 else None)

    @property
    def named(self) -> list[str]:
        """The targets that are asked about; all, if none is."""
        return list(
            dict.fromkeys([*self.goals, *(each[0] for each in self.bounds)] or self.targets)
        )

    def passing(self, page: Annotated) -> Annotated:
        passes = np.array([not error for error in page.added["error"]], bool)
        for target, sign, number in self.bounds:
            passes &= ORDERS[sign](self._judged(page, target, _direction(sign)), number)
        for target in self.named if self.wishes.in_domain else ():
            passes &= np.asarray(page.added[f"{target}_in_domain"], bool)
        for rule in self.rules:
            if not page.table().matches(name := read_rule(rule)[0]):
                raise PolyloopError(f"{unknown_target(name, self.targets)} Nor is it a column.")
            passes &= meets(page.table(), rule).astype(bool)
        return page.take(np.flatnonzero(passes).tolist())

    def merits(self, page: Annotated) -> Array:
        """(rows, goals): more is better."""
        return np.column_stack([way * self._judged(page, t, way) for t, way in self.goals.items()])

    def _judged(self, page: Annotated, target: str, direction: int) -> Array:
        side = ("low" if direction > 0 else "high") if self.wishes.safe else "pred"
        return np.asarray(page.added[f"{target}_{side}"])


def _direction(sign: str) -> int:
    return 1 if sign.startswith(">") else -1
