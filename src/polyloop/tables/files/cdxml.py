"""Reading a ChemDraw document (CDXML) as a table with one row for each structure on its pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import StringIO
from xml.etree.ElementTree import Element, ParseError, iterparse

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolymerError, TableError
from polyloop.polymer.notation.drawings import smiles_of_molecule
from polyloop.tables.files.cdxml_structure import is_marked, molecule_of, text_of
from polyloop.tables.files.layout import FileOptions
from polyloop.tables.files.records import Record, lay_out_records
from polyloop.tables.table import Table

MAX_DEPTH, MAX_ELEMENTS, MAX_FRAGMENTS = 50, 1_000_000, 2_000

_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE CDXML|CDXML)")
_CAPTION_GAP = 4  # bond lengths between a structure and a caption below it
_ROLES = {
    "ReactionStepObjectsAboveArrow": "reagent",
    "ReactionStepObjectsBelowArrow": "reagent",
    "ReactionStepReactants": "reactant",
    "ReactionStepProducts": "product",
}


@dataclass(eq=False)
class _Structure:
    """The fragments that make one row, with their brackets and their captions."""

    fragments: list[Element]
    brackets: list[Element] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)

    @property
    def points(self) -> dict[str | None, Array]:
        """The position of each atom by its id. The y axis points down."""
        nodes = (node for fragment in self.fragments for node in fragment.findall("n"))
        return {node.get("id"): _numbers(node, "p", 2) for node in nodes}

    @property
    def box(self) -> Array:
        """The left, top, right and bottom edges of the atoms."""
        points = np.array(list(self.points.values()))
        return np.concatenate([points.min(axis=0), points.max(axis=0)])

    @property
    def charge(self) -> float:
        """The sum of the atoms' charges."""
        atoms = (n for each in self.fragments for n in each.iter("n") if n.find("fragment") is None)
        return float(sum(_numbers(atom, "Charge", 1)[0] for atom in atoms))


def is_xml(start: str) -> bool:
    """Return whether a text begins as XML does."""
    return _XML.match(start) is not None


def read_cdxml(text: str, name: str, how: FileOptions) -> Iterator[Table]:
    """Yield pages with the columns polymer, name for captions, and role for reactions."""
    root = _parse(text, name)
    bond_length = _numbers(root, "BondLength", 1)[0] or 30
    records = (each for page in root.findall("page") for each in _records(page, bond_length, name))
    return lay_out_records(records, name, how, ("polymer", "name"))


def _parse(text: str, name: str) -> Element:
    """Parse the XML within the limits. ChemDraw declares no entities, so none is expanded."""
    if "<!ENTITY" in text:
        raise TableError(f"{name} declares XML entities; save it again from ChemDraw.")
    depth = count = 0
    try:
        for event, element in iterparse(StringIO(text.lstrip()), ("start", "end")):
            if not count and element.tag != "CDXML":
                raise TableError(f"{name} is XML, but not ChemDraw's; save it as SDF or CSV.")
            depth, count = (depth + 1, count + 1) if event == "start" else (depth - 1, count)
            if depth > MAX_DEPTH or count > MAX_ELEMENTS:
                raise TableError(
                    f"{name} is past the limit of {MAX_ELEMENTS:,} XML elements, "
                    f"nested {MAX_DEPTH} deep."
                )
            root: Element = element
    except ParseError as error:
        raise TableError(f"{name} is damaged XML: {error}.") from None
    return root


def _numbers(element: Element, key: str, count: int) -> Array:
    """Return the first numbers of an attribute, with zeros for those that it lacks."""
    found = re.findall(r"-?\d{1,9}(?:\.\d*)?", element.get(key, ""))
    return np.array([*found, *"0" * count][:count], float)


def _on_page(parent: Element, tag: str) -> Iterator[Element]:
    """Yield the elements of one kind on a page, however grouped, but not those inside others."""
    for child in parent:
        if child.tag == tag:
            yield child
        elif child.tag in ("group", "table", "page"):
            yield from _on_page(child, tag)


def _records(page: Element, bond_length: float, name: str) -> Iterator[Record]:
    structures = [_Structure([f]) for f in _on_page(page, "fragment") if f.find("n") is not None]
    if len(structures) > MAX_FRAGMENTS:
        raise TableError(
            f"A page of {name} has more than the limit of {MAX_FRAGMENTS:,} molecules."
        )
    if not structures:
        return
    structures = _with_ions(_with_brackets(structures, page, name))
    _add_captions(structures, page, bond_length)
    parents = {child.get("id"): group.get("id") for group in page.iter("group") for child in group}
    steps = [(step, key) for key in _ROLES for step in page.iter("step")]
    roles = {part: _ROLES[key] for step, key in steps for part in step.get(key, "").split()}
    lines = _plain_brackets(page)
    for structure in structures:
        cells, fault = {"polymer": ""}, ""
        try:
            mol, brackets = molecule_of(structure.fragments, structure.brackets)
            _check_not_crossed(structure, lines)
            cells["polymer"] = smiles_of_molecule(mol, brackets)
        except PolymerError as error:
            fault = str(error)
        own = structure.fragments[0].get("id", "")
        role = roles.get(own) or roles.get(parents.get(own) or "", "")
        labels = {"name": " ".join(structure.captions), "role": role}
        yield Record(cells | {title: text for title, text in labels.items() if text}, fault)


