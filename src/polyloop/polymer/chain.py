"""Units and the ways in which they join."""

from dataclasses import dataclass
from typing import NamedTuple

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
