"""Copolymers that are spread over a table's columns: unit 1, fraction 1, unit 2, ..."""

import re
from collections.abc import Sequence

import numpy as np

from polyloop.errors import PolymerError, TableError, shorten
from polyloop.polymer.architecture import Architecture
from polyloop.polymer.composition import write_composition
from polyloop.tables.numbers import is_missing, read_numbers
from polyloop.tables.table import Table, as_text, fold

_NUMBERED = re.compile(
    r"(.*?)[ _-]*(\d+|(?<=[ _-])[a-h])(?:[ _]*([(\[].*|(?:mol|wt)? ?%)|[ _]+(\D+))?"
)
_FRACTION = re.compile(r"frac|comp|percent|pct|ratio|share|content|%|^(?:[xfw]|mol|wt)\b")
_BY_WEIGHT = re.compile(r"wt|weight|mass|^w(?:\b|_|\d)")


def families(table: Table, columns: Sequence[int]) -> dict[str, dict[str, int]]:
    """Columns whose titles differ only in a number or a letter: by stem, then by that mark."""
    found: dict[str, dict[str, int]] = {}
    for column in columns:
        if parts := _NUMBERED.fullmatch(fold(table.header[column])):
            stem = f"{parts[1]} {parts[3] or parts[4] or ''}"
            found.setdefault(stem, {})[parts[2]] = column
    return found


def find_fractions(table: Table, units: Sequence[int]) -> list[int]:
    """The fraction columns that are numbered like `units`, or like all but the last; or none."""
    marks = [mark for family in families(table, units).values() for mark in family]
    others = families(table, [n for n in range(len(table.header)) if n not in units])
    for wanted in (marks, marks[:-1]) if len(marks) == len(units) else ():
        fitting = [
            [family[mark] for mark in wanted]
            for stem, family in others.items()
            if wanted and _FRACTION.search(stem) and set(wanted) <= set(family)
        ]
        if len(fitting) > 1:
            listed = ", ".join(shorten(table.header[columns[0]]) for columns in fitting)
            raise TableError(
                f"Several sets of columns of {table.name} may be the fractions ({listed}); "
                "choose with --fraction-column."
            )
        if fitting:
            return fitting[0]
    return []


def compose(
    table: Table,
    units: Sequence[int],
    fractions: Sequence[int],
    architectures: Sequence[str],
    by_weight: bool,
) -> tuple[list[str], dict[int, str]]:
    """Each row's copolymer in the text form, and by place the rows that make none."""
    if not len(units) - 1 <= len(fractions) <= len(units) and fractions:
        raise TableError(
            f"{len(units)} polymer columns need {len(units)} fraction columns, or one fewer."
        )
    titles = [fold(table.header[n]) for n in fractions]
    by_weight = by_weight or any(map(_BY_WEIGHT.search, titles))
    amounts = np.full((len(table), len(units)), np.nan)
    faults: dict[int, str] = {}
    in_percent = any("%" in title or "percent" in title for title in titles)
    for place, column in enumerate(fractions):
        cells = table.columns[column]
        in_percent |= any(as_text(cell).endswith("%") for cell in cells)
        bare = [as_text(c).removesuffix("%") if isinstance(c, str) else c for c in cells]
        numbers = read_numbers(bare, table.decimal_comma)
        amounts[:, place] = numbers.values
        faults = {
            n: f"for {table.header[column]}, {why}" for n, why in numbers.faults.items()
        } | faults
    whole = 100 if in_percent or (amounts > 1).any() else 1

    texts = []
    names = zip(*(map(as_text, table.columns[n]) for n in units), strict=True)
    for place, (row, given) in enumerate(zip(names, amounts.tolist(), strict=True)):
        try:
            texts.append(_one_row(row, given, whole, architectures[place], by_weight))
        except PolymerError as error:
            faults.setdefault(place, str(error))
            texts.append("")
    return ["" if place in faults else text for place, text in enumerate(texts)], faults


def _one_row(
    units: Sequence[str], amounts: list[float], whole: float, architecture: str, by_weight: bool
) -> str:
    if any(is_missing(unit) and amount > 0 for unit, amount in zip(units, amounts, strict=True)):
        raise PolymerError("a comonomer has a fraction but no unit")
    parts = [(u, a) for u, a in zip(units, amounts, strict=True) if not is_missing(u) and a != 0]
    if not parts:
        raise PolymerError("no polymer is given")
    gaps = sum(np.isnan(amount) for _, amount in parts)
    if gaps > 1 and Architecture.read(architecture).kind != "alternating":
        raise PolymerError("the comonomers' fractions are missing")
    rest = max(whole - np.nansum([amount for _, amount in parts]), 0) / max(gaps, 1)
    filled = [(unit, rest if np.isnan(amount) else amount) for unit, amount in parts]
    text = write_composition(filled, architecture, by_weight)
    # One unit alone may be a ladder, or a copolymer in a notation of its own.
    return parts[0][0] if len(parts) == 1 and "regio-random" not in architecture.lower() else text
