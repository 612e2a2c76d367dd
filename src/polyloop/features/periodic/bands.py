"""Hückel bands of the pi system of a cell. Energies are in units of |beta| from carbon's alpha.

The Hamiltonian has a phase exp(ik) on the wrap bond. Bands fold when the unit is repeated, so
the cell must be the smallest one.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, diags_array
lazy from scipy.sparse.linalg import spsolve

from polyloop.arrays import Array
from polyloop.features.periodic.atoms import volume
from polyloop.features.periodic.pi_systems import PiSystems
from polyloop.graph.cell import Cell

_SIGMA = 2.2  # the edges of the sigma bands, which hide any pi level past them
_WAVES = np.linspace(0, np.pi, 4)
_WAVE_WEIGHTS = np.array([1, 2, 2, 1]) / 6
_EDGE_WIDTH = 0.08  # levels this close to a band edge share in its density
_BROADENING = 0.3  # added to each gap, so that a metal's sums are finite

_NO_PI_SYSTEM = {
    **dict.fromkeys(("homo", "homo_next", "soft_homo"), -_SIGMA),
    **dict.fromkeys(("lumo", "lumo_next", "soft_lumo"), _SIGMA),
    "gap": 2 * _SIGMA,
}
NAMES = (
    *("homo", "lumo", "gap", "valence_width", "conduction_width", "homo_next", "lumo_next"),
    *("soft_homo", "soft_lumo", "inverse_gaps", "pi_polarizability", "pi_oscillation"),
    *("pi_atoms", "pi_energy", "pi_polarity", "homo_spread", "lumo_spread", "frontier_overlap"),
)
EDGES = ("valence_edge", "conduction_edge", "edge_gap")  # the first three, by a quicker way
_SUMS, _SPANNING_DECADES = slice(10, 15), slice(9, 12)


@dataclass(frozen=True)
class Bands:
    """The features of the bands of each chain, and where its frontier orbitals lie."""

    features: Array  # (cells, NAMES)
    frontier: Array  # (2, atoms): where the highest full and the lowest empty levels lie


def bands(cell: Cell) -> Bands:
    """Solve the Hückel model of each chain at four wave numbers, and summarise the bands."""
    system = PiSystems.of(cell)
    features = np.tile([_NO_PI_SYSTEM.get(name, 0.0) for name in NAMES], (cell.polymers, 1))
    frontier, advance = np.zeros((2, len(cell.element))), _advance(cell, system.in_pi)
    # A saturated link cuts the pi system into finite parts, whose levels are the same for any wave.
    is_break = (cell.backbone > 0) & (cell.ring_size == 0) & ~system.in_pi
    is_flat = (np.bincount(cell.polymer, is_break) > 0)[cell.polymer]
    for chosen, phases, weights in (
        (is_flat, np.ones((len(cell.step), 1)), np.ones(1)),
        (~is_flat, np.exp(1j * _WAVES * np.arange(-1, 2)[:, None])[cell.step + 1], _WAVE_WEIGHTS),
    ):
        if not (in_pi := system.in_pi & chosen).any():
            continue
        terms = -system.hopping[:, None] * phases
        terms = np.hstack([terms, advance[:, None] * terms])  # and the velocity's, but for a phase
        found = replace(system, in_pi=in_pi).matrices(cell.polymer, terms, len(weights))
        for cells, atoms, matrices in found:
            hamiltonian, velocity = np.split(matrices, 2, axis=1)
            features[cells], frontier[:, atoms] = _solve(
                hamiltonian,
                velocity,
                system.electrons[atoms],
                system.filled[cells],
                weights[:, None],
            )
    # For each 15 Å³, which is about one heavy atom.
    features[:, _SUMS] /= np.bincount(cell.polymer, np.maximum(volume(cell), 1))[:, None] / 15
    features[:, _SPANNING_DECADES] = np.log1p(features[:, _SPANNING_DECADES] * [1, 10, 10])
    return Bands(features, frontier)


def edges(cell: Cell) -> Array:
    """Compute only the band edges and the gap, from a real Hamiltonian: (chains, 3).

    A single strand has its band edges at k = 0 or pi, so any multiple of its unit will do. Each
    distinct fragment, such as an ester or a phenyl, is solved once.
    """
    system = PiSystems.of(cell)
    terms = -system.hopping[:, None] * np.where(cell.step[:, None], [1, -1], 1)
    kept, fragment, twin = system.distinct_fragments()
    levels = np.zeros((2, len(twin)))  # one for each pi atom, at each wave number
    for _, atoms, matrices in kept.matrices(fragment, terms, 2):
        levels[:, atoms] = np.linalg.eigvalsh(matrices).swapaxes(0, 1)
    levels, chain = levels[:, twin[system.in_pi]].clip(-_SIGMA, _SIGMA), cell.polymer[system.in_pi]
    # Shifting each chain's levels above those of the one before sorts all of them at once.
    levels = np.take_along_axis(levels, np.argsort(levels + 3 * _SIGMA * chain), 1)
    sizes = np.bincount(chain, minlength=cell.polymers)
    first_empty = np.cumsum(sizes) - sizes + system.filled
    valence, conduction = np.outer([-_SIGMA, _SIGMA], np.ones(cell.polymers))
    has_full, has_empty = system.filled > 0, system.filled < sizes
    valence[has_full] = levels[:, first_empty[has_full] - 1].max(axis=0)
    conduction[has_empty] = levels[:, first_empty[has_empty]].min(axis=0)
    return np.column_stack([valence, conduction, conduction - valence])


def _frontier_levels(energy: Array, filled: Array) -> list[Array]:
    """Return the two highest full bands and the two lowest empty ones, each as (chains, waves)."""
    padded = np.zeros((*energy.shape[:2], energy.shape[2] + 4))
    padded[..., :2], padded[..., 2:-2], padded[..., -2:] = -_SIGMA, energy, _SIGMA
    return [padded[np.arange(len(energy)), :, filled + n].clip(-_SIGMA, _SIGMA) for n in range(4)]


def _advance(cell: Cell, in_pi: Array) -> Array:
    """Return how far each edge leads along the chain: its share of a unit current through it.

    Only the backbone carries the current, and it matters only where that has a bond of pi atoms.
    """
    advance, chain = np.zeros(len(cell.step)), cell.polymer[cell.source]
    along = (cell.backbone > 0)[cell.source] & (cell.backbone > 0)[cell.target]
    matters = np.bincount(chain, along & in_pi[cell.source] & in_pi[cell.target]) > 0
    if not len(edges := np.flatnonzero(along & matters[chain])):
        return advance
    atoms, (source, target) = np.unique(
        [cell.source[edges], cell.target[edges]], return_inverse=True
    )
    bonded, step, chain = (
        csr_array((np.ones(len(edges)), (source, target))),
        cell.step[edges],
        chain[edges],
    )
    # Grounding one atom of each chain leaves one solution.
    grounded = np.diff(cell.polymer[atoms], prepend=-1) > 0
    laplacian = diags_array(bonded.sum(axis=1) + grounded) - bonded
    position = np.atleast_1d(spsolve(laplacian.tocsc(), np.bincount(target, -step)))
    drop = position[target] - position[source] + step
    advance[edges] = 2 * drop / np.bincount(chain, drop * step)[chain]
    return advance


def _solve(
    hamiltonian: Array, velocity: Array, electrons: Array, filled: Array, weight: Array
) -> tuple[Array, Array]:
    """Compute the features and the frontier densities of (chains, waves, atoms, atoms) matrices.

    `weight` is each wave's share, as a column.
    """
    energy, states = np.linalg.eigh(hamiltonian)
    cells, _, size = energy.shape
    below, valence, conduction, above = _frontier_levels(energy, filled)
    homo, lumo = valence.max(axis=1), conduction.min(axis=1)

    # A smooth step, since equal levels at a metal's Fermi level come in no definite order.
    last, first = (energy[range(cells), :, np.clip(filled + n, 0, size - 1)] for n in (-1, 0))
    fermi = (last.max(axis=1) + first.min(axis=1)) / 2
    fermi = np.where(filled == size, np.inf, np.where(filled == 0, -np.inf, fermi))
    full = (1 + np.tanh((fermi[:, None, None] - energy) / 0.02)) / 2
    empty = 1 - full
    density = np.abs(states) ** 2
    frontier, soft = [], []
    for side, sign, edge in ((full, 1, homo), (empty, -1, lumo)):
        distance = np.maximum(sign * (edge[:, None, None] - energy), 0)
        near = side * weight * np.exp(-distance / _EDGE_WIDTH)
        near /= np.maximum(near.sum((1, 2), keepdims=True), 1e-3)
        frontier.append(np.einsum("ckal,ckl->ca", density, near))
        levels = (side * weight * np.exp(-distance / _BROADENING)).sum((1, 2))
        soft.append(edge + sign * _BROADENING * np.log(levels + 0.1))
    rises: Array = np.expand_dims(energy, -2) - np.expand_dims(energy, -1)  # from level to level
    jump = rises.clip(min=0) + _BROADENING
    allowed = (full * weight)[..., None] * empty[..., None, :] / jump
    strength = allowed / jump * np.abs(states.conj().swapaxes(-1, -2) @ velocity @ states) ** 2
    held = 2 * np.einsum("ckal,ckl->ca", density, full * weight)
    features = [
        *(homo, lumo, lumo - homo, np.ptp(valence, axis=1), np.ptp(conduction, axis=1)),
        *(below.max(axis=1), above.min(axis=1), *soft),
        allowed.sum((1, 2, 3)) / size**2,
        (strength / jump).sum((1, 2, 3)),
        strength.sum((1, 2, 3)),
        np.full(cells, size),
        (np.abs(energy) * weight * empty).sum((1, 2)),
        ((held - electrons) ** 2).sum(axis=1),
        *((each**2).sum(axis=1) for each in frontier),
        np.sqrt(frontier[0] * frontier[1] + 1e-8).sum(axis=1),
    ]
    return np.column_stack(features), np.array(frontier)
