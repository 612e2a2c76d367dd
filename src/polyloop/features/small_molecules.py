"""Descriptors and atom environments of the solvents, salts and plasticizers beside a polymer."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.features.cohesion import HANSEN, solubility_parameters
from polyloop.features.periodic import intensive
from polyloop.graph.atom_environments import AtomEnvironments
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.cell import Cell, build_cell
from polyloop.polymer.chain import molecule_chain

# What solubility rests on: size, and the dispersive, polar and hydrogen-bonding forces per volume.
LEADING = (
    *("log_volume", "log_p", "log_p_density", "polar_surface_density", "polarizability_density"),
    *("donors_density", "bond_polarity_density", "mass_density", "aromatic", "most_acidic"),
    *("most_negative", "multiple_bond_polarity", "acceptors", "rotatable", "hydrogen_bonding"),
    *("polarity", "log_cation_mass"),
)
# Those that a polymer has too. Like dissolves like, so their differences are features as well.
SHARED = (
    *("polarizability_density", "hydrogen_bonding", "polarity", "mass_density", "aromatic"),
    *("most_acidic", "most_negative", "multiple_bond_polarity", "acceptors"),
    *(*HANSEN, "hildebrand"),
)
DESCRIPTORS = (
    *LEADING,
    *("mass", "volume", "polarizability", "hydrogens", "sp3", "sp", "rings", "fused"),
    *("saturated_rings", "conjugated", "double_bonds", "methyl", "methylene", "quaternary"),
    *("crowding", "donors", "charged", "charge_squared", "bond_polarity", "hydrogen_charge"),
    *("other_elements", "C", "N", "O", "F", "Si", "S", "Cl", "Br_I", "P", "hydrogens_density"),
    *("mass_per_joint", "most_positive", *HANSEN, "hildebrand"),
)


@dataclass(frozen=True)
class Molecules:
    """Some distinct small molecules, by their SMILES."""

    smiles: tuple[str, ...]

    @cached_property
    def _mols(self) -> list[Chem.Mol]:
        return [Chem.MolFromSmiles(each) for each in self.smiles or ["C"]]  # no cell is empty

    @cached_property
    def cell(self) -> Cell:
        """The cell in which each molecule is one chain."""
        return build_cell(list(map(molecule_chain, self._mols)))

    @cached_property
    def descriptors(self) -> dict[str, Array]:
        """Each of `DESCRIPTORS` for each molecule, by name."""
        found = _intensive(self.cell)
        volume = np.maximum(found["volume"] * np.bincount(self.cell.polymer), 5)
        log_p, surface, cation = np.array(list(map(_whole_molecule, self._mols))).T
        return found | {
            "log_volume": np.log(volume),
            "log_p": log_p,
            "log_p_density": log_p / volume,
            "polar_surface_density": surface / volume,
            "log_cation_mass": np.log1p(cation),
        }


def _intensive(cell: Cell) -> dict[str, Array]:
    """Add the solubility parameters, and the roots of two densities, to the intensive ones."""
    found = intensive.describe(cell) | solubility_parameters(cell)
    roots = {"hydrogen_bonding": "donors_density", "polarity": "bond_polarity_density"}
    return found | {name: np.sqrt(np.abs(found[each])) for name, each in roots.items()}


def shared_descriptors(polymers: PolymerBatch) -> Array:
    """Compute the descriptors that polymers share with small molecules: (polymers, `SHARED`)."""
    found = _intensive(polymers.cell)
    return np.asarray(polymers.mixture @ np.column_stack([found[name] for name in SHARED]))


def _whole_molecule(mol: Chem.Mol) -> tuple[float, float, float]:
    """Return Crippen's log P, the polar surface area, and the mass of the heaviest cation."""
    cations = (ion for ion in Chem.GetMolFrags(mol, asMols=True) if Chem.GetFormalCharge(ion) > 0)
    mass = max(map(rdMolDescriptors.CalcExactMolWt, cations), default=0)
    return rdMolDescriptors.CalcCrippenDescriptors(mol)[0], rdMolDescriptors.CalcTPSA(mol), mass


_shared = lru_cache(maxsize=32)(Molecules)  # the pages of a library have the same few solvents


def molecules_in(column: Array) -> tuple[Molecules, csr_array]:
    """Return the distinct molecules in a column of SMILES, and which is in each row.

    The second is (rows, molecules), and empty in a row that has "" for no molecule.
    """
    rows = np.flatnonzero(column != "")
    smiles, places = np.unique(column[rows].astype(str), return_inverse=True)
    which = csr_array((np.ones(len(rows)), (rows, places)), (len(column), max(len(smiles), 1)))
    return _shared(tuple(smiles.tolist())), which


def describe_molecules(column: Array, names: tuple[str, ...]) -> Array:
    """Compute the named descriptors of a column of SMILES, with 0 for "": (rows, names)."""
    molecules, which = molecules_in(column)
    return np.asarray(which @ np.column_stack([molecules.descriptors[name] for name in names]))


def molecule_environments(column: Array) -> AtomEnvironments:
    """Compute the atom environments of a column of SMILES. A row with "" has none."""
    molecules, which = molecules_in(column)
    return AtomEnvironments.of(which, molecules.cell)
