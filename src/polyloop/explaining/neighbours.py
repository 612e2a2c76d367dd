"""The pairs of polymers whose difference shows what the groups of one role are worth.

A model can be trusted only about chains that could exist. Taking a methylene out of a polyether
makes an acetal, and taking the butyl off an ester makes an acid. So a carbon of the chain is judged
by adding one more, and any other group is taken out only where that leaves a sound chain. Failing
that, it first gets a methylene on each of its bonds, and is taken out from between those.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rdkit import Chem, rdBase

from polyloop.arrays import Array
from polyloop.errors import PolymerError
from polyloop.polymer.chemistry.smiles import STUB
from polyloop.polymer.depiction.groups import CHAIN_CARBON, DividedUnit, bonds_out_of, runs_of
from polyloop.polymer.open_units import add_hydrogens, remove_atoms, to_text
from polyloop.polymer.polymer import Polymer

_SINGLE = Chem.BondType.SINGLE
# What no edit may make: it would be unstable, or another functional group.
_UNSOUND = [
    Chem.MolFromSmarts(each)
    for each in (
        "[!#6;!#0]-[!#6;!#0,$(C=[O,S,N]),$(C#N)]",  # a peroxide, a new ester or anhydride
        "[$(C=O)]-[$(C=O)]",
        "[#7,#8,#16,F,Cl,Br,I]-[CX4]-[#7,#8,#16]",  # an acetal or its like
        "[#7,#8]-[CX3,CX2;!$(C=O)]",  # an enol ether or an enamine
        "[!#6;!#0;!H0]",  # a new acid, alcohol, amine or silane
        "[CH]=O",
    )
]


@dataclass(frozen=True)
class Comparison:
    """Two polymers, and the heavy atoms of each role that the first has more than the second."""

    polymers: tuple[Polymer, Polymer]
    lost: Array


@dataclass(frozen=True)
class Comparisons:
    """A unit's polymer without its stereo, and a comparison for each role that has a sound one."""

    whole: Polymer
    by_role: dict[int, Comparison]


def comparisons(unit: DividedUnit) -> Comparisons:
    """Find the comparison for each role of a unit's groups."""
    Chem.RemoveStereochemistry(mol := Chem.Mol(unit.mol))
    whole, found = Polymer(to_text(mol)), {}
    carbons = {atom for (atom,) in mol.GetSubstructMatches(CHAIN_CARBON)}
    role_of = {n: role for g, role in zip(unit.groups, unit.roles, strict=True) for n in g.atoms}
    for role in set(unit.roles) if any(unit.roles) else ():
        numbers = [n for n, each in enumerate(unit.roles) if each == role]
        first = unit.groups[numbers[0]]
        is_link = len(bonds_out_of(mol, first.atoms)) > 1
        with rdBase.BlockLogs(), suppress(PolymerError):
            if len(first.atoms) == 1 and first.atoms[0] in carbons and is_link:
                gone = {unit.groups[n].atoms[0] for n in numbers}
                pair = _polymer(_with_methylenes(mol, (_link(unit, n) for n in numbers))), whole
            else:
                gone = set[int]().union(*(_taken_out(unit, n) for n in numbers))
                pair = _with_and_without(mol, whole, gone)
            heavy = [role_of[n] for n in gone if mol.GetAtomWithIdx(n).GetAtomicNum() > 1]
            found[role] = Comparison(pair, np.bincount(heavy, minlength=max(unit.roles) + 1))
    return Comparisons(whole, found)


def _link(unit: DividedUnit, number: int) -> tuple[int, int]:
    """Return a bond by which a single carbon is linked along the backbone, or towards it."""
    group = unit.groups[number]
    if group.anchor is not None:
        return group.atoms[0], group.anchor
    return bonds_out_of(unit.mol, unit.branch(number))[0]


def _taken_out(unit: DividedUnit, number: int) -> set[int]:
    """Return a group's atoms, with all that it bears unless it is only a link in a side chain."""
    group = unit.groups[number]
    is_link = group.bearer is not None and len(unit.borne(number)) == 1
    return set(group.atoms) if is_link else unit.branch(number)


def _with_and_without(mol: Chem.Mol, whole: Polymer, gone: set[int]) -> tuple[Polymer, Polymer]:
    """Return two sound polymers that differ by some atoms, or raise `PolymerError`."""
    with suppress(PolymerError):
        return whole, _polymer(_without(mol, gone))
    spaced = _with_methylenes(mol, bonds_out_of(mol, gone))
    _check_sound(spaced, range(mol.GetNumAtoms(), spaced.GetNumAtoms()))
    return _polymer(spaced), _polymer(_without(spaced, gone))


def _polymer(mol: Chem.Mol) -> Polymer:
    return Polymer(to_text(mol))


def _with_methylenes(mol: Chem.Mol, bonds: Iterable[tuple[int, int]]) -> Chem.Mol:
    """Put a methylene into each of some single bonds, or two into one that is listed twice."""
    new = Chem.RWMol(mol)
    for (one, other), count in Counter(tuple(sorted(bond)) for bond in bonds).items():
        if mol.GetBondBetweenAtoms(one, other).GetBondType() != _SINGLE:
            raise PolymerError("only a single bond takes a methylene")
        new.RemoveBond(one, other)
        for pair in pairwise([one, *(new.AddAtom(Chem.Atom(6)) for _ in range(count)), other]):
            new.AddBond(*pair, _SINGLE)
    new.UpdatePropertyCache(strict=False)
    return new


def _without(mol: Chem.Mol, gone: set[int]) -> Chem.Mol:
    """Put hydrogen in place of each end group that is `gone`, and close the gap of each link."""
    new, touched = Chem.RWMol(mol), set[int]()
    for run in runs_of(mol, gone):
        bonds = bonds_out_of(mol, run)
        beside = [new.GetAtomWithIdx(other) for _, other in bonds]
        is_single = all(mol.GetBondBetweenAtoms(*bond).GetBondType() == _SINGLE for bond in bonds)
        if len(bonds) > 2 or not is_single or not any(atom.GetAtomicNum() for atom in beside):
            raise PolymerError("no chain is left")
        if len(bonds) == 2:
            new.AddBond(bonds[0][1], bonds[1][1], _SINGLE)
        else:
            add_hydrogens(beside[0], beside[0].GetNumExplicitHs(), 1)
        touched.update(other for _, other in bonds)
    remove_atoms(new, gone)
    new.UpdatePropertyCache(strict=False)
    _check_sound(new, [atom - sum(each < atom for each in gone) for atom in touched])
    return new


def _check_sound(mol: Chem.Mol, touched: Collection[int]) -> None:
    """Refuse a unit whose `touched` atoms are in something unsound, even across the wrap bond."""
    stubs, size = mol.GetSubstructMatches(STUB, False), mol.GetNumAtoms()
    chain = Chem.RWMol(Chem.CombineMols(mol, Chem.CombineMols(mol, mol)))
    if len(stubs) == 2:
        for start in (0, size):
            head, tail = np.add(stubs, [[start + size], [start]]).tolist()
            chain.RemoveBond(*head)
            chain.RemoveBond(*tail)
            chain.AddBond(head[1], tail[1], _SINGLE)
    chain.UpdatePropertyCache(strict=False)
    middle = {size + atom for atom in touched}
    for pattern in _UNSOUND:
        if any(middle.intersection(each) for each in chain.GetSubstructMatches(pattern)):
            raise PolymerError("the chain would be unsound")
