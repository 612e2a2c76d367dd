"""What the atoms of a drawing stand for: an element, an end of the chain, or a placeholder."""

import re

from rdkit import Chem

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.smiles import MAX_RINGS

MAX_DRAWN_ATOMS = 5_000  # with hydrogens and end groups
LABEL = "atomLabel"  # the property in which RDKit keeps the text that is shown for an atom

_LABELS = (LABEL, "molFileAlias", "dummyLabel")
_STAR = re.compile(r"\*+\d*|star_e|Zz|Pol|AH?(?:_p)?|_AP\d+|", re.IGNORECASE)
_R_GROUP = re.compile(r"_?R[#\d']*")
_BESIDE_SYMBOL = re.compile(r"^\d+|H\d?(?=[A-Z])|(?<=.)H\d?|\d?[+-]$")  # as in 13CH3 or H2N
_BONDS = {getattr(Chem.BondType, name) for name in ("SINGLE", "DOUBLE", "TRIPLE", "AROMATIC")}
_BONDS.add(Chem.BondType.DATIVE)


def check_atom_count(count: int) -> None:
    """Refuse a drawing of more than `MAX_DRAWN_ATOMS` atoms."""
    if count > MAX_DRAWN_ATOMS:
        raise PolymerError(f"the drawing has more atoms than the limit of {MAX_DRAWN_ATOMS:,}")


def check_drawing(mol: Chem.Mol) -> None:
    """Refuse a drawing that is too large, or that stands for a whole family of structures."""
    check_atom_count(mol.GetNumAtoms())
    if mol.GetNumBonds() - mol.GetNumAtoms() + len(Chem.GetMolFrags(mol)) > MAX_RINGS:
        raise PolymerError(f"the drawing has more rings than the limit of {MAX_RINGS}")
    if mol.HasProp("_molLinkNodes"):
        raise PolymerError("a link node repeats an atom a varying number of times; draw one unit")
    for bond in mol.GetBonds():
        if bond.HasProp("_MolFileBondEndPts"):
            raise PolymerError("a bond has a variable position; draw it to one atom")
        if bond.HasQuery() or bond.GetBondType() not in _BONDS:
            raise PolymerError("a bond has no definite order; draw it single, double or triple")


def label_of(atom: Chem.Atom) -> str:
    """Return the text that is shown in place of an atom's element, or "" if there is none."""
    return next((str(atom.GetProp(key)).strip() for key in _LABELS if atom.HasProp(key)), "")


def is_star(atom: Chem.Atom) -> bool:
    """Return whether an atom is drawn as a star, an attachment point or "any atom"."""
    label = label_of(atom)
    if atom.HasQuery() and not label:
        return atom.GetSmarts() in ("*", "[!#1]") or bool(atom.HasProp("_fromAttchpt"))
    return label == "*" or (not atom.GetAtomicNum() and _STAR.fullmatch(label) is not None)


def is_r_group(atom: Chem.Atom) -> bool:
    """Return whether an atom is drawn as R, with or without a number."""
    return _R_GROUP.fullmatch(label_of(atom)) is not None


def make_end(mol: Chem.RWMol, index: int) -> None:
    """Replace an atom with a plain dummy atom."""
    mol.ReplaceAtom(index, Chem.Atom(0))


def check_no_placeholder(mol: Chem.Mol) -> None:
    """Refuse a molecule with an atom that is neither an element nor a star."""
    for atom in mol.GetAtoms():
        label = label_of(atom)
        is_own_symbol = not label or _BESIDE_SYMBOL.sub("", label) == atom.GetSymbol()
        is_element = atom.GetAtomicNum() and not atom.HasQuery() and is_own_symbol
        if not is_element and not is_star(atom):
            shown = shorten(label.strip("_").removesuffix("_p")) if label else "a query atom"
            raise PolymerError(f"{shown} is a placeholder; draw the group out, and each end as *")
