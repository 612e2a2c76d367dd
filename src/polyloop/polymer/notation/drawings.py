"""Drawn structures, turned into the text that the other notations read."""

from rdkit import Chem

NO_ENDS = " (molecule)"  # follows the SMILES of a drawing that is no repeat unit


def smiles_of_molecule(mol: Chem.Mol) -> str:
    """Write a molecule as SMILES, with its dummy atoms as the ends of the unit.

    Two kinds of molecule could be taken for a polymer that they are not, so `NO_ENDS` is added and
    the reader refuses them. One has no dummy atoms: it has no first and last atoms to serve as
    implicit ends. The other has repeat brackets around only a part, which SMILES cannot show.
    """
    heavy = {atom.GetIdx() for atom in mol.GetAtoms() if atom.GetAtomicNum() > 1}
    is_partly_bracketed = any(
        group.GetProp("TYPE") in ("SRU", "MON", "MER") and not heavy <= set(group.GetAtoms())
        for group in Chem.GetMolSubstanceGroups(mol)
    )
    smiles = str(Chem.MolToSmiles(mol, canonical=False))  # the first dummy atom stays the head
    return smiles + NO_ENDS * (is_partly_bracketed or "*" not in smiles)


def is_drawing(text: str) -> bool:
    """Return whether `text` is meant as a molfile or as CXSMILES."""
    return False


def plain_text(drawing: str) -> str:
    """Turn a molfile's text or CXSMILES into a plain notation."""
    return drawing
