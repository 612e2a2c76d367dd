"""Telling a sheet's header from the headings and notes above it, and from the data below it.

Known titles count for more than a row's contents. A row that is like the data is data, even if its
polymer is unknown. Throughout, `rows` are the sheet's first rows that are not empty, and `numbers`
are their row numbers.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import zip_longest

from polyloop.data.units import is_unit
from polyloop.errors import TableError, fold, shorten
from polyloop.polymer.naming.lab_names import NO_NAMES
from polyloop.polymer.naming.monomer_names import is_listed_monomer
from polyloop.polymer.naming.polymers import suggest
from polyloop.polymer.notation.detection import looks_like_polymer, looks_like_structure
from polyloop.polymer.notation.unmarked import looks_like_molecule
from polyloop.tables.numbers import is_missing, is_number
from polyloop.tables.titles import (
    Holds,
    holds,
    is_common_title,
    is_label,
    mark_of,
    share_title,
    split_comonomer,
)

Row = Sequence[str]

# Matches a value, good or bad, or a formula, but not a title such as "5% weight loss" or "1H NMR".
_NUMERIC = re.compile(r"[<>≤≥~≈]?\s?[-+\u2212\u2013]?[.,]?\d(?!.*\s[^\W\d]{4}|.*NMR|\^|0\^)|=")
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class Header:
    """A sheet's header, which may span several rows.

    Attributes
    ----------
    indices : range
        Which of the searched rows make up the header. It is empty if there is no header.
    titles : list of str
        Each column's full title.
    other_titles : dict of int to list of str
        The parts of each title, by column index, if the header has several rows.
    """

    indices: range
    titles: list[str]
    other_titles: dict[int, list[str]]

    @classmethod
    def of(cls, rows: Sequence[Row], indices: range) -> Header:
        """Join the rows at `indices` into one title for each column, such as "Thermal Tg (°C)"."""
        titles, others, group = [], {}, ""
        for column, cells in enumerate(zip_longest(*(rows[n] for n in indices), fillvalue="")):
            top, below = cells[0], [cell for cell in cells[1:] if not is_missing(cell)]
            unit = below.pop() if below and is_unit(below[-1]) else ""
            # A title that spans several columns stands only in the first.
            group = top or (group if below or unit else "")
            words = list(dict.fromkeys(filter(None, [group, *below])))
            if below and share_title(group) and looks_like_polymer(below[-1]):
                words, unit = below, re.sub(r"[()\[\]]", "", group)  # "Composition (wt%)" over PS
            unit = unit if not unit or unit[0] in "([" else f"({unit})"
            titles.append(" ".join(filter(None, [*words, unit])))
            if len(indices) > 1 and words:
                others[column] = [*words, " ".join(words), f"{words[-1]} {unit}".strip()]
        return cls(indices, titles, others)


def find_header(rows: Sequence[Row], numbers: Sequence[int], named: Collection[str]) -> Header:
    """Find the header among a sheet's first rows, or raise `TableError` if it is ambiguous.

    `named` are the titles that the user gave for the columns of polymers.
    """
    sheet = _Sheet(rows, set(map(fold, named)))
    candidates, index = {}, 0
    while index < sheet.first_data:
        indices = range(index, index + 1)
        if sheet.may_be_header(rows[index]):
            indices = sheet.header_from(index, numbers)
            is_joined_to_next = numbers[indices[-1]] + 1 in numbers
            candidates[indices] = (*sheet.score(indices), is_joined_to_next)
        index = indices.stop
    if not candidates:
        return Header(range(0), [], {})
    if sheet.width == 1:
        return Header.of(rows, list(candidates)[-1])
    chosen = max(reversed(candidates), key=candidates.__getitem__)
    top, number = rows[chosen[0]], numbers[chosen[0]]
    rivals = [each[0] for each, score in candidates.items() if score == candidates[chosen]]
    if rivals := [n for n in rivals + sheet.rivals_below(chosen) if rows[n] != top]:
        first, second = sorted((numbers[rivals[0]], number))
        raise TableError(
            f"row {first} or row {second} may be the header; say which with `header_row`"
        )
    if sheet.may_be_data(top):
        raise TableError(
            f"row {number} may be the header, or a row with the unknown polymer "
            f"{shorten(sheet.cell(top))}; say `header_row={number}`, or `header_row=0` for none"
        )
    return Header.of(rows, sheet.with_groups_above(chosen, numbers))


def header_at(rows: Sequence[Row], numbers: Sequence[int], number: int) -> Header:
    """Return the header that begins in row `number`, or an empty one if `number` is 0."""
    if not number:
        return Header(range(0), [], {})
    if number not in numbers:
        raise TableError(f"row {number} is empty, or too far down to be the header")
    return Header.of(rows, _Sheet(rows, ()).header_from(numbers.index(number), numbers))


class _Sheet:
    """What a sheet's first rows show of its data, for judging which row is the header.

    Attributes
    ----------
    column : int or None
        The column with the most polymers.
    first_data : int
        The index of the first row that is surely data.
    cells : list of list of str
        Each column's cells in the rows of data, without the missing ones.
    used : list of int
        The columns that are filled in at least half of those rows.
    numeric : set of int
        The columns that mostly hold numbers.
    """

    def __init__(self, rows: Sequence[Row], named: Collection[str]) -> None:
        self.rows, self.named, self.width = rows, named, max(map(len, rows))
        start = next((n for n in range(len(rows) - 1) if self._titles_comonomers(n)), -1) + 1
        rows = [[] if self._is_note(row) else row for row in rows]
        self.column, is_polymer = _polymer_column(rows[start:])
        titled = (n for n, row in enumerate(rows) if self._has_title(row, Holds.POLYMERS))
        start = start or next(titled, -1) + 1
        # A title may also be a polymer's name, as "Pan" is.
        start = start or int(
            self._is_titled(rows[0]) and _has_number(rows[0]) < _has_number(rows[-1])
        )
        if self.column is None:
            data = [n for n in range(start, len(rows)) if _has_number(rows[n])]
        else:
            data = [n for n in range(start, len(rows)) if is_polymer(self.cell(rows[n]))]
        self.first_data = data[0] if data else max(start, 1)
        body = [rows[n] for n in data] or rows[self.first_data :]
        self.cells = [
            [cell for cell in column if not is_missing(cell)]
            for column in zip_longest([""] * self.width, *body, fillvalue="")
        ]
        self.used = [n for n, cells in enumerate(self.cells) if 2 * len(cells) >= max(len(body), 1)]
        self.numeric = {
            n
            for n, cells in enumerate(self.cells)
            if n != self.column and 2 * sum(map(bool, map(_NUMERIC.match, cells))) > len(cells)
        }

    def cell(self, row: Row) -> str:
        """Return the row's cell in the column of polymers, or "" if there is none."""
        return "" if self.column is None else "".join(row[self.column : self.column + 1])

    def header_from(self, index: int, numbers: Sequence[int]) -> range:
        """Return the rows of a header that begins at `index`, with any subtitles and units."""
        stop = index + 1
        while numbers[stop - 1] + 1 in numbers and self._continues(self.rows[index], stop):
            stop += 1
        return range(index, stop)

    def _continues(self, top: Row, index: int) -> bool:
        """Return whether the row at `index` has the units or the subtitles of the header `top`."""
        row, cell = self.rows[index], self.cell(self.rows[index])
        if len(_words(top)) < 2 or self._is_like_data(row) or looks_like_polymer(cell):
            return False
        if not (self._over_numbers(row) or set("".join(row)) == {"-"}):
            return False
        if all(is_unit(row[n]) for n in _words(row) if n != self.column):
            return True
        if self._titles_comonomers(index):
            return any(map(share_title, top))
        return bool(self.cell(top)) and (is_missing(cell) or cell == self.cell(top))

    def with_groups_above(self, indices: range, numbers: Sequence[int]) -> range:
        """Extend a header by the row above, if that tells equal titles apart or names shares."""
        first = indices.start
        if not first or numbers[first - 1] + 1 != numbers[first]:
            return indices
        above, titles = self.rows[first - 1], list(filter(None, self.rows[first]))
        has_twins = len(set(titles)) < len(titles) and len(_words(above)) > 1
        pairs = zip(above, self.rows[first], strict=False)
        has_shares = any(share_title(top) and looks_like_polymer(title) for top, title in pairs)
        return range(first - 1, indices.stop) if has_twins or has_shares else indices

    def may_be_header(self, row: Row) -> bool:
        """Return whether `row` is a candidate for the header."""
        if self._has_title(row, Holds.PERHAPS):
            return True
        if self._is_like_data(row) or _is_bad_polymer(self.cell(row)) or self.width == 1:
            return False
        is_full = len(self.used) > 1 and set(self.used) <= set(_words(row))
        return is_full or self._is_titled(row) or bool(self._over_numbers(row))

    def may_be_data(self, row: Row) -> bool:
        """Return whether a supposed header could as well be data with an unknown polymer's name."""
        if self.column is None or self._is_titled(row) or self._over_numbers(row):
            return False
        return not all(map(looks_like_structure, self.cells[self.column])) or row != self.rows[0]

    def score(self, indices: range) -> tuple[int, ...]:
        """Return a sort key that is greatest for the likeliest header.

        Words above the columns of numbers count most, and known titles come next.
        """
        top, words = self.rows[indices[0]], {n for row in indices for n in _words(self.rows[row])}
        title = sum(self._has_title(top, least) for least in (Holds.PERHAPS, Holds.POLYMERS))
        # A line such as "Polymers" is no header if a row with titles follows it.
        is_heading = len(words) == 1 and any(
            map(self._is_titled, self.rows[indices.stop : self.first_data])
        )
        return (
            len(words & self.numeric),
            not (is_heading or self._is_note(top)),
            title,
            self._is_titled(top),
            not is_label(self.cell(top)),
            len(words.intersection(self.used)),
        )

    def rivals_below(self, indices: range) -> list[int]:
        """Return the rows between a supposed header and the data that may be the true header."""
        top = self.rows[indices[0]]
        # "Sample" heads a note as often as a column.
        is_titled = self._has_title(top, Holds.PERHAPS) and not is_label(self.cell(top))
        is_titled &= not self._is_note(top)
        least = len(_words(top)) if is_titled else 1
        return [
            index
            for index in range(indices.stop, self.first_data)
            if len(_words(row := self.rows[index])) > least
            and len(self._over_numbers(row)) >= len(self._over_numbers(top))
            and not (self._is_like_data(row) or _is_bad_polymer(self.cell(row)))
        ]

    def _is_note(self, row: Row) -> bool:
        """Return whether `row` is a note like "Polymer, PS", as instruments write above tables."""
        cells = list(filter(None, row[:3]))
        is_pair = len(cells) == 2 and not any(row[3:]) and holds(cells[0]) == Holds.POLYMERS
        return is_pair and not mark_of(cells[0]) and looks_like_polymer(cells[1])

    def _holds(self, title: str) -> Holds:
        return Holds.POLYMERS if fold(title) in self.named else holds(title)

    def _has_title(self, row: Row, least: Holds) -> bool:
        """Return whether `row` titles the polymers' column. A label like "Polymer 1" does not."""
        titles = row if self.column is None else [self.cell(row)]
        return any(
            self._holds(title) >= least and (not mark_of(title) or fold(title) in self.named)
            for title in titles
        ) or (self.width == 1 and "smiles" in fold(row[0]))

    def _is_titled(self, row: Row) -> bool:
        """Return whether `row` has any well-known column title."""
        titles = [cell for cell in row if self._holds(cell) or is_common_title(cell)]
        if len(titles) == 1 and mark_of(titles[0]):  # "Polymer 1" alone may be a sample
            return False
        return (bool(titles) and len(_words(row)) > 1) or self._has_title(row, Holds.PERHAPS)

    def _titles_comonomers(self, index: int) -> bool:
        """Return whether the row at `index` has polymers above numbers, as titles of shares."""
        row, below = self.rows[index], self.rows[index + 1 : index + 4]
        columns = [n for n in _words(row) if looks_like_polymer(split_comonomer(row[n])[0])]
        cells = [cell for each in below for n in columns for cell in each[n : n + 1]]
        return (
            len(columns) > 1
            and any(map(is_number, cells))
            and not any(map(looks_like_polymer, cells))
        )

    def _over_numbers(self, row: Row) -> list[int]:
        """Return the numeric columns in which `row` has a word."""
        return [n for n in _words(row) if n in self.numeric]

    def _is_like_data(self, row: Row) -> bool:
        """Return whether `row` has a number above numbers, or a label such as S1 above S2."""
        for column, (cell, below) in enumerate(zip(row, self.cells, strict=False)):
            if column in self.numeric:
                if _NUMERIC.match(cell) and not cell.startswith("1/"):  # 1/K is a unit
                    return True
            elif _DIGITS.sub("0", cell) in {_DIGITS.sub("0", each) for each in below}:
                return True
        return False


