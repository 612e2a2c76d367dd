"""Predictions for the eye."""

from collections.abc import Mapping, Sequence
from itertools import chain

from polyloop.cli.output import MAX_COLUMNS, MAX_ROWS, draw, legible
from polyloop.data.prediction import Prediction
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
    together = []
    for row, error in enumerate(page.results["error"]):
        name = " · ".join(filter(None, (as_text(c[row]) for c in page.source.columns[:3])))
        lines = [["", "", "", "", "", error]]
        if not error:
            found = (_lines(page.prediction[row, n], t) for n, t in enumerate(targets.values()))
            lines = list(chain.from_iterable(found))
        if len(targets) > 1:
            _draw_filled([name, *titles], lines)
            print()
        else:
            together += [[name, *lines[0][1:]], *lines[1:]]
    if together:
        _draw_filled(["", *targets, *titles[1:]], together)
    return True


def _lines(found: Prediction, stated: Property) -> list[list[str]]:
    """Make one property's line, and a line for each of its nearest training polymers."""
    value, low, high = _rounded(found)
    note = _OUTSIDE * bool(found.in_domain == 0) + f": {found.reasons}" * bool(found.reasons)
    lines = [[stated.label, value, low and f"{low} to {high}", stated.unit, stated.basis, note]]
    return lines + [
        [f"↳ {text}", legible(known), "", "", "", f"similarity {similarity:.2f}"]
        for text, known, similarity in found.neighbours()
        if text
    ]


def show_shortlist(targets: Mapping[str, Property], named: Sequence[str], page: Annotated) -> bool:
    """A row for each polymer, with the properties that were asked about."""
    if len(page.source) > MAX_ROWS or len(named) + len(page.source.header) > MAX_COLUMNS:
        return False
    ranks = {title: each for title, each in page.results.items() if title == "beaten_by"}
    header = [*page.source.header, *ranks]
    for name in named:
        unit = "" if name.endswith((")", "]")) else targets[name].unit
        header.append(", ".join(filter(None, (name, unit, targets[name].basis))))
    rows = []
    for row in range(len(page.source)):
        cells = [column[row] for column in [*page.source.columns, *ranks.values()]]
        for name in named:
            found = page.prediction[row, list(targets).index(name)]
            (value, low, high), outside = (
                _rounded(found),
                f" {_OUTSIDE}" * bool(found.in_domain == 0),
            )
            cells.append(value + f" ({low} to {high})" * bool(low) + outside)
        rows.append(cells)
    draw(header, rows)
    return True


def _rounded(found: Prediction) -> list[str]:
    """The value and its interval's ends, to the digits that the interval leaves worth reading."""
    value, low, high = map(float, (found.values, found.low, found.high))
    return [rounded(each, high - low) for each in (value, low, high)]


def _draw_filled(header: list[str], lines: list[list[str]]) -> None:
    used = [n for n in range(len(header)) if not n or any(line[n] for line in lines)]
    draw([header[n] for n in used], ([line[n] for n in used] for line in lines))
