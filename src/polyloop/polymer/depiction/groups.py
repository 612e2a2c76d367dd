"""A repeat unit as a chemist divides it: rings, functional groups, alkyls and single carbons.

A side group hangs from another group, called its bearer. A branch is a group together with
everything that hangs from it. The wrap bond is the bond that the unit's ends cut.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from rdkit import Chem, rdBase

from polyloop.polymer.chemistry.canonical import rotations, segments_of
from polyloop.polymer.chemistry.smiles import STUB, read_smiles
from polyloop.polymer.chemistry.splice import SINGLE_BOND, join
from polyloop.polymer.depiction.group_names import name_of
from polyloop.polymer.open_units import to_molecule, to_text

# Single bonds that lie inside one group, such as the C-O of an ester or the S-N of a sulfonamide.
_BOUND = Chem.MolFromSmarts("[$([C,S,P,N;!R]=[O,S,N;!R]),$([N+])]-[N,O,S;!R]")
# Those inside further groups that have one name, and that no wrap bond can cut.
_WHOLE = [
    Chem.MolFromSmarts(each)
    for each in (
        "[CX4;!R;$(C(F)F)]-F",
        "[OX2,Si,$([CX3]=O);!R]-[CH3]",  # methoxy, methyl ester, dimethylsilyl, acetate
        "[$(C([c,#0])([c,#0])([CH3])[CH3])]-[CH3]",
        "[$(C([c,#0])([c,#0])(C(F)(F)F)C(F)(F)F)]-[$(CF)]",
    )
]
CHAIN_CARBON = Chem.MolFromSmarts("[CX4;!R]")


@dataclass(frozen=True)
class Group:
    """One ring system, functional group, alkyl, single carbon or counter-ion of a repeat unit."""

    name: str
    atoms: tuple[int, ...]
    on_backbone: bool
    bearer: int | None = None  # the index of the group that a side group hangs from
    anchor: int | None = None  # the atom of that group which bears it

    @property
    def place(self) -> str:
        """Where it is: "backbone" or "side"."""
        return "backbone" if self.on_backbone else "side"

    @property
    def role(self) -> str:
        """A text that the groups of one name and one place share."""
        return f"{self.name} ({self.place})"


@dataclass(frozen=True, eq=False)
class DividedUnit:
    """A repeat unit's molecule, and the groups into which its atoms are divided."""

    mol: Chem.Mol
    groups: list[Group]  # a bearer comes before what it bears

    @classmethod
    def of(cls, canonical: str, may_recut: bool = True) -> DividedUnit:
        """Divide a canonical unit into groups, recutting it first if its ends split a group."""
        with rdBase.BlockLogs():
            may_recut &= "*" in canonical
            mol = to_molecule(_cut_between_groups(canonical) if may_recut else canonical)
            return cls(mol, _divide(mol))

    @cached_property
    def text(self) -> str:
        """The unit with numbered ends."""
        return to_text(self.mol)

    @cached_property
    def roles(self) -> list[int]:
        """The number of each group's role."""
        numbers: dict[str, int] = {}
        return [numbers.setdefault(group.role, len(numbers)) for group in self.groups]

    def heavy_atoms(self, atoms: Collection[int]) -> int:
        """Count the atoms among `atoms` that are neither hydrogens nor end markers."""
        return sum(self.mol.GetAtomWithIdx(atom).GetAtomicNum() > 1 for atom in atoms)

    def borne(self, number: int | None) -> frozenset[int]:
        """Return the indices of the side groups that hang directly from group `number`.

        The set is empty if `number` is None.
        """
        return frozenset(n for n, g in enumerate(self.groups) if g.bearer == number is not None)

    def branch(self, number: int) -> set[int]:
        """Return the atoms of a group and of everything that hangs from it."""
        return set(self.groups[number].atoms).union(*map(self.branch, self.borne(number)))


def _cut_between_groups(canonical: str) -> str:
    """Return the first rotation of a unit whose wrap bond lies inside no group.

    The unit is returned as it is if there is no such rotation.
    """
    segments, ions = segments_of(read_smiles(canonical))
    forward = tuple(each[0] for each in segments)
    own = len(to_molecule(canonical).GetSubstructMatches(_BOUND))
    if len(to_molecule(join(forward * 2)).GetSubstructMatches(_BOUND)) <= 2 * own:
        return canonical
    turns = (".".join([join(turn), *ions.elements()]) for turn in rotations(forward))
    whole = (t for t in turns if len(to_molecule(t).GetSubstructMatches(_BOUND)) > own)
    return next(whole, canonical)


