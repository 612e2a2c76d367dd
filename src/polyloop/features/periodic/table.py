"""All periodic features of a table of polymers. Saved models depend on every number in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.features.periodic import bands, intensive
from polyloop.features.periodic.counts import coarse_colours, fine_colours, spacings, tally
from polyloop.features.periodic.mixture import mix, without_empty_columns
from polyloop.graph.cell import Cell, build_cell
from polyloop.graph.sparse_counts import SparseCounts
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.sequence import RepeatSequence
from polyloop.polymer.tacticity import sides
from polyloop.runtime.parallel import chunks, parallel_map

TALLIES = ("fine", "near", "spacing", "homo", "lumo")
BANDS = slice(-len(bands.NAMES), None)  # of the dense columns; the descriptors come first
DESCRIPTORS = slice(0, BANDS.start)
_TACTICITY = ("meso", "racemo", "heterotactic")
_ATOMS_AT_ONCE = 25_000


@dataclass(frozen=True)
class Periodic:
    """A polymer's features are its row of `mixture` times those of the cycles."""

    mixture: csr_array  # (polymers, cycles)
    dense: Array  # (cycles, descriptors and bands)
    tallies: Mapping[str, SparseCounts]  # (cycles, colours)

    @classmethod
    def of(cls, polymers: Sequence[Polymer], n_jobs: int | None = 1) -> "Periodic":
        mixture, cycles = mix(polymers)
        tasks = [cycles[run] for run in chunks((c.chain.size for c in cycles), _ATOMS_AT_ONCE)]
        parts = list(parallel_map(_describe, tasks, n_jobs, "Periodic features", brief=True))
        tallies = {name: SparseCounts.stack([part[1][name] for part in parts]) for name in TALLIES}
        return cls(mixture, np.vstack([part[0] for part in parts]), tallies)

    def __getitem__(self, rows: Array) -> "Periodic":
        mixture, used = without_empty_columns(self.mixture[rows])
        return Periodic(mixture, self.dense[used], {n: t[used] for n, t in self.tallies.items()})

    def mixed(self, name: str, power: float = 1) -> SparseCounts:
        """(polymers, colours). The power is taken first, so the result is linear in the dyads."""
        each = self.tallies[name]
        return SparseCounts(each.colours, self.mixture @ each.amounts.power(power))


@cache
def dense_names() -> list[str]:
    return [*intensive.describe(build_cell([Polymer("*C*").chain])), *_TACTICITY, *bands.NAMES]


def _describe(cycles: Sequence[RepeatSequence]) -> tuple[Array, dict[str, SparseCounts]]:
    cell = build_cell([cycle.chain for cycle in cycles])
    fine, coarse = fine_colours(cell), coarse_colours(cell, 2)
    smallest = _smallest(cycles, cell, coarse[-1])
    solved = bands.bands(smallest)
    frontier = fine_colours(smallest, 1) + coarse_colours(smallest, 2)
    homo, lumo = np.maximum(solved.frontier - 1e-3, 0)
    tallies = {
        "fine": tally(cell, fine, cell.share),
        "near": tally(cell, fine[:2] + coarse[:2], cell.share),
        "spacing": spacings(cell),
        "homo": tally(smallest, frontier, homo),
        "lumo": tally(smallest, frontier, lumo),
    }
    dyads = count_dyads(cycles, cell)
    return np.column_stack([*intensive.describe(cell).values(), dyads, solved.features]), tallies


def _smallest(cycles: Sequence[RepeatSequence], cell: Cell, colours: Array) -> Cell:
    """A unit can repeat a shorter one only if the counts of its colours have a common factor."""
    counts = tally(cell, [colours], np.ones(len(colours), int)).amounts
    factors = np.gcd.reduceat(counts.data, counts.indptr[:-1])
    pairs = zip(cycles, factors, strict=True)
    smallest = build_cell([c.smallest() if factor > 1 else c.chain for c, factor in pairs])
    return replace(smallest, geometry=0 * smallest.geometry)


def count_dyads(cycles: Sequence[RepeatSequence], cell: Cell) -> Array:
    """(cycles, 3): tacticity, for each heavy atom."""
    counts = np.zeros((len(cycles), len(_TACTICITY)))
    for place, cycle in enumerate(cycles):
        if cycle.strands == 1 and "@" in "".join(cycle.units):
            counts[place] = _dyads(cycle)
    return np.asarray(counts / np.bincount(cell.polymer)[:, None])


def _dyads(cycle: RepeatSequence) -> tuple[int, ...]:
    """The meso and racemo pairs of successive backbone centres, and the triads with one of each."""
    signs = [side for unit in cycle.units for side in sides(unit)]
    meso = [sign == signs[n - 1] for n, sign in enumerate(signs)]
    return sum(meso), len(meso) - sum(meso), sum(m != meso[n - 1] for n, m in enumerate(meso))
