"""The periodic features of a batch of polymers: named columns, and counts of environments."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.features.periodic import bands, intensive
from polyloop.features.periodic.counts import coarse_colours, count_colours, fine_colours, spacings
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.cell import Cell, build_cell, smallest_cell
from polyloop.graph.sparse_counts import SparseCounts, without_empty_columns
from polyloop.polymer.sequence import RepeatSequence
from polyloop.polymer.tacticity import sides
from polyloop.runtime.parallel import chunks, parallel_imap
from polyloop.runtime.progress import track

COUNTS = ("fine", "near", "spacing", "homo", "lumo")
TACTICITY_COLUMNS = ("meso", "racemo", "heterotactic")
_ATOMS_AT_ONCE = 25_000

_Rows = tuple[Array, Mapping[str, SparseCounts]]  # columns and counts of some sequences


@dataclass(frozen=True)
class Periodic:
    """Features of repeat sequences. A polymer's are its row of `mixture` times those."""

    mixture: csr_array  # (polymers, sequences)
    columns: tuple[str, ...]
    dense: Array  # (sequences, columns)
    counts: Mapping[str, SparseCounts]  # (sequences, colours)

    @classmethod
    def of(
        cls,
        polymers: PolymerBatch,
        columns: tuple[str, ...],
        counted: bool = False,
        n_jobs: int | None = 1,
    ) -> Periodic:
        """Compute the named columns.

        All counts come with the full bands. Without those, the counts of environments and spacings
        come only if the result is to be `counted`.
        """
        sequences, cell = polymers.sequences, polymers.cell
        if set(columns).isdisjoint(bands.NAMES):
            dense, counts = _describe(columns, (sequences, cell))
            return cls(polymers.mixture, columns, dense, _counts(cell) if counted else counts)
        runs = chunks((each.chain.size for each in sequences), _ATOMS_AT_ONCE)
        tasks = ((sequences[run], cell.take(np.r_[run])) for run in runs)
        found = parallel_imap(partial(_describe, columns), tasks, n_jobs)
        return cls(polymers.mixture, columns, *_stack(track(found, "Describing", len(runs))))

    def __getitem__(self, rows: Array) -> Periodic:
        mixture, used = without_empty_columns(self.mixture[rows])
        counts = {name: each[used] for name, each in self.counts.items()}
        return Periodic(mixture, self.columns, self.dense[used], counts)

    @property
    def values(self) -> Array:
        """The columns of each polymer: (polymers, columns)."""
        return np.asarray(self.mixture @ self.dense)

    def mixed(self, name: str, power: float = 1) -> SparseCounts:
        """Return each polymer's counts. The power is taken first, so they are linear in dyads."""
        each = self.counts[name]
        return SparseCounts(each.colours, self.mixture @ each.amounts.power(power))

    def scaling(self) -> Array:
        """Return each column's mean, and one over its spread (0 if it has none): (2, columns)."""
        values = self.values
        spread = values.std(axis=0)
        return np.array([values.mean(axis=0), (spread > 1e-6) / np.maximum(spread, 1e-6)])

    def standardised(self, scaling: Array, farthest: float = 5) -> Array:
        """Return `values` in standard deviations, clipped so that a rare element cannot rule."""
        return np.asarray((self.values - scaling[0]) * scaling[1]).clip(-farthest, farthest)


def column_names() -> tuple[str, ...]:
    """List the descriptors and then the features of the full bands."""
    return *descriptor_names(), *bands.NAMES


@cache
def descriptor_names() -> tuple[str, ...]:
    """List the columns that cost little: the intensive descriptors and tacticity."""
    return *intensive.describe(smallest_cell()), *TACTICITY_COLUMNS


def _describe(columns: Sequence[str], task: tuple[Sequence[RepeatSequence], Cell]) -> _Rows:
    sequences, cell = task
    found, counts = intensive.describe(cell), dict[str, SparseCounts]()
    found.update(zip(TACTICITY_COLUMNS, count_dyads(sequences, cell).T, strict=True))
    if not set(columns).isdisjoint(bands.EDGES):
        edges = bands.edges(cell)
        # A ladder's band edges may lie inside the zone, where a longer unit would find them.
        ladders = [n for n, each in enumerate(sequences) if each.strands > 1]
        if ladders and (ladders := np.intersect1d(ladders, _multiples(cell)).tolist()):
            edges[ladders] = bands.edges(build_cell([sequences[n].smallest() for n in ladders]))
        found.update(zip(bands.EDGES, edges.T, strict=True))
    if not set(columns).isdisjoint(bands.NAMES):
        solved, counts = _bands_of_smallest(sequences, cell)
        found.update(zip(bands.NAMES, solved.T, strict=True))
        counts |= _counts(cell)
    return np.column_stack([found[name] for name in columns]), counts


def _counts(cell: Cell) -> dict[str, SparseCounts]:
    """Count the atoms' environments, and the spacings of groups along the backbone."""
    fine = fine_colours(cell)
    return {
        "fine": count_colours(cell, fine, cell.share),
        "near": count_colours(cell, fine[:2] + coarse_colours(cell, 1), cell.share),
        "spacing": spacings(cell),
    }


def _bands_of_smallest(
    sequences: Sequence[RepeatSequence], cell: Cell
) -> tuple[Array, dict[str, SparseCounts]]:
    """Solve the bands, which fold in a multiple of a unit, on each sequence's shortest repeat."""
    plain = np.delete(np.arange(cell.polymers), multiples := _multiples(cell))
    cells = [cell.take(plain)] if len(plain) else []
    if len(multiples):
        cells.append(build_cell([sequences[n].smallest() for n in map(int, multiples)]))
    (solved, frontier), order = _stack(map(_solve, cells)), np.argsort(np.r_[plain, multiples])
    return solved[order], {name: each[order] for name, each in frontier.items()}


def _multiples(cell: Cell) -> Array:
    """List the chains whose unit may repeat a shorter one, as its atoms' counts share a factor."""
    counts = count_colours(
        cell, coarse_colours(cell, 2)[-1:], np.ones(len(cell.element), int)
    ).amounts
    return np.flatnonzero(np.gcd.reduceat(counts.data, counts.indptr[:-1]) > 1)


def _solve(cell: Cell) -> _Rows:
    cell = replace(cell, geometry=0 * cell.geometry)
    solved, colours = bands.bands(cell), fine_colours(cell, 1) + coarse_colours(cell, 2)
    homo, lumo = (count_colours(cell, colours, each - 1e-3) for each in solved.frontier)
    return solved.features, {"homo": homo, "lumo": lumo}


def _stack(parts: Iterable[_Rows]) -> _Rows:
    dense, counts = zip(*parts, strict=True)
    return np.vstack(dense), {n: SparseCounts.stack([c[n] for c in counts]) for n in counts[0]}


def count_dyads(sequences: Sequence[RepeatSequence], cell: Cell) -> Array:
    """Count meso dyads, racemo dyads and mixed triads, per heavy atom: (sequences, 3)."""
    counts = np.zeros((len(sequences), len(TACTICITY_COLUMNS)))
    for place, sequence in enumerate(sequences):
        if sequence.strands == 1 and "@" in "".join(sequence.units):
            signs = [side for unit in sequence.units for side in sides(unit)]
            meso = [sign == signs[n - 1] for n, sign in enumerate(signs)]
            mixed = sum(each != meso[n - 1] for n, each in enumerate(meso))
            counts[place] = sum(meso), len(meso) - sum(meso), mixed
    return np.asarray(counts / np.bincount(cell.polymer)[:, None])
