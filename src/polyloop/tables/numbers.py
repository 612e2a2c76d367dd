"""Reading cells as numbers, and never as a number that they do not mean."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from polyloop.errors import shorten
from polyloop.tables.table import Column, as_text

MISSING = {"", "-", "--", "?", "n/a", "n.a.", "na", "#n/a", "nan", "none", "null", "n.d.", "nd"}

_PLAIN = str.maketrans("\u2212\u2013\u2014\u2010\u2011\u00a0\u202f\u2009\u2019", "-----   '")
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"


def _pattern(point: str, groupers: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{groupers}][0-9]{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+){_EXPONENT}")


_WITH_POINT, _WITH_COMMA = _pattern(".", ", '"), _pattern(",", ". '")
_POINT_TO_PYTHON = str.maketrans("", "", ", '")
_COMMA_TO_PYTHON = str.maketrans(",", ".", ". '")


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]  # NaN for a gap or a fault
    faults: dict[int, str]  # by place in the column


def is_missing(text: str) -> bool:
    return text.translate(_PLAIN).casefold() in MISSING


def is_number(text: str) -> bool:
    return any(reading is not None for reading in _readings(text))


def _readings(text: str) -> tuple[float | None, float | None]:
    """The value if the decimal sign is a point, and if it is a comma."""
    text = text.translate(_PLAIN)
    return (
        float(text.translate(_POINT_TO_PYTHON)) if _WITH_POINT.fullmatch(text) else None,
        float(text.translate(_COMMA_TO_PYTHON)) if _WITH_COMMA.fullmatch(text) else None,
    )


def decimal_signs(texts: Iterable[str]) -> tuple[bool, bool]:
    """Whether any text is a number only with a decimal point, and any only with a comma."""
    kinds = {(point is None, comma is None) for point, comma in map(_readings, set(texts))}
    return (False, True) in kinds, (True, False) in kinds


def read_numbers(column: Column, decimal_comma: bool = False) -> Numbers:
    """A column's numbers. Its plain cells, or else its file's, say how to read "1,234"."""
    texts = list(map(as_text, column))
    points, commas = decimal_signs(cell.strip() for cell in column if isinstance(cell, str))
    commas |= decimal_comma and not points
    values, faults = np.full(len(texts), np.nan), {}
    for place, text in enumerate(texts):
        point, comma = _readings(text)
        value = comma if point is None else point
        if None not in (point, comma) and point != comma and isinstance(column[place], str):
            if "," in text and commas and not points:
                value = comma
            elif commas or ("," in text and not points):
                faults[place] = (
                    f"{shorten(text)} may be {point:g} or {comma:g}; "
                    "write it with no thousands separator and the file's decimal sign"
                )
                continue
        if value is not None and math.isfinite(value):
            values[place] = value
        elif not is_missing(text):
            faults[place] = f"{shorten(text)} is not a single number"
    return Numbers(values, faults)
