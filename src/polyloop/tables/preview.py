"""Showing how a table is read before it is used: its roles, its first rows and its bad rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from polyloop.data.dataset import Fault
from polyloop.data.targets import TargetColumn
from polyloop.errors import TableError
from polyloop.options import as_list
from polyloop.polymer.polymer import Polymer
from polyloop.tables.categories import is_gap
from polyloop.tables.description import TableReading
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.tables.numbers import is_numeric
from polyloop.tables.reading import ReadOptions
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import is_label, names_property

FIRST_ROWS, FIRST_COLUMNS = 6, 200


@dataclass
class Preview:
    """What is known of a table's reading. If that stopped at an `error`, it is only a part."""

    roles: dict[str, str]  # by title, as in `TableReading`
    first: Sequence[Polymer | str] = ()  # each of the first rows' polymer, or what is wrong with it
    reading: TableReading | None = None
    targets: Sequence[TargetColumn] = ()
    usable: int | None = None  # rows that a model can learn from
    faults: Sequence[Fault] = field(default_factory=list)  # rows and cells that are left out
    error: str = ""


def preview(
    table: Table, targets: Sequence[str] | None, how: ReadOptions, selection: SelectOptions
) -> Preview:
    """Read a table as training would. If `targets` is None, the likely ones are taken.

    With no target, only the polymers of the first rows are read.
    """
    chosen = {
        "polymer": how.polymer_column,
        "share": how.fraction_column,
        "target": targets,
        "condition": selection.feature_column,
        "molecule": selection.molecule_column,
    }
    found = Preview({title: role for role, titles in chosen.items() for title in as_list(titles)})
    try:
        others = {table.find(t): r for t, r in found.roles.items() if r not in ("polymer", "share")}
        roles, head = how.locate(table, others), table.take(range(len(table))[:FIRST_ROWS])
        found.reading = TableReading.of(table, roles, others)
        if targets is None:
            targets = _likely_targets(table, found.reading)
        found.roles = dict(found.reading.roles) | dict.fromkeys(targets, "target")
        texts, causes = how.texts(head, roles)
        parsed = how.parse(texts, {}, roles.monomers)
        found.first = [causes.get(n, each) for n, each in enumerate(parsed)]
        if targets:
            read = read_measurements(table, targets, how, selection)
            faults = sorted([*read.left_out, *read.bad_cells], key=lambda fault: fault.row)
            found = replace(found, reading=read.reading, roles=dict(read.reading.roles))
            found.targets, found.usable = read.dataset.columns, len(read.dataset)
            found.faults = faults
    except TableError as error:
        found.error = str(error)
    return found


def _likely_targets(table: Table, reading: TableReading) -> list[str]:
    """List the free columns that are titled as properties, or else the only one of numbers."""
    titles = table.header[:FIRST_COLUMNS]
    free = [t for t in titles if t not in reading.roles and len(table.matches(t)) == 1]
    cells = {t: [text for text in map(as_text, table[t]) if not is_gap(text)] for t in free}
    if named := [title for title in free if names_property(title) and len(cells[title]) > 1]:
        return named
    numeric = [
        title
        for title, texts in cells.items()
        if not is_label(title) and 2 * sum(map(is_numeric, texts)) > len(texts)
    ]
    return numeric if len(numeric) == 1 else []
