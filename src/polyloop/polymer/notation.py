"""Telling at a glance what a text is meant to be."""

import re

from rdkit import Chem, rdBase

_SMILES = re.compile(r"[A-Za-z0-9*()\[\]=#:+\-./\\@%<>]+")


def looks_like_polymer(text: str) -> bool:
    """Whether `text` is meant as a polymer, valid or not."""
    return text.count("*") >= 2 and bool(_SMILES.fullmatch(text))


def looks_like_molecule(text: str) -> bool:
    """Whether `text` is a SMILES of two atoms or more."""
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(text, sanitize=False) if _SMILES.fullmatch(text) else None
    return mol is not None and mol.GetNumAtoms() > 1
