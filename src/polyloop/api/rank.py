"""What a network's most heavily weighted descriptors mean, in terms of RDKit's."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from polyloop.arrays import Array
from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError
from polyloop.features.catalogue import feature_job
from polyloop.models.installed import load
from polyloop.models.predictor import Model
from polyloop.options import check_known
from polyloop.runtime.files import PathLike
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import annotate
from polyloop.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("target", "feature", "weight", "descriptor", "correlation")


def rank_descriptors(
    polymers: Any, model: Model | PathLike, top: int = 5, **options: Any
) -> "pd.DataFrame":
    """The `top` learned features of each target, each with its `top` closest RDKit descriptors.

    A feature's weight is how far one standard deviation of it, over `polymers`, moves the
    prediction, in standard deviations of the target. Correlations are Pearson's.

    >>> from polyloop import train
    >>> table = {"polymer": ["PE", "PP", "PVC", "PS", "PET"], "Tg": [195, 263, 354, 373, 345]}
    >>> rank_descriptors(table, train(table, "Tg", epochs=2), top=2).shape
    (4, 5)
    """
    return rank_rows(polymers, model, top, **options).to_frame()


def rank_rows(
    polymers: Any,
    model: Model | PathLike | None = None,
    top: int = 5,
    representation: str = "canonical",
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **options: Any,
) -> Table:
    check_known(options, [ReadOptions], "ranking descriptors")
    if model is None:
        raise PolyloopError("Learned descriptors come from a model: name it with --model.")
    model, (table, reading) = load(model), open_input(polymers, options)
    if top < 1:
        raise PolyloopError("The number of descriptors to rank must be 1 or more.")
    described = annotate(table, reading, model.description(), n_jobs, conditions)
    good = described.good()
    job = feature_job("descriptors", representation)
    computed = annotate(table.take(good), reading, job, n_jobs) if good else described
    rows = computed.good()
    if len(rows) < 3:
        raise PolyloopError("A correlation takes three homopolymers or more.")
    learned, known = described.values()[good][rows], computed.values()[rows]
    ranked = []
    for target, output in zip(model.targets, model.network.weights["output"].T, strict=False):
        weights = output * learned.std(axis=0) * (np.ptp(learned, axis=0) > 0)
        for feature in _largest(weights, top):
            r = _correlations(learned[:, feature], known)
            name, weight = described.added.header[feature], float(weights[feature])
            ranked += [
                (target.name, name, weight, job.columns[n], float(r[n])) for n in _largest(r, top)
            ]
    return Table.of({title: [row[n] for row in ranked] for n, title in enumerate(_COLUMNS)})


def _largest(values: Array, count: int) -> list[int]:
    return [n for n in np.argsort(-np.abs(values), kind="stable")[:count].tolist() if values[n]]


def _correlations(feature: Array, descriptors: Array) -> Array:
    """With each column, over the rows where it is known; 0 where either is constant."""
    found = np.zeros(descriptors.shape[1])
    for place, column in enumerate(descriptors.T):
        known = ~np.isnan(column)
        if 2 * known.sum() > len(known) and np.ptp(column[known]) and np.ptp(feature[known]):
            found[place] = np.corrcoef(feature[known], column[known])[0, 1]
    return found
