"""The relative configuration of a backbone's stereocentres.

The SMILES marks `@` and `@@` depend on the order of the atoms, so each centre is given a side,
which does not. The side is where the higher-ranking substituent lies in a Fischer projection of the
chain from head to tail. Reversing or mirroring the chain flips every side, so only the product of
two sides means anything.
"""

from functools import lru_cache
from itertools import combinations

from rdkit import Chem

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.geometry import ranked_neighbours
from polyloop.polymer.chemistry.smiles import MARKER, OpenUnit, label_ends, read_smiles
from polyloop.polymer.chemistry.splice import join_units, with_single_ends
from polyloop.polymer.unit import Unit

_TURNS = {Chem.CHI_TETRAHEDRAL_CW: 1, Chem.CHI_TETRAHEDRAL_CCW: -1}


@lru_cache(maxsize=4_096)
def sides(smiles: str) -> tuple[int, ...]:
    """Return the side, 1 or -1, of each marked backbone stereocentre, from head to tail.

    A centre is left out if one of its backbone bonds is in a ring, or if its two substituents rank
    alike.
    """
    if "@" not in smiles:
        return ()
    opened = with_single_ends(read_smiles(smiles))
    unit = Unit.of(opened)
    # A unit's arrays leave out deuterium, which ranks below any of their atoms.
    heavy = [atom.GetIdx() for atom in opened.mol.GetAtoms() if atom.GetAtomicNum() != 1]
    ranks = ranked_neighbours(unit.atoms, unit.bonds, unit.ends)[1]
    rank = dict(zip(heavy, ranks, strict=False))
    path, found = opened.path, []
    for before, centre, after in zip(path, path[1:], path[2:], strict=False):
        atom = opened.mol.GetAtomWithIdx(centre)
        around = [bond.GetOtherAtomIdx(centre) for bond in atom.GetBonds()]
        in_ring = any(opened.mol.GetBondBetweenAtoms(centre, n).IsInRing() for n in (before, after))
        # An implicit hydrogen comes last in RDKit's order of neighbours, so it adds no swap.
        places = {before: -2, after: -1}
        order = [-places[n] + len(rank) if n in places else rank.get(n, -1) for n in around]
        if atom.GetChiralTag() in _TURNS and not in_ring and len(set(order)) == len(order):
            swaps = sum(first < second for first, second in combinations(order, 2))
            found.append(_TURNS[atom.GetChiralTag()] * (-1) ** swaps)
    return tuple(found)


def with_tacticity(smiles: str, kind: str) -> str:
    """Return a unit made "isotactic", "syndiotactic" or "atactic".

    The first two need exactly one stereocentre in the backbone, outside any ring.
    """
    mol = Chem.MolFromSmiles(label_ends(smiles))
    path = OpenUnit.of(mol, has_geometry=False).path
    backbone = [n for n in path if not mol.GetAtomWithIdx(n).IsInRing()]
    chiral = {n for n, _ in Chem.FindMolChiralCenters(mol, includeUnassigned=True)}
    centres = [mol.GetAtomWithIdx(n) for n in backbone if n in chiral]
    if kind != "atactic" and len(centres) != 1:
        raise PolymerError(
            f"{shorten(smiles)} has {len(centres) or 'no'} stereocentres in its backbone, and "
            f"'{kind}' needs one; mark any others with @ in the SMILES"
        )
    first = centres[0].GetChiralTag() if centres else None
    tags = sorted(_TURNS, key=lambda tag: tag != first)  # a marked centre keeps its hand
    units = []
    for tag in {"atactic": [Chem.CHI_UNSPECIFIED], "isotactic": tags[:1]}.get(kind, tags):
        for centre in centres:
            centre.SetChiralTag(tag)
        mol.ClearComputedProps()
        units.append(MARKER.sub("*", Chem.MolToSmiles(mol, rootedAtAtom=path[0])))
    return units[0] if len(units) == 1 else MARKER.sub("*", join_units(units))
