"""The reactions of `rules.toml` as objects. That file explains their fields."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from rdkit import Chem
from rdkit.Chem import rdChemReactions

STEP_GROWTH, RING_OPENING = "step-growth", "ring-opening"

_AROMATIC_ANHYDRIDE = Chem.MolFromSmarts("O=coc=O")

_pattern = cache(Chem.MolFromSmarts)


def as_rules_see_it(mol: Chem.Mol) -> Chem.Mol:
    """Sanitize a molecule in place, and leave no anhydride aromatic, as RDKit does PMDA's."""
    Chem.SanitizeMol(mol)
    for atom in {atom for match in mol.GetSubstructMatches(_AROMATIC_ANHYDRIDE) for atom in match}:
        mol.GetAtomWithIdx(atom).SetIsAromatic(False)
        for bond in (each for each in mol.GetAtomWithIdx(atom).GetBonds() if each.GetIsAromatic()):
            bond.SetIsAromatic(False)
            bond.SetBondType(Chem.BondType.SINGLE)
    return mol


@dataclass(frozen=True, eq=False)
class Rule:
    """A reactive group, and the reaction that turns it into one or two ends of a repeat unit."""

    group: str
    reaction: str

    @cached_property
    def _compiled(self) -> Any:
        return rdChemReactions.ReactionFromSmarts(self.reaction)

    @cached_property
    def pattern(self) -> Chem.Mol:
        """The substructure that reacts. Rules with the same substructure share one object."""
        return _pattern(re.sub(r":\d+\]", "]", self.reaction.partition(">>")[0]))

    @cached_property
    def ends(self) -> int:
        """The number of ends that one such group gives."""
        product = self._compiled.GetProductTemplate(0)
        return sum(not (a.GetAtomicNum() or a.GetAtomMapNum()) for a in product.GetAtoms())

    def products(self, mol: Chem.Mol, most: int = 100) -> list[Chem.Mol]:
        """Return what one reaction makes of `mol`, for the first places and ways that it fits."""
        found = [each for (each,) in self._compiled.RunReactants((mol,), most)]
        return list(map(as_rules_see_it, found))


@dataclass(frozen=True, eq=False)
class ChainRule(Rule):
    """A rule of chain growth, which opens a double bond or a ring into a whole repeat unit."""

    mechanism: str
    link: str = ""
    addition: str = ""
    sluggish: bool = False


@dataclass(frozen=True, eq=False)
class StepRule(Rule):
    """A rule of step growth, for a donor (A) such as a hydroxyl or an acceptor (B) like an acid."""

    is_donor: bool
    rank: int
    links: Sequence[str]
    isomers: bool = False


@dataclass(frozen=True, eq=False)
class Route:
    """The rules of step growth that can act together in one chain."""

    rules: tuple[StepRule, ...]
    takes_rings: bool


@dataclass(frozen=True)
class RuleBook:
    """All the rules, and the words by which users choose among them."""

    chain: tuple[ChainRule, ...]
    routes: tuple[Route, ...]
    words: Mapping[str, str]  # each word for a mechanism or a link, with its usual spelling

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """The rules of chain growth and of all routes, in order."""
        return (*self.chain, *(rule for route in self.routes for rule in route.rules))

    @property
    def choices(self) -> str:
        """The mechanisms and links that can be asked for, as a list for a message."""
        return ", ".join(dict.fromkeys(self.words.values()))


@cache
def rule_book() -> RuleBook:
    """Read `rules.toml`."""
    stated = tomllib.loads(Path(__file__).with_name("rules.toml").read_text("utf-8"))
    chain = tuple(
        ChainRule(mechanism=mechanism, **each)
        for mechanism, rules in stated["chain"].items()
        for each in rules
    )
    sides = (("donors", True), ("acceptors", False))
    routes = tuple(
        Route(
            tuple(StepRule(is_donor=gives, **each) for key, gives in sides for each in route[key]),
            route.get("takes_rings", False),
        )
        for route in stated["step"]
    )
    links = [link for route in routes for rule in route.rules for link in rule.links]
    words = {word: word for word in (*stated["chain"], STEP_GROWTH, *links)}
    words |= {other: word for word, others in stated["synonyms"].items() for other in others}
    return RuleBook(chain, routes, words)
