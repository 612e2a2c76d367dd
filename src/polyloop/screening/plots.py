"""Plots of a shortlist among the other candidates: trade-offs, and Robeson's upper bound."""

import io
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polyloop.arrays import Array
from polyloop.data.conversion import convert
from polyloop.data.prediction import Prediction
from polyloop.data.units import without_unit
from polyloop.screening.criteria import Criteria, Quantity
from polyloop.screening.robeson import GasPair, gas_pairs

_MAX_TRADE_OFFS = 3
_MAX_NUMBERED = 20  # rows that get their number and their intervals
_BLUE, _ORANGE = "#1759c4", "#9a4300"


@dataclass(frozen=True)
class Axis:
    """What one axis of a plot shows."""

    label: str
    listed: Array  # (3, rows): the shortlist's values, low ends and high ends
    others: Array
    outside: Array  # marks the shortlist's rows that are out of the domain
    logarithmic: bool = False
    limits: tuple[float, ...] = ()  # of the rules


def plots_of(criteria: Criteria, listed: Prediction, others: Prediction) -> list[dict[str, str]]:
    """Draw each pair of the first goals and rules, and each pair of gases that they name."""
    axes = {each: _axis(criteria, each, listed, others) for each in criteria.quantities}
    found = []
    for pair in gas_pairs(criteria.named, criteria.targets):
        own = [Quantity(name) for name in (pair.permeability, pair.selectivity or pair.slower)]
        x, y = (_axis(criteria, each, listed, others) for each in own)
        y = y if pair.selectivity else _ratio(x, y, f"{pair} selectivity")
        x, y = (replace(each, logarithmic=True) for each in (x, y))
        found.append({"title": f"Robeson plot of {pair}", "svg": _drawn(x, y, pair)})
        axes = {} if set(axes) <= set(own) and pair.selectivity else axes
    for x, y in islice(combinations(axes.values(), 2), _MAX_TRADE_OFFS):
        found.append({"title": "Trade-off", "svg": _drawn(x, y)})
    for x in axes.values() if len(axes) == 1 else ():
        found.append({"title": "Among the candidates", "svg": _drawn(x)})
    return found


def _axis(criteria: Criteria, quantity: Quantity, listed: Prediction, others: Prediction) -> Axis:
    """Take one quantity out of the predictions, in the unit that it is shown in."""
    (own, shown), (rest, _) = (criteria.shown(each, quantity.target) for each in (listed, others))
    ends, behind = np.array([own.values, own.low, own.high]), rest.values
    stated = quantity.stated({quantity.target: shown})
    if (place := quantity.of_class) is not None:
        ends, behind = np.array([own.probabilities[:, place]] * 3), rest.probabilities[:, place]
    bounds = (each.limits for each in criteria.bounds if each.quantity == quantity and each.limits)
    unit = quantity.stated(criteria.targets).unit
    ruled = (x for each in bounds for x in (each.low, each.high) if np.isfinite(x))
    limits = tuple(convert(x, unit, stated.unit) or 0 for x in ruled)
    label = without_unit(stated.label) + f" ({stated.unit})" * bool(stated.unit)
    return Axis(label, ends, behind, own.in_domain == 0, stated.logarithmic, limits)


def _ratio(faster: Axis, slower: Axis, label: str) -> Axis:
    """Make a selectivity of two permeabilities. Their errors go together, so it has no interval."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values, others = faster.listed[0] / slower.listed[0], faster.others / slower.others
    return Axis(label, np.array([values] * 3), others, slower.outside)


def _drawn(x: Axis, y: Axis | None = None, pair: GasPair | None = None) -> str:
    """Return a plot as SVG. With no second axis, the rows stand one under the other."""
    with rc_context({"text.parse_math": False, "svg.hashsalt": "polyloop"}):
        axes = (figure := Figure(figsize=(5.6, 4.6), layout="constrained")).subplots()
        if y is None:
            ranks = np.arange(len(x.outside)) + 1
            spread = np.random.default_rng(0).random(len(x.others)) * max(len(ranks) / 8, 1)
            y = Axis("row", np.array([ranks] * 3), -spread, x.outside)
            axes.set_yticks(ranks[:: len(ranks) // _MAX_NUMBERED + 1])
            axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
        _scatter(axes, x, y)
        if pair:
            _upper_bound(axes, pair)
        figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=8)
        figure.savefig(stream := io.StringIO(), format="svg", metadata={"Date": None})
    return stream.getvalue()


def _scatter(axes: Axes, x: Axis, y: Axis) -> None:
    axes.scatter(x.others, y.others, 6, "0.75", lw=0, label="candidates", rasterized=True)
    few, outside = slice(_MAX_NUMBERED), x.outside | y.outside
    axes.hlines(y.listed[0, few], x.listed[1, few], x.listed[2, few], _BLUE, alpha=0.25, lw=1)
    axes.vlines(x.listed[0, few], y.listed[1, few], y.listed[2, few], _BLUE, alpha=0.25, lw=1)
    for rows, colour, mark, label in (
        (~outside, _BLUE, "o", "shortlist"),
        (outside, _ORANGE, "^", "shortlist, out of the domain"),
    ):
        if rows.any():
            axes.plot(x.listed[0, rows], y.listed[0, rows], mark, color=colour, ms=5, label=label)
    for number, place in enumerate(zip(x.listed[0, few], y.listed[0, few], strict=True), 1):
        axes.annotate(str(number), place, (4, 3), textcoords="offset points", fontsize=8)
    for own, axis, line in ((x, axes.xaxis, axes.axvline), (y, axes.yaxis, axes.axhline)):
        for limit in own.limits:
            line(limit, color="0.3", ls="--", lw=0.9)
        if own.logarithmic:
            axes.set(**{f"{axis.axis_name}scale": "log"})
            axis.set_major_formatter("{x:g}")  # the usual labels are mathematical text
            decades = np.ptp(np.log10(axis.get_view_interval()))
            axis.set_minor_formatter("{x:g}" if decades < 1 else "")
    axes.set(xlabel=x.label, ylabel=y.label)


def _upper_bound(axes: Axes, pair: GasPair) -> None:
    ends = np.array(axes.get_xlim())
    axes.plot(ends, pair.upper_bound(ends), color="black", lw=1.2, label="2008 upper bound")
    axes.set_xlim(*ends)
