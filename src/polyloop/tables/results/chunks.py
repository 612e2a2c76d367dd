"""Taking from a table's pages all that a job needs, in a form that can go to a worker."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from polyloop.arrays import Array, Arrays
from polyloop.polymer.polymer import Polymer
from polyloop.tables.conditions import (
    condition_source,
    fixed_values,
    read_conditions,
)
from polyloop.tables.description import TableReading
from polyloop.tables.lengths import column_lengths, column_masses, mass_column
from polyloop.tables.reading import (
    ReadOptions,
    announce,
    check_one_table,
    given_polymers,
    say_assumptions,
    say_units,
)
from polyloop.tables.results.jobs import Job
from polyloop.tables.roles.roles import Roles
from polyloop.tables.table import Table


class Chunk(NamedTuple):
    """Some rows of a table, as they go to a worker. It reads their polymers."""

    texts: list[str]
    known: Mapping[str, Polymer]  # those that were given as objects, by their texts
    condition_values: Arrays
    lengths: Array  # (rows, 2): the degree of polymerization and Mn, from columns; or NaN
    causes: list[str]  # what is already known to be wrong with each row
    monomers: bool  # whether a SMILES without ends is a monomer
    with_units: bool  # whether the results are to have each polymer's repeat units

    def keys(self) -> Iterator[Hashable]:
        """Yield, for each row, all that its results depend on."""
        columns = [*self.lengths.T, *self.condition_values.values()]
        # As bits, since one NaN does not equal another.
        exact = (c if c.dtype == object else c.astype(float).view(np.int64) for c in columns)
        return zip(self.texts, self.causes, *(each.tolist() for each in exact), strict=True)

    def take(self, rows: list[int]) -> Chunk:
        """Return some of the rows."""
        texts, causes = [self.texts[n] for n in rows], [self.causes[n] for n in rows]
        known = {text: self.known[text] for text in texts if text in self.known}
        values = {name: each[rows] for name, each in self.condition_values.items()}
        return Chunk(
            texts, known, values, self.lengths[rows], causes, self.monomers, self.with_units
        )


@dataclass
class PageReader:
    """Turns each page into a `Chunk`. The first page decides how all are read, and that is said."""

    reading: ReadOptions
    job: Job
    fixed: Mapping[str, Any]  # the values of conditions that hold for all rows
    roles: Roles | None = None
    described: TableReading | None = None
    assumed: set[str] = field(default_factory=set)  # of the polymers so far
    _mn: tuple[int, float] | None = None
    _with_units: bool = False
    _has_told_units: bool = False

    @classmethod
    def of(cls, reading: ReadOptions, job: Job, conditions: Mapping[str, Any] | None) -> PageReader:
        """Prepare for a table. `conditions` hold for all rows; the job's others are columns."""
        return cls(
            reading.with_names(job.names), job, fixed_values(job.conditions, conditions or {})
        )

    def read(self, page: Table) -> Chunk:
        """Return all rows of the next page."""
        reading, conditions = self.reading, self.job.conditions
        used = [n for each in conditions for n in page.matches(each.name)]
        roles = self.roles = self.roles or reading.locate(page, used)
        check_one_table(page, roles)
        texts, known = reading.texts(page, roles)
        sources = [condition_source(each, page, texts, self.fixed) for each in conditions]
        values, lacking = read_conditions(conditions, sources, reading.notation.names)
        given = given_polymers(page, roles)
        built = reading.built(texts, given, roles.monomers)
        if self.job.answers_to_length and not self.described:
            self._mn = mass_column(page, used)
        masses, unread = column_masses(page, self._mn)
        if not self.described:
            pairs = zip(conditions, sources, strict=True)
            others = {source.place: each.role for each, source in pairs if source.table is page}
            others |= {self._mn[0]: "molar mass"} if self._mn else {}
            self.described, self._with_units = announce(page, roles, others), any(built)
        elif not (self._with_units or self._has_told_units) and (first := next(built, None)):
            say_units(chain([first], built))  # too late for another column
            self._has_told_units = True
        say_assumptions(texts, self.assumed, reading.notation.names)
        lengths, lacking = np.column_stack([column_lengths(page), masses]), unread | lacking
        causes = [known.get(place) or lacking.get(place, "") for place in range(len(page))]
        return Chunk(texts, given, values, lengths, causes, roles.monomers, self._with_units)
