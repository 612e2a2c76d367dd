"""The reader that turns a repeat unit's SMILES into an RDKit molecule with a head and a tail.

An end marker is the dummy atom (`*`) at one end of the unit. A stub is a marker together with the
atom that bears it. The two stubs are the halves of the wrap bond, which joins a unit's tail to the
next unit's head.
"""

import re
from contextlib import suppress
from dataclasses import dataclass

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.syntax import PLACEHOLDER, chemistry_fault, in_words, syntax_fault

MAX_ATOMS = 1_000
MAX_RINGS = 250
MAX_CHARACTERS = 20_000

NEITHER = "this is neither a SMILES nor a known name"

MARKER = re.compile(r"\[\d*\*(?::\d+)?\]|\*")
ALPHABET = re.compile(r"[A-Za-z0-9*()\[\]=#:+\-./\\@%<>]+")
STUB = Chem.MolFromSmarts("[#0]~*")
_BARE_ELEMENT = re.compile(r"\[([A-Z][a-z]?)\]")
_REAL_WITH_ONE_BOND = {"H", "B", "C", "N", "O", "F", "Si", "P", "S", "Cl", "Se", "Br", "Te", "I"}
_REAL_WITH_ONE_BOND |= {"Li", "Na", "K", "Rb", "Cs", "Ag"}  # their salts may be drawn bonded
_RAW = Chem.SmilesParserParams()
_RAW.sanitize = _RAW.removeHs = _RAW.allowCXSMILES = _RAW.parseName = False
# Conjugation and hybridisation are worked out later on the periodic graph, which has the wrap
# bond. RDKit's own versions of them are needed only to perceive stereo.
FOR_STEREO = (
    Chem.SANITIZE_SETCONJUGATION
    | Chem.SANITIZE_SETHYBRIDIZATION
    | Chem.SANITIZE_CLEANUPCHIRALITY
    | Chem.SANITIZE_CLEANUPATROPISOMERS
)
_RINGS_AND_VALENCES = Chem.SANITIZE_ALL ^ FOR_STEREO
_ORDERS = {Chem.BondType.SINGLE: 1, Chem.BondType.DOUBLE: 2, Chem.BondType.TRIPLE: 3}
_BOND_NAMES = {1: "single", 2: "double", 3: "triple"}


@dataclass(frozen=True, slots=True)
class OpenUnit:
    """One repeat unit whose ends are dummy atoms, with isotope 1 at the head and 2 at the tail.

    Stereo is as the parser left it: `/` and `\\` are marks on single bonds, not yet geometry.
    """

    mol: Chem.Mol
    stubs: tuple[tuple[int, int], ...]  # (marker, the atom that bears it) of the head and the tail
    end_orders: tuple[int, ...]  # of the stubs' bonds: 1, 2, 3, or 0 for any other kind
    has_geometry: bool  # whether the SMILES has cis or trans marks

    @classmethod
    def of(cls, mol: Chem.Mol, has_geometry: bool) -> OpenUnit:
        """Wrap a molecule whose end markers are put in order by their isotopes."""
        stubs = mol.GetSubstructMatches(STUB, False)
        ordered = sorted(stubs, key=lambda stub: mol.GetAtomWithIdx(stub[0]).GetIsotope())
        return cls.with_stubs(mol, tuple(ordered), has_geometry)

    @classmethod
    def with_stubs(
        cls, mol: Chem.Mol, stubs: tuple[tuple[int, int], ...], has_geometry: bool
    ) -> OpenUnit:
        """Wrap a molecule whose stubs are already known and in order."""
        orders = [_ORDERS.get(mol.GetBondBetweenAtoms(*stub).GetBondType(), 0) for stub in stubs]
        return cls(mol, stubs, tuple(orders), has_geometry)

    @property
    def end_bonds(self) -> list[Chem.Bond]:
        """The bond to each end marker, in the order of `stubs`."""
        return [self.mol.GetBondBetweenAtoms(*stub) for stub in self.stubs]

    @property
    def path(self) -> tuple[int, ...]:
        """The atoms on one shortest path from the head's marker to the tail's, both included."""
        if not self.stubs:  # a small molecule
            return ()
        return tuple(Chem.GetShortestPath(self.mol, self.stubs[0][0], self.stubs[1][0]))


def mark_implicit_ends(text: str) -> str:
    """Put a marker on the first and the last main-chain atom of the longest fragment."""
    fragments = text.split(".")
    chain = fragments.index(max(fragments, key=len))
    fragments[chain] = f"*{fragments[chain]}*"
    return ".".join(fragments)


def label_ends(text: str) -> str:
    """Rewrite the first end marker of a SMILES as `[1*]`, and the second as `[2*]`."""
    labelled = MARKER.sub("[2*]", text) if "[" in text else text.replace("*", "[2*]")
    return labelled.replace("[2*]", "[1*]", 1)


