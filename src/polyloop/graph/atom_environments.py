"""Which environments polymers have: what the domain, the clusters and the neighbours go by."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.features.periodic.counts import RADIUS, grow
from polyloop.features.periodic.mixture import mixed_cell, without_empty_columns
from polyloop.graph.batch import once
from polyloop.graph.cell import Cell
from polyloop.graph.colours import colour_of, distinct, pool
from polyloop.graph.sparse_counts import SparseCounts
from polyloop.polymer.elements import SYMBOLS
from polyloop.polymer.polymer import Polymer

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
    shares: csr_array  # (polymers, atoms of their cycles); each row adds up to 1
    colours: Array  # (levels, atoms)

    @classmethod
    def of(cls, polymers: Sequence[Polymer]) -> "AtomEnvironments":
        mixture, _, cell = once(mixed_cell, polymers)
        atoms = csr_array((cell.share, (cell.polymer, np.arange(len(cell.share)))))
        return cls(mixture @ atoms, levels(cell))

    def __getitem__(self, rows: Array) -> "AtomEnvironments":
        shares, atoms = without_empty_columns(self.shares[rows])
        return AtomEnvironments(shares, self.colours[:, atoms])

    @cached_property
    def by_level(self) -> list[SparseCounts]:
        return [self.tally(slice(level, level + 1)) for level in range(len(self.colours))]

    def tally(self, chosen: slice = slice(None)) -> SparseCounts:
        """The share of each polymer's atoms that have each colour of some levels."""
        colours = self.colours[chosen]
        atoms = np.tile(np.arange(colours.shape[1]), len(colours))
        each = SparseCounts.of(atoms, colours.ravel(), np.ones(len(atoms)), colours.shape[1])
        return SparseCounts(each.colours, self.shares @ each.amounts)

    def roots(self) -> SparseCounts:
        """The roots of the environments' shares, on which similarity is measured."""
        found = self.tally(RADII)
        return SparseCounts(found.colours, found.amounts.sqrt())

    def identities(self) -> Array:
        """A colour for each polymer, the same for all its spellings and its stereoisomers."""
        found = self.tally(slice(-1, None))
        entries = found.amounts.tocoo()
        parts = colour_of(found.colours[entries.col], entries.data)
        return pool(parts, entries.row, entries.shape[0])

    def groups(self) -> Array:
        """The `identities`, numbered from 0."""
        return distinct(self.identities())[1]

    def present(self, radius: int) -> SparseCounts:
        """1 for each environment up to `radius` that a polymer has."""
        found = self.tally(slice(RADII.start, RADII.start + radius + 1))
        return SparseCounts(found.colours, (found.amounts > 0).astype(np.float32))


def name_atoms(polymers: Sequence[Polymer]) -> dict[int, str]:
    """The colours of the polymers' elements and groups as text, such as Si and C(=O)(N)c."""
    cell = once(mixed_cell, polymers)[2]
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
