"""Lay out predictions for reading in a terminal."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from polyloop.cli.output import MAX_COLUMNS, MAX_ROWS
from polyloop.cli.terminal import draw, format_cell
from polyloop.data.prediction import Prediction
from polyloop.data.units import without_unit
from polyloop.models.card import Predicted
from polyloop.models.model_set import ModelSet
from polyloop.models.wording import everyday_unit, in_unit, value_and_interval
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import UNITS
from polyloop.tables.table import Table, as_text

_OUTSIDE = "OUT OF DOMAIN"


def show_sheets(models: ModelSet, confidence: float, page: Annotated) -> bool:
    """Draw a table of properties for each polymer, or a single table if there is one property.

    Returns False, and draws nothing, if the page is too large to read.
    """
    if len(page.source) * len(targets := models.targets) > MAX_ROWS:
        return False
    kinds = (
        "probability" if t.classes else f"{100 * confidence:g}% interval" for t in targets.values()
    )
    titles = [" or ".join(sorted(set(kinds))), "unit", ""]
    together = []
    for row, (error, units) in enumerate(zip(page.results["error"], page.units, strict=True)):
        name = " · ".join(filter(None, (as_text(c[row]) for c in page.source.columns[:3])))
        if len(targets) > 1:
            if units:
                print(f"Repeat units: {units}")
            _draw_sheet([name, "predicted", *titles], targets, page.prediction[row], error)
            print()
            continue
        (stated,), found = targets.values(), page.prediction[row, 0]
        lines = [["", "", "", "", error]] if error else _lines(found, stated, _warning(found))
        together += [[name + f" → {units}" * bool(units), *lines[0][1:]], *lines[1:]]
    if together:
        _draw_filled(["", f"predicted {next(iter(targets))}", *titles], together)
    if not all(page.results["error"]):
        _say_origins(models)
    return True


def _draw_sheet(
    header: list[str], targets: Mapping[str, Predicted], found: Prediction, error: str
) -> None:
    """Draw one polymer's properties, and under them each reason for doubt once."""
    lines, numbers = [["", "", "", "", error]] * bool(error), dict[str, int]()
    for place, stated in enumerate(() if error else targets.values()):
        reason = str(found[place].reasons or "")
        mark = reason and f" [{numbers.setdefault(reason, len(numbers) + 1)}]"
        lines += _lines(found[place], stated, _OUTSIDE + mark)
    _draw_filled(header, lines)
    if numbers:
        draw(["", ""], ([f"[{number}]", reason] for reason, number in numbers.items()))


def _say_origins(models: ModelSet) -> None:
    """Say which model predicted what, from which kind of data, and under which terms."""
    for card in {model.card.name: model.card for model in models.models}.values():
        own = {n: t for n, t in models.targets.items() if t.model == card.name and t.origin}
        lines = [
            f"{origin}: {', '.join(name for name, t in own.items() if t.origin == origin)}"
            for origin in dict.fromkeys(each.origin for each in own.values())
        ]
        if lines and card.name:
            lines.append(f"terms: {card.terms}; `polyloop info {card.name}` has the rest")
        if lines:
            draw(["", ""], ([card.name * (not n), line] for n, line in enumerate(lines)))


def _lines(found: Prediction, stated: Predicted, warning: str) -> list[list[str]]:
    """Make a property's line, one in its everyday unit, and one for each nearest polymer."""
    lines = [
        [
            stated.label,
            *value_and_interval(found, stated),
            stated.unit,
            warning * bool(found.in_domain == 0),
        ]
    ]
    if (unit := everyday_unit(stated)) != stated.unit:
        lines.append(["", *value_and_interval(*in_unit(found, stated, unit)), unit, ""])
    return lines + [
        [
            f"↳ {text}",
            stated.classes[int(known)] if stated.classes else format_cell(known),
            "",
            "",
            f"similarity {similarity:.2f}",
        ]
        for text, known, similarity in found.neighbours()
        if text
    ]


def show_shortlist(
    targets: Mapping[str, Predicted], named: Mapping[str, str], page: Annotated
) -> bool:
    """Draw a row for each screened polymer, with a column for each property in `named`.

    `named` gives the unit that each is shown in. Returns False, and draws nothing, if the page is
    too large to read.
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
    for name in (name for name in named if name in targets):
        found = page.prediction[:, list(targets).index(name)]
        found, stated = in_unit(found, targets[name], named[name])
        header.append(", ".join(filter(None, (without_unit(name), stated.unit, stated.origin))))
        columns.append([_cell(found[row], stated) for row in range(len(page.source))])
    if np.any(page.results.get("p_success", 1) != 1):  # with no rule, success is sure
        header.append("p_success")
        columns.append([f"{each:.0%}" for each in page.results["p_success"]])
    for name in ("unmet", "why"):
        if any(page.results.get(name, ())):
            header.append(name)
            columns.append(page.results[name])
    draw(header, zip(*columns, strict=True))
    return True


def show_briefly(
    targets: Mapping[str, Predicted], named: Mapping[str, str], page: Annotated
) -> bool:
    """Do as `show_shortlist`, without empty columns and without those that repeat a recipe."""
    source, results = page.source, dict(page.results)
    cells = zip(source.header, source.columns, strict=True)
    shown = {title: column for title, column in cells if any(map(as_text, column))}
    if "by_mole" in shown:
        shown.pop("polymer", None)
        results.pop(UNITS, None)
    return show_shortlist(targets, named, replace(page, source=Table.of(shown), results=results))


def show_rows(models: ModelSet, page: Annotated) -> bool:
    """Draw all properties side by side, unless a row has an error or the page is too large."""
    units = {name: stated.unit for name, stated in models.targets.items()}
    if is_drawn := page.is_good.all() and show_shortlist(models.targets, units, page):
        _say_origins(models)
    return bool(is_drawn)


def _cell(found: Prediction, stated: Predicted) -> str:
    """Write one prediction with its interval, and a warning if it is out of the domain."""
    value, interval = value_and_interval(found, stated)
    return (
        value
        + f" ({interval})" * bool(interval)
        + f" {_warning(found)}" * bool(found.in_domain == 0)
    )


def _warning(found: Prediction) -> str:
    return _OUTSIDE + f": {found.reasons}" * bool(found.reasons)


def _draw_filled(header: list[str], lines: list[list[str]]) -> None:
    """Draw a table without its empty columns. The first column is always kept."""
    used = [n for n in range(len(header)) if not n or any(line[n] for line in lines)]
    draw([header[n] for n in used], ([line[n] for n in used] for line in lines))
