"""The name that a chemist gives a group: from `groups.toml`, or else by its make-up."""

import re
import tomllib
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path

from rdkit import Chem

from polyloop.polymer.chemistry.smiles import MARKER
from polyloop.polymer.open_units import add_hydrogens, remove_atoms


def name_of(fragment: Chem.Mol) -> str:
    """Name a group that has a dummy atom in place of each of its neighbours."""
    fragment.UpdatePropertyCache(strict=False)
    return _name(MARKER.sub("*", Chem.MolToSmiles(fragment, isomericSmiles=False)))


@cache
def _listed() -> dict[str, str]:
    """Return the names in `groups.toml`, keyed by canonical SMILES."""
    listed = tomllib.loads(Path(__file__).with_name("groups.toml").read_text("utf-8"))
    return {Chem.CanonSmiles(smiles): name for smiles, name in listed.items()}


@lru_cache(maxsize=5_000)
def _name(smiles: str) -> str:
    """Look a ring system up without its substituents, and any other group with them as `*`."""
    mol = Chem.RWMol(Chem.MolFromSmiles(smiles, sanitize=False))
    mol.UpdatePropertyCache(strict=False)
    if not (rings := len(Chem.GetSSSR(mol))):
        if name := _listed().get(_canonical(mol)):
            return name
        if re.fullmatch(r"[C()]*\*[C()]*", smiles):
            return f"C{smiles.count('C')} alkyl"
        return f"{_formula(mol)} group" if "*" in smiles else f"{smiles} counter-ion"
    dummies = [atom for atom in mol.GetAtoms() if not atom.GetAtomicNum()]
    for bond in (bond for dummy in dummies for bond in dummy.GetBonds()):
        atom = max(bond.GetBeginAtom(), bond.GetEndAtom(), key=Chem.Atom.GetAtomicNum)
        add_hydrogens(atom, atom.GetNumExplicitHs(), 1)
    remove_atoms(mol, [dummy.GetIdx() for dummy in dummies])
    mol.UpdatePropertyCache(strict=False)
    kind = "aromatic " * any(atom.GetIsAromatic() for atom in mol.GetAtoms())
    shape = f"{kind}ring" if rings == 1 else f"{kind}system of {rings} rings"
    return _listed().get(_canonical(mol), f"{shape}, {_formula(mol)}")


def _canonical(mol: Chem.Mol) -> str:
    read = Chem.MolFromSmiles(smiles := Chem.MolToSmiles(mol))
    return str(smiles if read is None else Chem.MolToSmiles(read))


def _formula(mol: Chem.Mol) -> str:
    """Write the formula of the heavy atoms, such as C8N2O."""
    counts = Counter(atom.GetSymbol() for atom in mol.GetAtoms() if atom.GetAtomicNum() > 1)
    symbols = sorted(counts, key=lambda symbol: (symbol != "C", symbol))
    return "".join(f"{each}{counts[each]}" if counts[each] > 1 else each for each in symbols)
