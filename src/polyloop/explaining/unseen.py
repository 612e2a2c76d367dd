"""Marking, in a polymer's picture, the atoms that put it out of a model's domain."""

from dataclasses import replace

import numpy as np

from polyloop.arrays import Array
from polyloop.graph.atom_environments import GROUP, levels
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.cell import build_cell
from polyloop.models.model_set import ModelSet
from polyloop.polymer.chain import Chain
from polyloop.polymer.depiction.picture import Panel, panels_of
from polyloop.polymer.polymer import Polymer

_MARK = (1.0, 0.75, 0.45)


def marked_panels(polymer: Polymer, models: ModelSet, doubted: list[str]) -> list[Panel]:
    """Make a polymer's panels, with a mark on each group that a `doubted` target has not seen."""
    panels, chain = panels_of(polymer.structure), polymer.chain
    if not doubted:
        return panels
    own, unseen = np.unique(PolymerBatch([polymer]).environments.colours[GROUP]), list[int]()
    for model, place, _ in map(models.choose, doubted):
        unseen += own[model.domain.polymers.count(own)[:, model.outputs[place].start] == 0].tolist()
    if not unseen:
        return panels
    # A comonomer's atoms are found in its homopolymer, so a junction between units gets no mark.
    chains = [chain] if len(panels) == 1 else [Chain((unit,)) for unit in chain.units]
    colours = np.array(unseen, np.uint64)
    return [_marked(panel, each, colours) for panel, each in zip(panels, chains, strict=True)]


def _marked(panel: Panel, chain: Chain, unseen: Array) -> Panel:
    cell = build_cell([chain])
    atoms = [atom for atom in panel.mol.GetAtoms() if atom.GetAtomicNum() > 1]
    if [atom.GetAtomicNum() for atom in atoms] != cell.element.tolist():  # the unit was recut
        return panel
    is_unseen = np.isin(levels(cell)[GROUP], unseen)
    return replace(panel, colours={atoms[n].GetIdx(): _MARK for n in np.flatnonzero(is_unseen)})
