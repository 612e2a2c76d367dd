"""Cis and trans double bonds, defined on the infinite chain.

E and Z will not do. Their priorities are found by walking outward from the bond, and in a single
repeat unit that walk can run into an end, so the result would depend on where the chain was cut.
Here a backbone substituent outranks any other (the sense of "cis-1,4-polyisoprene"). Ties go to the
heavier element, and then to the surroundings in the chain.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

CIS, TRANS = 1, 2

_IS_CIS = {
    Chem.BondStereo.STEREOZ: True,
    Chem.BondStereo.STEREOCIS: True,
    Chem.BondStereo.STEREOE: False,
    Chem.BondStereo.STEREOTRANS: False,
}


def geometries(
    mol: Chem.Mol, atoms: NDArray[np.int16], bonds: NDArray[np.int16], ends: tuple[int, ...]
) -> list[int]:
    """Return CIS, TRANS or 0 for each directed bond in the arrays of a `Unit`.

    0 means that no geometry is stated, or that none is possible.
    """
    pairs = list(zip(bonds[0].tolist(), bonds[1].tolist(), strict=True))
    neighbours, rank = ranked_neighbours(atoms, bonds, ends)
    found = {}
    for bond in mol.GetBonds():
        cis, references = _IS_CIS.get(bond.GetStereo()), tuple(bond.GetStereoAtoms())
        if cis is None or not references:
            continue
        begin, end = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        for atom, partner, reference in zip((begin, end), (end, begin), references, strict=True):
            rivals = [
                rank[other] for other in neighbours[atom] if other not in (partner, reference)
            ]
            if rank[reference] in rivals:
                break
            cis ^= any(rival > rank[reference] for rival in rivals)
        else:
            found[begin, end] = found[end, begin] = CIS if cis else TRANS
    return [found.get(pair, 0) for pair in pairs]


def ranked_neighbours(
    atoms: NDArray[np.int16], bonds: NDArray[np.int16], ends: tuple[int, ...]
) -> tuple[list[dict[int, int]], list[int]]:
    """Return each atom's neighbours, and its priority as a substituent.

    The neighbours map an atom's index to twice the bond order. A higher priority outranks a lower.
    An end marker has the priority of the atom in the next unit that it stands for.
    """
    neighbours: list[dict[int, int]] = [{} for _ in range(atoms.shape[1])]
    for source, target, order in bonds[:3].T.tolist():
        neighbours[source][target] = order
    real = list(range(len(neighbours)))
    for end, marker in enumerate(ends):
        (real[marker],) = neighbours[ends[end ^ 1]]
    element, charge, hydrogens, _, on_backbone = atoms.tolist()
    keys: list[Any] = [(on_backbone[a], element[a], -hydrogens[a], charge[a]) for a in real]
    classes = 0
    while len(set(keys)) > classes:
        place = {key: n for n, key in enumerate(sorted(set(keys)))}
        classes, rank = len(place), [place[key] for key in keys]
        around = [[(rank[b], order) for b, order in neighbours[a].items()] for a in real]
        keys = [(rank[a], *sorted(each)[::-1]) for a, each in zip(real, around, strict=True)]
    return neighbours, rank
