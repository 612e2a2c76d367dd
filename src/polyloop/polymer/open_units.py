"""A polymer's units as RDKit molecules with numbered ends, and back."""

import re

from rdkit import Chem

from polyloop.errors import PolymerError
from polyloop.polymer.chemistry.smiles import label_ends
from polyloop.polymer.ladder.ladder import LADDER_MARKER
from polyloop.polymer.ladder.oligomer import LETTERS


def to_molecule(text: str) -> Chem.Mol:
    """Its ends are dummy atoms, with isotopes from 1."""
    ladder = LADDER_MARKER.sub(lambda end: f"[{LETTERS.index(end[1]) + 1}*]", text)
    if "*" in text:
        mol = Chem.MolFromSmiles(label_ends(text))
    elif (mol := Chem.MolFromSmiles(ladder)) is None:
        # An aromatic ring that the wrap bonds close is open in one unit.
        mol = Chem.MolFromSmiles(ladder, sanitize=False)
        mol.UpdatePropertyCache(strict=False)
        Chem.GetSymmSSSR(mol)
    if mol is None:
        raise PolymerError("the unit is no molecule on its own")
    return mol


def to_text(mol: Chem.Mol) -> str:
    smiles = str(Chem.MolToSmiles(mol))
    if "[3*]" not in smiles:
        return smiles
    return re.sub(r"\[(\d)\*\]", lambda end: f"[{LETTERS[int(end[1]) - 1]}]", smiles)


def add_hydrogens(atom: Chem.Atom, had: int, change: int) -> None:
    """For an atom that has lost or gained single bonds, and with them its handedness."""
    atom.SetNumExplicitHs(had + change)
    atom.SetChiralTag(Chem.CHI_UNSPECIFIED)
