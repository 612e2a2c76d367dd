"""Reading the table in which a lab lists its own names for monomers and polymers."""

from collections.abc import Mapping
from dataclasses import replace

from polyloop.errors import PolyloopError, TableError, shorten
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.notation.detection import looks_like_polymer
from polyloop.polymer.notation.own_names import lab_names
from polyloop.polymer.notation.unmarked import looks_like_molecule
from polyloop.runtime.files import PathLike
from polyloop.tables.files.layout import FileOptions
from polyloop.tables.files.read import read_table
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import is_common_title, words_of

_SHORT = {"abbreviation", "abbreviations", "abbr", "acronym", "code", "short", "id", "label"}
_STRUCTURE = {"smiles", "psmiles", "bigsmiles", "structure", "polymer"}
_OTHER_TITLES = {"meaning", "means", "for", "full", "stands", "our", "ours", "chemical", "cas"}


def read_names(given: PathLike | Mapping[str, str] | None) -> LabNames:
    """Return a lab's names from a mapping, or from a table with a name and a structure in each row.

    Without titles that say otherwise, the names are in the first column and what they stand for is
    in the second.
    """
    if given is None or isinstance(given, Mapping):
        return lab_names(given)
    table = _with_titles(read_table(given, FileOptions(header_row=0)))
    if len(table.header) < 2:
        raise TableError(f"{table.name} must have two columns: a name, and what it stands for.")
    words = [set(words_of(title)) for title in table.header]
    columns = range(len(words))
    marked = [n for n in columns if words[n] & _SHORT]
    drawn = [n for n in columns if words[n] & _STRUCTURE and n not in marked]
    structure = max(drawn, key=lambda n: ("polymer" not in words[n], n), default=None)
    name = (marked or [n for n in columns if n != structure])[0]
    structure = next(n for n in columns if n != name) if structure is None else structure
    found: dict[str, str] = {}
    cells = (map(as_text, table.columns[n]) for n in (name, structure))
    for row, short, meaning in zip(table.rows, *cells, strict=True):
        cause = table.faults.get(row, "" if short and meaning else "a cell is empty")
        if found.setdefault(short, meaning) != meaning:
            cause = cause or f"{shorten(short)} has another meaning further up"
        if cause:
            raise TableError(f"{table.name}, row {row}: {cause}.")
    try:
        return lab_names(found)
    except PolyloopError as error:
        raise TableError(f"{table.name}: {error}") from None


def _with_titles(table: Table) -> Table:
    """Make a row of titles the header, if the file has none of its own, and skip notes above."""
    known = _SHORT | _OTHER_TITLES
    for index in range(len(table)) if table.header[0].startswith("column ") else ():
        cells = [as_text(column[index]) for column in table.columns]
        if sum(is_common_title(each) or not known.isdisjoint(words_of(each)) for each in cells) > 1:
            return replace(table.take(range(index + 1, len(table))), header=cells)
        if any(map(looks_like_polymer, cells)) or any(map(looks_like_molecule, cells[1:])):
            break
    return table
