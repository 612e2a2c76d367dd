"""Reading molfiles and SD files, in which each record is a drawing followed by data fields."""

import re
from collections.abc import Iterator
from dataclasses import replace

from polyloop.errors import PolymerError, TableError
from polyloop.polymer.drawing.parsing import COUNTS_LINE, END_LINE, parse_molfile
from polyloop.polymer.notation.drawings import smiles_of_molecule
from polyloop.tables.files.layout import FileOptions
from polyloop.tables.files.records import Record, lay_out_records
from polyloop.tables.table import Table
from polyloop.tables.titles import Holds, holds

MAX_RECORD = 2**24  # characters

_FIELD = re.compile(r"^>[^<\n]*<(.*)>.*$", re.MULTILINE)
_IN_QUOTED_CELL = re.compile(r'(?:^|[,;\t])"[^"]*\Z', re.MULTILINE)
_RENAMED = " field"  # follows the title of a field that would pass for the drawing's own column


def is_sdf(start: str) -> bool:
    """Return whether a text begins with a molfile, and not with a table that has one in a cell."""
    start = start.replace("\r", "\n")
    line = COUNTS_LINE.search(start) or END_LINE.search(start)
    return line is not None and not _IN_QUOTED_CELL.search(start[: line.start()])


def read_sdf(lines: Iterator[str], name: str, how: FileOptions) -> Iterator[Table]:
    """Yield pages with the columns polymer, name if a record has a title, and one for each field.

    A field such as SMILES gets the title "SMILES field", so that the drawing remains the polymer.
    The title "SMILES" still finds it.
    """
    for page in lay_out_records(map(_record, _texts(lines, name)), name, how, ("polymer", "name")):
        titles = enumerate(page.header)
        others = {n: [t.removesuffix(_RENAMED)] for n, t in titles if t.endswith(_RENAMED)}
        yield replace(page, layout=replace(page.layout, other_titles=others))


def _texts(lines: Iterator[str], name: str) -> Iterator[str]:
    """Yield the text of each record that is not blank."""
    record, size = list[str](), 0
    for line in lines:
        if line.startswith(("$RXN", "$RDFILE")) and not record:
            raise TableError(f"{name} is a reaction file; save the polymers as an SD file.")
        if line.strip() == "$$$$":
            yield from ["\n".join(record)] * any(map(str.strip, record))
            record, size = [], 0
        elif (size := size + len(line)) > MAX_RECORD:
            raise TableError(f"{name} has a record past the limit of {MAX_RECORD:,} characters.")
        else:
            record.append(line.rstrip("\r\n"))
    yield from ["\n".join(record)] * any(map(str.strip, record))


def _record(text: str) -> Record:
    """Read one record. A damaged drawing leaves its name and its fields readable."""
    cells, fault = {"polymer": ""}, ""
    try:
        cells["polymer"] = smiles_of_molecule(parse_molfile(text))
    except PolymerError as error:
        fault = str(error)
    counts, end = COUNTS_LINE.search(text), END_LINE.search(text)
    header = text[: counts.start()].split("\n")[:-1] if counts else []
    if len(header) >= 3 and header[-3].strip():
        cells["name"] = header[-3].strip()
    parts = _FIELD.split(text[end.end() if end else 0 :])
    fields: dict[str, list[str]] = {}
    for title, value in zip(parts[1::2], parts[2::2], strict=True):
        fields.setdefault(title.strip(), []).append(value.strip())
    for title, values in fields.items():
        value = "\n".join(dict.fromkeys(filter(None, values)))
        is_taken = holds(title) == Holds.POLYMERS or cells.get(title, value) != value
        cells[title + _RENAMED * is_taken] = value
    return Record(cells, fault)
