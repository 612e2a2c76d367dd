"""Reading cells as numbers, with their decimal signs and units.

A cell that could mean two numbers is reported or refused, and never guessed at.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.data.units import is_unit, plain_unit, same_unit, unit_in_title
from polyloop.errors import TableError, shorten
from polyloop.tables.table import Column, NumberStyle, Table, as_text

MISSING = {"", "-", "--", "?", "n/a", "n.a.", "na", "#n/a", "nan", "none", "null", "n.d.", "nd"}
DECIMAL_SIGNS = {"point": ".", "comma": ","}

_TO_ASCII = str.maketrans("\u2212\u2013\u2014\u2010\u2011\u00a0\u202f\u2009\u2019", "-----   '")
_TO_ASCII |= {ord(wide): ord(wide) - 0xFEE0 for wide in "０１２３４５６７８９．，＋－"}
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_DIGITS = rf"[0-9.,](?:[0-9.,']| (?=[0-9]))*{_EXPONENT}"
# A unit never has a second number in it, as "to 110" or "x 10-5" would.
_UNIT = r"(?![eExX](?![a-zA-Z]))(?:[°℃℉%‰]|[^\W\d_])(?:[^\s=]| (?![0-9]))*"
_QUANTITY = re.compile(rf"([+-]?{_DIGITS})(?: ?(?:±|\+/?-) ?{_DIGITS})? ?({_UNIT})?")
_LIMIT = re.compile(
    r"(?:(<=?|=<|[≤⩽＜]|below|under|less than|up to)|>=?|=>|[≥⩾＞]|above|over|more than) ?(.+)",
    re.I,
)
_BETWEEN = re.compile(r" ?(?:-|~|～|\.\.\.?|…) ?| to ")
_LONGEST = 60  # characters in a number with its error and its unit
_ROWS_COMPARED = 200


def _pattern(point: str, groupers: str) -> re.Pattern[str]:
    """Compile the pattern of a number with this decimal sign and these thousands separators."""
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{groupers}][0-9]{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+){_EXPONENT}")


_WITH_POINT, _WITH_COMMA = _pattern(".", ", '"), _pattern(",", ". '")
_POINT_TO_PYTHON = str.maketrans("", "", ", '")
_COMMA_TO_PYTHON = str.maketrans(",", ".", ". '")


class Numbers(NamedTuple):
    """The numbers in a column, and what is wrong with its other cells.

    Attributes
    ----------
    values : array of shape (rows,)
        The numbers, with NaN for a missing or a bad cell.
    faults : dict of int to str
        The cause for each bad cell, by row index.
    """

    values: Array
    faults: dict[int, str]


@dataclass(frozen=True, slots=True)
class _Quantity:
    """A cell's value under each decimal sign, and its unit.

    Attributes
    ----------
    point, comma : float or None
        The value if that is the decimal sign, or None if the cell is then no number.
    unit : str
        The text behind the number.
    """

    point: float | None
    comma: float | None
    unit: str

    @property
    def is_ambiguous(self) -> bool:
        """Return whether the two decimal signs give different numbers, as for "1,200"."""
        return None not in (self.point, self.comma) and self.point != self.comma

    @property
    def sign(self) -> str:
        """Return the only decimal sign under which the cell is a number, or "" if both fit."""
        return "comma" if self.point is None else "point" if self.comma is None else ""


def is_missing(text: str) -> bool:
    """Return whether `text` stands for a missing value, as "", "-" and "n/a" do."""
    return text.translate(_TO_ASCII).casefold() in MISSING


def is_number(text: str) -> bool:
    """Return whether `text` is one number, perhaps with an error and a unit, like "100 ± 2 °C"."""
    return _quantity(text) is not None


def is_numeric(text: str) -> bool:
    """Return whether `text` is a number, a limit or a range."""
    return is_number(text) or ends_of(text) is not None


def ends_of(text: str) -> tuple[str, str] | None:
    """Split a limit or a range into the texts of its ends, or return None if `text` is neither.

    >>> ends_of(">300"), ends_of("≤ 0.1"), ends_of("-20 – -10 °C"), ends_of("1.2 g cm-3")
    (('300', ''), ('', '0.1'), ('-20', '-10 °C'), None)
    """
    text = text.translate(_TO_ASCII) if len(text) <= 2 * _LONGEST else ""
    if (limit := _LIMIT.fullmatch(text)) and is_number(limit[2]):
        return ("", limit[2]) if limit[1] else (limit[2], "")
    for dash in _BETWEEN.finditer(text, 1):
        ends = text[: dash.start()], text[dash.end() :]
        low, high = map(_quantity, ends)
        if low and high and low.unit in ("", high.unit):
            return ends
    return None


def _number_texts(cells: Iterable[object]) -> Iterator[str]:
    """Yield each cell as text, and a limit or a range as its ends."""
    for text in map(as_text, cells):
        yield from filter(None, ends_of(text) or [text])


def _quantity(text: str) -> _Quantity | None:
    found = _QUANTITY.fullmatch(text.translate(_TO_ASCII)) if len(text) <= _LONGEST else None
    if found is None:
        return None
    number = found[1]
    point = float(number.translate(_POINT_TO_PYTHON)) if _WITH_POINT.fullmatch(number) else None
    comma = float(number.translate(_COMMA_TO_PYTHON)) if _WITH_COMMA.fullmatch(number) else None
    return None if point is None and comma is None else _Quantity(point, comma, found[2] or "")


def _quantities(cells: Iterable[object]) -> dict[str, _Quantity]:
    """Parse the distinct text cells that are numbers. A stored number shows no decimal sign."""
    texts = dict.fromkeys(_number_texts(cell for cell in cells if isinstance(cell, str)))
    return {text: found for text in texts if (found := _quantity(text))}


def read_numbers(column: Column, style: NumberStyle | None = None) -> Numbers:
    """Read cells as numbers in the given style.

    Without a style, "1.234" has a decimal point, and "1,234" is a bad cell.
    """
    values, faults = np.full(len(column), np.nan), {}
    decimal, unit = (style.decimal, style.unit) if style else ("", "")
    for index, cell in enumerate(column):
        text = as_text(cell)
        if (found := _quantity(text)) is None:
            if text.startswith("="):
                faults[index] = (
                    f"{shorten(text)} is a formula that was saved without its value; "
                    "open the workbook in a spreadsheet program and save it again"
                )
            elif not is_missing(text):
                faults[index] = f"{shorten(text)} is not a single number"
            continue
        value = found.comma if found.point is None else found.point
        if found.is_ambiguous and isinstance(cell, str):
            value = {"point": found.point, "comma": found.comma}.get(decimal)
            value = found.point if not decimal and "." in text else value
        if found.unit and not same_unit(found.unit, unit):
            expected = f"in {unit}, as its column is" if unit else "a single number"
            faults[index] = f"{shorten(text)} is not {expected}"
        elif value is None:
            faults[index] = f"{_both_values(text, found)}; write it with no thousands separator"
        elif math.isfinite(value):
            values[index] = value
        else:
            faults[index] = f"{shorten(text)} is not a single number"
    return Numbers(values, faults)


def numbers_in(table: Table, index: int) -> Numbers:
    """Read the column at `index` as numbers, in the column's own style."""
    return read_numbers(table.columns[index], style_of(table, index))


