"""Reading a target's column: numbers with their limits, or classes."""

from collections import Counter
from dataclasses import replace

import numpy as np

from polyloop.data.dataset import Dataset
from polyloop.data.targets import MAX_CLASSES, TargetColumn
from polyloop.errors import TableError, fold, shorten
from polyloop.tables.categories import is_gap
from polyloop.tables.limits import Ranges, ranges_in
from polyloop.tables.numbers import is_numeric, style_of
from polyloop.tables.table import Table, as_text

_SIGNS = {"-", "--", "–", "−"}  # beside + and ++, as in a table of solubilities, they are classes


def read_target(
    table: Table, name: str, per_unit: bool, scale: str, may_be_classes: bool
) -> tuple[TargetColumn, Ranges]:
    """Read the column `name`. Words are classes, and so are 0 and 1 alone, if they may be."""
    index = table.find(name)
    texts = list(map(as_text, table.columns[index]))
    if may_be_classes and (scale == "classes" or _holds_words(texts)):
        return _read_classes(table, name, texts, per_unit)
    read = ranges_in(table, index)
    is_binary = set(np.unique([read.low, read.high]).astype(str)) - {"nan"} == {"0.0", "1.0"}
    if is_binary and may_be_classes and scale == "auto" and not per_unit:
        return TargetColumn(name, classes=("0", "1")), read
    for row in np.flatnonzero((read.values < 0) & (scale == "log")).tolist():
        read.faults[row] = f"{shorten(texts[row])} is negative, and has no logarithm"
        read.values[row] = read.low[row] = read.high[row] = np.nan
    return TargetColumn(name, per_unit, style_of(table, index).unit, scale=scale), read


def _holds_words(texts: list[str]) -> bool:
    """Tell whether a column has words that repeat, and not numbers with some remarks among them."""
    given = Counter(fold(text) for text in texts if not is_gap(text) and text[0] not in "#=")
    numbers = [count for text, count in given.items() if is_numeric(text)]
    return len(numbers) < 3 and 2 * sum(numbers) < given.total() > len(given)


def _read_classes(
    table: Table, name: str, texts: list[str], per_unit: bool
) -> tuple[TargetColumn, Ranges]:
    """Read each cell as the place of its class. A class keeps its commonest spelling."""
    has_signs, keys, faults = "+" in texts or "++" in texts, list[str](), {}
    for row, text in enumerate(texts):
        if has_signs and text in _SIGNS:
            texts[row] = "-" * len(text)
        elif is_gap(text) or text[0] in "#=":
            texts[row] = ""
            if not is_gap(text):
                faults[row] = f"{shorten(text)} is a formula or its error, and no class"
        keys.append(_key(texts[row]))
    spellings: dict[str, str] = {}
    for text, _ in Counter(filter(None, texts)).most_common():
        spellings.setdefault(_key(text), text)
    if per_unit:
        raise TableError(f"'{name}' has classes, so it cannot be given per unit.")
    if not 2 <= len(spellings) <= MAX_CLASSES:
        raise TableError(
            f"The column '{name}' of {table.name} has {len(spellings):,} different "
            f"word{'s' * (len(spellings) != 1)}; a target has numbers, or from 2 to {MAX_CLASSES} "
            "classes."
        )
    order = sorted(spellings, key=lambda key: (len(key) * key.isdecimal(), key))
    places = np.array([order.index(key) if key else np.nan for key in keys], float)
    column = TargetColumn(name, classes=tuple(spellings[key] for key in order))
    return column, Ranges(places, places, places, faults)


def _key(text: str) -> str:
    """Return what all spellings of a class share: "Pass" and "pass." are one."""
    return fold(text).rstrip(".") or text


def without_unused_classes(dataset: Dataset) -> Dataset:
    """Drop the classes that only left-out rows had, such as the title in a repeated header."""
    columns, ranges = list(dataset.columns), dataset.ranges
    for place, column in enumerate(dataset.columns):
        if column.classes:
            known = ~np.isnan(dataset.values[:, place])
            used, places = np.unique(dataset.values[known, place].astype(int), return_inverse=True)
            if len(used) < 2:
                only = shorten(column.classes[used[0]])
                raise TableError(
                    f"'{column.name}' is {only} in every usable row; it takes two classes."
                )
            columns[place] = replace(column, classes=tuple(column.classes[n] for n in used))
            ranges[:, known, place] = places
    return replace(dataset, columns=columns).with_ranges(ranges)
