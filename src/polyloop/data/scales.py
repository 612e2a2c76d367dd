"""The scale on which a target is learned: its logarithm, or the number itself within its bounds."""

import re
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.data.units import is_temperature_unit, plain_unit

_DECADES = 1.5  # that the middle nine tenths of the values must span
_MOST_ZEROS = 0.2  # of the values of a logarithmic target; they are below what can be measured

# What a title or a unit says of a quantity's sign and range.
_SIGNED = re.compile(r"(?<![a-z])(?:log|ln(?![a-z])|lg(?![a-z]))|delta|Δ|change|shift|diff\b", re.I)
_TEMPERATURE = re.compile(r"temp|point|[lu]cst|(?<![a-z])t_?[gmcd]?\d*(?![a-z])", re.I)
_POSITIVE = re.compile(
    r"modul|strength|toughness|hardness|elongat|strain|densit|perm(?!it)|selectiv|conductiv|viscos"
    r"|diffus|gap|uptake|swell|absor[bp]|thick|(?<![a-z])m[nw](?![a-z])|(?:molar|molecular).(?:m|w)",
    re.I,
)
_POSITIVE_UNIT = re.compile(r"K|%|[kMG]?Pa|[Bb]arrer|GPU|k?Da|k?g/(?:mol|c.*|m[lL])|[mµμ]?S/c?m")
_SHARE = re.compile(
    r"crystallinity|(?<![a-z])x_?c(?![a-z])|conversion|yield(?!.?str)|fraction|content|transmi"
    r"|haze|porosity|efficiency|rejection|retention|residue|purity|degra|(?:mass|weight).loss",
    re.I,
)


@dataclass(frozen=True)
class Scale:
    """Whether a target is learned as its logarithm, and the bounds that it cannot pass."""

    logarithmic: bool = False
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, title: str, unit: str, values: Array, asked: str = "auto") -> Scale:
        """Choose the scale of a target from its title, its unit and its known `values`.

        `asked` is "auto", or else "log" or "linear", which has no bounds either.
        """
        if asked != "auto" or not len(values) or values.min() < 0 or _SIGNED.search(title):
            return cls(asked == "log")
        if plain_unit(unit) == "K":
            return cls(low=0.0)
        is_positive = bool(_POSITIVE.search(title) or _POSITIVE_UNIT.fullmatch(unit))
        if is_temperature_unit(unit) or (_TEMPERATURE.search(title) and not is_positive):
            return cls()
        if whole := _whole(title, unit, values):
            return cls(False, 0.0, whole)
        positive, zeros = values[values > 0], int((values == 0).sum())
        if zeros <= _MOST_ZEROS * len(values) and _is_lognormal(positive):
            return cls(True)
        return cls(low=0.0 if is_positive or zeros > max(len(values) / 20, 2) else None)

    def forward(self, values: Array) -> Array:
        """Put values on the scale. On a logarithmic one, what is not above 0 is minus infinity."""
        with np.errstate(divide="ignore"):
            return np.log10(np.maximum(values, 0)) if self.logarithmic else values

    def backward(self, scaled: Array) -> Array:
        """Undo `forward`, and keep the values within the bounds."""
        if self.logarithmic:
            return np.asarray(10 ** scaled.clip(-300, 300))
        return scaled if self.low is None else scaled.clip(self.low, self.high)

    def __str__(self) -> str:
        if self.logarithmic:
            return "as its logarithm"
        if self.low is None:
            return ""
        return f"never below {self.low:g}" if self.high is None else f"between 0 and {self.high:g}"


def _whole(title: str, unit: str, values: Array) -> float:
    """Return 1 or 100 if the values are shares of that whole, and otherwise 0."""
    whole = 1.0 if values.max() <= 1 and "%" not in title + unit else 100.0
    if values.max() > whole or _POSITIVE.search(title) or (unit and "%" not in unit):
        return 0
    fills_it = len(values) >= 20 and values.min() < 0.05 * whole and values.max() > 0.95 * whole
    return whole * bool(_SHARE.search(title) or fills_it or (values == whole).sum() > 2)


def _is_lognormal(values: Array) -> bool:
    """Tell whether positive values span decades, and are more nearly normal as logarithms."""
    if len(values) < 3:
        return False
    logs = np.log10(values)
    if np.ptp(np.quantile(logs, [0.05, 0.95])) < _DECADES:
        return False
    # The two ends of Box and Cox's family, compared by likelihood.
    return bool(np.log(10) * logs.std() < np.std(10 ** (logs - logs.mean()).clip(max=100)))
