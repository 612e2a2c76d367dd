"""The report presents an evaluation as one HTML page that needs no other file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from polyloop import __version__
from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.errors import PolyloopError
from polyloop.evaluation.results import Results
from polyloop.evaluation.trials import pool_trials
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import tanimoto
from polyloop.pages import render
from polyloop.rounding import plain
from polyloop.runtime.files import PathLike, check_destination, write_atomically

MAX_POINTS = 1_200  # the most rows that are drawn; the scores are of all rows
MAX_FAULTS = 500  # the most rows in each list of faults
WORST = 8  # how many of the worst predictions are pictured
_FRAME = 50, 390  # where an axis begins and ends, in a picture that is 400 units square


def check_report(path: PathLike, inputs: Sequence[PathLike] = ()) -> None:
    """Refuse a path that is not an HTML file's, cannot be written, or is one of `inputs`."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise PolyloopError(f"Cannot write {path}: name a report .html.")
    check_destination(path, inputs)


def save_report(result: Results, path: PathLike) -> None:
    """Write the report of an evaluation to an HTML file."""
    check_report(path)
    page = report_page(result)
    with write_atomically(path) as stream:
        stream.write(page.encode())


def report_page(result: Results, most: int = MAX_POINTS) -> str:
    """Return the HTML of the report, whose plots draw at most `most` rows.

    The scores are those of every method at the largest training size. The plots and the table of
    coverage show the first method.
    """
    data, size = result.data.dataset, result.train_sizes[-1]
    trials = result.select(result.methods[0], size)
    tested, found = pool_trials(trials)
    # A row that several random splits held out is shown as the first of them predicted it.
    rows, first = np.unique(tested, return_index=True)
    actual, found = data.values[rows], found[first]
    shown = _rows_to_draw(np.abs(found.values - actual), most)
    polymers = data.polymers.take(rows[shown])
    places = _similarity_map(polymers)
    sections = [
        {
            "name": name,
            "scores": {m: result.targets(m, size)[name] for m in result.methods},
            "coverage": _coverage(actual[:, n], found[:, n]),
            **_plots(actual[shown, n], found[shown, n], places),
        }
        for n, name in enumerate(data.targets)
    ]
    described = [
        {"row": row, "text": each.written, "svg": each.svg()}
        for row, each in zip(data.row_numbers[rows[shown]].tolist(), polymers, strict=True)
    ]
    return render(
        "report.html",
        result=result,
        reading=replace(result.reading, source=result.data.table.short_name),
        splits=len(trials),
        tested=len(rows),
        sections=sections,
        polymers=described,
        most_faults=MAX_FAULTS,
        version=__version__,
    )


def _plots(actual: Array, found: Prediction, places: Array) -> dict[str, Any]:
    """Lay out one target's parity plot and map. Each argument has a row for each drawn polymer."""
    known = np.flatnonzero(np.isfinite(found.values - actual))
    values = np.sort(actual[known])
    limits = _axis_limits(np.r_[values, found.values[known]])
    ranks = np.argsort(np.argsort(actual[known])) / max(len(known) - 1, 1)
    points = [
        {
            "polymer": row,
            "actual": actual[row],
            "predicted": found.values[row],
            "width": (found.high[row] - found.low[row]) / 2,
            "outside": found.in_domain[row] == 0,
            "x": _position(actual[row], limits),
            "y": 400 - _position(found.values[row], limits),
            "map": places[row],
            "rank": rank,
        }
        for row, rank in zip(known.tolist(), ranks, strict=True)
    ]
    return {
        "points": points,
        "ticks": [(_position(value, limits), f"{value:g}") for value in _ticks(limits)],
        "range": (plain(values[0]), plain(values[-1])) if points else ("", ""),
        "worst": sorted(points, key=lambda p: -abs(p["actual"] - p["predicted"]))[:WORST],
    }


def _rows_to_draw(errors: Array, most: int) -> Array:
    """Choose each target's worst rows, and fill up to `most` with a random sample of the rest."""
    worst = np.unique(np.argsort(-errors, axis=0)[:WORST])
    rest = np.random.default_rng(0).permutation(np.setdiff1d(np.arange(len(errors)), worst))
    return np.sort(np.r_[worst, rest[: max(most - len(worst), 0)]])


def _similarity_map(polymers: PolymerBatch) -> Array:
    """Place the polymers in the picture so that similar ones lie close together.

    The (polymers, 2) coordinates are the first two components of kernel PCA on Tanimoto similarity.
    """
    if len(polymers) < 3:
        return np.full((len(polymers), 2), 200)
    roots = polymers.environments.roots()
    similarity = tanimoto(roots, roots)
    similarity -= similarity.mean(axis=0)
    similarity -= similarity.mean(axis=1, keepdims=True)
    places = np.linalg.eigh(similarity)[1][:, :-3:-1]
    return np.asarray(np.round(15 + 370 * (places - places.min(0)) / (np.ptp(places, 0) + 1e-9), 1))


def _axis_limits(values: Array) -> tuple[float, float]:
    """Return the range of some values with a small margin at each end."""
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    margin = 0.04 * (high - low) or 1
    return low - margin, high + margin


def _position(value: float, limits: tuple[float, float]) -> float:
    """Convert a value to its horizontal coordinate in the parity plot."""
    return round(float(np.interp(value, limits, _FRAME)), 1)


def _ticks(limits: tuple[float, float]) -> Array:
    """Return about seven round values, or fewer, between the limits of an axis."""
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((limits[1] - limits[0]) / 7))
    step = steps[(limits[1] - limits[0]) / steps <= 7][0]
    return np.asarray(np.arange(np.ceil(limits[0] / step), limits[1] / step) * step + 0.0)


def _coverage(actual: Array, found: Prediction) -> list[dict[str, Any]]:
    """Score the intervals on all rows and on subsets, since they should hold for each alike."""
    known = np.isfinite(found.values - actual)
    errors, widths = np.abs(found.values - actual)[known], (found.high - found.low)[known]
    narrow, _, wide = np.array_split(np.argsort(widths, kind="stable"), 3)
    kinds = {
        "all": np.arange(len(errors)),
        "the third with the narrowest intervals": narrow,
        "the third with the widest": wide,
        "in the domain": np.flatnonzero(found.in_domain[known] == 1),
        "out of the domain": np.flatnonzero(found.in_domain[known] == 0),
    }
    return [
        {
            "title": title,
            "rows": len(rows),
            "coverage": np.mean(errors[rows] <= widths[rows] / 2),
            "width": widths[rows].mean(),
            "rmse": np.sqrt(np.mean(errors[rows] ** 2)),
        }
        for title, rows in kinds.items()
        if len(rows)
    ]