def style_of(table: Table, index: int) -> NumberStyle:
    """Return the number style of the column at `index`, and remember it in `table.styles`.

    The first page decides the unit. The first page that shows a decimal sign decides that.
    """
    known = table.styles.get(index)
    if known is None or not known.decimal:
        unit = known.unit if known else _unit(table, index)
        table.styles[index] = NumberStyle(_decimal_sign(table, index), unit)
    return table.styles[index]


def _unit(table: Table, index: int) -> str:
    """Return the unit that most of a column's numbers have, or else the one in its title."""
    ends = (ends_of(text) or ("", text) for text in map(as_text, table.columns[index]))
    found = filter(None, (_quantity(high or low) for low, high in ends))  # a unit comes last
    units = Counter(plain_unit(each.unit) for each in found)
    titled = unit_in_title(table.header[index])
    commonest, count = (units.most_common(1) or [("", 0)])[0]
    # The K and M of 12K and 1.2M may be thousands and millions, and the a of 101a a footnote.
    is_word = len(commonest) > 1 and not re.search(r"\d", commonest)
    is_usual = is_unit(commonest) and commonest not in ("K", "M") and 2 * count > units.total()
    is_throughout = count == units.total() and (is_word or is_unit(commonest))
    # Where the title and the cells name different units, each cell is reported.
    is_overruled = is_unit(titled) and "%" not in titled
    return commonest if (is_usual or is_throughout) and not is_overruled else titled


def _decimal_sign(table: Table, index: int) -> str:
    """Decide a column's decimal sign, or raise `TableError` if it is ambiguous.

    The column's own cells come first, then the user's option, and then the sign that is usual for
    the file's delimiter. Other columns can rule the usual sign out, but never choose the other.
    """
    cells = _quantities(table.columns[index])
    shown = {each.sign for each in cells.values()} - {""}
    ambiguous = {text: each for text, each in cells.items() if each.is_ambiguous}
    if len(shown) == 1:
        return shown.pop()
    if not ambiguous:
        return ""
    if table.layout.decimal or shown:
        return table.layout.decimal or "both"
    usual, other = ("comma", "point") if table.layout.delimiter == ";" else ("point", "comma")
    others = (cell for column in table.columns for cell in column[:_ROWS_COMPARED])
    elsewhere = {each.sign for each in _quantities(others).values()}
    is_sure = other not in elsewhere or (usual == "comma" and usual in elsewhere)
    if table.layout.delimiter in ("\t", ";"):  # 1,200 beside 950, or beside 3,100, is thousands
        is_beside_hundreds = any(
            abs(cells[text].point or 0) >= 100 for text in cells.keys() - ambiguous
        )
        is_round = 2 * sum(text.endswith("00") for text in ambiguous) > len(ambiguous)
        is_sure &= not (is_beside_hundreds or is_round)
    misfits = [text for text in ambiguous if DECIMAL_SIGNS[other] in text]
    if is_sure and not misfits:
        return usual
    text = next(iter(misfits or ambiguous))
    raise TableError(
        f"In the column {shorten(table.header[index])} of {table.name}, "
        f"{_both_values(text, ambiguous[text])}; say which is the decimal sign with "
        '`decimal="point"` or `decimal="comma"`.'
    )


def _both_values(text: str, found: _Quantity) -> str:
    return f"{shorten(text)} may be {found.point:g} or {found.comma:g}"
