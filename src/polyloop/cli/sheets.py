"""Lay out predictions for reading in a terminal."""

from collections.abc import Mapping, Sequence

from polyloop.cli.output import MAX_COLUMNS, MAX_ROWS
from polyloop.cli.terminal import draw, format_cell
from polyloop.data.prediction import Prediction
from polyloop.models.card import Predicted
from polyloop.rounding import rounded
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import UNITS
from polyloop.tables.table import as_text

_OUTSIDE = "OUT OF DOMAIN"


def show_sheets(targets: Mapping[str, Predicted], confidence: float, page: Annotated) -> bool:
    """Draw a table of properties for each polymer, or a single table if there is one property.

    Returns False, and draws nothing, if the page is too large to read.
    """
    if len(page.source) * len(targets) > MAX_ROWS:
        return False
    kinds = (
        "probability" if t.classes else f"{100 * confidence:g}% interval" for t in targets.values()
    )
    titles = ["value", " or ".join(sorted(set(kinds))), "unit", "stands for", ""]
    together = []
    for row, (error, units) in enumerate(zip(page.results["error"], page.units, strict=True)):
        name = " · ".join(filter(None, (as_text(c[row]) for c in page.source.columns[:3])))
        if error:
            lines = [["", "", "", "", "", error]]
        else:
            lines = []
            for n, stated in enumerate(targets.values()):
                lines += _lines(page.prediction[row, n], stated)
        if len(targets) > 1:
            if units:
                print(f"Repeat units: {units}")
            _draw_filled([name, *titles], lines)
            print()
        else:
            together += [[name + f" → {units}" * bool(units), *lines[0][1:]], *lines[1:]]
    if together:
        _draw_filled(["", *targets, *titles[1:]], together)
    return True


def _lines(found: Prediction, stated: Predicted) -> list[list[str]]:
    """Make one property's line, and a line for each of its nearest training polymers."""
    value, interval = _rounded(found, stated)
    note = _OUTSIDE * bool(found.in_domain == 0) + f": {found.reasons}" * bool(found.reasons)
    lines = [[stated.label, value, interval, stated.unit, stated.basis, note]]
    return lines + [
        [
            f"↳ {text}",
            stated.classes[int(known)] if stated.classes else format_cell(known),
            "",
            "",
            "",
            f"similarity {similarity:.2f}",
        ]
        for text, known, similarity in found.neighbours()
        if text
    ]


def show_shortlist(targets: Mapping[str, Predicted], named: Sequence[str], page: Annotated) -> bool:
    """Draw a row for each screened polymer, with a column for each property in `named`.

    Returns False, and draws nothing, if the page is too large to read.
    """
    if len(page.source) > MAX_ROWS or len(named) + len(page.source.header) > MAX_COLUMNS:
        return False
    header, columns = list(page.source.header), list(page.source.columns)
    if any(page.units):
        header.append(UNITS)
        columns.append(page.units)
    if "beaten_by" in page.results:
        header.append("beaten_by")
        columns.append(page.results["beaten_by"])
    for name in named:
        unit = "" if name.endswith((")", "]")) else targets[name].unit
        header.append(", ".join(filter(None, (name, unit, targets[name].basis))))
        found = page.prediction[:, list(targets).index(name)]
        columns.append([_cell(found[row], targets[name]) for row in range(len(page.source))])
    draw(header, zip(*columns, strict=True))
    return True


def _cell(found: Prediction, stated: Predicted) -> str:
    """Write one prediction with its interval, and a warning if it is out of the domain."""
    value, interval = _rounded(found, stated)
    return value + f" ({interval})" * bool(interval) + f" {_OUTSIDE}" * bool(found.in_domain == 0)


def _rounded(found: Prediction, stated: Predicted) -> tuple[str, str]:
    """Write a value and its interval, or a class and the likeliest ones' probabilities.

    Numbers are rounded to suit the interval's width. A missing interval gives "".
    """
    if classes := stated.classes:
        ranked = sorted(zip(found.probabilities, classes, strict=False), key=lambda x: -x[0])
        return ranked[0][1], ", ".join(f"{name} {chance:.0%}" for chance, name in ranked[:3])
    width, numbers = (
        float(found.high - found.low),
        map(float, (found.values, found.low, found.high)),
    )
    value, low, high = (rounded(x, min(width, x) if stated.logarithmic else width) for x in numbers)
    return value, low and f"{low} to {high}"


def _draw_filled(header: list[str], lines: list[list[str]]) -> None:
    """Draw a table without its empty columns. The first column is always kept."""
    used = [n for n in range(len(header)) if not n or any(line[n] for line in lines)]
    draw([header[n] for n in used], ([line[n] for n in used] for line in lines))
