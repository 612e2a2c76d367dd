"""A polymer chain as its repeat units and the links between their ports.

A port is one end of a unit. A link gives the probability that one port is bonded to another. A wrap
bond is a bond between two ports, such as the one from a unit's tail to the next one's head.
"""

from dataclasses import dataclass
from typing import NamedTuple

from rdkit import Chem

from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import OpenUnit, read_smiles
from polyloop.polymer.chemistry.splice import with_single_ends
from polyloop.polymer.unit import Unit


class Link(NamedTuple):
    """A possible bond from one port to another, with its probability.

    Ports are numbered through the units in order: 0 and 1 are the head and tail of the first unit,
    2 and 3 those of the second, and so on. A ladder's one unit has four ports.
    """

    port: int
    partner: int
    weight: float  # the chance that `port` is bonded to `partner`; a port's weights add up to 1


HEAD_TO_TAIL = (Link(0, 1, 1.0), Link(1, 0, 1.0))


@dataclass(frozen=True, slots=True, eq=False)
class Chain:
    """An infinite chain: its repeat units, their mole fractions and the links between them.

    Each bond between two ports is listed twice in `links`, once from either port.
    """

    units: tuple[Unit, ...]
    fractions: tuple[float, ...] = (1.0,)
    links: tuple[Link, ...] = HEAD_TO_TAIL

    @property
    def size(self) -> int:
        """The number of atoms in all the units together, end markers included."""
        return sum(unit.size for unit in self.units)

    @property
    def mass_per_atom(self) -> float:
        """The chain's molar mass per heavy atom, hydrogens included, in g/mol."""
        parts = list(zip(self.units, self.fractions, strict=True))
        atoms = sum((unit.size - len(unit.ends)) * share for unit, share in parts)
        return sum(unit.mass * share for unit, share in parts) / atoms


def closed_chain(unit: OpenUnit) -> Chain:
    """Make the infinite chain in which each unit's tail is bonded to the next one's head.

    The unit is recut at a single bond if its backbone has one outside rings. Otherwise the cut can
    affect what RDKit perceives, so every spelling is given the cut of the canonical form.
    """
    unit = with_single_ends(unit)
    if unit.end_orders[0] > 1:  # the backbone has no single bond to cut at
        unit = read_smiles(canonical_chain(unit))
    return Chain((Unit.of(unit),))


def molecule_chain(mol: Chem.Mol) -> Chain:
    """Make a small molecule or a salt into a chain with no ends, so that it has a cell too."""
    return Chain((Unit.of(OpenUnit(mol, (), (), False)),), links=())


def open_chain(smiles: str, length: int) -> Chain:
    """Make a finite molecule of `length` units as written, with hydrogen at its two ends."""
    unit = Unit.of(read_smiles(smiles))
    head, tail = unit.ends
    units = tuple(
        unit.capped([head] * (place == 0) + [tail] * (place == length - 1))
        for place in range(length)
    )
    # The remaining ports run tail, head, tail, head, ..., so 0 bonds to 1, 2 to 3, and so on.
    links = tuple(Link(port, port ^ 1, 1.0) for port in range(2 * length - 2))
    return Chain(units, (1.0,) * length, links)
