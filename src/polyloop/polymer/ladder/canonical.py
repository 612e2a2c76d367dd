"""The canonical form of a ladder polymer: its one smallest repeat unit.

A cut is a pair of bonds whose removal splits the chain in two. Only the cuts of one preferred kind
are used. A piece between two of them is a candidate if, repeated, it gives back the written unit.
The canonical unit is the smallest candidate, and of those the one whose SMILES sorts first.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

from rdkit import Chem

from polyloop.polymer.chemistry.smiles import OpenUnit
from polyloop.polymer.chemistry.zipping import markers_of
from polyloop.polymer.ladder.oligomer import Oligomer, letter_ends, repeat

Bond = tuple[int, int]  # the atom before the cut, and the atom after it


@dataclass(frozen=True)
class _Cut:
    """Two bonds that split the ladder, and the atoms that lie before them."""

    bonds: tuple[Bond, Bond]
    before: frozenset[int]


def canonical_ladder(oligomer: Oligomer) -> str:
    """Return the canonical unit of a ladder, with its counter-ions, from an oligomer of it."""
    mol = oligomer.mol
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    loose = sorted(text for text in Chem.MolToSmiles(mol).split(".") if "*" not in text)
    ions = Counter(loose[:: 2 * oligomer.middle + 1])  # the counter-ions of one copy
    place = {atom: key for key, atom in oligomer.atom_at.items()}
    ways = {direction: list(_cuts(oligomer, direction)) for direction in (1, -1)}
    starts = [
        (_kind(mol, cut), direction, cut, cuts)
        for direction, cuts in ways.items()
        for cut in cuts
        if min(place[before][0] * direction for before, _ in cut.bonds)
        == oligomer.middle * direction - 1
    ]
    preferred = min(kind for kind, *_ in starts)
    found = []
    for kind, direction, cut, cuts in starts:
        if kind == preferred:
            moved = {
                a: oligomer.atom_at[place[a][0] + direction, place[a][1]]
                for bond in cut.bonds
                for a in bond
            }
            first, second = ((moved[before], moved[after]) for before, after in cut.bonds)
            alike = [other for other in cuts if _kind(mol, other) == kind]
            (period,) = (other for other in alike if set(other.bonds) == {first, second})
            found += _smallest(mol, cut, _Cut((first, second), period.before), alike, ions)
    copies, text = min(found, key=lambda each: (-each[0], each[1]))
    own_ions = sorted(ion for ion, count in ions.items() for _ in range(count // copies))
    return ".".join([letter_ends(text), *own_ions])


def _cuts(oligomer: Oligomer, direction: int) -> Iterator[_Cut]:
    """Yield the cuts of the oligomer, as seen from its head (`direction` 1) or its tail (-1).

    Two bonds that lie in exactly the same rings split a graph. They separate its two ends if a path
    between the ends takes just one of them.
    """
    mol = oligomer.mol
    path = OpenUnit.of(mol, False).path[::direction]
    rings_of = defaultdict(list)
    for number, ring in enumerate(mol.GetRingInfo().BondRings()):
        for bond in ring:
            rings_of[bond].append(number)
    alike = defaultdict(list)
    for bond, rings in rings_of.items():
        alike[tuple(rings)].append(bond)
    on_path = {mol.GetBondBetweenAtoms(*pair).GetIdx(): pair for pair in pairwise(path)}
    neighbours = [[other.GetIdx() for other in atom.GetNeighbors()] for atom in mol.GetAtoms()]
    for bond, pair in on_path.items():
        for other in set(alike[tuple(rings_of[bond])]).difference(on_path):
            second = mol.GetBondWithIdx(other)
            ends = second.GetBeginAtomIdx(), second.GetEndAtomIdx()
            before = _reach(neighbours, pair[0], {pair, ends, ends[::-1]})
            yield _Cut((pair, ends if ends[0] in before else ends[::-1]), before)


def _reach(neighbours: list[list[int]], start: int, closed: set[Bond]) -> frozenset[int]:
    """Return the atoms that can be reached from `start` without crossing a `closed` bond."""
    reached, waiting = {start}, [start]
    while waiting:
        atom = waiting.pop()
        new = [n for n in neighbours[atom] if n not in reached and (atom, n) not in closed]
        reached.update(new)
        waiting += new
    return frozenset(reached)


def _kind(mol: Chem.Mol, cut: _Cut) -> list[tuple[float, ...]]:
    """Return the key by which cuts are compared, with the preferred kind sorting first.

    Single bonds come first, and among them those that leave a heavy element at the tail.
    """
    kinds = []
    for bond in cut.bonds:
        before, after = map(mol.GetAtomWithIdx, bond)
        order = mol.GetBondBetweenAtoms(*bond).GetBondTypeAsDouble()
        elements = -before.GetAtomicNum(), after.GetAtomicNum()
        kinds.append((order % 1, order, *elements, before.GetDegree(), after.GetDegree()))
    return sorted(kinds, reverse=True)


def _smallest(
    mol: Chem.Mol, start: _Cut, period: _Cut, cuts: list[_Cut], ions: Counter[str]
) -> list[tuple[int, str]]:
    """Find the smallest pieces that begin at `start` and, repeated, fill one written unit.

    `period` is the same cut one unit further on. Each result is (copies needed, SMILES).
    """
    size = len(period.before - start.before)
    whole = _stretch(_piece(mol, start.bonds, period.bonds), 2)
    inside = [cut for cut in cuts if start.before < cut.before <= period.before]
    found: list[tuple[int, str]] = []
    for end, turn in product(sorted(inside, key=lambda cut: len(cut.before)), (1, -1)):
        copies, rest = divmod(size, len(end.before - start.before))
        if found and copies < found[0][0]:
            break
        if rest or set(start.bonds) & set(end.bonds) or any(n % copies for n in ions.values()):
            continue
        if start.bonds[0][1] == start.bonds[1][1] and end.bonds[0][0] == end.bonds[1][0]:
            continue  # repeated, both strands would join the same two atoms
        piece = _piece(mol, start.bonds, end.bonds[::turn])
        if _stretch(piece, 2 * copies) == whole:
            swapped = _piece(mol, start.bonds[::-1], end.bonds[::-turn])
            found += [(copies, _spell(piece)), (copies, _spell(swapped))]
    return found


def _piece(mol: Chem.Mol, heads: tuple[Bond, ...], tails: tuple[Bond, ...]) -> Chem.Mol:
    """Cut out the piece between two cuts, with markers 1, 2 on one strand and 3, 4 on the other."""
    ends = heads[0], tails[0], heads[1], tails[1]
    bonds = [mol.GetBondBetweenAtoms(*pair).GetIdx() for pair in ends]
    members: list[tuple[int, ...]] = []
    cut = Chem.FragmentOnBonds(mol, bonds, dummyLabels=[(1, 1), (2, 2), (3, 3), (4, 4)])
    pieces = Chem.GetMolFrags(cut, asMols=True, sanitizeFrags=False, fragsMolAtomMapping=members)
    return next(piece for piece, atoms in zip(pieces, members, strict=True) if heads[0][1] in atoms)


def _stretch(piece: Chem.Mol, copies: int) -> str:
    """Return the SMILES of `copies` of a piece joined together, with both strands labelled alike.

    The strands are not told apart because crossing them changes nothing in a symmetric unit.
    """
    mol = repeat(piece, copies)
    for marker in map(mol.GetAtomWithIdx, markers_of(mol)):
        marker.SetIsotope(2 - marker.GetIsotope() % 2)
    return _spell(mol)


def _spell(piece: Chem.Mol) -> str:
    """Write a piece as canonical SMILES.

    It is written and parsed once first, so that nothing RDKit perceived on the oligomer affects it.
    """
    again = Chem.MolFromSmiles(Chem.MolToSmiles(piece, canonical=False), sanitize=False)
    again.UpdatePropertyCache(strict=False)
    Chem.AssignRadicals(again)
    return str(Chem.MolToSmiles(again))
