"""Cluster polymers by the atom environments that they share."""

import numpy as np

from polyloop.arrays import Array, blocks
from polyloop.errors import PolyloopError
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import SparseCounts, overlaps

CUT_OFF = 0.6  # the largest Tanimoto distance from the centre of a cluster
CLUSTER_RADIUS = 2
MAX_POLYMERS = 60_000  # the matrix of neighbours for this many takes 450 MB
_ROWS_AT_ONCE = 500


def cluster(polymers: PolymerBatch, centres: int | None = None) -> Array:
    """Return a cluster label for each polymer, by Butina's algorithm on the Tanimoto distance.

    See Butina, J. Chem. Inf. Comput. Sci. 39, 747 (1999). If only so many polymers may be
    `centres`, the time grows no faster than the table; a polymer near none of them stands alone.
    """
    present = polymers.environments.present(CLUSTER_RADIUS)
    sums = np.add.reduceat(present.colours[present.amounts.indices], present.amounts.indptr[:-1])
    _, examples, numbers = np.unique(sums, return_index=True, return_inverse=True)
    if len(examples[:centres]) > MAX_POLYMERS:
        raise PolyloopError(
            f"Clustering takes up to {MAX_POLYMERS:,} different polymers; use `group_column`."
        )
    # The examples are in the order of their hashes, so the first are a random sample.
    neighbours, counts = _neighbours(present[examples], len(examples[:centres]))
    labels = np.full(len(examples), -1)
    for centre in np.argsort(-counts, kind="stable"):
        if labels[centre] < 0:
            near = np.unpackbits(neighbours[centre], count=len(labels)).view(bool)
            labels[near & (labels < 0)] = centre
    return np.asarray(np.where(labels < 0, np.arange(len(labels)), labels)[numbers])


def _neighbours(present: SparseCounts, centres: int) -> tuple[Array, Array]:
    """Find, for each of the first `centres` rows, the rows within the cut-off.

    Returns the (centres, rows) matrix of neighbours packed into bits, and each one's count of them.
    """
    sets, packed = present.amounts, []
    sizes = np.diff(sets.indptr)
    for rows in blocks(np.arange(centres), _ROWS_AT_ONCE):
        shared = overlaps(sets[rows], sets)
        similarity = shared / (sizes[rows, None] + sizes - shared)
        packed.append(np.packbits(similarity >= 1 - CUT_OFF - 1e-9, axis=1))
    neighbours = np.vstack(packed)
    return neighbours, np.bitwise_count(neighbours).sum(axis=1, dtype=int)