def _with_brackets(structures: list[_Structure], page: Element, name: str) -> list[_Structure]:
    """Give each structure its brackets, and merge the structures that share a pair."""
    owner = {part.get("id"): each for each in structures for part in each.fragments[0].iter()}
    owner |= {n.get("id"): each for each in structures for n in each.fragments[0].iter("n")}
    for bracket in page.iter("bracketedgroup"):
        ids = (n for g in bracket.iter() for n in g.get("BracketedObjectIDs", "").split())
        if not (held := list(dict.fromkeys(owner[n] for n in ids if n in owner))):
            raise TableError(
                f"{name} has brackets around no atoms; delete them, or draw them anew."
            )
        first, *others = held
        first.brackets.append(bracket)
        for other in others:
            first.fragments += other.fragments
            first.brackets += other.brackets
            structures.remove(other)
            owner |= {part.get("id"): first for each in other.fragments for part in each.iter()}
    return structures


def _with_ions(structures: list[_Structure]) -> list[_Structure]:
    """Merge each ion, which ChemDraw keeps apart, into the nearest polymer of opposite charge."""
    is_polymer = [bool(s.brackets) or any(map(is_marked, s.fragments)) for s in structures]
    charges, boxes = np.array([s.charge for s in structures]), np.array([s.box for s in structures])
    rows = []
    for n, structure in enumerate(structures):
        partners = np.flatnonzero((charges * charges[n] < 0) & is_polymer)
        if is_polymer[n] or not len(partners):
            rows.append(structure)
        else:
            gaps = np.hypot(*_gaps(boxes[partners], boxes[n]).T)
            structures[partners[gaps.argmin()]].fragments += structure.fragments
    return rows


def _gaps(boxes: Array, box: Array) -> Array:
    """Return the horizontal and the vertical gap between `box` and each of `boxes`."""
    gaps: Array = np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:])
    return gaps.clip(0)


def _add_captions(structures: list[_Structure], page: Element, bond_length: float) -> None:
    """Give each text to the nearest structure that it stands just below, if there is one."""
    boxes = np.array([each.box for each in structures])
    for element in _on_page(page, "t"):
        point, text = _numbers(element, "p", 2), text_of(element)
        has_box = "BoundingBox" in element.attrib
        box = _numbers(element, "BoundingBox", 4) if has_box else np.tile(point, 2)
        across, down = _gaps(boxes, box).T / bond_length
        near = np.flatnonzero((point[1] > boxes[:, 3]) & (across < 1) & (down < _CAPTION_GAP))
        if len(near) and not re.fullmatch(r"[a-z+]?", text):  # a letter is a bracket's subscript
            structures[near[(across + down)[near].argmin()]].captions.append(text)


def _plain_brackets(page: Element) -> Array:
    """Return the lines of the brackets that are only graphics, with shape (lines, 2 ends, 2)."""
    attached = {each.get("GraphicID") for each in page.iter("bracketattachment")}
    lines = []
    for graphic in page.iter("graphic"):
        if graphic.get("GraphicType") == "Bracket" and graphic.get("id") not in attached:
            x, y, other_x, other_y = _numbers(graphic, "BoundingBox", 4)
            is_pair = graphic.get("BracketType", "RoundPair").endswith("Pair")
            sides = [(x, x), (other_x, other_x)] if is_pair else [(x, other_x)]
            lines += [[(start, y), (stop, other_y)] for start, stop in sides]
    return np.array(lines).reshape(-1, 2, 2)


def _check_not_crossed(structure: _Structure, lines: Array) -> None:
    """Refuse a structure if a plain bracket crosses a bond that does not lead to an end."""

    def side(start: Array, stop: Array, point: Array) -> Array:
        along, to_point = (stop - start).T, (point - start).T
        return np.asarray(along[0] * to_point[1] - along[1] * to_point[0])

    points, tops, bottoms = structure.points, lines[:, 0], lines[:, 1]
    for fragment in structure.fragments if len(lines) else ():
        ends = {node.get("id") for node in fragment.findall("n") if is_marked(node)}
        for atoms in ((bond.get("B"), bond.get("E")) for bond in fragment.findall("b")):
            if ends.isdisjoint(atoms) and all(atom in points for atom in atoms):
                a, b = (points[atom] for atom in atoms)
                parts_bond = side(tops, bottoms, a) * side(tops, bottoms, b) < 0
                if (parts_bond & (side(a, b, tops) * side(a, b, bottoms) < 0)).any():
                    raise PolymerError(
                        "the brackets are only a graphic; in ChemDraw, set their usage to SRU"
                    )
