"""Adding computed columns to a table, row for row, whatever is wrong with some rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from polyloop.arrays import Array
from polyloop.parallel import chunks, side_by_side
from polyloop.polymer.polymer import Polymer
from polyloop.progress import log
from polyloop.tables.faults import Fault, report
from polyloop.tables.reading import Reading
from polyloop.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


MAX_MESSAGES = 200  # the error column has the rest


@dataclass(frozen=True)
class Job:
    """A computation on polymers. Its functions travel to other processes."""

    title: str
    columns: Sequence[str]
    # Good rows' polymers and their rows of `given`, to (rows, columns).
    compute: Callable[[Sequence[Polymer], Array], Array]
    characters: int  # as much polymer text as makes a third of a second's work
    objection: Callable[[Polymer], str] | None = None  # why a polymer cannot be taken, or ""
    dtype: type = np.float64  # object for text


@dataclass(frozen=True)
class Annotated:
    """A table and the columns computed for its rows."""

    source: Table
    added: Table

    def good(self) -> list[int]:
        """The places of the rows that have no error."""
        return [place for place, error in enumerate(self.added["error"]) if not error]

    def values(self) -> Array:
        """(rows, columns): the results without the errors."""
        return np.column_stack(self.added.columns[:-1])

    def table(self) -> Table:
        header = [*self._input_titles(), *self.added.header]
        return replace(self.source, header=header, columns=self.source.columns + self.added.columns)

    def frame(self) -> "pd.DataFrame":
        """The result, with the index and the types of the input if that was a frame."""
        import pandas as pd

        given = self.source.frame
        if given is None:
            given = self.source.to_frame()
        labels = self.source.header if self.source.frame is None else given.columns
        titles = zip(labels, self.source.header, self._input_titles(), strict=True)
        given = given.set_axis([label if old == new else new for label, old, new in titles], axis=1)
        return pd.concat([given, self.added.to_frame().set_axis(given.index)], axis=1)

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


def annotate(
    table: Table,
    reading: Reading,
    job: Job,
    n_jobs: int | None,
    given: Callable[[list[str]], tuple[Array, Mapping[int, str]]] | None = None,
) -> Annotated:
    """Run `job` on each row. `given` gives the rows' further inputs, and their faults by place."""
    texts, known = reading.texts(table)
    extras, lacking = given(texts) if given else (np.empty((len(texts), 0)), {})
    runs = chunks((len(text) + 5 for text in texts), job.characters)
    causes = [known.get(place) or lacking.get(place, "") for place in range(len(texts))]
    tasks = [(texts[run], extras[run], causes[run]) for run in runs]
    results: Array = np.full(
        (len(texts), len(job.columns)), "" if job.dtype is object else np.nan, job.dtype
    )
    done = side_by_side(partial(_run, reading, job), tasks, n_jobs, job.title, brief=True)
    for run, (values, errors) in zip(runs, done, strict=True):
        causes[run] = errors
        results[run][[not error for error in errors]] = values

    faults = [Fault(table.rows[n], texts[n], cause) for n, cause in enumerate(causes) if cause]
    report(table.name, faults[:MAX_MESSAGES], reading.strict)
    if len(faults) > MAX_MESSAGES:
        log.warning(
            "%s more bad rows are explained in the error column.", f"{len(faults) - MAX_MESSAGES:,}"
        )
    added = Table.of({**dict(zip(job.columns, results.T, strict=True)), "error": causes})
    return Annotated(table, added)


def _run(
    reading: Reading, job: Job, task: tuple[list[str], Array, list[str]]
) -> tuple[Array, list[str]]:
    """The results of a chunk's good rows, and each row's error."""
    texts, extras, errors = task
    good, places = [], []
    for place, polymer in enumerate(reading.parse(texts)):
        if isinstance(polymer, str):
            errors[place] = polymer if texts[place] or not errors[place] else errors[place]
        elif not errors[place]:
            errors[place] = job.objection(polymer) if job.objection else ""
            if not errors[place]:
                good.append(polymer)
                places.append(place)
    return job.compute(good, extras[places]) if good else np.empty((0, len(job.columns))), errors
