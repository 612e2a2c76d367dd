"""Descriptors that do not grow with the unit: shares, ratios and extremes."""

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic.atoms import charges, polarizability, ring_share, volume
from polyloop.graph.cell import Cell
from polyloop.polymer.elements import MASS

_ELEMENTS = {"C": [6], "N": [7], "O": [8], "F": [9], "Si": [14], "S": [16], "Cl": [17]}
_ELEMENTS |= {"Br_I": [35, 53], "P": [15]}
_IS_ELEMENT = np.array([np.isin(range(len(MASS)), numbers) for numbers in _ELEMENTS.values()])
_LONGEST_SIDE_CHAIN = 24  # bonds; a longer one counts as this


def describe(cell: Cell) -> dict[str, Array]:
    """Compute the descriptors of each chain, by name. Amounts are per heavy atom."""

    def mean(values: Array) -> Array:
        return np.bincount(cell.polymer, cell.share * values, cell.polymers)

    def largest(values: Array) -> Array:
        found = np.zeros(cell.polymers)
        np.maximum.at(found, cell.polymer, values)
        return found

    source, target, element = cell.source, cell.target, cell.element
    backbone, heavy_degree = cell.backbone > 0, cell.degree - cell.hydrogens
    own, hydrogen = cell.derived(charges)
    dipole = np.abs(own[source] - own[target])
    polar = np.isin(element, (7, 8))
    along = backbone[source] & backbone[target]
    turns = (cell.order == 1) & (cell.in_ring == 0)
    turns &= (heavy_degree[source] > 1) & (heavy_degree[target] > 1)
    crowding = cell.into_atoms(heavy_degree[source] - 1)
    depth = cell.derived(side_chain_depth)
    amounts = {
        "mass": MASS[element] + MASS[1] * cell.hydrogens,
        "volume": volume(cell),
        "polarizability": polarizability(cell),
        "hydrogens": cell.hydrogens,
        "backbone": backbone,
        "aromatic": cell.aromatic,
        "sp3": cell.orbitals == 4,
        "sp": cell.orbitals == 2,
        "rings": ring_share(cell),
        "fused": cell.into_atoms(cell.in_ring) > 2,
        "saturated_rings": (cell.ring_size > 0) & ~cell.aromatic,
        "conjugated": cell.into_atoms(cell.conjugated) / 2,
        "double_bonds": cell.into_atoms(cell.order == 2) / 2,
        "rotatable": cell.into_atoms(turns) / 2,
        "side_rotatable": cell.into_atoms(turns & ~along) / 2,
        "side_aromatic": cell.aromatic & ~backbone,
        "side_depth": depth,
        "methyl": (element == 6) & (cell.hydrogens == 3),
        "methylene": (element == 6) & (cell.hydrogens == 2),
        "quaternary": heavy_degree > 3,
        "crowding": crowding,
        "donors": polar * cell.hydrogens,
        "acceptors": polar & (cell.degree < 3),
        "charged": cell.charge != 0,
        "charge_squared": own**2 + cell.hydrogens * hydrogen**2,
        "bond_polarity": cell.into_atoms(dipole**2) / 2,
        "multiple_bond_polarity": cell.into_atoms(dipole * (cell.order >= 2)),
        "hydrogen_charge": cell.hydrogens * hydrogen,
        "other_elements": ~_IS_ELEMENT.any(axis=0)[element],
        **dict(zip(_ELEMENTS, _IS_ELEMENT.take(element, axis=1), strict=True)),
    }
    found = {name: mean(values) for name, values in amounts.items()}
    on_backbone = {
        "rotatable": cell.into_atoms(turns & along) / 2,
        "free_rotatable": cell.into_atoms(turns & along & (cell.conjugated == 0)) / 2,
        "hindrance": cell.into_atoms(turns & along) * crowding,
        "aromatic": cell.aromatic,
        "ring": cell.ring_size > 0,
        "sp3": cell.orbitals == 4,
        "hetero": element != 6,
        "branches": cell.into_atoms(~backbone[source]),
    }
    for name, values in on_backbone.items():
        found[f"backbone_{name}"] = mean(backbone * values) / np.maximum(found["backbone"], 1e-9)
    for name in ("mass", "polarizability", "donors", "bond_polarity", "hydrogens"):
        found[f"{name}_density"] = found[name] / found["volume"]
    return found | {
        "mass_per_joint": np.log(found["mass"] / (found["rotatable"] + 0.03)),
        "longest_side_chain": largest(depth),
        "most_positive": largest(own),
        "most_negative": largest(-own),
        "most_acidic": largest(hydrogen * (cell.hydrogens > 0)),
    }


def side_chain_depth(cell: Cell) -> Array:
    """Return each atom's distance from the backbone, in bonds."""
    depth = np.where(cell.backbone > 0, 0.0, _LONGEST_SIDE_CHAIN)
    source, target = cell.source, cell.target
    for distance in range(1, _LONGEST_SIDE_CHAIN):
        if not len(onward := np.flatnonzero(depth[target] > distance)):
            break
        source, target = source[onward], target[onward]
        depth[target[depth[source] < distance]] = distance
    return depth
