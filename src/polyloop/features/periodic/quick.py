"""The periodic features that cost little beside reading the polymer: for distilled models."""

from collections.abc import Sequence

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic import bands, intensive
from polyloop.features.periodic.mixture import mixed_cell
from polyloop.features.periodic.table import DESCRIPTORS, count_dyads, dense_names
from polyloop.graph.batch import once
from polyloop.graph.cell import build_cell
from polyloop.polymer.polymer import Polymer


def quick_width() -> int:
    return len(dense_names()[DESCRIPTORS]) + 3


def quick_features(polymers: Sequence[Polymer]) -> Array:
    """(polymers, columns): the descriptors, and the two band edges and their gap."""
    mixture, cycles, cell = once(mixed_cell, polymers)
    edges = bands.edges(cell)
    # A ladder's band edges may lie inside the zone, where a longer unit would find them.
    if ladders := [n for n, cycle in enumerate(cycles) if cycle.strands > 1]:
        edges[ladders] = bands.edges(build_cell([cycles[n].smallest() for n in ladders]))
    columns = [*intensive.describe(cell).values(), count_dyads(cycles, cell), edges]
    return np.asarray(mixture @ np.column_stack(columns))
