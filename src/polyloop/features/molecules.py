"""Finite molecules that stand in for a chain, for methods made for small molecules."""

from math import ceil

from rdkit import Chem, rdBase

from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import MARKER, label_ends, read_smiles
from polyloop.polymer.chemistry.splice import join
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.sequence import without_stereo

REPRESENTATIONS = ("canonical", "as-written")

_SHORTEST_BACKBONE = 6  # atoms; a vinyl polymer becomes a trimer
_LARGEST = 300  # atoms; some descriptors cost the cube of the size, so fewer copies are made


def unsupported_reason(homopolymers_only: str, polymer: Polymer) -> str:
    """Say why `polymer` cannot be taken, or return "".

    `homopolymers_only` names the method that needs one unit with two ends; it is "" if none does.
    """
    if not homopolymers_only or polymer.structure.unit_smiles:
        return ""
    kind = polymer.structure.kind
    return f"{homopolymers_only} cannot take a {kind}; the methods on periodic graphs can"


def molecule(polymer: Polymer, representation: str, capped: bool) -> Chem.Mol:
    """The unit as written, or an oligomer that depends on the chain alone.

    The oligomer repeats the stereo-free canonical unit, so that it holds the groups
    that span the wrap bond. Its ends are `*`, or hydrogens if `capped`.
    """
    text = polymer.smiles
    if representation == "canonical":
        unit = canonical_chain(read_smiles(without_stereo(text)))
        opened = read_smiles(unit)
        wanted = max(2, ceil(_SHORTEST_BACKBONE / (len(opened.path) - 2)))
        copies = min(wanted, max(_LARGEST // opened.mol.GetNumHeavyAtoms(), 1))
        text = join([label_ends(unit)] * copies)
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(MARKER.sub("*", text))
        return _cap(mol) if capped else mol


def _cap(mol: Chem.Mol) -> Chem.Mol:
    editable = Chem.RWMol(mol)
    Chem.RemoveStereochemistry(editable)
    Chem.Kekulize(editable, clearAromaticFlags=True)  # a quinoid ring stops being aromatic
    for marker in reversed([atom for atom in editable.GetAtoms() if atom.GetAtomicNum() == 0]):
        (bond,) = marker.GetBonds()
        atom = bond.GetOtherAtom(marker)
        atom.SetNumExplicitHs(atom.GetNumExplicitHs() + int(bond.GetBondTypeAsDouble()))
        editable.RemoveAtom(marker.GetIdx())
    Chem.SanitizeMol(editable)
    return editable.GetMol()
