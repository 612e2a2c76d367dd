"""The report presents an evaluation as one HTML page that needs no other file."""

from dataclasses import replace

import numpy as np

from polyloop.arrays import Array
from polyloop.evaluation.report_section import WORST, errors_of, section_of
from polyloop.evaluation.results import Results
from polyloop.evaluation.trials import pool_trials
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import tanimoto
from polyloop.pages import render
from polyloop.runtime.files import PathLike, check_report, write_atomically
from polyloop.version import __version__

MAX_POINTS = 1_200  # the most rows that are drawn; the scores are of all rows
MAX_FAULTS = 500  # the most rows in each list of faults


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
        [errors_of(data, n, rows, found[:, n]) for n in range(len(data.columns))]
    )
    shown = _rows_to_draw(errors, most)
    polymers = data.polymers.take(rows[shown])
    places = _similarity_map(polymers)
    sections = [
        section_of(data, n, rows, found[:, n], shown, places)
        | {"scores": {m: result.targets(m, size)[name] for m in result.methods}}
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
