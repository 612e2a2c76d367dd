"""Turning one structure of a ChemDraw document into an RDKit molecule with its brackets.

RDKit ignores ChemDraw's brackets, forgets the atoms' ids, and takes labels that it does not know
for carbon. So it gets a copy in which each atom's isotope is a serial number, and in which every
label without atoms behind it is a dummy atom.
"""

import re
from collections.abc import Sequence
from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement, tostring

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError
from polyloop.polymer.drawing.atoms import LABEL, check_atom_count
from polyloop.polymer.drawing.brackets import Bracket

_CARBON = re.compile(r"(?:\d*(?:H\d?)?C(?:H\d?)?[+\-•]?)?")
_KINDS = {
    "SRU": "SRU",
    "Monomer": "MON",
    "Mer": "MER",
    "MultipleGroup": "MUL",
    "MultipleGroupOverride": "MUL",
    "Crosslink": "CRO",
    "Graft": "GRA",
    "Modification": "MOD",
    "Component": "COM",
    "MixtureUnordered": "MIX",
    "MixtureOrdered": "FOR",
}
_DAMAGED = "RDKit cannot read the structure; in ChemDraw, expand its labels and save it again"


def text_of(element: Element | None) -> str:
    """Return the words of a text element on one line, or "" for None."""
    runs = [] if element is None else element.findall("s")
    return " ".join("".join(run.text or "" for run in runs).split())


def _label(node: Element) -> str:
    """Return what a node shows if it is neither an element nor an abbreviation, or else ""."""
    kind, text = node.get("NodeType", "Element"), text_of(node.find("t"))
    if node.find("fragment") is not None:
        return ""
    if kind == "ExternalConnectionPoint" or node.get("Element") == "0":
        return text if text.startswith("R") else "*"
    if kind in ("Element", "Unspecified"):
        return "" if "Element" in node.attrib or _CARBON.fullmatch(text) else text
    return node.get("GenericNickname") or text or kind


def is_marked(element: Element) -> bool:
    """Return whether a node, or any node of a fragment, is drawn as a star or as R."""
    nodes = [element] if element.tag == "n" else element.findall("n")
    return any(re.fullmatch(r"\*|R\d*", _label(node)) for node in nodes)


def molecule_of(
    fragments: Sequence[Element], brackets: Sequence[Element]
) -> tuple[Chem.Mol, list[Bracket]]:
    """Return the molecule of some fragments and its brackets, or raise `PolymerError`."""
    check_atom_count(sum(1 for fragment in fragments for _ in fragment.iter("n")))
    page = SubElement(document := Element("CDXML", BondLength="30"), "page")
    page.extend(map(deepcopy, fragments))
    joints = {
        joint
        for node in page.iter("n")
        for joint in node.findall("fragment/n[@NodeType='ExternalConnectionPoint']")
    }
    nodes = [n for n in page.iter("n") if n not in joints and n.find("fragment") is None]
    drawn = [(_label(node), node.get("Isotope", "0")) for node in nodes]
    for number, (node, (label, _)) in enumerate(zip(nodes, drawn, strict=True), 1):
        node.attrib |= {"Isotope": str(number), "NodeType": "Element"}
        node.attrib |= {"Element": "0", "NumHydrogens": "0"} if label else {}
    for node in page.iter("n"):
        node[:] = node.findall("fragment")
    for bond in page.iter("b"):  # E and Z depend on isotopes, and the coordinates say the same
        bond.attrib.pop("BS", None)
    mol = _parse(tostring(document, "unicode"))
    numbers = [atom.GetIsotope() for atom in mol.GetAtoms()]
    if sorted(numbers) != list(range(1, len(nodes) + 1)):
        raise PolymerError(_DAMAGED)
    for atom, (label, isotope) in zip(mol.GetAtoms(), (drawn[n - 1] for n in numbers), strict=True):
        atom.SetIsotope(int(isotope) if re.fullmatch(r"\d{1,3}", isotope) else 0)
        if label:
            atom.SetProp(LABEL, label)
    index = {nodes[number - 1]: n for n, number in enumerate(numbers)}
    atoms = {
        part.get("id"): {index[node] for node in part.iter("n") if node in index}
        for part in page.iter()
        if part.tag in ("n", "fragment")
    }
    return mol, [_bracket(each, atoms) for each in brackets]


def _parse(document: str) -> Chem.Mol:
    """Parse a document's fragments into one molecule, without sanitizing it."""
    whole = Chem.RWMol()
    try:
        with rdBase.BlockLogs():
            for piece in Chem.MolsFromCDXML(document, False, False):
                whole.InsertMol(piece)
    except RuntimeError, ValueError:
        raise PolymerError(_DAMAGED) from None
    return whole.GetMol()


def _bracket(group: Element, atoms: dict[str | None, set[int]]) -> Bracket:
    """Describe a bracketed group. `atoms` has the atoms of each node and fragment, by its id."""
    usage = group.get("BracketUsage", "")
    kind = "COP" if usage.startswith("Copolymer") else _KINDS.get(usage, "GEN")
    ids = (n for each in group.iter() for n in each.get("BracketedObjectIDs", "").split())
    return Bracket(
        kind,
        frozenset(atom for n in ids for atom in atoms.get(n, ())),
        group.get("RepeatCount" if kind == "MUL" else "SRULabel", ""),
        usage.removeprefix("Copolymer")[:3].upper() if kind == "COP" else "",
        group.get("PolymerRepeatPattern") == "HeadToHead",
    )
