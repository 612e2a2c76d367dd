"""Reading a solvent, a salt or a plasticizer, by its name or its SMILES."""

import re
from functools import lru_cache

from rdkit import Chem, rdBase
from rdkit.Chem.MolStandardize import rdMolStandardize

from polyloop.errors import PolymerError, nearest, shorten
from polyloop.polymer.chemistry.smiles import ALPHABET
from polyloop.polymer.naming.compounds import find_additive, find_solvent, small_molecule_names
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.naming.monomer_names import monomer_named

MAX_ATOMS = 200  # heavy ones
_LONGEST = 3_000  # characters
# NBS and BPO parse as SMILES, but no such borane or phosphine is meant.
_ABBREVIATION = re.compile(r"[A-Z]*[BP][A-Z]*")
# RDKit's own pattern leaves an alkali metal bonded to all but N, O and F.
_IONIC_BOND = Chem.MolFromSmarts("[Li,Na,K,Rb,Cs,Mg,Ca,Sr,Ba,Zn,Ag]~[#7,#8,F,#16,Cl,Br,I]")


@lru_cache(maxsize=20_000)
def read_molecule(text: str, own: LabNames) -> str:
    """Return the one SMILES that all names and spellings of a small molecule or a salt share.

    It has no stereo marks and no isotopes, and its metals are ions. `own` are the lab's names.

    >>> from polyloop.polymer.naming.lab_names import NO_NAMES
    >>> [read_molecule(text, NO_NAMES) for text in ("THF", "O1CCCC1", "LiCl", "Cl[Li]")]
    ['C1CCOC1', 'C1CCOC1', '[Cl-].[Li+]', '[Cl-].[Li+]']
    """
    if len(text) > _LONGEST:
        raise PolymerError(f"{shorten(text)} is too long for a small molecule")
    with rdBase.BlockLogs():
        if (mol := Chem.MolFromSmiles(smiles := _smiles(text, own))) is None:
            raise PolymerError(f"{shorten(text)} is no valid molecule; check its valences")
        if "*" in smiles:
            raise PolymerError(f"{shorten(text)} has open ends; write a whole molecule")
        ionizer = rdMolStandardize.MetalDisconnector()
        ionizer.SetMetalNof(_IONIC_BOND)
        mol = Chem.RemoveAllHs(ionizer.Disconnect(mol))
    if not 1 <= mol.GetNumAtoms() <= MAX_ATOMS:
        raise PolymerError(f"a small molecule has from 1 to {MAX_ATOMS} heavy atoms")
    if sum(not Chem.GetFormalCharge(part) for part in Chem.GetMolFrags(mol, asMols=True)) > 1:
        raise PolymerError(f"{shorten(text)} is a mixture; give each molecule a column")
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
    return str(Chem.MolToSmiles(mol, isomericSmiles=False))


def _smiles(text: str, own: LabNames) -> str:
    """Find what a text stands for, from the surest source to the least sure."""
    if text in own:
        return own[text]
    if listed := find_solvent(text) or find_additive(text):
        return listed.smiles
    is_smiles = ALPHABET.fullmatch(text) and not _ABBREVIATION.fullmatch(text)
    if is_smiles and Chem.MolFromSmiles(text, sanitize=False):
        return text
    if found := monomer_named(text, own):
        return found
    hint = nearest(text, small_molecule_names(), 0.8).rstrip("?").replace(" Did", "; did")
    remedy = f"{hint}?" if hint else "; give its SMILES, or list it in `names`"
    raise PolymerError(f"{shorten(text)} is no molecule that is known by name{remedy}")
