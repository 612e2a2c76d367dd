"""Reading a rule such as `sample != composite`, `tg > 150 °C` or `tg = 380 ± 10`."""

import math
import re
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conversion import convert, unit_under_log
from polyloop.data.units import plain_unit, same_unit, without_unit
from polyloop.errors import TableError, shorten
from polyloop.tables.numbers import read_numbers

_RULE = re.compile(r"(.+?)(<=|>=|==|!=|!~|=|<|>|~|≤|≥|≠)(.*)", re.DOTALL)
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "="}
_PLUS_MINUS = re.compile(r"±|\+/?[-−]")
_UNIT = re.compile(r"(?![eE][+−-]?\d)(?:[°℃℉%$€£¥₹]|[^\W\d_]).*")
_DIFFERENCE = re.compile(r"Δ|delta|shift|diff(?:erence)?\b", re.I)
_ORDERS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}
_OTHERS = {"=": "is", "!=": "is not", "~": "contains", "!~": "does not contain"}


@dataclass(frozen=True)
class Limits:
    """The numbers that a rule allows. One end may be infinite."""

    low: float
    high: float
    is_strict: bool = False  # whether the ends themselves fail

    def hold(self, low: Array, high: Array) -> Array:
        """Tell whether each range from `low` to `high` lies wholly within them."""
        inside = (low >= self.low) & (high <= self.high)
        return inside & (low != self.low) & (high != self.high) if self.is_strict else inside


@dataclass(frozen=True)
class Rule:
    """A rule as the user wrote it, in its parts."""

    text: str
    name: str  # of a column or a property
    sign: str
    value: str  # all that follows the sign
    number: float  # NaN if the value is none
    tolerance: float | None
    unit: str

    @classmethod
    def read(cls, text: str) -> Rule:
        """Split a rule, or raise `TableError` if it is none."""
        if (parts := _RULE.fullmatch(text)) is None:
            raise TableError(
                f"{shorten(text)} is no rule; write COLUMN, one of = != < <= > >= ~ !~, "
                "and a value."
            )
        sign, value = _SIGNS.get(parts[2], parts[2]), parts[3].strip().strip("'\"")
        (number, unit), *margins = map(_quantity, _PLUS_MINUS.split(value, 1))
        if sign in _ORDERS and (math.isnan(number) or margins):
            raise TableError(f"The rule {shorten(text)} needs a number after {sign}.")
        tolerance = None
        if margins and "~" not in sign and not math.isnan(number):
            ((tolerance, own),) = margins
            if not tolerance >= 0 or (unit and own and own != "%" and not same_unit(unit, own)):
                raise TableError(f"{shorten(text)} has a bad tolerance; write as in 380 ± 10 K.")
            if own == "%" and unit not in ("", "%"):
                tolerance, own = abs(number) * tolerance / 100, unit
            unit = unit or own
        return cls(text, parts[1].strip(), sign, value, number, tolerance, plain_unit(unit))

    @property
    def has_limits(self) -> bool:
        """Whether it is about a range of numbers, and not about one value or a text."""
        return self.sign in _ORDERS or self.tolerance is not None

    def limits(self, unit: str) -> Limits:
        """Return the numbers that it allows, or with `!=` forbids, in a column's `unit`."""
        given, margin = self.unit, self.tolerance or 0
        if given == "%" and unit and "%" not in unit and margin and self.value.count("%") == 1:
            given, margin = "", abs(self.number) * margin / 100  # as in 380 ± 5%
        plain = unit_under_log(unit)
        if plain and not given and self.number > 0 and "log" not in self.name.lower():
            start = f"{self.name} {self.sign} {self.value}"
            raise TableError(
                f"{shorten(self.text)} needs a unit, since {self.name} is a logarithm; write "
                f"'{start} {plain}' or '{start} {unit}'."
            )
        low, high = (self._converted(self.number + x, given, unit) for x in (-margin, margin))
        if high == -math.inf:
            raise TableError(f"{shorten(self.text)} needs a value above 0.")
        low, high = -math.inf if "<" in self.sign else low, math.inf if ">" in self.sign else high
        return Limits(low, high, self.sign in ("<", ">"))

    def _converted(self, value: float, given: str, unit: str) -> float:
        is_difference = bool(_DIFFERENCE.search(self.name))
        if (found := convert(value, given or unit, unit, is_difference)) is not None:
            return float(f"{found:.12g}")
        cause = f"{self.name} is in {unit}" if unit else f"no unit is known for {self.name}"
        raise TableError(
            f"{shorten(self.text)} is in {given}, but {cause}; give the value "
            + (f"in {unit}." if unit else "without one.")
        )

    def in_words(self, label: str, unit: str = "", is_kelvin: bool = False) -> str:
        """Say it of a column in `unit`, and again in the rule's own unit or an everyday one."""
        if not self.has_limits:
            return f"{label} {_OTHERS[self.sign]} {shorten(self.value) if self.value else 'empty'}"
        limits = self.limits(unit)
        ends = [x for x in (limits.low, limits.high) if math.isfinite(x)]
        ends = ends if self.tolerance is None else [limits.low, limits.high]
        other = unit_under_log(unit) or "°C" * is_kelvin
        other = other if self.unit in ("", "%") or same_unit(self.unit, unit) else self.unit
        again = [convert(x, unit, other, bool(_DIFFERENCE.search(self.name))) for x in ends]
        relation = _ORDERS.get(self.sign) or "not " * (self.sign == "!=") + "between"
        numbers = " and ".join(f"{x:.6g}" for x in ends)
        words = f"{without_unit(label)} is {relation} {numbers} {unit}".strip()
        if other:
            words += f" ({' and '.join(f'{x:.5g}' for x in again)} {other})"
        return words


def _quantity(text: str) -> tuple[float, str]:
    """Split a text such as "150 °C" into its number, or NaN, and its unit."""
    unit = _UNIT.search(text)
    (number,) = read_numbers([text[: unit.start()] if unit else text]).values
    return float(number), unit[0].strip() if unit and not np.isnan(number) else ""
