"""An evaluation as one page that needs nothing else."""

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
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import tanimoto
from polyloop.pages import render
from polyloop.rounding import plain
from polyloop.runtime.files import PathLike, check_destination, write_atomically

MAX_POINTS = 1_200  # rows drawn; the scores are of all
MAX_FAULTS = 500
WORST = 8
_FRAME = 50, 390  # the plot's ends in a square of 400


def check_report(path: PathLike, inputs: Sequence[PathLike] = ()) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise PolyloopError(f"Cannot write {path}: name a report .html.")
    check_destination(path, inputs)


def save_report(result: Results, path: PathLike) -> None:
    check_report(path)
    page = report_page(result)
    with write_atomically(path) as stream:
        stream.write(page.encode())


def report_page(result: Results, most: int = MAX_POINTS) -> str:
    data, table, size = result.data.dataset, result.data.table.short_name, result.train_sizes[-1]
    trials = result.select(result.methods[0], size)
    # A row of several random splits is shown as the first of them predicted it.
    rows, first = np.unique(np.concatenate([t.split.test for t in trials]), return_index=True)
    found = Prediction.join([t.found for t in trials])[first]
    predicted, widths, inside = found.values, (found.high - found.low) / 2, found.in_domain
    actual = data.values[rows]
    errors = np.abs(predicted - actual)
    shown = _shown(errors, most)
    polymers = data.polymers.take(rows[shown])
    places = _map(polymers)

    sections = []
    for n, name in enumerate(data.targets):
        known = np.flatnonzero(np.isfinite(errors[shown, n]))
        at = shown[known]
        ends = _span(np.r_[actual[at, n], predicted[at, n]])
        ranks = np.argsort(np.argsort(actual[at, n])) / max(len(at) - 1, 1)
        points = [
            {
                "polymer": polymer,
                "actual": actual[row, n],
                "predicted": predicted[row, n],
                "width": widths[row, n],
                "outside": inside[row, n] == 0,
                "x": _placed(actual[row, n], ends),
                "y": 400 - _placed(predicted[row, n], ends),
                "map": places[polymer],
                "rank": rank,
            }
            for polymer, row, rank in zip(known.tolist(), at, ranks, strict=True)
        ]
        sections.append(
            {
                "name": name,
                "scores": {m: result.targets(m, size)[name] for m in result.methods},
                "points": points,
                "ticks": [(_placed(value, ends), f"{value:g}") for value in _ticks(ends)],
                "range": [plain(f(actual[at, n])) for f in (np.min, np.max)]
                if len(at)
                else ["", ""],
                "worst": sorted(points, key=lambda p: -abs(p["actual"] - p["predicted"]))[:WORST],
                "coverage": _coverage(errors[:, n], widths[:, n], inside[:, n]),
            }
        )
    described = [
        {"row": row, "text": each.written, "svg": each.svg()}
        for row, each in zip(data.row_numbers[rows[shown]].tolist(), polymers, strict=True)
    ]
    return render(
        "report.html",
        result=result,
        table=table,
        reading=replace(result.reading, source=table),
        splits=len(trials),
        tested=len(rows),
        sections=sections,
        polymers=described,
        most_faults=MAX_FAULTS,
        version=__version__,
    )


def _shown(errors: Array, most: int) -> Array:
    """Each target's worst rows, and a random sample of the rest."""
    worst = np.unique(np.argsort(-errors, axis=0)[:WORST])
    rest = np.random.default_rng(0).permutation(np.setdiff1d(np.arange(len(errors)), worst))
    return np.sort(np.r_[worst, rest[: max(most - len(worst), 0)]])


def _map(polymers: PolymerBatch) -> Array:
    """(polymers, 2): the first two principal components of their similarity, in the frame."""
    if len(polymers) < 3:
        return np.full((len(polymers), 2), 200)
    roots = polymers.environments.roots()
    similarity = tanimoto(roots, roots)
    similarity -= similarity.mean(axis=0)
    similarity -= similarity.mean(axis=1, keepdims=True)
    places = np.linalg.eigh(similarity)[1][:, :-3:-1]
    return np.asarray(np.round(15 + 370 * (places - places.min(0)) / (np.ptp(places, 0) + 1e-9), 1))


def _span(values: Array) -> tuple[float, float]:
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    margin = 0.04 * (high - low) or 1
    return low - margin, high + margin


def _placed(value: float, ends: tuple[float, float]) -> float:
    return round(float(np.interp(value, ends, _FRAME)), 1)


def _ticks(ends: tuple[float, float]) -> Array:
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((ends[1] - ends[0]) / 7))
    step = steps[(ends[1] - ends[0]) / steps <= 7][0]
    return np.asarray(np.arange(np.ceil(ends[0] / step), ends[1] / step) * step + 0.0)


def _coverage(errors: Array, widths: Array, inside: Array) -> list[dict[str, Any]]:
    """Intervals should hold for the sure rows and the unsure alike."""
    known = np.isfinite(errors)
    errors, widths, inside = errors[known], widths[known], inside[known]
    narrow, _, wide = np.array_split(np.argsort(widths, kind="stable"), 3)
    kinds = {
        "all": np.arange(len(errors)),
        "the third with the narrowest intervals": narrow,
        "the third with the widest": wide,
        "in the domain": np.flatnonzero(inside == 1),
        "out of the domain": np.flatnonzero(inside == 0),
    }
    return [
        {
            "title": title,
            "rows": len(rows),
            "coverage": np.mean(errors[rows] <= widths[rows]),
            "width": 2 * widths[rows].mean(),
            "rmse": np.sqrt(np.mean(errors[rows] ** 2)),
        }
        for title, rows in kinds.items()
        if len(rows)
    ]
