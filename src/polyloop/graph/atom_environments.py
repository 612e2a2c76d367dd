"""Which environments polymers have: what the domain, the clusters and the neighbours go by."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.graph.cell import Cell
from polyloop.graph.colours import colour_of, distinct, pool
from polyloop.graph.refinement import grow
from polyloop.graph.sparse_counts import SparseCounts, without_empty_columns
from polyloop.polymer.elements import SYMBOLS

RADIUS = 3  # bonds

# The levels of an atom's description: its element, its group, then its environment by radius.
ELEMENT, GROUP, RADII = 0, 1, slice(2, 3 + RADIUS)


def levels(cell: Cell) -> Array:
    """(levels, atoms). Saved models depend on these colours."""
    bonds = colour_of(cell.order)
    element = colour_of(cell.element)
    group = grow(cell, colour_of(cell.element, cell.aromatic), bonds, 1)[1]
    atom = colour_of(cell.element, cell.charge, cell.hydrogens, cell.degree, cell.ring_size > 0)
    return np.array([element, group, *grow(cell, atom, bonds, RADIUS)])


@dataclass(frozen=True)
class AtomEnvironments:
    shares: csr_array  # (polymers, atoms of their cell); each row adds up to 1
    colours: Array  # (levels, atoms)

    @classmethod
    def of(cls, mixture: csr_array, cell: Cell) -> "AtomEnvironments":
        """Describe polymers that are a `mixture` of the repeat sequences in `cell`."""
        atoms = csr_array((cell.share, (cell.polymer, np.arange(len(cell.share)))))
        return cls(mixture @ atoms, levels(cell))

    def __getitem__(self, rows: Array) -> "AtomEnvironments":
        shares, atoms = without_empty_columns(self.shares[rows])
        return AtomEnvironments(shares, self.colours[:, atoms])

    @cached_property
    def by_level(self) -> list[SparseCounts]:
        return [self.counts(slice(level, level + 1)) for level in range(len(self.colours))]

    def counts(self, chosen: slice = slice(None)) -> SparseCounts:
        """The share of each polymer's atoms that have each colour of some levels."""
        colours = self.colours[chosen]
        atoms = np.tile(np.arange(colours.shape[1]), len(colours))
        each = SparseCounts.of(atoms, colours.ravel(), np.ones(len(atoms)), colours.shape[1])
        return SparseCounts(each.colours, self.shares @ each.amounts)

    def roots(self) -> SparseCounts:
        """The roots of the environments' shares, on which similarity is measured."""
        found = self.counts(RADII)
        return SparseCounts(found.colours, found.amounts.sqrt())

    def identities(self) -> Array:
        """A colour for each polymer, the same for all its spellings and its stereoisomers."""
        found = self.counts(slice(-1, None))
        entries = found.amounts.tocoo()
        parts = colour_of(found.colours[entries.col], entries.data)
        return pool(parts, entries.row, entries.shape[0])

    def present(self, radius: int) -> SparseCounts:
        """1 for each environment up to `radius` that a polymer has."""
        found = self.counts(slice(RADII.start, RADII.start + radius + 1))
        return SparseCounts(found.colours, (found.amounts > 0).astype(np.float32))


def name_atoms(cell: Cell) -> dict[int, str]:
    """The colours of the polymers' elements and groups as text, such as Si and C(=O)(N)c."""
    colours, symbols = levels(cell), SYMBOLS[cell.element]
    atoms = np.where(cell.aromatic, np.strings.lower(symbols), symbols)
    bonded = np.strings.add(
        np.where(cell.order == 2, "=", np.where(cell.order == 3, "#", "")), atoms[cell.source]
    )
    names, target = dict(zip(colours[ELEMENT], symbols.tolist(), strict=True)), cell.target
    for atom in distinct(colours[GROUP])[0]:
        *branches, last = sorted(bonded[target == atom].tolist()) or [""]
        names[colours[GROUP, atom]] = atoms[atom] + "".join(f"({each})" for each in branches) + last
    return names
