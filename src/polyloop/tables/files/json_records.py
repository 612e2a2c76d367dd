"""Reading JSON: an array of records, JSON Lines, or one of the layouts that pandas writes."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from polyloop.errors import TableError, shorten
from polyloop.tables.files.layout import FileOptions, check_width
from polyloop.tables.files.records import Record, lay_out_records
from polyloop.tables.table import Table
from polyloop.tables.titles import Holds, holds

MAX_DEPTH = 50  # of arrays and objects within a cell

# Neither BigSMILES, which begins with "{", nor a SMILES that begins with "[" has a quotation mark.
_JSON = re.compile(r'\s*+(?:\[\s*+(?:null,\s*+)*+|\{(?:\s*+\},?)?\s*+)++(?:"|(?<=\[)\]\s*\Z)')
_LINES = re.compile(r"\s*+\{[^\r\n]*+\s++(?<=[\r\n])\{")
_SPARSE_CELLS = 5_000_000  # the largest table of columns that may be over nine tenths empty
_TOO_DEEP = f"values are nested deeper than the limit of {MAX_DEPTH}"


def is_json(start: str) -> bool:
    """Return whether a text begins as JSON does."""
    return _JSON.match(start) is not None


def is_json_lines(start: str) -> bool:
    """Return whether JSON has an object on each of its first two lines."""
    return _LINES.match(start) is not None


def read_json_lines(lines: Iterable[str], name: str, how: FileOptions) -> Iterator[Table]:
    """Yield the pages of a file with one record on each line. A bad line spoils only its row."""
    return lay_out_records(map(_line_record, filter(str.strip, lines)), name, how)


def read_json(text: str, name: str, how: FileOptions) -> Iterator[Table]:
    """Yield the pages of a file that is one JSON value."""
    try:
        rows = _rows(_parse(text), name)
    except TableError:
        raise
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, character {error.colno}"
        raise TableError(f"{name} is damaged JSON at {where}: {error.msg}.") from None
    except ValueError as error:
        raise TableError(f"In {name}, {error}.") from None
    return lay_out_records(map(_record, rows), name, how)


def _parse(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make an object of its pairs, and refuse one that gives a key twice."""
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object has the key {shorten(key)} twice")
    return found


def _line_record(line: str) -> Record:
    try:
        return _record(_parse(line))
    except json.JSONDecodeError as error:
        return Record({}, f"the line is damaged JSON at character {error.colno}: {error.msg}")
    except ValueError as error:
        return Record({}, str(error))


def _rows(value: Any, name: str) -> Iterable[Any]:
    """Find the rows in a JSON value, by its layout."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):
            raise ValueError("the rows are arrays with no titles; write each as an object")
        is_list = not any(isinstance(row, dict) for row in value)
        return [{"polymer": cell} for cell in value] if is_list else value
    if any(_names_polymers([key]) and isinstance(cell, str) for key, cell in value.items()):
        return [value]
    if all(isinstance(value.get(key), list) for key in ("columns", "data")) and all(
        isinstance(row, list) and len(row) == len(value["columns"]) for row in value["data"]
    ):
        titles = list(map(str, value["columns"]))
        return [_without_repeats(list(zip(titles, row, strict=True))) for row in value["data"]]
    if all(isinstance(each, dict) for each in value.values()):
        return _rows_of_objects(value, name)
    arrays = {key: each for key, each in value.items() if isinstance(each, list)}
    tables = [key for key, each in arrays.items() if any(isinstance(row, dict) for row in each)]
    is_columns = len(arrays) == len(value) and len(set(map(len, arrays.values()))) == 1
    if is_columns and (not tables or _names_polymers(set(arrays).difference(tables))):
        return (dict(zip(arrays, row, strict=True)) for row in zip(*arrays.values(), strict=True))
    if len(tables) > 1:
        listed = ", ".join(map(shorten, tables[:10]))
        raise ValueError(f"there are several arrays of records ({listed}); save only one")
    if not tables and _names_polymers(arrays) and len(arrays) > 1:
        raise ValueError("the columns must be arrays of one length, with nothing beside them")
    if tables or _names_polymers(arrays):
        return _rows(arrays[(tables or list(arrays))[0]], name)
    return [value]


def _rows_of_objects(objects: dict[str, dict[str, Any]], name: str) -> Iterable[Any]:
    """Return the rows of an object of columns, as pandas writes by default, or of named rows."""
    keys = list(dict.fromkeys(key for each in objects.values() for key in each))
    is_numbered = all(map(str.isdigit, objects)) and not all(map(str.isdigit, keys))
    has_titles = any(holds(key) == Holds.POLYMERS and key.isalpha() for key in objects)
    if is_numbered or (_names_polymers(keys) and not has_titles):
        labels, rows = list(objects), iter(objects.values())
    else:
        check_width(len(objects), name)
        if len(keys) * len(objects) > max(10 * sum(map(len, objects.values())), _SPARSE_CELLS):
            raise ValueError("the objects share too few keys to be the columns of a table")
        labels = keys
        rows = ({title: column.get(key) for title, column in objects.items()} for key in keys)
    if all(map(str.isdigit, labels)):
        return rows
    return ({"index": label} | row for label, row in zip(labels, rows, strict=True))


def _names_polymers(keys: Iterable[str]) -> bool:
    return any(holds(key) == Holds.POLYMERS for key in keys)


def _record(row: Any) -> Record:
    if not isinstance(row, dict):
        return Record({}, "the record is not a JSON object")
    try:
        return Record({_cell(title): _cell(value) for title, value in row.items()})
    except ValueError as error:
        return Record({}, str(error))


def _cell(value: Any) -> Any:
    """Return a value as a cell that any file can hold. Arrays and objects stay JSON text."""
    if isinstance(value, list | dict):
        level = [value]
        for _ in range(MAX_DEPTH):
            values = (each.values() if isinstance(each, dict) else each for each in level)
            level = [item for each in values for item in each if isinstance(item, list | dict)]
            if not level:
                return _cell(json.dumps(value, ensure_ascii=False))
        raise ValueError(_TOO_DEEP)
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON allows half of a character
    if isinstance(value, float) and math.isnan(value):
        return None
    return str(value) if isinstance(value, int) and abs(value) > 2**53 else value
