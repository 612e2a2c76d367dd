"""Drawn structures, turned into the text that the other notations read."""

import re
from collections.abc import Sequence

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError
from polyloop.polymer.drawing.brackets import Bracket, brackets_of
from polyloop.polymer.drawing.parsing import is_molfile, parse_cxsmiles, parse_molfile
from polyloop.polymer.drawing.repeat_units import NO_ENDS, write_polymer

__all__ = ["NO_ENDS", "is_drawing", "plain_text", "smiles_of_molecule"]

_REFUSED = "(drawing refused: "  # begins a text that holds only the cause of a refusal
_CXSMILES = re.compile(r"([^\s|{}]+[ \t]+\|[^|]*\|)\s*(~.*)?")


def smiles_of_molecule(mol: Chem.Mol, brackets: Sequence[Bracket] | None = None) -> str:
    """Write a drawn molecule in a plain notation, without ever raising an error.

    A repeat unit becomes a SMILES with two ends, and several become a composition. A molecule with
    no ends and no brackets gets `NO_ENDS` behind its SMILES, since it has no first and last atoms
    to serve as implicit ends. A drawing that cannot be read becomes a text that states the cause,
    for which `plain_text` raises the error. `brackets` replace the molecule's own.
    """
    try:
        if brackets is None and (smiles := _plain_smiles(mol)):
            return smiles
        with rdBase.BlockLogs():
            return write_polymer(mol, brackets_of(mol) if brackets is None else brackets)
    except PolymerError as error:
        return f"{_REFUSED}{error})"
    except RuntimeError, ValueError:  # RDKit reports a broken molecule with either
        return f"{_REFUSED}RDKit cannot make sense of its atoms and bonds)"


def text_of(polymer: object) -> str:
    """Return the SMILES of an RDKit molecule, or the text of any other polymer as written."""
    return smiles_of_molecule(polymer) if isinstance(polymer, Chem.Mol) else str(polymer)


def _plain_smiles(mol: Chem.Mol) -> str:
    """Return the SMILES of a unit that has nothing which SMILES cannot show, or else ""."""
    if mol.HasQuery() or mol.GetNumConformers() or len(Chem.GetMolSubstanceGroups(mol)):
        return ""
    smiles = str(Chem.MolToCXSmiles(mol, canonical=False))  # the first dummy atom stays the head
    return smiles if "*" in smiles and " " not in smiles else ""


def is_drawing(text: str) -> bool:
    """Return whether `text` is a molfile, CXSMILES, or a drawing's text that is no polymer."""
    return (" " in text or "\t" in text) and (
        is_molfile(text)
        or _REFUSED in text
        or text.endswith(NO_ENDS)
        or ("|" in text and _CXSMILES.fullmatch(text) is not None)
    )


def plain_text(drawing: str) -> str:
    """Turn a drawing into a plain notation, or raise `PolymerError`. Any other text stays."""
    if not is_drawing(drawing):
        return drawing
    text, length = drawing, ""
    if is_molfile(drawing):
        text = smiles_of_molecule(parse_molfile(drawing))
    elif found := _CXSMILES.fullmatch(drawing):
        text, length = smiles_of_molecule(parse_cxsmiles(found[1])), found[2] or ""
    if _REFUSED in text:
        raise PolymerError(text.partition(_REFUSED)[2].rpartition(")")[0])
    if length and "~" in text:
        raise PolymerError("both the brackets and ~ give a degree of polymerization; give one")
    return text if text.endswith(NO_ENDS) else text + length