def _has_number(row: Row) -> bool:
    return any(map(_NUMERIC.match, row))


def _words(row: Row) -> list[int]:
    """Return the columns in which `row` has a word, as opposed to a number or a missing value."""
    return [n for n, cell in enumerate(row) if not (is_missing(cell) or _NUMERIC.match(cell))]


def _polymer_column(rows: Sequence[Row]) -> tuple[int | None, Callable[[str], bool]]:
    """Return the column with the most polymers, or else molecules, and the test that found them."""
    columns = list(zip_longest(*rows, fillvalue=""))
    for test in (_is_polymer_itself, looks_like_polymer, looks_like_molecule):
        counts = list(map(partial(_count_polymers, test=cache(test)), columns))
        if max(counts, default=0) > 0:
            is_data = looks_like_polymer if test is _is_polymer_itself else test
            return counts.index(max(counts)), is_data
    return None, test


def _is_polymer_itself(text: str) -> bool:
    """Return whether `text` is a polymer and no monomer's name, which a solvent may have too."""
    return looks_like_polymer(text) and not is_listed_monomer(text, NO_NAMES)


def _count_polymers(column: Row, test: Callable[[str], bool]) -> int:
    """Count a column's polymers, less the numbers below them: above numbers, "PI" is a title."""
    found = 0
    for cell in filter(None, column):
        found += -bool(found) if _PLAIN_NUMBER.fullmatch(cell) else test(cell)
    return found


def _is_bad_polymer(text: str) -> bool:
    """Return whether `text` seems meant as a polymer, such as a misspelled name or a monomer."""
    is_name = text.lower().startswith(("poly(", "nylon")) or bool(suggest(text))
    return is_name or looks_like_molecule(text) or "*" in text.strip("*") or text.startswith("*")
