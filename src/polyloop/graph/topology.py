"""Closing units into periodic multigraphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyloop.arrays import Array
from polyloop.polymer.chain import Chain


@dataclass(frozen=True)
class Topology:
    """Which atoms of a set of chains are bonded, and what the units say of them.

    Each bond of an atom is a port. An edge runs from one port into another, and every edge has a
    reverse. A port inside a unit has one partner, of weight 1; an end may have several. The wrap
    bond of `*C*` is a self-loop, and that of `*CC*` a second bond between the same two atoms.
    """

    polymers: int
    # (atoms,)
    polymer: Array
    share: Array  # the atom's part in its polymer's mean; a polymer's shares add up to 1
    element: Array
    charge: Array
    hydrogens: Array
    ring_size: Array  # of its smallest ring; 0 in none
    backbone: Array
    # (ports,)
    port_atom: Array
    # (edges,)
    exit: Array  # the port that the edge leaves through
    entry: Array  # the port that it comes in through
    weight: Array  # its share of what comes in through `entry`
    reverse: Array
    order: Array  # 1, 1.5 (aromatic), 2 or 3
    in_ring: Array
    geometry: Array  # 1 cis, 2 trans, 0 neither
    step: Array  # in a fixed sequence: 1 into the next repeat, -1 into the one before, else 0

    @cached_property
    def source(self) -> Array:
        """The atom that each edge leaves."""
        return np.take(self.port_atom, self.exit)

    @cached_property
    def target(self) -> Array:
        """The atom that each edge enters."""
        return np.take(self.port_atom, self.entry)

    def into_atoms(self, values: Array) -> Array:
        """Sum, for each atom, the weighted `values` of the edges that enter it."""
        return np.bincount(self.target, self.weight * values, len(self.element))

    def from_other_ports(self, values: Array) -> Array:
        """Sum, for each edge, the weighted `values` that reach its source by other ports."""
        through_port = np.bincount(self.entry, self.weight * values, len(self.port_atom))
        others: Array = self.into_atoms(values)[self.source] - through_port[self.exit]
        return others


def close(chains: Sequence[Chain]) -> Topology:
    """Drop the units' end markers, and join the ports that held them."""
    units = [unit for chain in chains for unit in chain.units]
    sizes = np.array([unit.size for unit in units])
    starts = np.cumsum(sizes) - sizes
    atoms = np.concatenate([unit.atoms for unit in units], axis=1)
    bonds = np.concatenate([unit.bonds for unit in units], axis=1)
    shift = np.repeat(starts, [unit.bonds.shape[1] for unit in units])
    real = atoms[0] > 0

    # A directed bond that starts at a real atom is that atom's port.
    source, target = bonds[0] + shift, bonds[1] + shift
    is_port = real[source]
    source, target, bonds = source[is_port], target[is_port], bonds[:, is_port]
    inner = np.flatnonzero(real[target])
    facing = np.full(len(real), -1)
    facing[target] = np.arange(len(target))
    ends = np.array([end for unit in units for end in unit.ends], int)
    end_ports = facing[ends + np.repeat(starts, [len(unit.ends) for unit in units])]

    links = np.array([link for chain in chains for link in chain.links]).reshape(-1, 3)
    end_counts = np.array([sum(len(unit.ends) for unit in chain.units) for chain in chains])
    first_end = np.repeat(np.cumsum(end_counts) - end_counts, [len(c.links) for c in chains])
    port, partner = end_ports[links[:, :2].T.astype(int) + first_end]
    first_ends = np.repeat([len(c.units[0].ends) for c in chains], [len(c.links) for c in chains])
    enters, leaves = (links[:, :2].T % 2 == 0) & (first_ends > links[:, :2].T)
    inner_reverse = _reverses(source[inner], target[inner])
    exits = np.concatenate([inner, partner])

    polymer = np.repeat(np.arange(len(chains)), [chain.size for chain in chains])[real]
    amount = np.repeat([part for chain in chains for part in chain.fractions], sizes)[real]
    element, charge, hydrogens, ring_size, backbone = atoms[:, real]
    return Topology(
        polymers=len(chains),
        polymer=polymer,
        share=amount / np.bincount(polymer, amount)[polymer],
        element=element,
        charge=charge,
        hydrogens=hydrogens,
        ring_size=ring_size,
        backbone=backbone,
        port_atom=(np.cumsum(real) - 1)[source],
        exit=exits,
        entry=np.concatenate([inner[inner_reverse], port]),
        weight=np.concatenate([np.ones(len(inner)), links[:, 2]]),
        reverse=np.concatenate([inner_reverse, len(inner) + _reverses(partner, port)]),
        order=bonds[2, exits] / 2,
        in_ring=bonds[3, exits],
        geometry=bonds[4, exits],
        step=np.concatenate([np.zeros(len(inner), int), enters.astype(int) - leaves]),
    )


def _reverses(source: Array, target: Array) -> Array:
    """Find, for each of some distinct pairs, the place of the same pair the other way round."""
    reverse = np.empty(len(source), int)
    reverse[np.argsort(source << 32 | target)] = np.argsort(target << 32 | source)
    return reverse
