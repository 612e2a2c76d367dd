"""Units and the ways in which they join."""

from dataclasses import dataclass
from typing import NamedTuple

from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import OpenUnit, read_smiles
from polyloop.polymer.chemistry.splice import with_single_ends
from polyloop.polymer.unit import Unit


class Link(NamedTuple):
    """A partner of a port. Ports are the units' ends, numbered in order: head 0, tail 1, ..."""

    port: int
    partner: int
    weight: float  # the chance that `port` is bonded to `partner`; a port's weights add up to 1


HEAD_TO_TAIL = (Link(0, 1, 1.0), Link(1, 0, 1.0))


@dataclass(frozen=True, slots=True, eq=False)
class Chain:
    """An infinite chain: its units, their mole fractions, and each link from both of its sides."""

    units: tuple[Unit, ...]
    fractions: tuple[float, ...] = (1.0,)
    links: tuple[Link, ...] = HEAD_TO_TAIL

    @property
    def size(self) -> int:
        return sum(unit.size for unit in self.units)

    @property
    def mass_per_atom(self) -> float:
        """In g/mol: the mean heavy atom with its hydrogens."""
        parts = list(zip(self.units, self.fractions, strict=True))
        atoms = sum((unit.size - len(unit.ends)) * share for unit, share in parts)
        return sum(unit.mass * share for unit, share in parts) / atoms


def closed_chain(unit: OpenUnit) -> Chain:
    """Make the infinite chain in which each unit's tail is bonded to the next one's head."""
    unit = with_single_ends(unit)
    if unit.end_orders[0] > 1:  # no cut is neutral, so all spellings take the same one
        unit = read_smiles(canonical_chain(unit))
    return Chain((Unit.of(unit),))


def open_chain(smiles: str, length: int) -> Chain:
    """A finite molecule of `length` units as written, capped with hydrogen."""
    unit = Unit.of(read_smiles(smiles))
    head, tail = unit.ends
    units = tuple(
        unit.capped([head] * (place == 0) + [tail] * (place == length - 1))
        for place in range(length)
    )
    # The ports that remain are a tail, a head, a tail, ..., and each pair is a bond.
    links = tuple(Link(port, port ^ 1, 1.0) for port in range(2 * length - 2))
    return Chain(units, (1.0,) * length, links)
