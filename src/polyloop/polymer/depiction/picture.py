"""Pictures of repeat units, drawn in brackets and side by side."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D
from rdkit.Geometry import Point2D

from polyloop.polymer.chemistry.splice import is_single
from polyloop.polymer.open_units import to_molecule
from polyloop.polymer.structure import Structure

Colour = tuple[float, float, float]

MAX_DRAWN_ATOMS = 300  # of a polymer that a page or a frame draws

_GAP = 2.5  # between units, in RDKit's coordinates, where a bond is 1.5 long
_PIXELS = 24  # per unit of length in those coordinates
_LONGEST_STRETCHED = 200  # atoms; a larger unit keeps RDKit's layout
_WIDEST = 1_400  # pixels


@dataclass(frozen=True)
class Panel:
    """One repeat unit to draw, with the subscript of its brackets and its atoms' highlights."""

    mol: Chem.Mol
    subscript: str = "n"
    colours: Mapping[int, Colour] = field(default_factory=dict)  # RGB, by atom index


def subscripts(structure: Structure) -> list[str]:
    """Return the subscript of each unit: "n" for a lone unit, or else its mole fraction."""
    fractions = structure.chain.fractions
    return ["n"] if len(fractions) == 1 else [f"{part:.2g}" for part in fractions]


def panels_of(structure: Structure) -> list[Panel]:
    """Make one panel, without highlights, for each unit of a structure."""
    with rdBase.BlockLogs():
        return list(
            map(Panel, map(to_molecule, structure.unit_texts), subscripts(structure), strict=True)
        )


def page_picture(structure: Structure) -> str:
    """Draw a structure as SVG, or return an empty text if it is too large for a page."""
    return as_svg(panels_of(structure)) if structure.chain.size <= MAX_DRAWN_ATOMS else ""


def as_svg(panels: Sequence[Panel], caption: str = "") -> str:
    """Draw panels side by side as compact SVG, with the caption below them."""
    text = _draw(rdMolDraw2D.MolDraw2DSVG, panels, caption, 1)
    # A report may hold a thousand pictures, so needless attributes and comments are removed.
    needless = r"class='[^']*' ?|;?(fill-rule:evenodd|stroke-linecap:butt|stroke-linejoin:miter"
    needless += r"|(stroke|fill)-opacity:1(?=[;']))|<!--.*?-->|xmlns:\w+='[^']*'"
    return " ".join(re.sub(needless, "", text[text.index("<svg") :]).split())


def as_png(panels: Sequence[Panel], caption: str = "") -> bytes:
    """Draw panels side by side as a PNG at twice the SVG's size, with the caption below them."""
    return bytes(_draw(rdMolDraw2D.MolDraw2DCairo, panels, caption, 2))


def _draw(kind: Any, panels: Sequence[Panel], caption: str, zoom: int) -> Any:
    """Draw panels with the RDKit drawer class `kind`, and return its SVG text or PNG bytes."""
    whole, left, marks = Chem.Mol(), 0.0, []
    colours: dict[int, Colour] = {}
    for panel in panels:
        mol = _laid_out(panel.mol, left)
        left = mol.GetConformer().GetPositions()[:, 0].max() + _GAP
        colours |= {whole.GetNumAtoms() + atom: each for atom, each in panel.colours.items()}
        whole = Chem.CombineMols(whole, mol) if whole.GetNumAtoms() else mol
        marks.append((_brackets(mol), panel.subscript))
    places = whole.GetConformer().GetPositions()[:, :2]
    low, high = places.min(axis=0) - 1.3, places.max(axis=0) + 1.3
    scale = zoom * min(_PIXELS, _WIDEST / max(high - low))
    width, height = np.ceil(scale * (high - low)).astype(int).tolist()
    lines = caption.splitlines()
    width, foot = max(width, zoom * 8 * max(map(len, lines), default=0)), zoom * 20 * len(lines)

    drawer = kind(width, height + foot, width, height)
    options = drawer.drawOptions()
    options.padding, options.bondLineWidth, options.highlightRadius = 0, 1.6 * zoom, 0.5
    options.minFontSize, options.maxFontSize = 4, 15 * zoom
    options.prepareMolsBeforeDrawing = False
    if colours:
        options.useBWAtomPalette()
    for atom in whole.GetAtoms():
        if not atom.GetAtomicNum():
            options.atomLabels[atom.GetIdx()] = ""
            atom.SetIsotope(0)
    options.updateAtomPalette({0: (0, 0, 0)})
    drawer.SetScale(width, height, Point2D(*low), Point2D(*high))
    bonds = {}
    for bond in whole.GetBonds():
        colour = colours.get(bond.GetBeginAtomIdx())
        if colour and colour == colours.get(bond.GetEndAtomIdx()):
            bonds[bond.GetIdx()] = colour
    drawer.DrawMolecule(whole, list(colours), list(bonds), colours, bonds)
    drawer.SetColour((0, 0, 0))
    drawer.SetLineWidth(1.2 * zoom)
    for brackets, subscript in marks:
        for corners in brackets:
            for start, end in pairwise(corners):
                drawer.DrawLine(Point2D(*start), Point2D(*end))
        x, y = min(brackets[-1][1:3].tolist(), key=lambda corner: corner[1])
        drawer.DrawString(subscript, Point2D(x + 0.2 + 0.15 * len(subscript), y - 0.15))
    drawer.SetFontSize(14 * zoom)
    for number, line in enumerate(lines):
        drawer.DrawString(line, Point2D(width / 2, height + zoom * (20 * number + 6)), 0, True)
    drawer.FinishDrawing()
    return drawer.GetDrawingText()


