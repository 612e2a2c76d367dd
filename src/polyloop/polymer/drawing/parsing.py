"""The parsing of a molfile's text and of CXSMILES into RDKit molecules, exactly as drawn.

Nothing is sanitized here. End groups may be invalid, and they can hide a stereocentre of the chain.
"""

import re

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.syntax import syntax_fault
from polyloop.polymer.drawing.atoms import check_atom_count, is_star

COUNTS_LINE = re.compile(r"^[ \d]{6,40}[vV][23]000[ \t\r]*$", re.MULTILINE)
END_LINE = re.compile(r"^M  END[ \t\r]*$", re.MULTILINE)

_COUNTS_WIDTH = 39
_V3000_COUNTS = re.compile(r"COUNTS +(\d{1,20}) +(\d{1,20})")
_EMPTY_LIST = re.compile(r'V30 +\d+ +["NOT ]*\[[ ,]*\]', re.IGNORECASE)  # it would crash RDKit
_BIOVIA_STAR = re.compile(r"(?<=\d )Zz(?= )")
_BRACKETED_ATOMS = re.compile(r"[|,]Sg:\w+:([\d,]*)")
_AS_DRAWN = Chem.SmilesParserParams()
_AS_DRAWN.sanitize = _AS_DRAWN.removeHs = False


def is_molfile(text: str) -> bool:
    """Return whether `text` is meant as a molfile, even if it is cut short or damaged."""
    return "M  END" in text or ("\n" in text and COUNTS_LINE.search(text) is not None)


def parse_molfile(text: str) -> Chem.Mol:
    """Parse a V2000 or V3000 molfile, whose three header lines may be missing."""
    text = "\n".join(text.splitlines())
    counts, ends = COUNTS_LINE.search(text), list(END_LINE.finditer(text))
    if len(ends) > 1 or text.startswith("$RXN"):
        raise PolymerError("the molfile holds several structures; end each with a line of $$$$")
    if not counts or not ends:
        missing = "line 'M  END'" if counts else "counts line that ends in V2000 or V3000"
        raise PolymerError(f"the molfile is damaged: it has no {missing}")
    for stated in _V3000_COUNTS.findall(text):  # RDKit would reserve the memory at once
        check_atom_count(max(map(int, stated)))
    first = counts[0].rstrip().upper()
    first = first if counts.start() else first.rjust(_COUNTS_WIDTH)  # its spaces were stripped
    block = "\n\n\n" + first + _BIOVIA_STAR.sub("* ", text[counts.end() : ends[0].end()]) + "\n"
    mol = _parse_block(block, strict=True)
    if mol is None:
        raise PolymerError(_molfile_fault(block))
    if mol.GetNumConformers() and mol.GetConformer().Is3D():
        _drop_unmarked_centres(mol)
    return mol


def _parse_block(block: str, strict: bool) -> Chem.Mol | None:
    """Return a molfile's molecule or None. RDKit counts columns in bytes, so it is given ASCII."""
    if _EMPTY_LIST.search(block.replace("-\nM  V30 ", "")):
        return None
    with rdBase.BlockLogs():
        try:
            return Chem.MolFromMolBlock(block.encode("ascii", "replace"), False, False, strict)
        except RuntimeError, ValueError:
            return None


def _molfile_fault(block: str) -> str:
    """Say why RDKit refuses a molfile. Its lenient parser takes any symbol for an atom's label."""
    mol = _parse_block(block, strict=False)
    for atom in mol.GetAtoms() if mol else ():
        if not atom.GetAtomicNum() and not is_star(atom) and atom.GetSymbol()[:1] not in "R*":
            return f"{shorten(atom.GetSymbol())} in the molfile is no element; draw the group out"
    return "the molfile is damaged: its atoms, bonds or brackets cannot be read; save it again"


def _drop_unmarked_centres(mol: Chem.Mol) -> None:
    """Drop the handedness that only 3D coordinates give, since every conformer has some."""
    wedges = ("_MolFileBondStereo", "_MolFileBondCfg")
    wedged = {bond.GetBeginAtomIdx() for bond in mol.GetBonds() if any(map(bond.HasProp, wedges))}
    for atom in mol.GetAtoms():
        has_parity = atom.HasProp("molParity") and atom.GetProp("molParity") in ("1", "2")
        if not has_parity and atom.GetIdx() not in wedged:
            atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)


def parse_cxsmiles(text: str) -> Chem.Mol:
    """Parse a SMILES that is followed by ChemAxon's extensions between bars."""
    smiles = text.split()[0]
    with rdBase.BlockLogs():
        if not smiles.isascii() or Chem.MolFromSmiles(smiles, _AS_DRAWN) is None:
            raise PolymerError(syntax_fault(smiles))
        try:
            mol = Chem.MolFromSmiles(text, _AS_DRAWN)
        except RuntimeError, ValueError:
            mol = None
    if mol is None:
        raise PolymerError(f"{shorten(text[len(smiles) :].strip())} is not valid in CXSMILES")
    # RDKit skips the atoms and the brackets that it cannot place.
    listed = [len(re.findall(r"\d+", atoms)) for atoms in _BRACKETED_ATOMS.findall(text)]
    groups = (group for group in Chem.GetMolSubstanceGroups(mol) if group.GetProp("TYPE") != "DAT")
    if listed != [len(group.GetAtoms()) for group in groups]:
        raise PolymerError(
            f"the brackets list an atom that is not among atoms 0 to {mol.GetNumAtoms() - 1}"
        )
    return mol
