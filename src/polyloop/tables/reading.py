"""Turning a table's rows into polymers, and telling the user how that was done."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from polyloop.errors import PolymerError, TableError, fold, shorten
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.bulk_reading import read_in_bulk
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.notation.detection import assumptions, is_built
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.progress import log
from polyloop.tables.description import TableReading
from polyloop.tables.numbers import is_number
from polyloop.tables.roles.comonomers import compose
from polyloop.tables.roles.mechanisms import with_mechanisms
from polyloop.tables.roles.ratios import with_ratio
from polyloop.tables.roles.roles import RoleOptions, Roles, decide_roles
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import Holds, holds, mark_of

MAX_BUILT = 10  # the most recipes whose units are given in messages
_MOST_TRIED = 200  # bad texts on one page, in search of a recipe


@dataclass(frozen=True)
class ReadOptions(RoleOptions):
    """All the options for reading a table, with the steps that lead from its rows to polymers.

    Attributes
    ----------
    strict : bool
        Whether the first bad row raises `TableError`. The other options are inherited.
    """

    strict: bool = False

    def locate(self, table: Table, used: Collection[int] = ()) -> Roles:
        """Decide which columns give the polymers, other than the `used` ones.

        For a long table, call this on the first page and keep the result for the others.
        """
        return decide_roles(table, self, used)

    def with_names(self, remembered: Mapping[str, str]) -> ReadOptions:
        """Return these options with the names that a model has `remembered`, below their own."""
        return replace(self, names=self.notation.names.before(remembered)) if remembered else self

    def texts(self, table: Table, roles: Roles | None = None) -> tuple[list[str], dict[int, str]]:
        """Return each row's polymer as text, and the faults found so far by row index.

        If `roles` is not given, the columns are located here.
        """
        roles = roles or self.locate(table)
        faults = {n: table.faults[row] for n, row in enumerate(table.rows) if row in table.faults}
        if roles.polymers is None:
            texts, causes = compose(table, roles)
        else:
            texts, causes = list(map(as_text, table.columns[roles.polymers])), {}
        if roles.ratios is not None:
            how = roles.basis == "weight", roles.polymers is None
            for index, ratio in enumerate(map(as_text, table.columns[roles.ratios])):
                try:
                    texts[index] = texts[index] and with_ratio(texts[index], ratio, *how)
                except PolymerError as error:
                    texts[index], causes[index] = "", str(error)
        if roles.mechanism != "":
            texts = with_mechanisms(texts, table, roles.mechanism, self.notation)
        return texts, causes | faults

    def parse(
        self, texts: Sequence[str], known: Mapping[str, Polymer], monomers: bool
    ) -> list[Polymer | str]:
        """Return each text's polymer, or its error message. Texts in `known` are not parsed.

        `monomers` is what the table's `Roles` say.
        """
        ends, names = self.implicit_ends, self.notation.names
        found: dict[str, Polymer | str] = {text: known[text] for text in texts if text in known}
        unread = [text for text in dict.fromkeys(texts) if text not in found]
        found |= read_in_bulk([text for text in unread if text not in names] if names else unread)
        for text in (text for text in unread if text not in found):
            try:
                found[text] = Polymer(text, implicit_ends=ends, monomers=monomers, names=names)
            except PolymerError as error:
                found[text] = str(error)
        return [found[text] for text in texts]

    def built(
        self, texts: Iterable[str], known: Mapping[str, Polymer], monomers: bool
    ) -> Iterator[tuple[str, Polymer]]:
        """Yield each distinct text whose units come from monomers or rules, with its polymer.

        `known` and `monomers` are as for `parse`.
        """
        notation, errors = self.notation, 0
        for text in (text for text in dict.fromkeys(texts) if text and is_built(text, notation)):
            if isinstance(polymer := self.parse([text], known, monomers)[0], Polymer):
                yield text, polymer
            elif (errors := errors + 1) > _MOST_TRIED:
                return

    def sample(self, table: Table, count: int, seed: int, only: str = "") -> list[Polymer]:
        """Draw up to `count` distinct readable polymers at random.

        If `only` names a method that is limited to homopolymers, draw only those that it takes.
        """
        announce(table, roles := self.locate(table), {})
        texts = list(dict.fromkeys(self.texts(table, roles)[0]))
        order = np.random.default_rng(seed).permutation(len(texts))[: 3 * count]
        parsed = (self.parse([texts[n]], {}, roles.monomers)[0] for n in order)
        good = (p for p in parsed if isinstance(p, Polymer) and not unsupported_reason(only, p))
        return list(islice(good, count))


def given_polymers(table: Table, roles: Roles) -> dict[str, Polymer]:
    """Return the cells of the polymer column that are `Polymer` objects already, by their texts."""
    cells = () if roles.polymers is None else table.columns[roles.polymers]
    return {cell.written: cell for cell in cells if isinstance(cell, Polymer)}


def announce(table: Table, roles: Roles, others: Mapping[int, str]) -> TableReading:
    """Return how the table is read, and log it unless the input is a bare list of polymers."""
    found = TableReading.of(table, roles, others)
    is_bare = not (len(table.header) > 1 or table.path or table.layout.delimiter)
    if not (is_bare or table.layout.is_ours):
        log.log(logging.WARNING if found.skipped_rows else logging.INFO, "%s", found)
    return found


def say_assumptions(texts: Iterable[str], said: set[str], own: LabNames) -> None:
    """Warn of what is assumed in reading `texts`. Skip the warnings in `said`, and add the rest."""
    unsure = {text for text in texts if "*" not in text or " " in text or "+" in text}
    for assumed in sorted({each for text in unsure for each in assumptions(text, own)} - said):
        log.warning("%s", assumed)
        said.add(assumed)


def say_units(built: Iterator[tuple[str, Polymer]]) -> None:
    """Tell the user the first few units that were `built`, where no column shows them."""
    for text, polymer in islice(built, MAX_BUILT):
        log.info("Built %s from %s.", polymer.units, shorten(text, 100))
    if next(built, None):
        log.info("More units were built; `polyloop.canonicalize` lists them all.")


def check_one_table(table: Table, roles: Roles) -> None:
    """Refuse a second header with other titles further down, whose columns would be misread."""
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
