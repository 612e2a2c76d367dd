"""A repeat unit as an RDKit molecule with numbered ends: read from text, edited and written."""

from collections.abc import Iterable

from rdkit import Chem

from polyloop.errors import PolymerError
from polyloop.polymer.chemistry.smiles import label_ends
from polyloop.polymer.ladder.oligomer import letter_ends, number_ends


def to_molecule(text: str) -> Chem.Mol:
    """Parse the text of a two-ended or a ladder unit into an RDKit molecule.

    The ends become dummy atoms with isotopes 1 (head) and 2 (tail), or 1 to 4 in a ladder. A
    ladder's unit that RDKit cannot sanitize on its own is returned unsanitized.
    """
    if "*" in text:
        mol = Chem.MolFromSmiles(label_ends(text))
    elif (mol := Chem.MolFromSmiles(number_ends(text))) is None:
        # The unit may hold only part of an aromatic ring, which its bonds to the next one close.
        mol = Chem.MolFromSmiles(number_ends(text), sanitize=False)
        mol.UpdatePropertyCache(strict=False)
        Chem.GetSymmSSSR(mol)
    if mol is None:
        raise PolymerError("the unit is no molecule on its own")
    return mol


def to_text(mol: Chem.Mol) -> str:
    """Write a unit as SMILES, with a ladder's four ends as `[t]`, `[e]`, `[g]` and `[d]`."""
    smiles = str(Chem.MolToSmiles(mol))
    return letter_ends(smiles) if "[3*]" in smiles else smiles


def add_hydrogens(atom: Chem.Atom, had: int, change: int) -> None:
    """Give an atom `had + change` hydrogens after it has lost or gained single bonds.

    Its chiral tag is cleared, because the tag referred to the old bonds.
    """
    atom.SetNumExplicitHs(had + change)
    atom.SetChiralTag(Chem.CHI_UNSPECIFIED)


def remove_atoms(mol: Chem.RWMol, atoms: Iterable[int]) -> None:
    """Remove atoms by index, the last first, so that no removal renumbers those still to go."""
    for atom in sorted(atoms, reverse=True):
        mol.RemoveAtom(atom)
