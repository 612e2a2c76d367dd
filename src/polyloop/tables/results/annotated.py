"""A table with the columns that were computed for it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
lazy import pandas as pd

from polyloop.arrays import Array, Arrays, concatenate
from polyloop.data.prediction import Prediction
from polyloop.errors import TableError
from polyloop.options import pick
from polyloop.tables.description import TableReading
from polyloop.tables.results.jobs import UNITS
from polyloop.tables.table import Column, Table
lazy from polyloop.tables.results.polymer_frame import PolymerFrame


@dataclass(frozen=True)
class Annotated:
    """A table, and the results for its rows. They become columns only on their way out."""

    source: Table
    results: Arrays  # each has a row for each of the table's; "error" is "" in a good one
    as_columns: Callable[[Arrays], Mapping[str, Column]] = dict
    reading: TableReading | None = None
    assumed: Sequence[str] = ()  # of the polymers of this page and those before it

    @property
    def is_good(self) -> Array:
        """Whether each row has no error."""
        return np.asarray(self.results["error"] == "", bool)

    @property
    def units(self) -> list[str]:
        """The repeat units of each row, or "" where they are not shown."""
        return self.results[UNITS].tolist() if UNITS in self.results else [""] * len(self.source)

    @property
    def prediction(self) -> Prediction:
        """The results of a `prediction_job`."""
        return pick(Prediction, self.results)

    @cached_property
    def added(self) -> Table:
        """The results as columns. A list holds text; an array of objects, flags with gaps."""
        columns: dict[str, Column] = {UNITS: self.units} if UNITS in self.results else {}
        columns |= self.as_columns({k: each for k, each in self.results.items() if k != UNITS})
        columns |= {"error": self.results["error"].tolist()} if "error" in self.results else {}
        kinds = [
            (bool if each.dtype == object else None) if isinstance(each, np.ndarray) else str
            for each in columns.values()
        ]
        return replace(Table.of(columns), kinds=kinds)

    def take(self, places: Sequence[int]) -> Annotated:
        """Return some of the rows."""
        results = {name: each[np.array(places, int)] for name, each in self.results.items()}
        return replace(self, source=self.source.take(places), results=results)

    def with_columns(self, **added: Array) -> Annotated:
        """Return the same rows with more results, which become the last columns before `error`."""

        def as_columns(results: Arrays) -> dict[str, Column]:
            own = {
                n: results[n].tolist() if a.dtype == object else results[n]
                for n, a in added.items()
            }
            return {**self.as_columns(results), **own}

        return replace(self, results={**self.results, **added}, as_columns=as_columns)

    def respelled(self, spell: Callable[[str], str]) -> Annotated:
        """Return the same rows, with the options in their errors in a front end's spelling."""
        errors = [error and spell(error) for error in self.results["error"]]
        return replace(self, results={**self.results, "error": np.array(errors, object)})

    @classmethod
    def join(cls, pages: Iterable[Annotated]) -> Annotated:
        """Put the pages of one table one under the other."""
        pages = list(pages)
        results = concatenate([page.results for page in pages])
        return replace(pages[-1], source=Table.join([p.source for p in pages]), results=results)

    def table(self) -> Table:
        """Return the input's columns and the results as one table."""
        header = [*self._input_titles(), *self.added.header]
        columns = self.source.columns + self.added.columns
        kinds = [*self.source.column_kinds, *self.added.column_kinds]
        return replace(self.source, header=header, columns=columns, kinds=kinds)

    def frame(self) -> pd.DataFrame:
        """Return `table` as a frame, with the index and the types of the input if that was one."""
        given = self.source.to_frame() if self.source.frame is None else self.source.frame
        labels = self.source.header if self.source.frame is None else given.columns
        titles = zip(labels, self.source.header, self._input_titles(), strict=True)
        given = given.set_axis([label if old == new else new for label, old, new in titles], axis=1)
        added = self.added.to_frame().set_axis(given.index)
        frame = PolymerFrame(pd.concat([given, added], axis=1))
        if self.reading:
            frame.attrs["reading"] = asdict(self.reading)  # plain, as pandas saves it with Parquet
        return frame

    def _input_titles(self) -> list[str]:
        """Rename the input's columns whose titles a result takes, so that they keep their cells."""
        ours, taken = set(self.added.header), {*self.added.header, *self.source.header}
        titles = []
        for title in self.source.header:
            renamed = title
            while title in ours and renamed in taken:
                renamed += "_input"
            titles.append(renamed)
        return titles


@dataclass
class RowCount:
    """The rows, and the good rows, of the pages that have streamed past."""

    rows: int = 0
    good: int = 0

    def of(self, pages: Iterable[Annotated]) -> Iterator[Annotated]:
        """Yield `pages`, and count their rows."""
        for page in pages:
            self.rows += len(page.source)
            self.good += int(page.is_good.sum())
            yield page

    def absorb(self, other: RowCount) -> None:
        """Add the counts of another part of the table."""
        self.rows, self.good = self.rows + other.rows, self.good + other.good

    def check(self) -> None:
        """Refuse a table in which no row was good."""
        if not self.good:
            raise TableError("No row was good.")
