"""From a table's rows to their polymers."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from polyloop.errors import PolymerError, TableError, fold
from polyloop.features.molecules import unsupported_reason
from polyloop.polymer.notation.reading import assumptions
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.progress import log
from polyloop.tables.description import TableReading
from polyloop.tables.numbers import is_number
from polyloop.tables.roles.comonomers import compose
from polyloop.tables.roles.roles import RoleOptions, Roles, decide_roles
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import Holds, holds, mark_of


@dataclass(frozen=True)
class ReadOptions(RoleOptions):
    """How to read a table's polymers."""

    strict: bool = False

    def locate(self, table: Table, used: Collection[int] = ()) -> Roles:
        """Where the polymers are. The first page of a long table decides for all."""
        return replace(decide_roles(table, self, used), implicit_ends=self.implicit_ends)

    def texts(self, table: Table, roles: Roles | None = None) -> tuple[list[str], dict[int, str]]:
        """Each row's polymer as text, and by index the rows that are already known to be bad."""
        if roles is None:
            announce(table, roles := self.locate(table), {})
        faults = {n: table.faults[row] for n, row in enumerate(table.rows) if row in table.faults}
        if roles.polymers is None:
            texts, causes = compose(table, roles)
            return texts, causes | faults
        return list(map(as_text, table.columns[roles.polymers])), faults

    def parse(self, texts: Sequence[str], known: Mapping[str, Polymer]) -> list[Polymer | str]:
        """Return each text's polymer, or what is wrong with it. `known` ones are not read again."""
        found: dict[str, Polymer | str] = {}
        for text in dict.fromkeys(texts):
            try:
                found[text] = known.get(text) or Polymer(text, implicit_ends=self.implicit_ends)
            except PolymerError as error:
                found[text] = str(error)
        return [found[text] for text in texts]

    def sample(self, table: Table, count: int, seed: int, only: str = "") -> list[Polymer]:
        """Draw up to `count` distinct readable polymers. `only` is a `homopolymers_only`."""
        texts = list(dict.fromkeys(self.texts(table)[0]))
        order = np.random.default_rng(seed).permutation(len(texts))[: 3 * count]
        parsed = (self.parse([texts[n]], {})[0] for n in order)
        good = (p for p in parsed if isinstance(p, Polymer) and not unsupported_reason(only, p))
        return list(islice(good, count))


def given_polymers(table: Table, roles: Roles) -> dict[str, Polymer]:
    """Return, by their texts, the cells of the polymer column that are `Polymer`s already."""
    cells = () if roles.polymers is None else table.columns[roles.polymers]
    return {cell.written: cell for cell in cells if isinstance(cell, Polymer)}


def announce(table: Table, roles: Roles, others: Mapping[int, str]) -> TableReading:
    """Say how the table is read, unless it is only some polymers that the user has typed."""
    found = TableReading.of(table, roles, others)
    if len(table.header) > 1 or table.path or table.layout.delimiter:
        log.log(logging.WARNING if found.skipped_rows else logging.INFO, "%s", found)
    return found


def say_assumptions(texts: Iterable[str], said: set[str]) -> None:
    """Tell the user what is taken for granted in some polymers, unless it has been `said`."""
    unsure = {text for text in texts if "*" not in text or " " in text}
    for assumed in sorted({each for text in unsure for each in assumptions(text)} - said):
        log.warning("%s", assumed)
        said.add(assumed)


def check_one_table(table: Table, roles: Roles) -> None:
    """Refuse a header further down with other titles: its columns would be taken for these."""
    for column in roles.unit_columns[:1] if table.layout.header_rows else ():
        own = {fold(title) for title in table.layout.other_titles.get(column, ())}
        own.add(fold(table.header[column]))
        for index, text in enumerate(map(as_text, table.columns[column])):
            if "*" in text or not text or len(text) > 60:
                continue
            if fold(text) in own or (holds(text) == Holds.POLYMERS and not mark_of(text)):
                row = (fold(as_text(each[index])) for each in table.columns)
                others = [
                    cell
                    for n, cell in enumerate(row)
                    if cell and n != column and n not in table.matches(cell)
                ]
                if others and not any(map(is_number, others)):
                    raise TableError(
                        f"A second table with other titles begins in row {table.rows[index]} of "
                        f"{table.name}; put each in a file or a sheet of its own."
                    )
