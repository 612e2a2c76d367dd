"""Building the chain that a recipe of monomers gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from polyloop.errors import PolymerError
from polyloop.polymer.copolymer.architecture import Architecture
from polyloop.polymer.copolymer.comonomer import Comonomer, read_comonomer
from polyloop.polymer.copolymer.copolymer import check_count, copolymer
from polyloop.polymer.copolymer.joining import SUM_TOLERANCE
from polyloop.polymer.polymerization.mechanism import Request, choose_mechanism, fitting
from polyloop.polymer.polymerization.monomer import Monomer
from polyloop.polymer.polymerization.pairs import chain_of_pairs, pairs_of
from polyloop.polymer.polymerization.residue import AA, AB, BB, Residue
from polyloop.polymer.structure import Homopolymer, Structure

Ingredient = Monomer | Comonomer  # a monomer, or a repeat unit that is given as it stands

_TRACE = 1e-9  # a smaller mole fraction counts as none
_RANDOM = Architecture()


@dataclass(frozen=True)
class Recipe:
    """Ingredients whose mechanism is settled, and which lack only their shares."""

    ingredients: Sequence[Ingredient]
    residues: Sequence[dict[Residue, float]]  # each ingredient's isomers, with their shares of it
    architecture: Architecture

    @classmethod
    def of(
        cls, ingredients: Sequence[Ingredient], request: Request, architecture: Architecture
    ) -> Recipe:
        """Choose one mechanism for all the monomers. Blocks may each have their own."""
        if architecture.as_written:
            raise PolymerError('"as-written" applies to repeat units, and not to monomers')
        batches = [monomers := [each for each in ingredients if isinstance(each, Monomer)]]
        if architecture.kind == "block" and not fitting(tuple(m.groups for m in monomers), request):
            batches = [[each] for each in monomers]
        made = {
            monomer: monomer.residues(rules)
            for batch in batches
            for monomer, rules in zip(batch, choose_mechanism(batch, request).rules, strict=True)
        }
        residues = [
            made[each] if isinstance(each, Monomer) else {Residue(each.smiles, AB): 1.0}
            for each in ingredients
        ]
        return cls(ingredients, residues, architecture)

    @property
    def kinds(self) -> list[int]:
        """Whether each ingredient is `AA` like a diol, `BB` like a diacid, or `AB`."""
        return [next(iter(each)).kind for each in self.residues]

    def chain(self, fractions: Sequence[float]) -> Structure:
        """Build the chain from the ingredients' mole fractions.

        Each AA residue is paired with each BB residue, and a pair then counts as one unit.
        """
        sides: list[dict[Residue, float]] = [{}, {}, {}]
        for isomers, fraction in zip(self.residues, fractions, strict=True):
            for residue, share in isomers.items() if fraction > _TRACE else ():
                side = sides[residue.kind]
                side[residue] = side.get(residue, 0) + fraction * share
        paired = self._check_balance(sum(sides[AA].values()), sum(sides[BB].values()))
        rule, parts = self.architecture, {each.smiles: x for each, x in sides[AB].items()}
        if rule.kind == "alternating" and (len(self.residues) > 2 or not paired):
            return copolymer(self._in_turn(), fractions, rule)
        if paired:
            pairs = pairs_of(sides[AA], sides[BB], rule.regio_random)
            # A pair has one direction, and pairs follow each other by chance or in blocks.
            rule = replace(rule, regio_random=False) if rule.kind == "block" else _RANDOM
            if not parts:
                return chain_of_pairs(pairs, rule)
            for (first, second), share in pairs.items():
                text = first.smiles_with(second)
                parts[text] = parts.get(text, 0) + paired * share
        if len(parts) == 1 and not rule.regio_random:
            return Homopolymer.read(*parts)
        check_count(len(parts))
        total = sum(parts.values())
        return copolymer(
            list(map(read_comonomer, parts)), [x / total for x in parts.values()], rule
        )

    def _check_balance(self, donors: float, acceptors: float) -> float:
        """Return the amount of AA and BB pairs, or refuse amounts that are over 4% apart."""
        if abs(donors - acceptors) > 2 * SUM_TOLERANCE * max(donors, acceptors):
            kinds = list(zip(self.ingredients, self.kinds, strict=True))
            first, second = (" + ".join(str(m) for m, k in kinds if k == kind) for kind in (AA, BB))
            amounts = f"{100 * donors:.3g} mol % of {first} and {100 * acceptors:.3g} of {second}"
            raise PolymerError(
                f"the recipe cannot balance: {amounts} must be equal; give the chain's "
                "composition, without any excess in the feed"
                if first and second
                else f"the recipe cannot balance: {first or second} has no partner"
            )
        return (donors + acceptors) / 2

    def _in_turn(self) -> list[Comonomer]:
        """Return the units of an alternating chain, in which AA and BB must alternate too."""
        kinds = [kind for kind in self.kinds if kind != AB]
        if any(one == other for one, other in pairwise(kinds)):
            raise PolymerError("in an alternating chain, list the diols and diacids in turn")
        if any(len(isomers) > 1 for isomers in self.residues):
            raise PolymerError("a monomer that gives several isomers has no fixed sequence")
        return [read_comonomer(next(iter(isomers)).smiles) for isomers in self.residues]
