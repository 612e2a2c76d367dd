"""What a lab has measured so far and what it has begun, from one table or several."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from polyloop.arrays import concatenate
from polyloop.data.conditions import ScaledCondition
from polyloop.data.dataset import Fault, Inputs
from polyloop.data.units import same_unit
from polyloop.errors import TableError
from polyloop.graph.batch import PolymerBatch
from polyloop.polymer.polymer import Polymer
from polyloop.tables.conditions import condition_source, read_conditions
from polyloop.tables.faults import report
from polyloop.tables.limits import ranges_in
from polyloop.tables.numbers import style_of
from polyloop.tables.reading import ReadOptions, announce, given_polymers
from polyloop.tables.roles.roles import Roles
from polyloop.tables.table import Column, NumberStyle, Table, as_text

_POLYMER = "polymer"


def _polymers(table: Table, reading: ReadOptions, roles: Roles) -> list[Polymer | Fault]:
    """Read each row's polymer."""
    texts, causes = reading.texts(table, roles)
    parsed = reading.parse(texts, given_polymers(table, roles), roles.monomers)
    return [
        each
        if isinstance(each := causes.get(n, found), Polymer)
        else Fault(table.rows[n], texts[n], each)
        for n, found in enumerate(parsed)
    ]


def rows_of(
    tables: Sequence[tuple[Table, ReadOptions]],
    targets: Sequence[str],
    conditions: Sequence[ScaledCondition],
) -> Inputs:
    """Return every row of some tables that can be read, whether it has values or not."""
    found = list[Polymer]()
    parts = [{c.name: np.zeros(0, object if c.is_molecule else float) for c in conditions}]
    for table, reading in tables:
        titles = [*targets, *(each.name for each in conditions)]
        roles = reading.locate(table, [n for title in titles for n in table.matches(title)])
        polymers = _polymers(table, reading, roles)
        texts = [each.written if isinstance(each, Polymer) else "" for each in polymers]
        sources = [condition_source(each, table, texts, {}) for each in conditions]
        values, faults = read_conditions(conditions, sources, reading.notation.names)
        good = {n: p for n, p in enumerate(polymers) if isinstance(p, Polymer) and n not in faults}
        found += good.values()
        parts.append({name: each[list(good)] for name, each in values.items()})
    return Inputs(PolymerBatch(found), concatenate(parts))


def joined(
    tables: Sequence[tuple[Table, ReadOptions]], titles: Sequence[str]
) -> tuple[Table, ReadOptions]:
    """Put the polymers of some tables, and their columns of these `titles`, into one table.

    Each is read in its own way, since a batch that comes back is laid out unlike a lab's sheet.
    """
    first, how = tables[0]
    titles = [first.title(title) for title in titles]
    units = [style_of(first, first.find(title)).unit for title in titles]
    pages = []
    for table, reading in tables:
        announce(table, roles := reading.locate(table, list(map(table.find, titles))), {})
        polymers = _polymers(table, reading, roles)
        report(table.name, [each for each in polymers if isinstance(each, Fault)], reading.strict)
        columns = [polymers, *map(partial(_plain_cells, table), titles, units, strict=True)]
        page = Table(table.name, [_POLYMER, *titles], columns, table.rows, {})
        pages.append(page.take([n for n, p in enumerate(polymers) if isinstance(p, Polymer)]))
    styles = {place: NumberStyle("point", unit) for place, unit in enumerate(units, 1)}
    name = " and ".join(table.name for table, _ in tables)
    whole = replace(Table.join(pages), name=name, styles=styles)
    return whole, ReadOptions(polymer_column=_POLYMER, names=how.names, strict=how.strict)


def _plain_cells(table: Table, title: str, unit: str) -> Column:
    """Return a column with its numbers free of its table's style. Other cells stay as they are."""
    place = table.find(title)
    if (own := style_of(table, place).unit) and not same_unit(own, unit):
        raise TableError(f"{table.name} gives '{title}' in {own}, unlike the first table.")
    read, cells = ranges_in(table, place), list[Any](map(as_text, table.columns[place]))
    for row in np.flatnonzero(~np.isnan(read.values)).tolist():
        value, low, high = (float(each[row]) for each in read[:3])
        limit = f"{'>' if high == np.inf else '<'}{value}"
        cells[row] = value if low == high else limit if np.isinf(high - low) else f"{low} to {high}"
    return cells
