"""Interpret a network's learned descriptors by correlating them with RDKit's."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.dataset import Inputs
from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError
from polyloop.models.predictor import Predictor
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.jobs import Job, descriptor_job, feature_job, matrix_job
from polyloop.tables.table import Table

_COLUMNS = ("target", "feature", "weight", "descriptor", "correlation")


def rank_rows(polymers: Any, model: Predictor, top: int, options: Mapping[str, Any]) -> Table:
    """List the most heavily weighted learned descriptors, each with RDKit's that are most like it.

    `options` holds the keywords of `polyloop.rank_descriptors` that are set.
    """
    (table, reading), n_jobs = open_input(polymers, options), options.get("n_jobs", -1)
    if top < 1:
        raise PolyloopError("The number of descriptors to rank must be 1 or more.")
    learned_job = descriptor_job(model)
    rdkit_job = feature_job("descriptors", options.get("representation"))
    job = _join_jobs(learned_job, rdkit_job)
    found = annotate(table, reading, job, n_jobs, options.get("conditions"))
    if found.is_good.sum() < 3:
        raise PolyloopError("A correlation takes three homopolymers or more.")
    names, titles, ranked = learned_job.titles, rdkit_job.titles, []
    learned, known = np.hsplit(found.results["values"][found.is_good], [len(names)])
    outputs = np.asarray(model.learner.descriptor_weights).T
    for target, own in zip(model.targets, model.outputs, strict=True):
        weights = outputs[own][-1] * learned.std(axis=0) * (np.ptp(learned, axis=0) > 0)
        for feature in _largest(weights, top):
            r = _correlations(learned[:, feature], known)
            start = target.name, names[feature], float(weights[feature])
            ranked += [(*start, titles[n], float(r[n])) for n in _largest(r, top)]
    return Table.of({title: [row[n] for row in ranked] for n, title in enumerate(_COLUMNS)})


def _join_jobs(learned: Job, rdkit: Job) -> Job:
    """Make one job with the columns of both, so that the table is read and reported on once."""

    def compute(inputs: Inputs) -> Array:
        """Return the learned descriptors and RDKit's side by side."""
        return np.hstack([job.compute(inputs)["values"] for job in (learned, rdkit)])

    only = learned.homopolymers_only or rdkit.homopolymers_only
    limits = min(learned.chunk_chars, rdkit.chunk_chars), only, learned.conditions
    return matrix_job("Describing", learned.titles + rdkit.titles, compute, limits)


def _largest(values: Array, count: int) -> list[int]:
    """Return the indices of the `count` values of largest magnitude, leaving out zeros."""
    return [n for n in np.argsort(-np.abs(values), kind="stable")[:count].tolist() if values[n]]


def _correlations(feature: Array, descriptors: Array) -> Array:
    """Return Pearson's correlation of `feature` with each column, over that column's known rows.

    It is 0 where either is constant, or where half or more of the column is missing.
    """
    found = np.zeros(descriptors.shape[1])
    for place, column in enumerate(descriptors.T):
        known = ~np.isnan(column)
        if 2 * known.sum() > len(known) and np.ptp(column[known]) and np.ptp(feature[known]):
            found[place] = np.corrcoef(feature[known], column[known])[0, 1]
    return found
