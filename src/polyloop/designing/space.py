"""All the recipes that a stock of monomers allows."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement, groupby, pairwise, product
from numbers import Integral
from operator import itemgetter
from typing import NamedTuple

from polyloop.designing.compatibility import Caps, kind_of, routes_for
from polyloop.designing.stock import Stock
from polyloop.errors import PolyloopError, PolymerError, shorten
from polyloop.polymer.copolymer.architecture import Architecture
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.polymerization.mechanism import (
    Request,
    choose_mechanism,
    fitting,
    split_request,
)
from polyloop.polymer.polymerization.monomer import Groups, Monomer
from polyloop.polymer.polymerization.recipe import Recipe
from polyloop.polymer.polymerization.residue import AA, AB, BB, Residue
from polyloop.polymer.polymerization.rules import Rule, rule_book

MAX_MONOMERS = 6  # in one recipe
MAX_GRID = 200_000  # mixtures of one choice of monomers; four monomers in steps of 1 mol % fit
_BLOCK = 32  # monomers. The pairs of two blocks share most environments, and so most of the work.
_TRACE = 5  # mol %
_SLACK = 1e-9
_RANDOM = Architecture()

Members = tuple[int, ...]  # places in the stock, in rising order


class Mixture(NamedTuple):
    """Some monomers, with their shares in whole mol %."""

    members: Members
    shares: tuple[int, ...]

    @property
    def by_member(self) -> dict[int, int]:
        """Each monomer's share."""
        return dict(zip(self.members, self.shares, strict=True))


class Chemistry(NamedTuple):
    """How some monomers polymerize together."""

    recipe: Recipe
    sides: tuple[tuple[int, ...], ...]  # the places in it of the BB, the AB and the AA monomers
    routes: tuple[Caps, ...]


