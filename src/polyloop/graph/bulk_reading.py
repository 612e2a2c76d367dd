"""Reading a library of repeat units, with RDKit asked once about each piece that is new.

Hydrogens, valences, rings and aromaticity are all settled within a piece of a unit, between its
single bonds outside rings. So a text whose pieces have all been met in good units needs only
looking up. Any other is left to the usual reader, which is also the source of all that is known.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolymerError
from polyloop.graph.skeletons import Skeletons, is_plain, recut
from polyloop.graph.sparse_counts import look_up
from polyloop.polymer.chain import Chain
from polyloop.polymer.chemistry.canonical import canonical_of_segments
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.structure import Homopolymer
from polyloop.polymer.unit import Unit

_FEWEST_TEXTS = 10  # fewer are read sooner one by one
_MOST_KNOWN = 500_000  # bonds
# A unit that starts in its middle, or has a stereocentre or a halogen with several bonds.
_NEEDS_WHOLE = re.compile(r"^(?!\[?\*)|@|[lrI][^)]")


class _Known(NamedTuple):
    """What the usual reader has made of the bonds of each colour."""

    colours: Array  # in rising order
    facts: Array  # (colours, 8): the source's column of `Unit.atoms`, and the end of `Unit.bonds`'

    def updated(self, colours: Array, facts: Array) -> _Known:
        new, first = np.unique(colours, return_index=True)
        places = self.colours.searchsorted(new)
        return _Known(
            np.insert(self.colours, places, new), np.insert(self.facts, places, facts[first], 0)
        )


_known = _NOTHING = _Known(np.zeros(0, np.uint64), np.zeros((0, 8), np.int16))


def read_in_bulk(texts: Sequence[str]) -> dict[str, Polymer]:
    """Return `Polymer(text)` for most of the good texts that are plain SMILES with two ends."""
    plain = list(map(recut, texts))
    numbers = np.flatnonzero(list(map(is_plain, plain)))
    if len(numbers) < _FEWEST_TEXTS:
        return {}
    found = Skeletons.of(plain, numbers)
    starts, bond_starts = found.starts, found.source.searchsorted(found.starts)
    owner = np.repeat(np.arange(len(found.texts)), np.diff(bond_starts))
    facts, is_known = _facts_of(found, owner, plain)
    if not len(whole := np.flatnonzero(np.bincount(owner, ~is_known) == 0)):
        return {}

    shift, polymers = starts[owner], {}
    all_bonds = np.array([found.source - shift, found.target - shift, *facts.T[5:]], np.int16)
    all_atoms = facts[np.diff(found.source, prepend=-1) > 0, :5].T.copy()
    runs = [each[whole + n] for each in (starts, bond_starts) for n in (0, 1)]
    rows = np.column_stack([found.texts[whole], *runs, found.ends[whole] - runs[0][:, None]])
    for number, first, last, first_bond, last_bond, head, tail in rows.tolist():
        unit = Unit(all_atoms[:, first:last], all_bonds[:, first_bond:last_bond], (head, tail))
        text = texts[number]
        polymers[text] = Polymer._built(text, Homopolymer(Chain((unit,)), last - first - 2, text))
    return polymers


def canonical_in_bulk(polymers: Sequence[Polymer]) -> list[str]:
    """Return each polymer's canonical form. Plain units are cut into their segments as text."""
    plain = [recut(each.structure.unit_smiles or "") for each in polymers]
    is_easy = [is_plain(text) and not _NEEDS_WHOLE.search(text) for text in plain]
    forms = {}
    if len(numbers := np.flatnonzero(is_easy)) >= _FEWEST_TEXTS:
        found = Skeletons.of(plain, numbers)
        for line, links in groupby(found.links.tolist(), itemgetter(0)):
            text = plain[number := int(found.texts[line])]
            forms[number] = canonical_of_segments(
                f"{{0}}{text[start:inner]}{{1}}{text[past_inner:stop]}"
                for (_, start, stop), (_, inner, past_inner) in pairwise(links)
            )
    return [forms.get(number) or each.canonical for number, each in enumerate(polymers)]


def _facts_of(found: Skeletons, owner: Array, texts: Sequence[str]) -> tuple[Array, Array]:
    """Return the facts of each bond, and whether they are known. `owner` tells each bond's unit.

    The first text that has a new colour goes to the usual reader.
    """
    global _known
    known = _known if len(_known.colours) < _MOST_KNOWN else _NOTHING
    places, is_known = look_up(known.colours, found.colours)
    examples = np.unique(found.colours[~is_known], return_index=True)[1]
    bonds, facts = [], []
    for number in np.unique(owner[~is_known][examples]).tolist():
        with suppress(PolymerError):
            (unit,) = Homopolymer.read(texts[found.texts[number]]).chain.units
            own = np.arange(*owner.searchsorted([number, number + 1]))
            # A ring that is written as aromatic and is not may get its double bonds either way.
            if not (found.is_lowercase[own] & (unit.bonds[2] > 3)).any():
                bonds.append(own[new := ~is_known[own]])
                facts.append(np.vstack([unit.atoms[:, unit.bonds[0]], unit.bonds[2:]]).T[new])
    if bonds:
        _known = known = known.updated(found.colours[np.concatenate(bonds)], np.vstack(facts))
        places, is_known = look_up(known.colours, found.colours)
    return known.facts.take(places, axis=0) if is_known.any() else known.facts, is_known
