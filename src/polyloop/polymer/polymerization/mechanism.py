"""Choosing how a set of monomers polymerizes, or saying why they cannot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from polyloop.errors import PolymerError
from polyloop.polymer.polymerization.monomer import Groups, Monomer
from polyloop.polymer.polymerization.rules import (
    RING_OPENING,
    STEP_GROWTH,
    ChainRule,
    Route,
    Rule,
    StepRule,
    rule_book,
)

# The words for a diene's addition, with the name that the rules give it.
ADDITIONS = {place: place for place in ("1,4", "1,2", "3,4")}
ADDITIONS |= {side + place: side for side in ("cis", "trans") for place in ("", "-1,4")}


@dataclass(frozen=True)
class Request:
    """What the user has said of the mechanism. An empty field leaves it to the rules."""

    name: str = ""  # of a mechanism or a link
    addition: str = ""  # of dienes

    def __bool__(self) -> bool:
        return bool(self.name or self.addition)

    def __str__(self) -> str:
        return f"{self.name} {self.addition}".strip()


@lru_cache(maxsize=1_024)
def split_request(words: str) -> tuple[Request, str]:
    """Take the mechanism and a diene's addition out of a composition's words. Return the rest."""
    listed = words.lower().replace("ring opening", RING_OPENING).replace("step g", "step-g").split()
    if not set(listed) - {"random", "block", "alternating"}:  # saves reading the rules
        return Request(), words
    known = rule_book().words
    names = sorted({known[word] for word in listed if word in known})
    additions = sorted({ADDITIONS[word] for word in listed if word in ADDITIONS})
    if additions in (["1,4", "cis"], ["1,4", "trans"]):
        del additions[0]
    for given in (names, additions):
        if len(given) > 1:
            raise PolymerError(f"a polymerization cannot be both {given[0]} and {given[1]}")
    rest = " ".join(word for word in listed if word not in known and word not in ADDITIONS)
    return Request("".join(names), "".join(additions)), rest


@dataclass(frozen=True)
class Mechanism:
    """One way in which all the monomers of a recipe can react."""

    names: tuple[str, ...]  # the words that ask for it, the most telling first
    rules: tuple[tuple[Rule, ...], ...]  # for each monomer, those that act on it
    sluggish: int = 0  # how many of the monomers react only reluctantly
    branching: tuple[int, int] | None = None  # the index of a monomer with over two ends, and those


def choose_mechanism(monomers: Sequence[Monomer], request: Request) -> Mechanism:
    """Return the one mechanism that suits all `monomers` best, or raise `PolymerError`."""
    groups = tuple(each.groups for each in monomers)
    if not (found := fitting(groups, request)):
        raise PolymerError(_why_none(monomers, request))
    if len(found) > 1:
        names = [each.names[0] for each in found]
        raise PolymerError(
            f"{_listed(monomers)} can polymerize in several ways; "
            f"choose one by beginning with {' or '.join(map(_quoted, names))}"
        )
    if branching := found[0].branching:
        raise PolymerError(
            f"{monomers[branching[0]]} would branch or crosslink, since it can make "
            f"{branching[1]} bonds; networks are not supported"
        )
    return found[0]


@lru_cache(maxsize=20_000)
def fitting(groups: tuple[Groups, ...], request: Request) -> tuple[Mechanism, ...]:
    """Return the mechanisms that suit monomers with these `groups` best, of those requested."""
    found = [*_chain_growth(groups, request.addition)]
    found = [each for each in found if request.name in ("", *each.names)]
    if not request.addition:
        routes = [*filter(None, (_step_growth(groups, route) for route in rule_book().routes))]
        routes = [each for each in routes if request.name in ("", *each.names)]
        found += sorted(routes, key=lambda each: each.branching is not None)[:1]
    least = min((each.sluggish for each in found), default=0)
    return tuple(each for each in found if each.sluggish == least)


def _chain_rule(groups: Groups, mechanism: str, addition: str = "") -> ChainRule | None:
    """Return the rule by which a monomer takes part in a mechanism of chain growth, if any."""
    rules = (rule for rule, _ in groups if isinstance(rule, ChainRule))
    allowed = (rule for rule in rules if rule.addition in ("", addition))
    return next((rule for rule in allowed if rule.mechanism == mechanism), None)


def _chain_growth(groups: Sequence[Groups], addition: str) -> Iterator[Mechanism]:
    """Yield the mechanisms of chain growth in which every monomer takes part."""
    for mechanism in dict.fromkeys(rule.mechanism for rule in rule_book().chain):
        rules = [rule for each in groups if (rule := _chain_rule(each, mechanism, addition))]
        if len(rules) == len(groups) and addition in ("", "1,4", *(r.addition for r in rules)):
            names = (mechanism, *filter(None, (rule.link for rule in rules)))
            sluggish = sum(rule.sluggish for rule in rules)
            yield Mechanism(names, tuple((rule,) for rule in rules), sluggish)


def _step_growth(groups: Sequence[Groups], route: Route) -> Mechanism | None:
    """Follow a route with the fewest ranks of groups that give each monomer two ends or more."""
    counts = [dict(each) for each in groups]
    present = [rule for rule in route.rules if any(rule in each for each in counts)]
    donors = [rule for rule in present if rule.is_donor]
    acceptors = [rule for rule in present if not rule.is_donor]
    rings = [_chain_rule(each, RING_OPENING) if route.takes_rings else None for each in groups]
    for taking, giving in product(_by_rank(acceptors), _by_rank(donors)):
        links = [[link for link in a.links if link in b.links] for a, b in product(giving, taking)]
        own = [tuple(rule for rule in (*giving, *taking) if rule in each) for each in counts]
        ends = [sum(r.ends * n[r] for r in rules) for rules, n in zip(own, counts, strict=True)]
        is_linked = (n > 1 or (not n and ring) for n, ring in zip(ends, rings, strict=True))
        if all(links) and all(is_linked):
            acting = zip(own, rings, strict=True)
            return Mechanism(
                (*(link for each in links for link in each), STEP_GROWTH),
                tuple((ring,) if ring and not rules else rules for rules, ring in acting),
                branching=next(((index, n) for index, n in enumerate(ends) if n > 2), None),
            )
    return None


def _by_rank(rules: list[StepRule]) -> list[list[StepRule]]:
    """Return the rules of the best rank, then those of the best two ranks, and so on."""
    ranks = sorted({rule.rank for rule in rules})
    return [[rule for rule in rules if rule.rank <= rank] for rank in ranks]


def _why_none(monomers: Sequence[Monomer], request: Request) -> str:
    """Explain why no mechanism suits all the monomers."""
    if others := fitting(tuple(each.groups for each in monomers), Request()):
        ways = " or ".join(_quoted(each.names[0]) for each in others)
        return f"{_listed(monomers)} cannot polymerize by {_quoted(str(request))}; use {ways}"
    loners = [each for each in monomers if not fitting((each.groups,), Request())]
    ends = {each: _step_ends(each) for each in loners}
    for each, (rule, count) in ends.items():
        if rule is None:
            return f"{each} has no group that polymerizes; to write a unit, mark its ends with *"
        if count < 2:
            return f"{each} has only one {rule.group} group, so it would end the chain"
    sides = {rule.is_donor for rule, _ in ends.values() if rule}
    if len(sides) == 1:
        partner = "a diacid or a diisocyanate" if sides.pop() else "a diol or a diamine"
        return f"the recipe cannot balance: {loners[0]} needs a partner, such as {partner}"
    return (
        f"{_listed(monomers)} have no mechanism in common. "
        "For a chain with the units of several polymers, write each as poly(...)"
    )


def _step_ends(monomer: Monomer) -> tuple[StepRule | None, int]:
    """Return the commonest group by which a monomer could grow in steps, and the ends it gives."""
    found = [(rule, rule.ends * n) for rule, n in monomer.groups if isinstance(rule, StepRule)]
    first_route = [each for each in found if each[0] in rule_book().routes[0].rules]
    return max(first_route or found, key=lambda each: each[1], default=(None, 0))


def _quoted(name: str) -> str:
    return f'"{name}:"'


def _listed(monomers: Sequence[Monomer]) -> str:
    *others, last = map(str, monomers)
    return f"{', '.join(others)} and {last}" if others else last