def _divide(mol: Chem.Mol) -> list[Group]:
    """Divide a unit into groups: the backbone's, then the side groups, then the counter-ions."""
    ends = dict(mol.GetSubstructMatches(STUB, uniquify=False))
    paths = [Chem.GetShortestPath(mol, min(ends), end) for end in ends if end != min(ends)]
    backbone = {atom for path in paths for atom in path}
    pairs = _bonds(mol, SINGLE_BOND).difference(*(_bonds(mol, each) for each in (_BOUND, *_WHOLE)))
    alkyls = _alkyls(mol, backbone)
    pairs = {pair for pair in pairs if not pair <= alkyls}
    if len(ends) > 2:  # a ladder's wrap bonds close rings, so its backbone is one piece
        pairs = {pair for pair in pairs if not pair <= backbone}
    cuts = [mol.GetBondBetweenAtoms(*pair).GetIdx() for pair in [*pairs, *ends.items()]]
    cut = Chem.FragmentOnBonds(mol, cuts, dummyLabels=[(0, 0)] * len(cuts))
    members: list[tuple[int, ...]] = []
    fragments = Chem.GetMolFrags(cut, True, False, fragsMolAtomMapping=members)
    names = {
        tuple(n for n in atoms if n < mol.GetNumAtoms()): name_of(fragment)
        for atoms, fragment in zip(members, fragments, strict=True)
        if atoms[0] not in ends
    }
    piece_of = {atom: atoms for atoms in names for atom in atoms}

    groups = [Group(name, p, True) for p, name in names.items() if backbone & set(p)]
    placed = {group.atoms for group in groups}
    for number, group in enumerate(groups):
        for atom, other in bonds_out_of(mol, group.atoms):
            if (piece := piece_of.get(other)) and piece not in placed:
                placed.add(piece)
                groups.append(Group(names[piece], piece, False, number, atom))
    groups += [Group(name, piece, False) for piece, name in names.items() if piece not in placed]
    return [replace(each, name=_name_in_its_role(mol, groups, each, alkyls)) for each in groups]


def bonds_out_of(mol: Chem.Mol, atoms: Collection[int]) -> list[tuple[int, int]]:
    """List the bonds that leave some atoms, each as the atom inside and the atom outside."""
    around = ((n, other.GetIdx()) for n in atoms for other in mol.GetAtomWithIdx(n).GetNeighbors())
    return sorted(pair for pair in around if pair[1] not in atoms)


def _bonds(mol: Chem.Mol, pattern: Chem.Mol) -> set[frozenset[int]]:
    return set(map(frozenset, mol.GetSubstructMatches(pattern, maxMatches=10_000)))


def _alkyls(mol: Chem.Mol, backbone: set[int]) -> set[int]:
    """Find the atoms of the side chains' saturated tails, such as a butyl."""
    carbons = {atom for (atom,) in mol.GetSubstructMatches(CHAIN_CARBON)} - backbone
    return {n for run in runs_of(mol, carbons) if len(bonds_out_of(mol, run)) == 1 for n in run}


def runs_of(mol: Chem.Mol, atoms: Collection[int]) -> list[set[int]]:
    """Split some atoms into the sets that are bonded together."""
    left, runs = set(atoms), []
    while left:
        left.remove(first := min(left))
        for atom in (run := [first]):
            around = left & {each.GetIdx() for each in mol.GetAtomWithIdx(atom).GetNeighbors()}
            left -= around
            run += around
        runs.append(set(run))
    return runs


def _name_in_its_role(mol: Chem.Mol, groups: list[Group], group: Group, alkyls: set[int]) -> str:
    """Tell apart like groups that act differently, such as an α-methyl and a methyl on a ring."""
    around = [mol.GetAtomWithIdx(other) for _, other in bonds_out_of(mol, group.atoms)]
    if group.name == "ether oxygen" and any(atom.GetSymbol() == "Si" for atom in around):
        return "siloxane oxygen"
    if group.bearer is None or len(around) > 1:
        return group.name
    bearer = groups[group.bearer]
    is_ladder = len(mol.GetSubstructMatches(STUB)) > 2  # whose wrap bonds close rings
    if around[0].IsInRing() or (is_ladder and bearer.on_backbone):
        return f"{group.name} on a ring"
    if bearer.name not in ("methylene", "methine", "quaternary carbon"):
        return f"{group.name} on the {bearer.name}" if group.atoms[0] in alkyls else group.name
    others = (each for each in groups if each.bearer == group.bearer)
    is_alpha = bearer.on_backbone and any(each.atoms[0] not in alkyls for each in others)
    return "α-methyl" if group.name == "methyl" and is_alpha else group.name
