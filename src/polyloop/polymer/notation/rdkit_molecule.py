"""The conversion of an RDKit molecule to the SMILES of a repeat unit."""

from rdkit import Chem

NO_UNIT = " (RDKit molecule)"  # follows the SMILES of a molecule that is no repeat unit


def smiles_of_molecule(mol: Chem.Mol) -> str:
    """Write a molecule as SMILES, with its dummy atoms as the ends of the unit.

    Two kinds of molecule could be taken for a polymer that they are not, so `NO_UNIT` is added and
    the reader refuses them. One has no dummy atoms: it has no first and last atoms to serve as
    implicit ends. The other has repeat brackets around only a part, which SMILES cannot show.
    """
    heavy = {atom.GetIdx() for atom in mol.GetAtoms() if atom.GetAtomicNum() > 1}
    is_partly_bracketed = any(
        group.GetProp("TYPE") in ("SRU", "MON", "MER") and not heavy <= set(group.GetAtoms())
        for group in Chem.GetMolSubstanceGroups(mol)
    )
    smiles = str(Chem.MolToSmiles(mol, canonical=False))  # the first dummy atom stays the head
    return smiles + NO_UNIT * (is_partly_bracketed or "*" not in smiles)