def _ends(mol: Chem.Mol) -> list[list[Chem.Atom]]:
    """Return the end markers at the head, and those at the tail; a ladder has two of each."""
    markers = [atom for atom in mol.GetAtoms() if not atom.GetAtomicNum()]
    return [[atom for atom in markers if atom.GetIsotope() % 2 == side] for side in (1, 0)]


def _laid_out(given: Chem.Mol, left: float) -> Chem.Mol:
    """Return a copy with 2D coordinates in which the chain runs rightward from x = `left`."""
    mol = Chem.Mol(given)
    rdDepictor.Compute2DCoords(mol)
    with rdBase.BlockLogs():
        Chem.KekulizeIfPossible(mol)
    places = mol.GetConformer().GetPositions()
    flat = places[:, 0] + 1j * places[:, 1]
    flat = _stretched(mol, flat)
    head, tail = (flat[[atom.GetIdx() for atom in side]].mean() for side in _ends(mol))
    flat = (flat - head) * np.exp(-1j * np.angle(tail - head))
    x = flat.real - flat.real.min() + left
    mol.GetConformer().SetPositions(np.c_[x, flat.imag, np.zeros_like(x)])
    Chem.WedgeMolBonds(mol, mol.GetConformer())
    return mol


def _stretched(mol: Chem.Mol, flat: Any) -> Any:
    """Flip the drawing about each single backbone bond where that moves the ends further apart.

    `flat` holds the atoms' coordinates as complex numbers. A flip that crowds atoms is skipped.
    """
    heads, tails = _ends(mol)
    if len(heads) > 1 or mol.GetNumAtoms() > _LONGEST_STRETCHED:
        return flat
    head, tail, apart = heads[0].GetIdx(), tails[0].GetIdx(), Chem.GetDistanceMatrix(mol)
    for near, far in pairwise(Chem.GetShortestPath(mol, head, tail)[1:-1]):
        if is_single(bond := mol.GetBondBetweenAtoms(near, far)) and not bond.IsInRing():
            axis, moved = flat[far] - flat[near], apart[far] < apart[near]
            turned = np.where(moved, flat[near] + np.conj((flat - flat[near]) / axis) * axis, flat)
            room = np.abs(turned[moved, None] - turned[~moved]).min()
            if room > 1.2 and abs(turned[tail] - turned[head]) > abs(flat[tail] - flat[head]):
                flat = turned
    return flat


def _brackets(mol: Chem.Mol) -> list[Any]:
    """Return the four corners of a bracket across each end's bond, with the tail's last.

    Each bracket is an array of shape (4, 2), and opens towards the unit.
    """
    places, found = mol.GetConformer().GetPositions()[:, :2], []
    for marker in (marker for side in _ends(mol) for marker in side):
        outer, inner = places[marker.GetIdx()], places[marker.GetNeighbors()[0].GetIdx()]
        along = (outer - inner) / (np.linalg.norm(outer - inner) + 1e-9)
        middle, across = 0.6 * outer + 0.4 * inner, 0.62 * np.array([-along[1], along[0]])
        sides = middle + across, middle - across
        found.append(np.array([sides[0] - 0.2 * along, *sides, sides[1] - 0.2 * along]))
    return found
