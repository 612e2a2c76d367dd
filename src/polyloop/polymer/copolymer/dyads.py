"""A copolymer as a mixture of short fixed sequences, one for each of its dyads.

A dyad is two neighbouring units. Each pair of ports (ends of units) that may be bonded gives a
sequence of one or two units, repeated without end. The sequences are weighted so that the mixture
has the chain's composition and its dyads. That is the mixture behind Barton's equation for Tg.
"""

from dataclasses import dataclass
from functools import lru_cache

from polyloop.polymer.chain import Chain, Link
from polyloop.polymer.chemistry.splice import join_units
from polyloop.polymer.copolymer.comonomer import Comonomer
from polyloop.polymer.sequence import RepeatSequence
from polyloop.polymer.structure import Homopolymer, Structure


@dataclass(frozen=True, eq=False)
class ComonomerStructure(Structure):
    """A chain in which chance decides which comonomer follows which."""

    comonomers: tuple[Comonomer, ...]

    kind = "copolymer"
    has_fixed_sequence = False

    @property
    def unit_texts(self) -> list[str]:
        return [unit.smiles for unit in self.comonomers]

    def repeat_sequences(self) -> dict[RepeatSequence, float]:
        atoms: dict[RepeatSequence, float] = {}
        for port, partner, weight in self.chain.links:
            first, second = self.comonomers[port // 2], self.comonomers[partner // 2]
            if amount := weight * self.chain.fractions[port // 2]:
                dyad = _dyad(first, second, port % 2 == partner % 2)
                size = first.heavy_atoms + second.heavy_atoms
                atoms[dyad] = atoms.get(dyad, 0) + amount * size
        total = sum(atoms.values())
        return {dyad: count / total for dyad, count in atoms.items()}


_ONE_WAY = (Link(0, 3, 1.0), Link(3, 0, 1.0), Link(1, 2, 1.0), Link(2, 1, 1.0))
_OPPOSED = (Link(0, 2, 1.0), Link(2, 0, 1.0), Link(1, 3, 1.0), Link(3, 1, 1.0))


@lru_cache(maxsize=20_000)
def _dyad(first: Comonomer, second: Comonomer, opposed: bool) -> RepeatSequence:
    """Return the sequence in which two units alternate.

    They join head to tail or, if `opposed`, head to head and tail to tail.
    """
    if second.smiles < first.smiles:
        first, second = second, first
    texts = first.smiles, second.backward if opposed else second.smiles
    if first.end_order > 1:  # a multiple bond decides the aromaticity of the rings beside it
        return RepeatSequence(texts, Homopolymer.read(join_units(texts)).chain)
    if texts[0] == texts[1]:
        return RepeatSequence(texts[:1], Chain((first.unit,)))
    links = _OPPOSED if opposed else _ONE_WAY
    return RepeatSequence(texts, Chain((first.unit, second.unit), (0.5, 0.5), links))