@dataclass(frozen=True, eq=False)
class RecipeSpace:
    """The random copolymers of up to `max_monomers` of a stock, within its limits on shares."""

    stock: Stock
    max_monomers: int
    request: Request = Request()  # noqa: RUF009

    def __post_init__(self) -> None:
        most = self.max_monomers
        if not (isinstance(most, Integral) and 1 <= most <= MAX_MONOMERS):
            raise PolyloopError(f"`max_monomers` must be a whole number from 1 to {MAX_MONOMERS}.")
        if len(self.required) > most:
            raise PolyloopError(
                f"{len(self.required)} monomers have a least share, so every recipe needs them; "
                f"raise `max_monomers` from {most}."
            )
        if (total := sum(item.least for item in self.stock.items)) > 100 + _SLACK:
            raise PolyloopError(f"The least shares add up to {total:g}%, which is over 100.")

    @classmethod
    def of(cls, stock: Stock, max_monomers: int, mechanism: str | None) -> RecipeSpace:
        """Make the space in which monomers react by a `mechanism`, or else as the rules say."""
        request, rest = split_request(mechanism or "")
        if rest:
            known = rule_book().choices
            raise PolyloopError(f"{shorten(rest)} is no mechanism; `mechanism` may be {known}.")
        return cls(stock, max_monomers, request)

    def __reduce__(self) -> tuple[type[RecipeSpace], tuple[Stock, int, Request]]:
        return RecipeSpace, (self.stock, self.max_monomers, self.request)  # without its molecules

    @cached_property
    def required(self) -> Members:
        """The monomers that every recipe has."""
        return tuple(n for n, item in enumerate(self.stock.items) if item.least > 0)

    @cached_property
    def optional(self) -> Members:
        """The other monomers that a recipe may have."""
        return tuple(n for n, item in enumerate(self.stock.items) if item.least == 0 < item.most)

    @cached_property
    def monomers(self) -> Sequence[Monomer]:
        """The molecule of each monomer in the stock."""
        return [item.monomer for item in self.stock.items]

    def fits(self, members: Sequence[int]) -> bool:
        """Tell quickly, from their groups alone, whether some monomers may have a mechanism."""
        found = fitting(tuple(self.monomers[n].groups for n in members), self.request)
        return len(found) == 1 and not found[0].branching

    @cached_property
    def _alike(self) -> list[list[int]]:
        """The optional monomers, in lists of those that have the same groups."""
        alike = defaultdict[Groups, list[int]](list)
        for member in self.optional:
            alike[self.monomers[member].groups].append(member)
        return list(alike.values())

    def partners(self, members: Members) -> list[int]:
        """List the optional monomers whose groups fit with those of some `members`."""
        return sorted(n for each in self._alike if self.fits([*members, each[0]]) for n in each)

    def chemistry(self, members: Members) -> Chemistry:
        """Say how some monomers polymerize, or raise a `PolymerError` that says why they do not."""
        return _chemistry(self, members)

    def can_make(self, members: Members) -> bool:
        """Tell whether some monomers give a polymer."""
        try:
            return self.fits(members) and bool(self.chemistry(members))
        except PolymerError:
            return False

    def weight_shares(self, mixture: Mixture) -> list[float]:
        """Return each monomer's percentage of the mass that is weighed in."""
        masses = [share * self.monomers[n].mass for n, share in mixture.by_member.items()]
        return [100 * mass / sum(masses) for mass in masses]

    def price(self, mixture: Mixture) -> float:
        """Return the price of the monomers as they are weighed in, or NaN if one has none."""
        pairs = zip(mixture.members, self.weight_shares(mixture), strict=True)
        return round(sum(self.stock.items[n].price * share for n, share in pairs) / 100, 9)

    def allows(self, mixture: Mixture) -> bool:
        """Tell whether balanced shares of monomers that polymerize are within all limits."""
        shares = self.weight_shares(mixture) if self.stock.by_weight else mixture.shares
        for member, share in zip(mixture.members, shares, strict=True):
            item = self.stock.items[member]
            if not item.least - _SLACK <= share <= item.most + _SLACK:
                return False
        return any(
            all(sum(mixture.shares[n] for n in capped) <= 50 for capped in caps)
            for caps in self.chemistry(mixture.members).routes
        )

    def has_trace(self, mixture: Mixture) -> bool:
        """Tell whether a mixture has very little of a monomer on which the user set no limit."""
        items = (self.stock.items[n] for n, x in zip(*mixture, strict=True) if x < _TRACE)
        return any(item.least == 0 and item.most == 100 for item in items)

    def nearest(self, wish: Mapping[int, float]) -> Mixture | None:
        """Return an allowed mixture with about these amounts of these monomers, or None."""
        members = tuple(sorted(wish))
        is_complete = len(members) <= self.max_monomers and wish.keys() >= {*self.required}
        if not (members and is_complete and self.can_make(members)):
            return None
        sides, items = self.chemistry(members).sides, [self.stock.items[n] for n in members]
        shares: Sequence[float] = [max(wish[n], _SLACK) for n in members]
        # Limits by weight move with the mixture's mean molar mass, so they take a few rounds.
        for _ in range(4 if self.stock.by_weight else 1):
            factors = [1.0] * len(members)
            if self.stock.by_weight:
                masses = [self.monomers[n].mass for n in members]
                factors = [math.sumprod(shares, masses) / sum(shares) / each for each in masses]
            pairs = list(zip(items, factors, strict=True))
            least = [max(math.ceil(item.least * x - _SLACK), 1) for item, x in pairs]
            most = [
                math.floor(item.most * x + _SLACK) if item.most < 100 else 100 for item, x in pairs
            ]
            if (whole := _balanced(shares, least, most, sides)) is None:
                return None
            if self.allows(mixture := Mixture(members, whole)):
                return mixture
            shares = whole
        return None

    def mixtures(self, choices: Iterable[Members], step: int) -> Iterator[Mixture]:
        """Yield each allowed mixture of some `choices` in multiples of `step`, which divides 50."""
        for members in choices:
            try:
                _, sides, routes = self.chemistry(members)
            except PolymerError:
                continue
            is_free = () in routes and not self._has_limits
            for shares in _grid(sides, step):
                mixture = Mixture(members, shares)
                if is_free or self.allows(mixture):
                    yield mixture

    @cached_property
    def _has_limits(self) -> bool:
        return any(item.least > 0 or item.most < 100 for item in self.stock.items)

    def grid_at_most(self, step: int) -> int:
        """The most mixtures that one choice of monomers has in multiples of `step`."""
        most = min(self.max_monomers, len(self.stock.items))
        return max(math.comb(100 // step - 1, cuts) for cuts in range(most))

    @property
    def choices_at_most(self) -> int:
        """The number of choices of monomers, whether they polymerize or not."""
        room = self.max_monomers - len(self.required)
        return sum(math.comb(len(self.optional), size) for size in range(room + 1))

    def choices(self) -> Iterator[Members]:
        """Yield the choices of monomers whose groups fit, a few blocks of like ones at a time."""
        blocks = [x[n : n + _BLOCK] for x in self._alike for n in range(0, len(x), _BLOCK)]
        for size in range(not self.required, self.max_monomers - len(self.required) + 1):
            for chosen in combinations_with_replacement(blocks, size):
                if self.fits([*self.required, *(block[0] for block in chosen)]):
                    picks = (combinations(block, len([*same])) for block, same in groupby(chosen))
                    for parts in product(*picks):
                        yield tuple(sorted(sum(parts, self.required)))

    def written(self, mixture: Mixture) -> str:
        """Write a mixture as a recipe that reads back with no option."""
        items = self.stock.items
        terms = [f"{x}% {items[n].text}" for n, x in _largest_first(mixture)]
        return self._opening + " + ".join(terms)

    @cached_property
    def _opening(self) -> str:
        return f"{self.request}: " if self.request else ""

    def in_words(self, mixture: Mixture, by_weight: bool) -> str:
        """Write a mixture by mole or by weight, with the user's names."""
        weights = dict(zip(mixture.members, self.weight_shares(mixture), strict=True))
        return " + ".join(
            (f"{weights[n]:.1f} wt% " if by_weight else f"{x} mol% ") + self.stock.items[n].name
            for n, x in _largest_first(mixture)
        )

    def polymer(self, mixture: Mixture) -> Polymer:
        """Build the polymer of a mixture, with no text to parse."""
        structure = self.chemistry(mixture.members).recipe.chain([x / 100 for x in mixture.shares])
        return Polymer._built(self.written(mixture), structure)


def _largest_first(mixture: Mixture) -> list[tuple[int, int]]:
    return sorted(zip(*mixture, strict=True), key=itemgetter(1), reverse=True)


@lru_cache(maxsize=5_000)
def _chemistry(space: RecipeSpace, members: Members) -> Chemistry:
    monomers, request = [space.monomers[n] for n in members], space.request
    parts = map(_part_of, monomers, choose_mechanism(monomers, request).rules, strict=True)
    residues, units, ends, kinds = zip(*parts, strict=True)
    if len(set(units)) < len(monomers):
        raise PolymerError("two of the monomers leave the same unit in the chain")
    # A user who names the mechanism vouches for it.
    if not (routes := ((),) if request.name else routes_for(kinds)):
        cause = "do not copolymerize" if len(monomers) > 1 else "does not polymerize by itself"
        raise PolymerError(f"{' and '.join(map(str, monomers))} {cause}")
    return Chemistry(Recipe(monomers, residues, _RANDOM), _sides(ends), routes)


@lru_cache(maxsize=20_000)
def _part_of(
    monomer: Monomer, rules: tuple[Rule, ...]
) -> tuple[dict[Residue, float], frozenset[Residue], int, str]:
    """Return a monomer's residues, also as a set; whether it is AA, AB or BB; and its family."""
    residues = monomer.residues(rules)
    return residues, frozenset(residues), next(iter(residues)).kind, kind_of(monomer, rules[0])


@lru_cache(maxsize=1_000)
def _sides(kinds: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(n for n, x in enumerate(kinds) if x == kind) for kind in (BB, AB, AA))


def _halves(sides: Sequence[Sequence[int]], step: int) -> range:
    """List the shares that the AA monomers can have together, which the BB ones then have too."""
    return range(0, 1) if not sides[AA] else range(step, 50, step) if sides[AB] else range(50, 51)


@lru_cache(maxsize=100)
def _grid(sides: Sequence[Sequence[int]], step: int) -> list[tuple[int, ...]]:
    """List all balanced shares that are multiples of `step`."""
    places = [place for side in sides for place in side]
    order = sorted(range(len(places)), key=places.__getitem__)
    found = []
    for half in _halves(sides, step):
        totals = zip((half, 100 - 2 * half, half), sides, strict=True)
        for parts in product(*(_splits(total, len(side), step) for total, side in totals)):
            shares = sum(parts, ())
            found.append(tuple(shares[n] for n in order))
    return found


def _splits(total: int, parts: int, step: int) -> list[tuple[int, ...]]:
    """List the ways to split `total` into so many multiples of `step`, none of them 0."""
    if not parts:
        return [()]
    cuts = combinations(range(step, total, step), parts - 1)
    return [tuple(b - a for a, b in pairwise((0, *each, total))) for each in cuts]


def _balanced(
    amounts: Sequence[float], least: list[int], most: list[int], sides: Sequence[Sequence[int]]
) -> tuple[int, ...] | None:
    """Find whole percentages near the `amounts`, within limits and with as much AA as BB."""

    def holds(total: int, side: Sequence[int]) -> bool:
        return sum(least[n] for n in side) <= total <= sum(most[n] for n in side)

    paired = sum(amounts[n] for n in (*sides[AA], *sides[BB])) / sum(amounts)
    for half in sorted(_halves(sides, 1), key=lambda each: abs(each - 50 * paired)):
        if all(map(holds, totals := (half, 100 - 2 * half, half), sides, strict=True)):
            break
    else:
        return None
    shares = [0] * len(amounts)
    for total, side in zip(totals, sides, strict=True):
        wished = {n: total * amounts[n] / sum(amounts[m] for m in side) for n in side}
        for n in side:
            shares[n] = min(max(round(wished[n]), least[n]), most[n])
        while lacking := total - sum(shares[n] for n in side):
            move = 1 if lacking > 0 else -1
            free = [
                (move * (wished[n] - shares[n]), n)
                for n in side
                if least[n] <= shares[n] + move <= most[n]
            ]
            if not free:
                return None
            shares[max(free)[1]] += move
    return tuple(shares)
