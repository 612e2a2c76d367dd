"""The report presents an evaluation as one HTML page that needs no other file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from polyloop import __version__
from polyloop.arrays import Array
from polyloop.data.dataset import Dataset
from polyloop.data.prediction import Prediction
from polyloop.data.scales import Scale
from polyloop.errors import PolyloopError
from polyloop.evaluation.results import Results
from polyloop.evaluation.trials import pool_trials
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import tanimoto
from polyloop.models.scores import on_scale
from polyloop.pages import render
from polyloop.rounding import plain
from polyloop.runtime.files import PathLike, check_destination, write_atomically

MAX_POINTS = 1_200  # the most rows that are drawn; the scores are of all rows
MAX_FAULTS = 500  # the most rows in each list of faults
WORST = 8  # how many of the worst predictions are pictured
_CHANCES = 0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 1  # the edges of the bins of probabilities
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
    found = found[first]
    errors = np.column_stack(
        [_errors(data, n, rows, found[:, n]) for n in range(len(data.columns))]
    )
    shown = _rows_to_draw(errors, most)
    polymers = data.polymers.take(rows[shown])
    places, sections = _similarity_map(polymers), []
    for n, (column, scale) in enumerate(zip(data.columns, data.scales, strict=True)):
        actual, own = data.measured[rows, n], found[:, n]
        points = _points(column.classes, actual[shown], own[shown], errors[shown, n], places)
        if column.classes:
            parts = {
                "reliability": _reliability(actual, own.probabilities[:, : len(column.classes)])
            }
        else:
            parts = _parity(scale, actual[shown], own.values[shown], points)
            parts |= {"coverage": _coverage(scale, actual, own)}
        ranked = sorted(points, key=lambda point: point["rank"])
        sections.append(
            {
                "name": column.name,
                "classes": column.classes,
                "scale": scale,
                "limits": int(
                    np.isfinite(data.values[:, n]).sum() - np.isfinite(data.measured[:, n]).sum()
                ),
                "scores": {m: result.targets(m, size)[column.name] for m in result.methods},
                "points": points,
                "range": (ranked[0]["actual"], ranked[-1]["actual"]) if points else ("", ""),
                "worst": sorted(points, key=lambda point: -point["error"])[:WORST],
                **parts,
            }
        )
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


def _errors(data: Dataset, place: int, rows: Array, found: Prediction) -> Array:
    """Measure how wrong each row is: on its target's scale, or by the chance of a wrong class."""
    actual, scale = data.measured[rows, place], data.scales[place]
    if data.columns[place].classes:
        own = found.probabilities[np.arange(len(rows)), np.nan_to_num(actual).astype(int)]
        return np.asarray(1 - own + 0 * actual)
    return np.asarray(np.abs(on_scale(scale, found.values, actual) - scale.forward(actual)))


def _points(
    classes: Sequence[str], actual: Array, found: Prediction, errors: Array, places: Array
) -> list[dict[str, Any]]:
    """Describe one target's dots. Each array has a row for each drawn polymer."""
    known = np.flatnonzero(np.isfinite(errors))
    distinct, ranks = np.unique(actual[known], return_inverse=True)
    points = []
    for row, rank in zip(known.tolist(), ranks / max(len(distinct) - 1, 1), strict=True):
        pair = actual[row], found.values[row]
        given, predicted = (classes[int(x)] if classes else plain(x) for x in pair)
        if classes:
            doubt = f"{np.nanmax(found.probabilities[row]):.0%}"
        else:
            doubt = f"{plain(found.low[row])} to {plain(found.high[row])}"
        texts = {"actual": given, "predicted": predicted, "doubt": doubt}
        facts = {"polymer": row, "error": errors[row], "outside": found.in_domain[row] == 0}
        points.append(texts | facts | {"map": places[row], "rank": rank})
    return points


def _parity(
    scale: Scale, actual: Array, predicted: Array, points: Sequence[dict[str, Any]]
) -> dict[str, Any]:
    """Lay out a parity plot: the place of each of `points`, and the ticks of the axes."""
    rows = [point["polymer"] for point in points]
    across, up = scale.forward(actual[rows]), on_scale(scale, predicted[rows], actual)
    limits = _axis_limits(np.r_[across, up])
    ticks = _ticks(limits, 1 if scale.logarithmic and limits[1] - limits[0] > 2 else 0)
    labels = (f"{10**x:.3g}" if scale.logarithmic else f"{x:g}" for x in ticks)
    return {
        "parity": [
            (_position(x, limits), 400 - _position(y, limits))
            for x, y in zip(across, up, strict=True)
        ],
        "ticks": [(_position(x, limits), label) for x, label in zip(ticks, labels, strict=True)],
    }


def _reliability(actual: Array, probabilities: Array) -> list[dict[str, Any]]:
    """Compare the probability of the predicted class with how often it was right, in bins."""
    known = np.isfinite(actual + probabilities[:, 0])
    given, is_right = (
        probabilities[known].max(axis=1),
        probabilities[known].argmax(1) == actual[known],
    )
    bins = np.digitize(given, _CHANCES[1:-1])
    return [
        {
            "title": f"{_CHANCES[n]:.0%} to {_CHANCES[n + 1]:.0%}",
            "rows": int((bins == n).sum()),
            "given": given[bins == n].mean(),
            "right": is_right[bins == n].mean(),
        }
        for n in np.unique(bins).tolist()
    ]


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


def _ticks(limits: tuple[float, float], least_step: float) -> Array:
    """Return about seven round values, or fewer, between the limits of an axis."""
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((limits[1] - limits[0]) / 7))
    step = max(steps[(limits[1] - limits[0]) / steps <= 7][0], least_step)
    return np.asarray(np.arange(np.ceil(limits[0] / step), limits[1] / step) * step + 0.0)


def _coverage(scale: Scale, actual: Array, found: Prediction) -> list[dict[str, Any]]:
    """Score the intervals on all rows and on subsets, since they should hold for each alike."""
    known = np.isfinite(found.values - actual)
    values, low, high = (
        on_scale(scale, x[known], actual) for x in (found.values, found.low, found.high)
    )
    actual = scale.forward(actual[known])
    errors, widths, is_covered = values - actual, high - low, (low <= actual) & (actual <= high)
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
            "coverage": is_covered[rows].mean(),
            "width": widths[rows].mean(),
            "rmse": np.sqrt(np.mean(errors[rows] ** 2)),
        }
        for title, rows in kinds.items()
        if len(rows)
    ]
