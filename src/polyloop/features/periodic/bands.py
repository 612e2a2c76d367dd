"""Hückel bands of the pi system of a cell. Energies are in units of |beta| from carbon's alpha.

The Hamiltonian has a phase exp(ik) on the wrap bond. Bands fold when the unit is repeated, so
the cell must be the smallest one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from polyloop.arrays import Array
from polyloop.features.periodic.atoms import by_element, charges, volume
from polyloop.graph.cell import Cell
from polyloop.polymer.elements import OUTER_ELECTRONS

# Coulomb and resonance parameters of atoms that give one electron, and of those that give none
# or two: Van-Catledge, J. Org. Chem. 45, 4801 (1980). Heavier atoms follow their group.
_COULOMB = (
    by_element(0, N=0.51, O=0.97, P=0.19, S=0.46, Se=0.35),
    by_element(1, B=-0.45, C=0, N=1.37, O=2.09, F=2.71, P=0.75, S=1.11, Cl=1.48, Br=1.3, I=1.1),
)
_RESONANCE = (
    by_element(0.7, C=1, N=1.02, O=1.06, Si=0.75, P=0.77, S=0.81),
    by_element(0.6, B=0.73, C=1, N=0.89, O=0.66, F=0.52, P=0.76, S=0.69, Cl=0.62, Br=0.4, I=0.3),
)
_SIGMA = 2.2  # the edges of the sigma bands, which hide any pi level past them
_WAVES = np.linspace(0, np.pi, 4)
_WAVE_WEIGHTS = np.array([1, 2, 2, 1]) / 6
_WARMTH = 0.08  # levels this close to a band edge share in its density
_SOFTNESS = 0.3  # added to each gap, so that a metal's sums are finite
_ENTRIES_AT_ONCE = 100_000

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
_SUMS, _SPANNING_DECADES = slice(10, 15), slice(9, 12)


@dataclass(frozen=True)
class Bands:
    features: Array  # (cells, NAMES)
    frontier: Array  # (2, atoms): where the highest full and the lowest empty levels lie


def bands(cell: Cell) -> Bands:
    source, target = cell.source, cell.target
    electrons, in_pi = _pi_electrons(cell)
    coulomb, resonance = (
        np.where(electrons == 1, one[cell.element], other[cell.element])
        for one, other in (_COULOMB, _RESONANCE)
    )
    coulomb += 0.8 * cell.charge + 1.5 * cell.into_atoms((charges(cell)[0] * ~in_pi)[source])
    hopping = resonance[source] * resonance[target]
    hopping *= np.interp(cell.order, (1.5, 2, 3), (1, 1.1, 1.25))
    terms = -hopping[:, None] * np.exp(1j * cell.step[:, None] * _WAVES)
    velocities = 1j * _advance(cell)[:, None] * terms

    atoms, edges = np.flatnonzero(in_pi), np.flatnonzero(in_pi[source] & in_pi[target])
    sizes = np.bincount(cell.polymer[atoms], minlength=cell.polymers)
    place = np.cumsum(in_pi) - 1 - (np.cumsum(sizes) - sizes)[cell.polymer]
    features = np.tile([_NO_PI_SYSTEM.get(name, 0.0) for name in NAMES], (cell.polymers, 1))
    frontier = np.zeros((2, len(in_pi)))
    for size, cells in _batches(sizes):
        number = np.full(cell.polymers, -1)
        number[cells] = range(len(cells))
        here = atoms[number[cell.polymer[atoms]] >= 0].reshape(len(cells), size)
        bonds = edges[number[cell.polymer[source[edges]]] >= 0]
        at = number[cell.polymer[source[bonds]]], place[source[bonds]], place[target[bonds]]
        matrices = np.zeros((2, len(cells), size, size, len(_WAVES)), complex)
        np.add.at(matrices[0], at, terms[bonds])
        np.add.at(matrices[1], at, velocities[bonds])
        matrices[0][:, range(size), range(size)] -= coulomb[here, None]
        hamiltonian, velocity = np.moveaxis(matrices, -1, 2)
        features[cells], frontier[:, here] = _solve(hamiltonian, velocity, electrons[here])
    # For each 15 Å³, which is about one heavy atom.
    features[:, _SUMS] /= np.bincount(cell.polymer, np.maximum(volume(cell), 1))[:, None] / 15
    features[:, _SPANNING_DECADES] = np.log1p(features[:, _SPANNING_DECADES] * [1, 10, 10])
    return Bands(features, frontier)


def _batches(sizes: Array) -> Iterator[tuple[int, Array]]:
    """Cells with pi systems of one size, to be solved together."""
    for size in np.unique(sizes[sizes > 0]).tolist():
        alike, step = np.flatnonzero(sizes == size), _ENTRIES_AT_ONCE // size**2 + 1
        for start in range(0, len(alike), step):
            yield size, alike[start : start + step]


def _pi_electrons(cell: Cell) -> tuple[Array, Array]:
    """How many electrons each atom gives, and whether it has a p orbital to give them in."""
    able = cell.degree <= 3
    free = OUTER_ELECTRONS[cell.element] - cell.charge - cell.degree
    multiple = cell.into_atoms((cell.order >= 2) & able[cell.source]) > 0
    gives_one = multiple | (cell.aromatic & (free % 2 == 1))
    is_empty = (free == 0) & (cell.degree == 3)
    in_pi = able & (cell.degree > 0) & (gives_one | is_empty | (free >= 2))
    return np.where(gives_one, 1, np.where(is_empty, 0, 2)), in_pi


def _advance(cell: Cell) -> Array:
    """How far each edge leads along the chain: its share of a unit current through it."""
    atoms = len(cell.element)
    bonded = csr_array((np.ones(len(cell.step)), (cell.source, cell.target)), (atoms, atoms))
    # Grounding one atom of the chain and of each counter-ion leaves one solution.
    grounded = np.zeros(atoms)
    grounded[np.unique(connected_components(bonded)[1], return_index=True)[1]] = 1
    laplacian = diags_array(bonded.sum(axis=1) + grounded) - bonded
    position = np.atleast_1d(spsolve(laplacian.tocsc(), cell.into_atoms(-cell.step)))
    drop = position[cell.target] - position[cell.source] + cell.step
    current = np.bincount(cell.polymer[cell.source], drop * cell.step, cell.polymers) / 2
    return np.asarray(drop / current[cell.polymer[cell.source]])


def _solve(hamiltonian: Array, velocity: Array, electrons: Array) -> tuple[Array, Array]:
    """The features and frontier densities of (cells, waves, atoms, atoms) matrices."""
    energy, states = np.linalg.eigh(hamiltonian)
    cells, _, size = energy.shape
    filled = (electrons.sum(axis=1) + 1) // 2
    padded = np.pad(energy.clip(-_SIGMA, _SIGMA), ((0, 0), (0, 0), (2, 2)))
    padded[..., :2], padded[..., -2:] = -_SIGMA, _SIGMA
    below, valence, conduction, above = (padded[range(cells), :, filled + n] for n in range(4))
    homo, lumo = valence.max(axis=1), conduction.min(axis=1)

    # A smooth step, since equal levels at a metal's Fermi level come in no definite order.
    last, first = (energy[range(cells), :, np.clip(filled + n, 0, size - 1)] for n in (-1, 0))
    fermi = (last.max(axis=1) + first.min(axis=1)) / 2
    fermi = np.where(filled == size, np.inf, np.where(filled == 0, -np.inf, fermi))
    full = (1 + np.tanh((fermi[:, None, None] - energy) / 0.02)) / 2
    empty = 1 - full
    density, weight = np.abs(states) ** 2, _WAVE_WEIGHTS[:, None]
    frontier, soft = [], []
    for side, sign, edge in ((full, 1, homo), (empty, -1, lumo)):
        distance = np.maximum(sign * (edge[:, None, None] - energy), 0)
        near = side * weight * np.exp(-distance / _WARMTH)
        near /= np.maximum(near.sum((1, 2), keepdims=True), 1e-3)
        frontier.append(np.einsum("ckal,ckl->ca", density, near))
        levels = (side * weight * np.exp(-distance / _SOFTNESS)).sum((1, 2))
        soft.append(edge + sign * _SOFTNESS * np.log(levels + 0.1))
    jump = np.maximum(energy[..., None, :] - energy[..., None], 0) + _SOFTNESS
    allowed = (full[..., None] * empty[..., None, :]) * weight[..., None]
    strength = np.abs(states.conj().swapaxes(-1, -2) @ velocity @ states) ** 2
    held = 2 * np.einsum("ckal,ckl->ca", density, full * weight)
    features = [
        *(homo, lumo, lumo - homo, np.ptp(valence, axis=1), np.ptp(conduction, axis=1)),
        *(below.max(axis=1), above.min(axis=1), *soft),
        (allowed / jump).sum((1, 2, 3)) / size**2,
        (allowed * strength / jump**3).sum((1, 2, 3)),
        (allowed * strength / jump**2).sum((1, 2, 3)),
        np.full(cells, size),
        (np.abs(energy) * weight * empty).sum((1, 2)),
        ((held - electrons) ** 2).sum(axis=1),
        *((each**2).sum(axis=1) for each in frontier),
        np.sqrt(frontier[0] * frontier[1] + 1e-8).sum(axis=1),
    ]
    return np.column_stack(features), np.array(frontier)
