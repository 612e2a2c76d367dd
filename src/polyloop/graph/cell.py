"""The periodic cell: a topology with the chemistry that has to look across the wrap bond.

Conjugation and hybridisation follow RDKit's rules, applied to the closed graph, so they equal
RDKit's for the middle of an open oligomer. Closing a ring in RDKit instead would turn
polyacetylene into benzene. Beside a port with several partners they are expected values, and
so continuous in the composition.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import cast

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.graph.topology import Topology, close
from polyloop.polymer.chain import Chain, closed_chain
from polyloop.polymer.chemistry.smiles import read_smiles
from polyloop.polymer.elements import OUTER_ELECTRONS, VALENCE

_OF_ATOMS = "polymer share element charge hydrogens ring_size backbone degree aromatic orbitals"
_OF_EDGES = "exit entry weight reverse order in_ring geometry step conjugated"


@dataclass(frozen=True)
class Cell(Topology):
    """The infinite chains of a set of polymers, one repeat of each, as plain arrays."""

    degree: Array  # (atoms,) bonded neighbours, hydrogens included
    aromatic: Array  # (atoms,)
    orbitals: Array  # (atoms,) hybrid orbitals: 2 sp, 3 sp2, 4 sp3, 5 sp3d, 6 sp3d2
    conjugated: Array  # (edges,) from 0 to 1

    def take(self, chains: Array) -> Cell:
        """Return the cell of some of the chains, which are given by number in rising order."""
        if len(chains) == self.polymers:
            return self
        atoms, ports, edges = (np.sort(each[chains].indices) for each in self._members)
        found = {name: getattr(self, name)[atoms] for name in _OF_ATOMS.split()}
        found |= {name: getattr(self, name)[edges] for name in _OF_EDGES.split()}
        found["port_atom"] = self.port_atom[ports]
        kept = {"polymer": chains, "port_atom": atoms, "exit": ports, "entry": ports}
        for name, numbers in (kept | {"reverse": edges}).items():
            found[name] = np.searchsorted(numbers, found[name])
        return Cell(len(chains), **found)

    def derived[R](self, compute: Callable[[Cell], R]) -> R:
        """Return `compute(self)`, which is computed only the first time."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return cast(R, self._derived[compute])

    @cached_property
    def _derived(self) -> dict[object, object]:
        return {}

    @cached_property
    def _members(self) -> list[csr_array]:
        """The atoms, the ports and the edges of each chain, as the rows of three matrices."""
        owners = self.polymer, self.polymer[self.port_atom], self.polymer[self.source]
        return [csr_array((np.ones(len(n), bool), (n, np.arange(len(n))))) for n in owners]


def build_cell(chains: Sequence[Chain]) -> Cell:
    """Close one chain or more into a cell, and work out its conjugation and hybridisation."""
    graph = close(chains)
    degree = np.bincount(graph.port_atom, minlength=len(graph.element)) + graph.hydrogens
    aromatic = graph.into_atoms(graph.order == 1.5) > 0
    conjugated = _conjugation(graph, degree)

    valence = np.rint(graph.into_atoms(graph.order)) + graph.hydrogens
    unshared = np.maximum(OUTER_ELECTRONS[graph.element] - graph.charge - valence, 0)
    orbitals = degree + np.ceil(unshared / 2)
    # A lone pair beside a pi bond joins it, as on the nitrogen of an amide.
    flattened = np.minimum(graph.into_atoms(conjugated), 1) * ((orbitals == 4) & (degree <= 3))
    orbitals = np.where(aromatic, 3, orbitals - flattened)
    known = {each.name: getattr(graph, each.name) for each in fields(graph)}
    return Cell(**known, degree=degree, aromatic=aromatic, orbitals=orbitals, conjugated=conjugated)


@cache
def smallest_cell() -> Cell:
    """Return the cell of polyethylene, on which features are tried for their names and widths."""
    return build_cell([closed_chain(read_smiles("*C*"))])


def _conjugation(graph: Topology, degree: Array) -> Array:
    """Return how far each edge is conjugated, from 0 to 1, by RDKit's rules."""
    outer, valence = OUTER_ELECTRONS[graph.element], VALENCE[graph.element]
    spare = valence - degree + np.maximum(outer - valence - graph.charge, 0)
    overlaps = (graph.element <= 10) | ~np.isin(outer, (5, 6)) | ((outer == 6) & (degree < 2))
    able = overlaps & (valence > 1) & (degree <= 3) & (spare > 0)

    both_able = able[graph.source] & able[graph.target]
    multiple = graph.order > 1
    beside_pi = np.minimum(graph.from_other_ports(both_able & multiple), 1)
    pi_beside_able = multiple * np.minimum(graph.from_other_ports(both_able), 1)
    at_source = both_able * np.maximum(beside_pi, pi_beside_able)
    return np.asarray(np.max([at_source, at_source[graph.reverse], graph.order == 1.5], axis=0))
