"""The periodic cell: a topology with the chemistry that has to look across the wrap bond.

Conjugation and hybridisation follow RDKit's rules, applied to the closed graph, so they equal
RDKit's for the middle of an open oligomer. Closing a ring in RDKit instead would turn
polyacetylene into benzene. Beside a port with several partners they are expected values, and
so continuous in the composition.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from polyloop.arrays import Array
from polyloop.graph.topology import Topology, close
from polyloop.polymer.chain import Chain
from polyloop.polymer.elements import OUTER_ELECTRONS, VALENCE


@dataclass(frozen=True)
class Cell(Topology):
    """The infinite chains of a set of polymers, one repeat of each, as plain arrays."""

    degree: Array  # (atoms,) bonded neighbours, hydrogens included
    aromatic: Array  # (atoms,)
    orbitals: Array  # (atoms,) hybrid orbitals: 2 sp, 3 sp2, 4 sp3, 5 sp3d, 6 sp3d2
    conjugated: Array  # (edges,) from 0 to 1


def build_cell(chains: Sequence[Chain]) -> Cell:
    """The cell of one chain or more."""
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
    stated = {each.name: getattr(graph, each.name) for each in fields(graph)}
    return Cell(
        **stated, degree=degree, aromatic=aromatic, orbitals=orbitals, conjugated=conjugated
    )


def _conjugation(graph: Topology, degree: Array) -> Array:
    outer, valence = OUTER_ELECTRONS[graph.element], VALENCE[graph.element]
    spare = valence - degree + np.maximum(outer - valence - graph.charge, 0)
    overlaps = (graph.element <= 10) | ~np.isin(outer, (5, 6)) | ((outer == 6) & (degree < 2))
    able = overlaps & (valence > 1) & (degree <= 3) & (spare > 0)

    both_able = able[graph.source] & able[graph.target]
    multiple = graph.order > 1
    beside_pi = np.minimum(graph.from_other_ports(both_able & multiple), 1)
    pi_beside_able = multiple * np.minimum(graph.from_other_ports(both_able), 1)
    at_source = both_able * np.maximum(beside_pi, pi_beside_able)
    conjugated: Array = np.maximum(
        np.maximum(at_source, at_source[graph.reverse]), graph.order == 1.5
    )
    return conjugated
