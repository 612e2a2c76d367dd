"""The environments of polymers' atoms, on which the domain, clusters and neighbours rest.

An environment is an atom with all that lies within some bonds of it, as in a Morgan fingerprint.
Each is known by its colour, which is a hash.
"""

from collections import Counter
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
_TIMES = {1: "", 2: "two ", 3: "three ", 4: "four "}
# A carbon with four single bonds, by its number of hydrogens.
_SATURATED = ("quaternary carbon among {}", "CH among {}", "CH2 between {}", "methyl on {}", "")

# The levels of an atom's description: its element, its group, then its environment by radius.
ELEMENT, GROUP, RADII = 0, 1, slice(2, 3 + RADIUS)


def levels(cell: Cell) -> Array:
    """Colour each atom at each level: (levels, atoms). Saved models depend on these colours."""
    bonds = colour_of(cell.order)
    element = colour_of(cell.element)
    group = grow(cell, colour_of(cell.element, cell.aromatic), bonds, 1)[1]
    atom = colour_of(cell.element, cell.charge, cell.hydrogens, cell.degree, cell.ring_size > 0)
    return np.array([element, group, *grow(cell, atom, bonds, RADIUS)])


@dataclass(frozen=True)
class AtomEnvironments:
    """The colours of some polymers' atoms, and each atom's share of each polymer."""

    shares: csr_array  # (polymers, atoms of their cell); each row adds up to 1
    colours: Array  # (levels, atoms)

    @classmethod
    def of(cls, mixture: csr_array, cell: Cell) -> AtomEnvironments:
        """Describe polymers that are a `mixture` of the repeat sequences in `cell`."""
        atoms = csr_array((cell.share, (cell.polymer, np.arange(len(cell.share)))))
        return cls(mixture @ atoms, levels(cell))

    def __getitem__(self, rows: Array) -> AtomEnvironments:
        shares, atoms = without_empty_columns(self.shares[rows])
        return AtomEnvironments(shares, self.colours[:, atoms])

    @cached_property
    def by_level(self) -> list[SparseCounts]:
        """The `counts` of each level alone."""
        return [self.counts(slice(level, level + 1)) for level in range(len(self.colours))]

    def counts(self, chosen: slice = slice(None)) -> SparseCounts:
        """Return the share of each polymer's atoms that have each colour of the chosen levels."""
        colours = self.colours[chosen]
        examples, numbers = distinct(colours.ravel())
        columns, starts = (
            numbers.reshape(colours.shape).T.ravel(),
            np.arange(0, colours.size + 1, len(colours)),
        )
        each = csr_array(
            (np.ones(colours.size), columns, starts), (colours.shape[1], len(examples))
        )
        return SparseCounts(colours.take(examples), self.shares @ each)

    def roots(self) -> SparseCounts:
        """Return the square roots of the environments' shares, on which similarity is measured."""
        found = self.counts(RADII)
        return SparseCounts(found.colours, found.amounts.sqrt())

    def identities(self) -> Array:
        """Give each polymer one colour, which its spellings and its stereoisomers share."""
        found = self.counts(slice(-1, None))
        entries = found.amounts.tocoo()
        parts = colour_of(found.colours[entries.col], entries.data)
        return pool(parts, entries.row, entries.shape[0])

    def present(self, radius: int) -> SparseCounts:
        """Mark with a 1 each environment up to `radius` that a polymer has."""
        found = self.counts(slice(RADII.start, RADII.start + radius + 1))
        return SparseCounts(found.colours, (found.amounts > 0).astype(np.float32))


def name_atoms(cell: Cell) -> dict[int, str]:
    """Write the colour of each element and group of a cell as text.

    Examples are "Si", "methyl on O" and "S bonded to two =O and two aromatic C".
    """
    colours, symbols = levels(cell), SYMBOLS[cell.element]
    atoms = np.where(cell.aromatic, "aromatic " + symbols, symbols)
    bonded = np.select([cell.order == 2, cell.order == 3], ["=", "#"], "") + atoms[cell.source]
    names, target = dict(zip(colours[ELEMENT], symbols.tolist(), strict=True)), cell.target
    for atom in distinct(colours[GROUP])[0]:
        counts = sorted(Counter(bonded[target == atom].tolist()).items())
        *first, last = [_TIMES.get(n, f"{n} ") + each for each, n in counts] or [""]
        around = f"{', '.join(first)} and {last}" if first else last
        name = f"{atoms[atom]} bonded {'to' if first else 'only to'} {around}"
        if symbols[atom] == "C" and cell.degree[atom] == 4:
            name = _SATURATED[cell.hydrogens[atom]].format(around)
        names[colours[GROUP, atom]] = name if last else atoms[atom]
    return names
