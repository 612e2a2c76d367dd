"""A table with the columns that were computed for it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from polyloop.arrays import Array
from polyloop.tables.description import TableReading
from polyloop.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Annotated:
    """A table and the columns computed for its rows."""

    source: Table
    added: Table
    reading: TableReading | None = None
    assumed: Sequence[str] = ()  # of the polymers of this page and those before it

    def good(self) -> list[int]:
        """The places of the rows that have no error."""
        return [place for place, error in enumerate(self.added["error"]) if not error]

    def values(self) -> Array:
        """(rows, columns): the results without the errors."""
        return np.column_stack(self.added.columns[:-1])

    def take(self, places: Sequence[int]) -> "Annotated":
        return replace(self, source=self.source.take(places), added=self.added.take(places))

    @classmethod
    def join(cls, pages: "Iterable[Annotated]") -> "Annotated":
        sources, added, readings = zip(
            *((p.source, p.added, p.reading) for p in pages), strict=True
        )
        return cls(Table.join(sources), Table.join(added), readings[0])

    def table(self) -> Table:
        header = [*self._input_titles(), *self.added.header]
        columns = self.source.columns + self.added.columns
        kinds = [*self.source.column_kinds, *self.added.column_kinds]
        return replace(self.source, header=header, columns=columns, kinds=kinds)

    def frame(self) -> "pd.DataFrame":
        """The result, with the index and the types of the input if that was a frame."""
        import pandas as pd

        given = self.source.frame
        if given is None:
            given = self.source.to_frame()
        labels = self.source.header if self.source.frame is None else given.columns
        titles = zip(labels, self.source.header, self._input_titles(), strict=True)
        given = given.set_axis([label if old == new else new for label, old, new in titles], axis=1)
        frame = pd.concat([given, self.added.to_frame().set_axis(given.index)], axis=1)
        if self.reading:
            frame.attrs["reading"] = asdict(self.reading)  # plain, as pandas saves it with Parquet
        return frame

    def _input_titles(self) -> list[str]:
        """An input column keeps its cells even where a result takes its name."""
        ours, taken = set(self.added.header), {*self.added.header, *self.source.header}
        titles = []
        for title in self.source.header:
            renamed = title
            while title in ours and renamed in taken:
                renamed += "_input"
            titles.append(renamed)
        return titles
