"""One monomer: the reactive groups that it has, and the residues that they leave in a chain."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import parse_smiles, read_smiles
from polyloop.polymer.chemistry.syntax import chemistry_fault
from polyloop.polymer.chemistry.zipping import markers_of
from polyloop.polymer.elements import MASS
from polyloop.polymer.polymerization.residue import AB, Residue
from polyloop.polymer.polymerization.rules import (
    ChainRule,
    Rule,
    StepRule,
    as_rules_see_it,
    rule_book,
)
from polyloop.polymer.sequence import without_stereo

_BRACKET_ATOM = re.compile(r"\[[^\]]*\]")

# The rules that fit a monomer, each with the number of its groups. Monomers that are alike in this
# polymerize alike.
Groups = tuple[tuple[Rule, int], ...]


@dataclass(frozen=True, eq=False)
class Monomer:
    """A small molecule that is to be polymerized, with any counter-ions."""

    name: str  # as the user wrote it
    mol: Chem.Mol
    ions: str  # such as ".[Na+]", which follows the SMILES of each residue
    _residues: dict[tuple[Rule, ...], dict[Residue, float]] = field(default_factory=dict)

    def __str__(self) -> str:
        return shorten(self.name)

    @cached_property
    def groups(self) -> Groups:
        """The rules that fit it, in the order of the rule book, and how often each does."""
        rules = rule_book().rules
        patterns = {rule.pattern for rule in rules}
        counts = {pattern: len(self.mol.GetSubstructMatches(pattern)) for pattern in patterns}
        return tuple((rule, counts[rule.pattern]) for rule in rules if counts[rule.pattern])

    @cached_property
    def mass(self) -> float:
        """Its molar mass with the ions, in g/mol."""
        whole = Chem.CombineMols(self.mol, Chem.MolFromSmiles(self.ions[1:]))
        return float(MASS[[atom.GetAtomicNum() for atom in Chem.AddHs(whole).GetAtoms()]].sum())

    def residues(self, rules: tuple[Rule, ...]) -> dict[Residue, float]:
        """Return what it leaves in a chain, by one rule of chain growth or several of step growth.

        The result is one residue with a share of 1, unless step growth gives several isomers.
        """
        if rules not in self._residues:
            with rdBase.BlockLogs():
                first = rules[0]
                found = self._opened(first) if isinstance(first, ChainRule) else self._spent(rules)
            self._residues[rules] = found
        return self._residues[rules]

    def _opened(self, rule: ChainRule) -> dict[Residue, float]:
        """Open one double bond or ring. Refuse a monomer with more, or with a choice of them."""
        products = {_written(each): each for each in rule.products(_freed(self.mol, rule))}
        if not rule.addition:  # the double bond that 1,2-addition leaves is meant to stay
            usual = [each for each in rule_book().chain if not (each.sluggish or each.addition)]
            unit = next(iter(products.values()))
            for other in (each for each in usual if each.mechanism == rule.mechanism):
                if unit.HasSubstructMatch(other.pattern):
                    raise PolymerError(
                        f"{self} would crosslink, since it has a second {other.group}; "
                        "networks are not supported"
                    )
        texts = sorted(products)
        if len(texts) > 1:
            chains = {canonical_chain(read_smiles(without_stereo(text))): text for text in texts}
            if len(chains) > 1:
                units = " or ".join(map(shorten, list(chains.values())[:3]))
                raise PolymerError(f"{self} may react at several places; write its unit: {units}")
        return {Residue(texts[0] + self.ions, AB): 1.0}

    def _spent(self, rules: tuple[Rule, ...]) -> dict[Residue, float]:
        """Turn all the groups of `rules` into ends."""
        counts, mols, donors = dict(self.groups), [self.mol], 0
        for rule in (each for each in rules for _ in range(counts[each])):
            assert isinstance(rule, StepRule)
            mols = [new for mol in mols for new in rule.products(mol, 100 if rule.isomers else 1)]
            donors += rule.ends * rule.is_donor
        if not mols:  # the groups share atoms, as three acids in a row do
            raise PolymerError(f"{self} may react at several places; write its repeat unit")
        found = Counter(map(_written, mols))
        return {Residue(text + self.ions, donors): n / len(mols) for text, n in found.items()}


def _freed(mol: Chem.Mol, rule: Rule) -> Chem.Mol:
    """Return `mol` without cis or trans on the double bonds that `rule` moves or opens."""
    atoms = {atom for match in mol.GetSubstructMatches(rule.pattern) for atom in match}
    marked = [
        bond.GetIdx()
        for bond in mol.GetBonds()
        if bond.GetStereo() and {bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()} <= atoms
    ]
    if not marked:
        return mol
    copy = Chem.Mol(mol)
    for bond in copy.GetBonds():
        bond.SetBondDir(Chem.BondDir.NONE)
        if bond.GetIdx() in marked:
            bond.SetStereo(Chem.BondStereo.STEREONONE)
    Chem.SetDoubleBondNeighborDirections(copy)
    return copy


def _written(unit: Chem.Mol) -> str:
    """Write a unit from one of its ends, in the same way whatever the order of its atoms is."""
    Chem.SanitizeMol(unit := Chem.Mol(unit))
    ranks = Chem.CanonicalRankAtoms(unit)
    return str(Chem.MolToSmiles(unit, rootedAtAtom=min(markers_of(unit), key=ranks.__getitem__)))


def split_molecules(smiles: str) -> list[str]:
    """Split a SMILES such as "OCCO.OC(=O)CCC(=O)O" into its monomers.

    A salt stays whole, and so does any SMILES with a charged part or a part with no carbon.
    """
    parts = smiles.split(".")
    return [smiles] if len(parts) == 1 or any(map(_is_ion, parts)) else parts


@lru_cache(maxsize=20_000)
def _is_ion(fragment: str) -> bool:
    charges = "".join(_BRACKET_ATOM.findall(fragment))
    return charges.count("+") != charges.count("-") or not re.search(r"C(?![laseoudr])|c", fragment)


@lru_cache(maxsize=5_000)
def read_monomer(smiles: str, name: str = "") -> Monomer:
    """Read a monomer's SMILES. Messages call it `name`, or else by its SMILES."""
    with rdBase.BlockLogs():
        mol = parse_smiles(smiles, smiles)
        try:
            Chem.SanitizeMol(mol)
        except Chem.MolSanitizeException as error:
            raise PolymerError(chemistry_fault(smiles, mol, error)) from None
        if ":" in smiles:
            for atom in mol.GetAtoms():
                atom.SetAtomMapNum(0)
        mol = as_rules_see_it(Chem.RemoveHs(mol, sanitize=False))
        Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    if "." not in smiles:
        return Monomer(name or smiles, mol, "")
    fragments = map(as_rules_see_it, Chem.GetMolFrags(mol, asMols=True))
    parts = [Monomer(name or smiles, each, "") for each in fragments]
    *others, main = sorted(parts, key=lambda part: (bool(part.groups), part.mol.GetNumAtoms()))
    if any(isinstance(rule, ChainRule) for other in others for rule, _ in other.groups):
        raise PolymerError(f"{main} holds several monomers; write them with + between them")
    ions = sorted("." + Chem.MolToSmiles(each.mol) for each in others)
    return Monomer(main.name, main.mol, "".join(ions))
