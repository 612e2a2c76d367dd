"""SMILES without `*`: one whose ends are stand-in atoms, or a whole molecule."""

import re

from rdkit import Chem, rdBase

from polyloop.polymer.chemistry.smiles import ALPHABET, MAX_CHARACTERS, lone_metals
from polyloop.polymer.copolymer.comonomer import read_comonomer
from polyloop.polymer.polymerization.monomer import split_molecules

# Elements that other programs put at the ends of a unit. Of two, the earlier here is the head.
STAND_INS = ("Ce", "Th", "Lr", "Cu", "Au", "At", "Fr", "Cs", "Rb", "Xe", "Rn", "U")
STAND_IN = re.compile(rf"\[({'|'.join(STAND_INS)})\]")

_QUOTED_LIST = re.compile(r"""[(\[]((?:\s*(['"])[^'"\s]+\2,?)+)\s*[)\]]""")
_NO_SMILES_LETTER = re.compile(r"(?<![CB])[lr]|[^\W\d_BCNOPSFIHbcnopslr]")


def with_ends_for_stand_ins(text: str) -> str | None:
    """Put `*` in place of the stand-in atoms of a SMILES, or return None if it has none as ends."""
    if "[" not in text:
        return None
    if len(ends := STAND_IN.findall(text)) >= 2:
        smiles = STAND_IN.sub("[*]", text)
        head_first = STAND_INS.index(ends[0]) <= STAND_INS.index(ends[1])
        return smiles if head_first else read_comonomer(smiles).backward
    if len(ends := other_stand_ins(text)) == 2:
        return re.sub(rf"\[({'|'.join(ends)})\]", "[*]", text)
    return None


def other_stand_ins(text: str) -> list[str]:
    """Return the symbol of each metal or noble gas atom in a SMILES that can only be an end."""
    mol = _unchecked(text) if "[" in text else None
    return [atom.GetSymbol() for atom in lone_metals(text, mol)] if mol else []


def quoted_smiles(text: str) -> list[str]:
    """Return the SMILES in a text such as "('OCCO', 'O=C(Cl)Cl')", as Python prints a tuple."""
    found = _QUOTED_LIST.fullmatch(text)
    return re.findall(r"""[^'",\s]+""", found[1]) if found else []


def several_molecules(text: str) -> list[str]:
    """Return the monomers in a text that has several, quoted or with dots between them."""
    is_dotted = "." in text and "*" not in text and looks_like_molecule(text)
    found = quoted_smiles(text) or (split_molecules(text) if is_dotted else [])
    return found if len(found) > 1 else []


def has_foreign_letter(text: str) -> bool:
    """Return whether `text` has a letter outside square brackets that no SMILES has there."""
    return bool(_NO_SMILES_LETTER.search(re.sub(r"\[[^\[\]]*\]", "", text)))


def looks_like_molecule(text: str) -> bool:
    """Return whether `text` parses as a SMILES of two atoms or more, whatever its valences."""
    mol = _unchecked(text)
    return mol is not None and mol.GetNumAtoms() > 1


def is_molecule(text: str) -> bool:
    """Return whether `text` is a SMILES of two atoms or more that is chemically valid.

    Unlike `looks_like_molecule`, this needs RDKit to accept the valences and the aromatic rings.
    """
    with rdBase.BlockLogs():
        return looks_like_molecule(text) and Chem.MolFromSmiles(text) is not None


def _unchecked(text: str) -> Chem.Mol | None:
    """Parse a SMILES without sanitizing it, or return None if it is too long or is no SMILES."""
    if len(text) > MAX_CHARACTERS or not ALPHABET.fullmatch(text):
        return None
    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(text, sanitize=False)
