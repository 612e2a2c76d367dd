"""Building the chain that a recipe of monomers gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from polyloop.errors import PolymerError
from polyloop.polymer.copolymer.architecture import Architecture
from polyloop.polymer.copolymer.comonomer import Comonomer, read_comonomer
from polyloop.polymer.copolymer.copolymer import copolymer
from polyloop.polymer.copolymer.joining import SUM_TOLERANCE, Part, pair_up
from polyloop.polymer.polymerization.mechanism import Request, choose_mechanism, fitting
from polyloop.polymer.polymerization.monomer import Monomer
from polyloop.polymer.polymerization.residue import Residue, polymer_of_pair
from polyloop.polymer.structure import Homopolymer, Structure

Ingredient = Monomer | Comonomer  # a monomer, or a repeat unit that is given as it stands

BB, AB, AA = range(3)  # a residue's kind is the number of its ends that are donors


@dataclass(frozen=True)
class Recipe:
    """Ingredients whose mechanism is settled, and which lack only their shares."""

    ingredients: Sequence[Ingredient]
    residues: Sequence[dict[Residue, float]]  # each ingredient's isomers, with their shares of it
    architecture: Architecture

    @classmethod
    def of(
        cls, ingredients: Sequence[Ingredient], request: Request, architecture: Architecture
    ) -> "Recipe":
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
        return [next(iter(each)).donors for each in self.residues]

    def chain(self, fractions: Sequence[float]) -> Structure:
        """Build the chain from the ingredients' mole fractions.

        Each AA residue is paired with each BB residue, and a pair then counts as one unit.
        """
        sides: list[dict[Residue, float]] = [{}, {}, {}]
        for isomers, fraction in zip(self.residues, fractions, strict=True):
            for residue, share in isomers.items():
                side = sides[residue.donors]
                side[residue] = side.get(residue, 0) + fraction * share
        paired = self._check_balance(sum(sides[AA].values()), sum(sides[BB].values()))
        rule = self.architecture
        if not rule.regio_random and (quick := _one_sequence(sides)):
            return quick
        if rule.kind == "alternating" and (len(self.residues) > 2 or not paired):
            return copolymer(self._in_turn(), fractions, rule)
        donors, acceptors, others = (_parts(sides[kind]) for kind in (AA, BB, AB))
        pairs = pair_up(donors, acceptors, rule.regio_random, _is_lopsided) if paired else []
        scale = paired / sum(sides[AA].values()) if paired else 0
        parts = [(unit, share * scale) for unit, share in pairs] + others
        total = sum(share for _, share in parts)
        if paired:  # a pair has one direction, and pairs follow each other by chance or in blocks
            rule = replace(rule, regio_random=False) if rule.kind == "block" else Architecture()
        return copolymer([unit for unit, _ in parts], [share / total for _, share in parts], rule)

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


def _one_sequence(sides: Sequence[dict[Residue, float]]) -> Structure | None:
    """Return the homopolymer of one monomer or of one simple pair, or None for anything else."""
    counts = tuple(map(len, sides))
    if counts == (0, 1, 0):
        return Homopolymer.read(next(iter(sides[AB])).smiles)
    if counts == (1, 0, 1):
        (donor,), (acceptor,) = sides[AA], sides[BB]
        is_regular = donor.is_plainly_symmetric or acceptor.is_plainly_symmetric
        if is_regular and donor.is_simple and acceptor.is_simple:
            return polymer_of_pair(donor, acceptor)
    return None


def _parts(side: dict[Residue, float]) -> list[Part]:
    return [(read_comonomer(residue.smiles).forward(), share) for residue, share in side.items()]


def _is_lopsided(unit: Comonomer) -> bool:
    return not unit.is_symmetric
