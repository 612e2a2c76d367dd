"""Messages that say in a chemist's words why RDKit could not read a SMILES."""

import re

from rdkit import Chem

from polyloop.errors import shorten

_ATOM = re.compile(r"\[[^\[\]]*\]|Cl|Br|[BCNOPSFIbcnops*]")
_TOKEN = re.compile(rf"(?P<atom>{_ATOM.pattern})|(?P<ring>%\(\d+\)|%\d\d|\d)|->|<-|.", re.DOTALL)
# Ac, Ar, Pr and Ts are elements too, but bare in a repeat unit they stand for groups.
PLACEHOLDER = re.compile(r"\[(?:R[0-9']*|X\d*|[AQZ]|Me|Et|Pr|Bu|tBu|Ph|Bn|Ac|Ar|Ts|Boc)\]")

_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"]


def in_words(number: int) -> str:
    """Spell out a number up to eight, with "no" for 0, and write a larger one in digits."""
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def syntax_fault(text: str) -> str:
    """Describe the first thing in `text` that is not valid SMILES, and where it is."""
    branches: list[int] = []
    rings: dict[int, int] = {}
    for token in _TOKEN.finditer(text):
        word, place = token.group(), token.start() + 1
        if token["atom"]:
            if Chem.MolFromSmiles(word, sanitize=False) is None:
                return f"{shorten(word)} at character {place} is not an atom"
        elif token["ring"]:
            number = int(word.strip("%()"))
            if rings.pop(number, None) is None:
                rings[number] = place
        elif word == "(":
            branches.append(place)
        elif word == ")":
            if not branches:
                return f"the parenthesis at character {place} is closed but never opened"
            branches.pop()
        elif word in "[]":
            return f"the square bracket at character {place} has no partner"
        elif word.isspace():
            return f"there is a space at character {place}; SMILES has none"
        elif word not in {"->", "<-", *"-=#:./\\"}:
            return f"{shorten(word)} at character {place} is not part of SMILES"
    if branches:
        return f"a parenthesis is never closed (opened at character {branches[-1]})"
    for number, place in rings.items():
        return f"a ring is opened and never closed (ring {number}, at character {place})"
    return "this is not valid SMILES; look for a misplaced bond, ring number or parenthesis"


def chemistry_fault(text: str, mol: Chem.Mol, error: Chem.MolSanitizeException) -> str:
    """Describe which atom or ring of `text` made RDKit refuse to sanitize `mol`.

    The atoms of `mol` must be in the order of the text.
    """
    places = [atom.start() + 1 for atom in _ATOM.finditer(text)]
    if isinstance(error, Chem.KekulizeException):
        first = places[min(error.cause.GetAtomIndices(), default=0)]
        return (
            f"the aromatic ring at character {first} cannot have alternating double bonds; "
            "a pyrrole-type nitrogen needs its hydrogen, as in [nH]"
        )
    atom = mol.GetAtomWithIdx(error.cause.GetAtomIdx())
    name = Chem.GetPeriodicTable().GetElementName(atom.GetAtomicNum()).lower()
    where = f"the {name} at character {places[atom.GetIdx()]} (atom {atom.GetIdx() + 1})"
    if not isinstance(error, Chem.AtomValenceException):
        return f"{where} is written as aromatic but is in no aromatic ring"
    bonds = sum(bond.GetValenceContrib(atom) for bond in atom.GetBonds()) + atom.GetNumExplicitHs()
    return f"{where} has {in_words(int(bonds))} bonds, more than its valence allows"
