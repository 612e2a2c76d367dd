"""Sparse amounts whose columns are named by colours."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from polyloop.arrays import Array, StateDict, shaped
from polyloop.graph.colours import in_order

_ARRAYS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class SparseCounts:
    """A sparse matrix with a row for each polymer and a column for each colour that occurs."""

    colours: Array  # (columns,) in rising order
    amounts: csr_array  # (rows, columns)

    @classmethod
    def of(cls, rows: Array, colours: Array, amounts: Array, size: int) -> SparseCounts:
        """Sum `amounts` for each of `size` rows and each colour."""
        order, is_first = in_order(colours)
        starts = np.append(np.flatnonzero(is_first), len(order))
        matrix = csc_array((amounts[order], rows[order], starts), (size, len(starts) - 1)).tocsr()
        matrix.sum_duplicates()
        return cls(colours[order[is_first]], matrix)

    @classmethod
    def stack(cls, parts: list[SparseCounts]) -> SparseCounts:
        """Put the rows of `parts` one under the other."""
        if len(parts) == 1:
            return parts[0]
        lengths = np.concatenate([np.diff(part.amounts.indptr) for part in parts])
        return cls.of(
            np.repeat(np.arange(len(lengths)), lengths),
            np.concatenate([part.colours[part.amounts.indices] for part in parts]),
            np.concatenate([part.amounts.data for part in parts]),
            len(lengths),
        )

    def __getitem__(self, rows: Array) -> SparseCounts:
        """Return some rows, with only the colours that they have."""
        part, used = without_empty_columns(self.amounts[rows])
        return SparseCounts(self.colours[used], part)

    def on(self, colours: Array) -> csr_array:
        """Return the amounts of the sorted `colours`, in their order. Others are dropped."""
        places, found = look_up(colours, self.colours)
        ones = np.ones(found.sum(), self.amounts.dtype)
        shape = (len(self.colours), len(colours))
        return self.amounts @ csr_array((ones, (np.flatnonzero(found), places[found])), shape)

    def squares(self) -> Array:
        """Return each row's dot product with itself."""
        return np.asarray(self.amounts.power(2).sum(axis=1))

    def state_dict(self, name: str) -> dict[str, Array]:
        """Return its arrays for saving, under names that begin with `name`."""
        arrays = {each: getattr(self.amounts, each) for each in _ARRAYS} | {"colours": self.colours}
        return {f"{name}-{each}": array for each, array in arrays.items()}

    @classmethod
    def from_state_dict(cls, state: StateDict, name: str, rows: int) -> SparseCounts:
        """Rebuild the counts that `state_dict` saved."""
        colours, *arrays = (shaped(state, f"{name}-{each}", -1) for each in ("colours", *_ARRAYS))
        amounts = csr_array(tuple(arrays), (rows, len(colours)))
        amounts.check_format()
        return cls(colours.astype(np.uint64), amounts)

    def folded(self, width: int) -> Array:
        """Fold the colours into `width` dense columns by their remainders, as a fingerprint is."""
        entries = self.amounts.tocoo()
        columns = (self.colours % np.uint64(width)).astype(int)[entries.col]
        shape = (self.amounts.shape[0], width)
        return np.asarray(csr_array((entries.data, (entries.row, columns)), shape).toarray())


def look_up(known: Array, colours: Array) -> tuple[Array, Array]:
    """Return the place of each colour among the sorted `known`, and whether it is there."""
    if not len(known):
        return np.zeros(len(colours), int), np.zeros(len(colours), bool)
    places = np.minimum(np.searchsorted(known, colours), len(known) - 1)
    return places, known[places] == colours


def overlaps(first: csr_array, second: csr_array) -> Array:
    """Return the dot products of two matrices' rows. Common columns go through BLAS."""
    uses = [np.bincount(each.indices, minlength=each.shape[1]) for each in (first, second)]
    common = 400 * uses[0] * uses[1] > first.shape[0] * second.shape[0]
    rare = ~common & (uses[0] * uses[1] > 0)
    products = first[:, common].toarray() @ second[:, common].toarray().T
    products += (first[:, rare] @ second[:, rare].T).toarray()
    return np.asarray(products)


def tanimoto(new: SparseCounts, old: SparseCounts) -> Array:
    """Return the Tanimoto similarity of each new row to each old one.

    Every row is given a little of one more colour, so that two empty rows are equal.
    """
    shared = overlaps(new.on(old.colours), old.amounts) + 0.01
    total = (new.squares() + 0.02)[:, None] + old.squares()
    total -= shared
    return np.asarray(np.divide(shared, total, out=shared))


def without_empty_columns(matrix: csr_array) -> tuple[csr_array, Array]:
    """Return the matrix of the columns that are in use, and their numbers."""
    used = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
    columns, kept = np.cumsum(used, dtype=matrix.indices.dtype) - 1, np.flatnonzero(used)
    shape = (matrix.shape[0], len(kept))
    return csr_array((matrix.data, columns[matrix.indices], matrix.indptr), shape), kept
