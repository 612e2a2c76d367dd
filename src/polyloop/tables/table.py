"""A table whose cells are as the user gave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from polyloop.errors import TableError, fold, nearest, shorten
from polyloop.polymer.polymer import Polymer, text_of

if TYPE_CHECKING:
    import pandas as pd

Column = Sequence[Any] | NDArray[Any]


@dataclass(frozen=True)
class Layout:
    """Where a table stood in its file, and how the file was written."""

    header_rows: tuple[int, ...] = ()
    skipped_rows: tuple[int, ...] = ()  # titles and notes above the header
    notes: str = ""  # the text of those rows
    # Under a header of several rows, each row's own title finds a column too.
    other_titles: Mapping[int, Sequence[str]] = field(default_factory=dict)
    delimiter: str = ""
    decimal: str | None = None  # the sign that the user gave, for columns that do not show theirs
    hides_percent: bool = False  # whether a cell that is shown as 70% arrives as 0.7


@dataclass(frozen=True)
class NumberStyle:
    """How a column's numbers are written."""

    decimal: str  # "point", "comma", "both", or "" if no cell has had either
    unit: str


@dataclass(frozen=True, slots=True)
class Formatted:
    """A workbook's number, date or time with the format in which it was shown."""

    value: Any
    number_format: str | int  # its code, or the number of one of Excel's own
    is_percent: bool = False  # 0.7 is shown as 70%
    suffix: str = ""  # such as " wt%", where the format only puts that behind the number

    def __str__(self) -> str:
        return f"{100 * self.value:.15g}%" if self.is_percent else f"{self.value}{self.suffix}"


@dataclass(frozen=True)
class Table:
    """Cells are text, or native values from a typed format; None and NaN are gaps."""

    name: str  # for messages
    header: list[str]
    columns: list[Column]
    rows: Sequence[int]  # as a spreadsheet numbers them
    faults: Mapping[int, str]  # rows that could not be split into cells, by their numbers
    path: Path | None = None
    layout: Layout = field(default_factory=Layout)
    styles: dict[int, NumberStyle] = field(default_factory=dict)  # shared by a file's pages
    frame: Any = None  # the pandas frame that the table came from
    kinds: Sequence[Any] = ()  # each column's Python or Arrow type, where cells may not show it

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.find(name)]

    @property
    def short_name(self) -> str:
        """Without its folders, for what others may see."""
        return self.path.name if self.path else self.name

    @property
    def column_kinds(self) -> Sequence[Any]:
        return self.kinds or [None] * len(self.columns)

    def matches(self, name: str) -> list[int]:
        """The columns called `name`; failing that, those that differ only in case or spacing."""
        exact = [n for n, title in enumerate(self.header) if title == name]
        wanted, others = fold(name), self.layout.other_titles.items()
        return (
            exact
            or [n for n, title in enumerate(self.header) if fold(title) == wanted]
            or [n for n, titles in others if wanted in map(fold, titles)]
        )

    def title(self, name: str) -> str:
        """`name` as the table spells it."""
        index = self.find(name)
        spellings = [self.header[index], *self.layout.other_titles.get(index, ())]
        return next(title for title in spellings if fold(title) == fold(name))

    def find(self, name: str) -> int:
        found = self.matches(name)
        if len(found) > 1:
            raise TableError(f"{self.name} has {len(found)} columns called '{name}'; rename one.")
        if not found:
            starting = [title for title in self.header if fold(title).startswith(fold(name))]
            hint = nearest(name, self.header) or nearest(name, starting, cutoff=0)
            raise TableError(f"{self.name} has no column '{name}'.{hint} {self.list_columns()}")
        return found[0]

    def list_columns(self) -> str:
        titles = [shorten(title) for title in self.header if title]
        return f"Its columns are {', '.join(titles[:30])}{', ...' if len(titles) > 30 else '.'}"

    def take(self, indices: Sequence[int]) -> "Table":
        at = np.asarray(indices, int)
        columns: list[Column] = [
            column[at] if isinstance(column, np.ndarray) else [column[n] for n in indices]
            for column in self.columns
        ]
        frame = None if self.frame is None else self.frame.iloc[list(indices)]
        return replace(self, columns=columns, rows=[self.rows[n] for n in indices], frame=frame)

    def with_polymers_as_text(self) -> "Table":
        """Return the table with any `Polymer` or RDKit molecule in it as text, for output."""
        if self.path:  # a file holds no such objects
            return self
        columns: list[Column] = [
            [text_of(cell) if isinstance(cell, Polymer | Chem.Mol) else cell for cell in column]
            for column in self.columns
        ]
        return replace(self, columns=columns)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns: dict[int, Any] = dict(enumerate(map(stored_values, self.columns)))
        for index in (index for index, kind in enumerate(self.kinds) if kind is bool):
            flags = pd.array(columns[index], "boolean")
            columns[index] = flags if flags.isna().any() else flags.to_numpy(bool)
        return pd.DataFrame(columns).set_axis(self.header, axis=1)

    @classmethod
    def join(cls, pages: "Sequence[Table]") -> "Table":
        """Pages of one table, one under the other."""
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
    def of_rows(cls, rows: Sequence[Mapping[str, Any]]) -> "Table":
        return cls.of({title: [row[title] for row in rows] for title in rows[0]})

    @classmethod
    def of(cls, columns: Mapping[str, Column], name: str = "the input") -> "Table":
        """A table made in memory. Its rows are numbered from 1."""
        lengths = {len(column) for column in columns.values()}
        if len(lengths) != 1:
            raise TableError(f"The columns of {name} must all have one length.")
        return cls(name, list(columns), list(columns.values()), range(1, lengths.pop() + 1), {})


def stored_values(column: Column) -> Column:
    """Return the cells without their formats."""
    if isinstance(column, np.ndarray) or Formatted not in set(map(type, column)):
        return column
    return [cell.value if isinstance(cell, Formatted) else cell for cell in column]


def as_text(cell: Any) -> str:
    """A cell as text without stray spaces; "" for a gap."""
    if isinstance(cell, str):
        return cell.strip().strip("\u200b\ufeff")
    if isinstance(cell, float | np.floating):
        return "" if np.isnan(cell) else str(cell).removesuffix(".0")
    return "" if cell is None else text_of(cell)
