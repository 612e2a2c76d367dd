"""The chain of step growth, whose units are pairs of an AA and a BB residue."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from polyloop.polymer.chain import Chain
from polyloop.polymer.copolymer.architecture import Architecture, links_of
from polyloop.polymer.copolymer.comonomer import Comonomer, read_comonomer
from polyloop.polymer.copolymer.copolymer import (
    Copolymer,
    check_compatible,
    check_count,
    copolymer,
    mean_heavy_atoms,
)
from polyloop.polymer.polymerization.residue import Residue
from polyloop.polymer.structure import Homopolymer, Structure

Pairs = dict[tuple[Residue, Residue], float]  # each with its share of all pairs


def pairs_of(
    donors: Mapping[Residue, float], acceptors: Mapping[Residue, float], either_way: bool
) -> Pairs:
    """Pair each AA residue with each BB residue, in proportion to their amounts.

    As for AA and BB units that are given as such, a single unsymmetric residue points one way.
    Several lie both ways, and so does one with `either_way`.
    """
    if either_way or len([each for each in (*donors, *acceptors) if each.flipped is not each]) > 1:
        donors, acceptors = _both_ways(donors), _both_ways(acceptors)
    total = sum(donors.values()) * sum(acceptors.values())
    return {(a, b): x * y / total for a, x in donors.items() for b, y in acceptors.items()}


def _both_ways(side: Mapping[Residue, float]) -> dict[Residue, float]:
    """Share the amount of each residue between its two directions."""
    found: dict[Residue, float] = {}
    for residue, amount in side.items():
        for way in (residue, residue.flipped):
            found[way] = found.get(way, 0) + amount / 2
    return found


@dataclass(frozen=True, eq=False)
class PairedCopolymer(Copolymer):
    """A copolymer of pairs. Its units are spelled canonically only if that is asked for."""

    def canonical(self) -> str:
        units = list(map(read_comonomer, self.unit_texts))
        return copolymer(units, self.chain.fractions, self.architecture).canonical()


def chain_of_pairs(pairs: Pairs, rule: Architecture) -> Structure:
    """Build the random or block chain that has nothing but `pairs`."""
    if len(pairs) == 1:
        ((first, second),) = pairs
        unit = first.unit_with(second)
        return Homopolymer(Chain((unit,)), unit.size - 2, first.smiles_with(second))
    check_count(len(pairs))
    units, fractions = tuple(_comonomer(*pair) for pair in pairs), tuple(pairs.values())
    check_compatible(units)
    chain = Chain(tuple(each.unit for each in units), fractions, links_of(rule, fractions))
    return PairedCopolymer(chain, mean_heavy_atoms(units, fractions), units, rule)


def _comonomer(first: Residue, second: Residue) -> Comonomer:
    """Make a pair's comonomer from what is known of its two residues, without parsing it."""
    head, tail = read_comonomer(first.smiles), read_comonomer(second.smiles)
    return replace(
        head,
        smiles=first.smiles_with(second),
        backward=second.flipped.smiles_with(first.flipped),
        unit=first.unit_with(second),
        mass=head.mass + tail.mass,
        heavy_atoms=head.heavy_atoms + tail.heavy_atoms,
        tail=tail.tail,
        is_reversed=head.head > tail.tail,
    )
