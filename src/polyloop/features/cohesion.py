"""Solubility parameters by group contributions, for polymers and small molecules alike.

The attraction constants follow Hoftyzer and Van Krevelen, and the volumes Fedors (Van Krevelen and
Te Nijenhuis, Properties of Polymers, 4th ed., ch. 7). Their groups are shared out among single
atoms, so that no group is cut by the wrap bond, and the gaps in their table are filled by analogy.
"""

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic.atoms import ring_share
from polyloop.graph.cell import Cell

HANSEN = ("hansen_dispersion", "hansen_polarity", "hansen_hydrogen_bonding")
_USUAL_VOLUME = 90  # cm³/mol; it stands for the volume of a unit, which depends on how it is drawn
_SATURATED_RING = 190, 0, 0, 16
_OTHER_ATOM = 300, 0, 0, 15


def solubility_parameters(cell: Cell) -> dict[str, Array]:
    """Estimate Hansen's three parameters and Hildebrand's for each chain, in MPa^½."""
    atoms = np.tile(np.array(_OTHER_ATOM, float), (len(cell.element), 1))
    for belongs, constants in _groups(cell):
        atoms += belongs[:, None] * (constants - atoms)
    atoms += np.outer(ring_share(cell) * ~cell.aromatic, _SATURATED_RING)
    atoms[:, 1] **= 2
    *sums, volume = (np.bincount(cell.polymer, cell.share * each) for each in atoms.T)
    dispersion, polarity, hydrogen_bonds = sums / np.maximum(volume, 5)
    three = dispersion, np.sqrt(polarity / _USUAL_VOLUME), np.sqrt(hydrogen_bonds)
    return dict(zip(HANSEN, three, strict=True)) | {"hildebrand": np.linalg.norm(three, axis=0)}


def _groups(cell: Cell) -> list[tuple[Array, tuple[float, float, float, float]]]:
    """List kinds of atoms, the special after the general: how far each atom is one, from 0 to 1.

    The constants are Fd and Fp in (MJ/m³)^½ cm³/mol, Eh in J/mol, and the volume in cm³/mol.
    """

    def beside(values: Array, order: float = 1) -> Array:
        return np.minimum(cell.into_atoms(values[cell.source] * (cell.order == order)), 1)

    element, degree, aromatic = cell.element, cell.degree, cell.aromatic
    carbon, nitrogen, oxygen, sulfur = (element == n for n in (6, 7, 8, 16))
    h0, h1, h2 = (cell.hydrogens == n for n in range(3))
    carbonyl = carbon * beside(oxygen, 2)
    acyl, terminal = beside(carbonyl), degree == 1
    # The dipoles of several halogens on one atom largely cancel.
    halogens = cell.into_atoms(np.isin(element, (9, 17, 35, 53))[cell.source])
    geminal, crowded = beside(halogens > 1.5), beside(halogens > 2.5)
    return [
        (carbon, (420, 0, 0, 33.5)),
        (carbon & h2, (270, 0, 0, 16.1)),
        (carbon & h1, (80, 0, 0, -1)),
        (carbon & h0, (-70, 0, 0, -19.2)),
        (carbon & (degree == 3) & h2, (400, 0, 0, 28.5)),
        (carbon & (degree == 3) & h1, (200, 0, 0, 13.5)),
        (carbon & (degree == 3) & h0, (70, 0, 0, -5.5)),
        (carbon & (degree == 2), (70, 0, 0, 6)),
        (carbon & aromatic & h1, (265, 45, 0, 15)),
        (carbon & aromatic & h0, (105, 45, 0, -3.7)),
        (oxygen, (100, 400, 3_000, 3.8)),
        (oxygen * acyl, (100, 0, 5_000, 7.2)),
        (oxygen & h1, (210, 500, 20_000, 10)),
        (oxygen * h1 * acyl, (240, 0, 8_000, 17.7)),
        (oxygen & h2, (280, 640, 32_000, 18)),
        (oxygen & terminal, (220, 770, 2_000, 16.3)),
        (oxygen * beside(carbon * beside(oxygen), 2), (220, 490, 2_000, 16.3)),  # of an ester
        (oxygen * beside(carbon * beside(nitrogen), 2), (220, 900, 5_000, 16.3)),  # of an amide
        (nitrogen, (20, 800, 5_000, -9)),
        (nitrogen & (degree == 2), (180, 800, 4_000, 5)),
        (nitrogen & h1, (160, 210, 3_100, 4.5)),
        (nitrogen * h1 * acyl, (160, 500, 10_000, -1)),
        (nitrogen & h2, (280, 300, 8_400, 19.2)),
        (nitrogen * h2 * acyl, (280, 600, 20_000, 12)),
        (nitrogen & terminal, (360, 1_100, 2_500, 18)),
        (sulfur, (440, 100, 0, 12)),
        (sulfur & (degree > 2), (440, 700, 3_000, 0)),
        (sulfur & terminal, (560, 100, 0, 26)),
        (element == 9, (220, 200, 0, 18)),
        ((element == 9) * geminal, (190, 100, 0, 22)),
        (element == 14, (0, 0, 0, 0)),
        (element == 15, (400, 1_000, 3_000, 0)),
        (element == 17, (450, 550, 400, 24)),
        ((element == 17) * geminal, (450, 330, 900, 24)),
        ((element == 17) * crowded, (450, 130, 500, 28)),
        (element == 35, (550, 500, 400, 30)),
        (element == 53, (700, 400, 400, 31.5)),
    ]
