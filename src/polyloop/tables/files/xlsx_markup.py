"""Reading from an .xlsx file's XML what calamine does not report, such as number formats."""

import posixpath
import re
import zipfile
from dataclasses import dataclass
from html import unescape
from typing import Any
from xml.etree import ElementTree

Position = tuple[int, int]  # a cell's row and column, from 0

_PREFIX = rb"(?:\w+:)?"
_FILLED_CELL = re.compile(
    rb'<%bc\b(?=[^>]* r="([A-Z]+)(\d+)")(?=[^>]* s="(\d+)")?[^>]*(?<!/)>' % _PREFIX
)
_FORMULA = re.compile(
    rb'<%bc\b(?=[^>]* r="([A-Z]+)(\d+)")([^>]*)><%bf\b[^>]*(?:/>|>([^<]*)</%bf>)(?:<%bv>([^<]*))?'
    % ((_PREFIX,) * 4)
)
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].')
_BUILT_IN_PERCENT, _GENERAL = (9, 10), (0, 49)


@dataclass(frozen=True)
class SheetMarkup:
    """The extent, the number formats and the uncalculated formulas of an .xlsx sheet.

    Attributes
    ----------
    filled : int
        How many cells are filled.
    rows, columns : int
        How far the filled cells reach.
    last_cell : str
        The address of the filled cell that is farthest down, such as AZ1048576.
    formats : dict
        The number format of each cell that has one, by its position.
    formulas : dict
        The text of each formula that was saved without its value, by its position.
    """

    filled: int
    rows: int
    columns: int
    last_cell: str
    formats: dict[Position, str | int]
    formulas: dict[Position, str]


def is_percent(number_format: str | int) -> bool:
    """Return whether a number format multiplies by 100, and so shows 0.7 as 70%."""
    if isinstance(number_format, int):
        return number_format in _BUILT_IN_PERCENT
    return "%" in _LITERAL.sub("", number_format)


def percent_suffix(number_format: str | int) -> str:
    """Return the text with a % that a format like `0.0" wt%"` puts behind a number, or ""."""
    found = re.fullmatch(r"[0#.,]+([^0#;]*%[^0#;]*)", str(number_format))
    return re.sub(r'["\\]', "", found[1]) if found else ""


def read_markup(archive: zipfile.ZipFile, sheet: str) -> SheetMarkup:
    """Read the markup of the sheet with the title `sheet` in an .xlsx archive."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    markup, formats = archive.read(_path_of(archive, book, sheet)), _number_formats(archive)
    filled, last_row, widest, last_cell, formatted = 0, 0, b"A", b"", {}
    for found in _FILLED_CELL.finditer(markup):
        letters, row, style = found.groups()
        filled += 1
        if (len(letters), letters) > (len(widest), widest):
            widest = letters
        if int(row) >= last_row:
            last_row, last_cell = int(row), letters + row
        if style in formats:
            formatted[_position(letters, row)] = formats[style]
    # Programs that cannot calculate write no value or 0, and ask for it to be done on opening.
    is_pending = any(each.get("fullCalcOnLoad") == "1" for each in book.iterfind("{*}calcPr"))
    formulas = _FORMULA.findall(markup) if b"f>" in markup else []
    is_pending &= all(value in (b"", b"0") for *_, value in formulas)
    lacking = {
        _position(letters, row): "=" + unescape(formula.decode())
        for letters, row, attributes, formula, value in formulas
        if is_pending or not (value or b't="str"' in attributes)
    }
    columns = _position(widest, b"1")[1] + 1
    return SheetMarkup(filled, last_row, columns, last_cell.decode(), formatted, lacking)


def _path_of(archive: zipfile.ZipFile, book: Any, sheet: str) -> str:
    """Return the path of a sheet's XML within the archive."""
    entry = {each.get("name"): each for each in book.iterfind("{*}sheets/{*}sheet")}[sheet]
    link = {name.rpartition("}")[2]: value for name, value in entry.items()}["id"]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    return posixpath.join("/xl", target).lstrip("/")


def _number_formats(archive: zipfile.ZipFile) -> dict[bytes, str | int]:
    """Return the number format of each cell style that has one, by the style's number."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in own}
    numbers = (int(each.get("numFmtId", 0)) for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {
        b"%d" % style: codes.get(number, number)
        for style, number in enumerate(numbers)
        if number not in _GENERAL and codes.get(number, "").lower() != "general"
    }


def _position(letters: bytes, row: bytes) -> Position:
    """Convert a cell's address, such as B and 3, to its row and column from 0."""
    column = 0
    for letter in letters:
        column = 26 * column + letter - ord("A") + 1
    return int(row) - 1, column - 1
