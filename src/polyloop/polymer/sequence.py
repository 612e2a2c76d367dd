"""Any chain as a mixture of short fixed sequences.

Counts and bands need definite neighbours. Each pair of ports that may be bonded gives a cycle of
one or two units, repeated without end, and the cycles are weighted so that the mixture has the
chain's composition and its dyads. That is the mixture behind Barton's equation for Tg.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from polyloop.polymer.chain import Chain, Link
from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import label_ends, read_smiles
from polyloop.polymer.chemistry.splice import join
from polyloop.polymer.copolymer.comonomer import Comonomer
from polyloop.polymer.ladder.ladder import Ladder
from polyloop.polymer.structure import Homopolymer, Structure

_STEREO = re.compile(r"@[A-Z]{2}\d+|[@/\\]")


@dataclass(frozen=True)
class RepeatSequence:
    """A fixed sequence, repeated without end."""

    units: tuple[str, ...]  # each from its head
    chain: Chain = field(compare=False)
    is_ladder: bool = False

    def smallest(self) -> Chain:
        """The same chain without stereo, in its shortest repeat."""
        units = list(map(without_stereo, self.units))
        if self.is_ladder:
            return Ladder.read(Ladder.read(units[0]).canonical()).chain
        text = units[0] if len(units) == 1 else join(list(map(label_ends, units)))
        return Homopolymer.read(canonical_chain(read_smiles(text))).chain


def without_stereo(smiles: str) -> str:
    return _STEREO.sub("", smiles)


def cycles_of(structure: Structure) -> dict[RepeatSequence, float]:
    """The cycles, with their shares of the heavy atoms."""
    if isinstance(structure, Homopolymer):
        return {RepeatSequence((structure.smiles,), structure.chain): 1.0}
    if isinstance(structure, Ladder):
        return {RepeatSequence((structure.text,), structure.chain, is_ladder=True): 1.0}
    units: tuple[Comonomer, ...] = vars(structure)["comonomers"]
    atoms: dict[RepeatSequence, float] = {}
    for port, partner, weight in structure.chain.links:
        first, second = units[port // 2], units[partner // 2]
        if amount := weight * structure.chain.fractions[port // 2]:
            cycle = _dyad(first, second, port % 2 == partner % 2)
            size = first.heavy_atoms + second.heavy_atoms
            atoms[cycle] = atoms.get(cycle, 0) + amount * size
    total = sum(atoms.values())
    return {cycle: count / total for cycle, count in atoms.items()}


_ONE_WAY = (Link(0, 3, 1.0), Link(3, 0, 1.0), Link(1, 2, 1.0), Link(2, 1, 1.0))
_OPPOSED = (Link(0, 2, 1.0), Link(2, 0, 1.0), Link(1, 3, 1.0), Link(3, 1, 1.0))


@lru_cache(maxsize=20_000)
def _dyad(first: Comonomer, second: Comonomer, opposed: bool) -> RepeatSequence:
    """Two units head to tail, or head to head and tail to tail."""
    if second.smiles < first.smiles:
        first, second = second, first
    texts = first.smiles, second.backward if opposed else second.smiles
    if first.end_order > 1:  # such a bond decides the aromaticity of the rings beside it
        return RepeatSequence(texts, Homopolymer.read(join(list(map(label_ends, texts)))).chain)
    if texts[0] == texts[1]:
        return RepeatSequence(texts[:1], Chain((first.unit,)))
    links = _OPPOSED if opposed else _ONE_WAY
    return RepeatSequence(texts, Chain((first.unit, second.unit), (0.5, 0.5), links))
