"""The periodic features as columns of a table."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic.table import BANDS, DESCRIPTORS, Periodic, dense_names
from polyloop.polymer.polymer import Polymer
from polyloop.tables.results.annotate import Job

WIDTH = 4_096  # columns that the environments are folded into


def periodic_job(name: str) -> Job:
    """For counts, intensive or bands."""
    if name == "counts":
        return Job("Counting", [f"count_{n}" for n in range(WIDTH)], _counts, 20_000)
    chosen = BANDS if name == "bands" else DESCRIPTORS
    return Job("Describing", dense_names()[chosen], partial(_dense, chosen), 20_000)


def _counts(polymers: Sequence[Polymer], _: Array) -> Array:
    found = Periodic.of(polymers)
    return np.round(found.mixed("fine").folded(WIDTH) + found.mixed("spacing").folded(WIDTH), 9)


def _dense(chosen: slice, polymers: Sequence[Polymer], _: Array) -> Array:
    found = Periodic.of(polymers)
    return np.asarray(np.round(found.mixture @ found.dense[:, chosen], 9) + 0.0)
