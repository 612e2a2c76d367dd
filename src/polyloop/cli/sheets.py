"""Predictions for the eye."""

from collections.abc import Mapping, Sequence
from typing import Any

from polyloop.cli.output import MAX_COLUMNS, MAX_ROWS, draw, legible
from polyloop.models.card import Property
from polyloop.rounding import rounded
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.table import as_text

_OUTSIDE = "OUT OF DOMAIN"


def show_sheets(targets: Mapping[str, Property], confidence: float, page: Annotated) -> bool:
    """A sheet of properties for each polymer, or one table if there is one property."""
    if len(page.source) * len(targets) > MAX_ROWS:
        return False
    titles = ["value", f"{100 * confidence:g}% interval", "unit", "stands for", ""]
    found = dict(zip(page.added.header, page.added.columns, strict=True))
    together = []
    for row, error in enumerate(found["error"]):
        name = " · ".join(filter(None, (as_text(c[row]) for c in page.source.columns[:3])))
        lines = [["", "", "", "", "", error]]
        if not error:
            lines = [line for each in targets.items() for line in _lines(found, row, *each)]
        if len(targets) > 1:
            _draw_filled([name, *titles], lines)
            print()
        else:
            together += [[name, *lines[0][1:]], *lines[1:]]
    if together:
        _draw_filled(["", *targets, *titles[1:]], together)
    return True


def _lines(found: Mapping[str, Any], row: int, name: str, stated: Property) -> list[list[str]]:
    """A property's line, and one for each of its nearest training polymers."""
    value, low, high = _rounded(found, row, name)
    note = _OUTSIDE * (found[f"{name}_in_domain"][row] is False)
    if reason := f"{name}_reason" in found and found[f"{name}_reason"][row]:
        note += f": {reason}"
    lines = [[stated.label, value, low and f"{low} to {high}", stated.unit, stated.basis, note]]
    while (near := f"{name}_near_{len(lines)}") in found and found[near][row]:
        alike = f"similarity {found[f'{near}_similarity'][row]:.2f}"
        lines.append(
            [f"↳ {found[near][row]}", legible(found[f"{near}_value"][row]), "", "", "", alike]
        )
    return lines


def show_shortlist(targets: Mapping[str, Property], named: Sequence[str], page: Annotated) -> bool:
    """A row for each polymer, with the properties that were asked about."""
    if len(page.source) > MAX_ROWS or len(named) + len(page.source.header) > MAX_COLUMNS:
        return False
    found = dict(zip(page.added.header, page.added.columns, strict=True))
    ranks = [title for title in found if title == "beaten_by"]
    header = [*page.source.header, *ranks]
    for name in named:
        unit = "" if name.endswith((")", "]")) else targets[name].unit
        header.append(", ".join(filter(None, (name, unit, targets[name].basis))))
    rows = []
    for row in range(len(page.source)):
        cells = [column[row] for column in [*page.source.columns, *map(found.__getitem__, ranks)]]
        for name in named:
            value, low, high = _rounded(found, row, name)
            outside = f" {_OUTSIDE}" * (found[f"{name}_in_domain"][row] is False)
            cells.append(value + f" ({low} to {high})" * bool(low) + outside)
        rows.append(cells)
    draw(header, rows)
    return True


def _rounded(found: Mapping[str, Any], row: int, name: str) -> list[str]:
    """The value and its interval's ends, to the digits that the interval leaves worth reading."""
    value, low, high = (float(found[f"{name}_{side}"][row]) for side in ("pred", "low", "high"))
    return [rounded(each, high - low) for each in (value, low, high)]


def _draw_filled(header: list[str], lines: list[list[str]]) -> None:
    used = [n for n in range(len(header)) if not n or any(line[n] for line in lines)]
    draw([header[n] for n in used], ([line[n] for n in used] for line in lines))
