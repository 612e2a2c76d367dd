"""The `Table` class, which holds a user's cells unchanged, and the types that describe them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
lazy import pandas as pd

from polyloop.errors import TableError, fold, nearest, shorten
from polyloop.polymer.notation.drawings import text_of
from polyloop.polymer.polymer import Polymer

Column = Sequence[Any] | NDArray[Any]


@dataclass(frozen=True)
class Layout:
    """Where a table stood in its file, and how the file was written.

    Attributes
    ----------
    header_rows : tuple of int
        The numbers of the rows that make up the header.
    skipped_rows : tuple of int
        The numbers of the rows above the header that hold headings and notes.
    notes : str
        The text of the skipped rows.
    other_titles : mapping of int to list of str
        Further titles that find a column, by its index. A header of several rows gives these.
    delimiter : str
        The character between the cells of a text file, or "" for other sources.
    decimal : {"point", "comma"} or None
        The decimal sign that the user named, for columns whose cells do not show one.
    hides_percent : bool
        Whether a cell that is shown as 70% arrives as 0.7, as in .xls and OpenDocument files.
    sheets : tuple of str
        The names of all sheets, if the table is from a workbook.
    is_ours : bool
        Whether polyloop made the table, so that users need not be told how it is read.
    """

    header_rows: tuple[int, ...] = ()
    skipped_rows: tuple[int, ...] = ()
    notes: str = ""
    other_titles: Mapping[int, Sequence[str]] = field(default_factory=dict)
    delimiter: str = ""
    decimal: str | None = None
    hides_percent: bool = False
    sheets: tuple[str, ...] = ()
    is_ours: bool = False


@dataclass(frozen=True)
class NumberStyle:
    """How a column's numbers are written.

    Attributes
    ----------
    decimal : str
        "point", "comma", "both" if the cells mix them, or "" if no cell has shown either.
    unit : str
        The unit of measurement, or "" if neither the title nor the cells give one.
    """

    decimal: str
    unit: str


@dataclass(frozen=True, slots=True)
class Formatted:
    """A workbook's number, date or time, with the format in which it was shown.

    Attributes
    ----------
    value : number, date or time
        The stored value.
    number_format : str or int
        The format's code, or the number of one of Excel's built-in formats.
    is_percent : bool
        Whether the format multiplies by 100, so that 0.7 is shown as 70%.
    suffix : str
        Text such as " wt%" that the format puts behind the number without scaling it.
    """

    value: Any
    number_format: str | int
    is_percent: bool = False
    suffix: str = ""

    def __str__(self) -> str:
        return f"{100 * self.value:.15g}%" if self.is_percent else f"{self.value}{self.suffix}"


@dataclass(frozen=True)
class Table:
    """A table, or one page of it, with its cells as the user gave them.

    A cell is text, or a native value if the source has types. None and NaN are missing values.

    Attributes
    ----------
    name : str
        What messages call the table.
    header : list of str
        The columns' titles.
    columns : list of sequences
        The cells, column by column.
    rows : sequence of int
        The rows' numbers, as a spreadsheet would show them.
    faults : mapping of int to str
        Why a row could not be split into cells, by the row's number.
    path : Path or None
        The file that the table was read from.
    layout : Layout
        Where the table stood in that file.
    styles : dict of int to NumberStyle
        The number styles found so far, by column index. The pages of a file share one dict.
    frame : pandas.DataFrame or None
        The frame that the table came from.
    kinds : sequence
        Each column's Python or Arrow type, where the cells may not show it. It may be empty.
    """

    name: str
    header: list[str]
    columns: list[Column]
    rows: Sequence[int]
    faults: Mapping[int, str]
    path: Path | None = None
    layout: Layout = field(default_factory=Layout)
    styles: dict[int, NumberStyle] = field(default_factory=dict)
    frame: Any = None
    kinds: Sequence[Any] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.find(name)]

    @property
    def short_name(self) -> str:
        """Return the name without its folders, for reports and models that may be shared."""
        return self.path.name if self.path else self.name

    @property
    def column_kinds(self) -> Sequence[Any]:
        """Return the type of each column, with None for a type that is not known."""
        return self.kinds or [None] * len(self.columns)

    def matches(self, name: str) -> list[int]:
        """Return the indices of the columns called `name`.

        An exact title comes first, then one that differs only in case or spacing, and then one of
        the layout's `other_titles`.
        """
        exact = [n for n, title in enumerate(self.header) if title == name]
        wanted, others = fold(name), self.layout.other_titles.items()
        return (
            exact
            or [n for n, title in enumerate(self.header) if fold(title) == wanted]
            or [n for n, titles in others if wanted in map(fold, titles)]
        )

    def title(self, name: str) -> str:
        """Return the column name `name` as the table spells it."""
        index = self.find(name)
        spellings = [self.header[index], *self.layout.other_titles.get(index, ())]
        return next(title for title in spellings if fold(title) == fold(name))

    def find(self, name: str) -> int:
        """Return the index of the one column called `name`, or raise `TableError`."""
        found = self.matches(name)
        if len(found) > 1:
            raise TableError(f"{self.name} has {len(found)} columns called '{name}'; rename one.")
        if not found:
            starting = [title for title in self.header if fold(title).startswith(fold(name))]
            hint = nearest(name, self.header) or nearest(name, starting, cutoff=0)
            raise TableError(f"{self.name} has no column '{name}'.{hint} {self.list_columns()}")
        return found[0]

    def list_columns(self) -> str:
        """Return a sentence that lists the first 30 titles, for an error message."""
        titles = [shorten(title) for title in self.header if title]
        return f"Its columns are {', '.join(titles[:30])}{', ...' if len(titles) > 30 else '.'}"

    def take(self, indices: Sequence[int]) -> Table:
        """Return a table of the rows at `indices`, which keep their row numbers."""
        at = np.asarray(indices, int)
        columns: list[Column] = [
            column[at] if isinstance(column, np.ndarray) else [column[n] for n in indices]
            for column in self.columns
        ]
        frame = None if self.frame is None else self.frame.iloc[list(indices)]
        return replace(self, columns=columns, rows=[self.rows[n] for n in indices], frame=frame)

    def with_column(self, title: str, cells: Column) -> Table:
        """Return the table with a last column, which takes the place of any of that title."""
        kept = [n for n in range(len(self.header)) if n not in self.matches(title)]
        kind = str if all(isinstance(cell, str) for cell in cells) else None
        return replace(
            self,
            header=[*(self.header[n] for n in kept), title],
            columns=[*(self.columns[n] for n in kept), cells],
            frame=None if self.frame is None else self.frame.iloc[:, kept].assign(**{title: cells}),
            kinds=self.kinds and [*(self.kinds[n] for n in kept), kind],
        )

    def with_polymers_as_text(self) -> Table:
        """Return the table with any `Polymer` or RDKit molecule in it as text, for output."""
        if self.path:  # a file holds no such objects
            return self
        columns: list[Column] = [
            [text_of(cell) if isinstance(cell, Polymer | Chem.Mol) else cell for cell in column]
            for column in self.columns
        ]
        return replace(self, columns=columns)

    def to_frame(self) -> pd.DataFrame:
        """Return the cells as a pandas frame, without their workbook formats."""
        columns: dict[int, Any] = dict(enumerate(map(stored_values, self.columns)))
        for index in (index for index, kind in enumerate(self.kinds) if kind is bool):
            flags = pd.array(columns[index], "boolean")
            columns[index] = flags if flags.isna().any() else flags.to_numpy(bool)
        return pd.DataFrame(columns).set_axis(self.header, axis=1)

    @classmethod
    def join(cls, pages: Sequence[Table]) -> Table:
        """Concatenate the pages of one table."""
        first = pages[0]
        if len(pages) == 1:
            return first
        columns: list[Column] = [
            np.concatenate(parts) if isinstance(parts[0], np.ndarray) else [*chain(*parts)]
            for parts in zip(*(page.columns for page in pages), strict=True)
        ]
        rows = [row for page in pages for row in page.rows]
        faults = {row: cause for page in pages for row, cause in page.faults.items()}
        return replace(first, columns=columns, rows=rows, faults=faults)

    @classmethod
    def of_rows(cls, rows: Sequence[Mapping[str, Any]]) -> Table:
        """Make a table from rows that each map titles to cells."""
        return cls.of({title: [row[title] for row in rows] for title in rows[0]})

    @classmethod
    def of(cls, columns: Mapping[str, Column], name: str = "the input") -> Table:
        """Make a table from a mapping of titles to columns. Its rows are numbered from 1."""
        lengths = {len(column) for column in columns.values()}
        if len(lengths) != 1:
            raise TableError(f"There must be one column or more in {name}, all of one length.")
        return cls(name, list(columns), list(columns.values()), range(1, lengths.pop() + 1), {})


def stored_values(column: Column) -> Column:
    """Return a column's cells with each `Formatted` cell replaced by its value."""
    if isinstance(column, np.ndarray) or Formatted not in set(map(type, column)):
        return column
    return [cell.value if isinstance(cell, Formatted) else cell for cell in column]


def as_text(cell: Any) -> str:
    """Return a cell as text without surrounding spaces, or "" for None and NaN."""
    if isinstance(cell, str):
        return cell.strip().strip("\u200b\ufeff")
    if isinstance(cell, float | np.floating):
        return "" if np.isnan(cell) else str(cell).removesuffix(".0")
    return "" if cell is None else text_of(cell)