def read_smiles(text: str) -> OpenUnit:
    """Read the SMILES of a repeat unit with two ends, of which the first is the head.

    Anything else raises a `PolymerError` that says what is wrong. Units with more than two ends are
    refused before parsing, because they make up half of some libraries.
    """
    if (ends := text.count("*")) > 2 and ALPHABET.fullmatch(text):
        raise PolymerError(_wrong_number_of_ends(ends))
    with rdBase.BlockLogs():
        mol = parse_smiles(text, label_ends(text))
        if ends != 2:
            raise PolymerError(_wrong_number_of_ends(ends) if ends else _no_ends(text, mol))
        stubs = tuple(sorted(mol.GetSubstructMatches(STUB, False)))  # in the order of the text
        unit = OpenUnit.with_stubs(mol, stubs, "/" in text or "\\" in text)
        _check_ends(unit, has_fragments="." in text)
        if stand_ins := lone_metals(text, mol):
            raise PolymerError(
                f"[{stand_ins[0].GetSymbol()}] with one bond and no charge is a placeholder, as "
                "for a branch; write the group out, or an ion with its charge"
            )
        try:
            Chem.SanitizeMol(mol, _RINGS_AND_VALENCES)
        except Chem.MolSanitizeException as error:
            raise PolymerError(chemistry_fault(text, mol, error)) from None
        if ":" in text:
            for atom in mol.GetAtoms():
                atom.SetAtomMapNum(0)
        if "H" in text and mol.GetNumHeavyAtoms() + len(unit.stubs) < mol.GetNumAtoms():
            return OpenUnit.of(Chem.RemoveHs(mol), unit.has_geometry)
    return unit


def parse_smiles(text: str, labelled: str) -> Chem.Mol:
    """Parse `labelled` without sanitizing it, and refuse placeholders and oversized units.

    `text` is the same SMILES before its ends were labelled. Error messages count characters in it.
    """
    if placeholder := PLACEHOLDER.search(text):
        raise PolymerError(f"{placeholder.group()} is a placeholder; write the group out")
    # RDKit would read up to a space or a foreign character and drop the rest without a word.
    mol = Chem.MolFromSmiles(labelled, _RAW) if ALPHABET.fullmatch(text) else None
    if mol is None:
        raise PolymerError(syntax_fault(text))
    if (atoms := mol.GetNumHeavyAtoms()) > MAX_ATOMS:
        raise PolymerError(f"the unit has {atoms:,} heavy atoms; the limit is {MAX_ATOMS:,}")
    if mol.GetNumBonds() - mol.GetNumAtoms() + 1 > MAX_RINGS:
        raise PolymerError(f"the unit has more rings than the limit of {MAX_RINGS}")
    return mol


def lone_metals(text: str, mol: Chem.Mol) -> list[Chem.Atom]:
    """Return the uncharged metal or noble gas atoms that have one bond and no hydrogens.

    Such an atom has too few bonds to be real, so it can only stand in for an end or a branch.
    Metals whose salts are often written with a bond, and atoms with a dative bond, are left out.
    """
    symbols = set(_BARE_ELEMENT.findall(text)) - _REAL_WITH_ONE_BOND
    return [
        atom
        for atom in (mol.GetAtoms() if symbols else ())
        if atom.GetSymbol() in symbols
        and (atom.GetDegree(), atom.GetFormalCharge(), atom.GetNumExplicitHs()) == (1, 0, 0)
        and atom.GetBonds()[0].GetBondType() != Chem.BondType.DATIVE
    ]


def _no_ends(text: str, mol: Chem.Mol) -> str:
    """Return the error message for a SMILES with no end markers, with the likeliest remedy.

    Implicit ends are suggested only for a text that ends in a parenthesis. A unit that is written
    to be continued may need one there, but a whole molecule does not.
    """
    message = "no ends are marked; mark both with *, as in *CC(*)C"
    if text.isalpha() and any(atom.GetIsAromatic() for atom in mol.GetAtoms()):  # such as sPS
        return f"{NEITHER}; write its repeat unit, as in *CC(*)C"
    with suppress(PolymerError):
        if text.endswith(")") and read_smiles(marked := mark_implicit_ends(text)):
            return f"{message}, or use `implicit_ends=True` to read it as {shorten(marked)}"
    return message


def _wrong_number_of_ends(ends: int) -> str:
    if ends == 1:
        return "only one end is marked; a chain has two, as in *CC(*)C"
    if ends == 3:
        return "three ends are marked; a chain has two"
    return f"{in_words(ends)} ends are marked with no pairing given; networks are not supported"


def check_markers(unit: OpenUnit, count: int) -> None:
    """Refuse a unit unless it has `count` end markers, each bonded to exactly one real atom."""
    markers = [marker for marker, _ in unit.stubs]
    if len(set(markers)) < len(markers):
        raise PolymerError("an end marker is bonded to two atoms or more; it must have one bond")
    if len(markers) < count:
        raise PolymerError("an end marker is bonded to no atom")
    if any(atom in markers for _, atom in unit.stubs):
        raise PolymerError("there are no atoms between the ends")


def _check_ends(unit: OpenUnit, has_fragments: bool) -> None:
    """Refuse a unit whose two ends cannot be the halves of one wrap bond."""
    check_markers(unit, 2)
    if has_fragments and not unit.path:
        raise PolymerError("the two ends are in separate fragments; they must be on one chain")
    head, tail = map(_BOND_NAMES.get, unit.end_orders)
    if head is None or tail is None:
        raise PolymerError("an end must be a single, double or triple bond")
    if head != tail:
        raise PolymerError(
            f"one end is a {head} bond and the other a {tail} bond; "
            "they are halves of one bond and must match"
        )
