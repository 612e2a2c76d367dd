"""Converting a value between the units in which polymers' properties are given."""

import math
import re
import unicodedata

from polyloop.data.units import plain_unit, same_unit

# For each quantity, the size of each unit. Letter case matters, as between mPa and MPa.
_SIZES: dict[str, dict[str, float]] = {
    "temperature": {"K": 1, "°C": 1, "°F": 5 / 9},
    "stress": {"Pa": 1, "kPa": 1e3, "MPa": 1e6, "N/mm2": 1e6, "GPa": 1e9, "psi": 6894.757}
    | {"ksi": 6894757, "bar": 1e5, "atm": 101325},
    "density": {"g/cm3": 1, "g/cc": 1, "g/mL": 1, "g/ml": 1, "kg/L": 1, "kg/m3": 1e-3},
    "molar mass": {"g/mol": 1, "gmol-1": 1, "Da": 1, "kg/mol": 1e3, "kgmol-1": 1e3, "kDa": 1e3},
    "energy": {"eV": 1, "meV": 1e-3},
    "molar energy": {"J/mol": 1, "kJ/mol": 1e3, "kcal/mol": 4184},
    "permeability": {"Barrer": 1, "barrer": 1},
    "thermal conductivity": {"W/mK": 1, "W/m/K": 1, "mW/mK": 1e-3},
    "expansion": {"ppm/K": 1, "ppm/°C": 1},
    "ionic conductivity": {"S/cm": 1, "mS/cm": 1e-3, "μS/cm": 1e-6, "uS/cm": 1e-6, "S/m": 1e-2},
    "viscosity": {"Pas": 1, "mPas": 1e-3, "cP": 1e-3},
    "length": {"Å": 1e-4, "nm": 1e-3, "μm": 1, "um": 1, "mm": 1e3, "cm": 1e4},
    "time": {"s": 1, "min": 60, "h": 3600},
}
_UNITS = {unit: (kind, size) for kind, own in _SIZES.items() for unit, size in own.items()}
_ZEROS = {"°C": 273.15, "°F": 459.67 * 5 / 9}  # in K
_LOGARITHM = re.compile(r"(?:log(?:10|₁₀)?|lg)(?: of | |(?=\())\(?(.+?)\)?")
_NEGATIVE_POWERS = re.compile(r"([A-Za-z]+)-([1-3])")


def unit_under_log(unit: str) -> str:
    """Return the "Barrer" of "log10 Barrer", or "" if `unit` is no logarithm."""
    return found[1] if (found := _LOGARITHM.fullmatch(unit)) else ""


def convert(value: float, unit: str, wanted: str, is_difference: bool = False) -> float | None:
    """Convert a value to the `wanted` unit, or return None if that measures something else.

    Either unit may be a logarithm. A temperature that `is_difference` of two is only scaled.

    >>> convert(150, "°C", "K"), convert(100, "Barrer", "log10 Barrer"), convert(1, "K", "MPa")
    (423.15, 2.0, None)
    """
    if same_unit(unit, wanted):
        return value
    if plain := unit_under_log(unit):
        return convert(10 ** min(value, 300), plain, wanted)
    if plain := unit_under_log(wanted):
        found = convert(value, unit, plain)
        return None if found is None else math.log10(found) if found > 0 else -math.inf
    old, new = _spelled(unit), _spelled(wanted)
    if old not in _UNITS or new not in _UNITS or _UNITS[old][0] != _UNITS[new][0]:
        return None
    shift = 0 if is_difference else _ZEROS.get(old, 0) - _ZEROS.get(new, 0)
    return float(f"{(value * _UNITS[old][1] + shift) / _UNITS[new][1]:.12g}")


def _spelled(unit: str) -> str:
    """Write a unit as `_SIZES` has it: "g cm⁻³" is g/cm3, and "W/(m·K)" is W/mK."""
    text = unicodedata.normalize("NFKC", plain_unit(unit)).replace("−", "-").replace("^", "")
    first, _, rest = re.sub(r"[·*.]", " ", text).partition(" ")
    if "/" not in text and _NEGATIVE_POWERS.search(rest):
        rest = "/" + _NEGATIVE_POWERS.sub(r"\1\2", rest).replace("1", "")
    return re.sub(r"[ ()]", "", first + rest)
