"""Joining comonomers as chemistry does, whichever way round they were written.

Every unit is turned to its natural direction, and heads then join tails. A unit that cannot join
its like, as the residue of a diol (AA) or of a diacid (BB), is first paired with its complement.
"""

from collections.abc import Sequence
from itertools import product

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.comonomer import Comonomer, cut_at_link, joined
from polyloop.polymer.ports import NUCLEOPHILES, bond_name, can_join

SUM_TOLERANCE = 0.0201  # 33 + 33 + 33 is meant as a whole

Part = tuple[Comonomer, float]  # a unit and its mole fraction

_AS_WRITTEN = 'To join the units head to tail as they stand, begin with "as-written:"'


def needs_partner(unit: Comonomer) -> bool:
    """Whether it is an AA or a BB unit, which has no homopolymer."""
    return not can_join(unit.head, unit.tail)


def in_random_order(parts: Sequence[Part], either_way: bool) -> list[Part]:
    """Units of which any may follow any. With `either_way`, AA and BB units have no direction."""
    parts = _paired([(unit.forward(), share) for unit, share in parts], either_way)
    units = _cut_alike([unit.forward() for unit, _ in parts])
    return list(zip(units, (share for _, share in parts), strict=True))


def in_turn(units: Sequence[Comonomer]) -> list[Comonomer]:
    """The units of a fixed sequence, with the fewest against their natural direction."""
    units = _cut_alike([unit.forward() for unit in units])

    def cost(way: list[Comonomer], closed: bool = False) -> tuple[int, int]:
        junctions = zip(way, way[1:] + way[:closed], strict=False)
        wrong = sum(not can_join(before.tail, after.head) for before, after in junctions)
        return wrong, sum(unit.is_reversed for unit in way)

    whole = []
    for first in (units[0], units[0].flipped()):
        ways = [[first]]  # the best so far that ends in each direction of the last unit
        for unit in units[1:]:
            ways = [min(([*w, last] for w in ways), key=cost) for last in (unit, unit.flipped())]
        whole += ways
    return min(whole, key=lambda way: cost(way, closed=True))


def check_junctions(units: Sequence[Comonomer], in_order: bool, either_way: bool = False) -> None:
    """Refuse a bond that chemistry does not make, between neighbours or between any two."""
    pairs = zip(units, [*units[1:], units[0]], strict=True) if in_order else product(units, units)
    for before, after in pairs:
        ends = (before.tail, before.head), (after.head, after.tail)
        for ports in product(*(each[: 1 + either_way] for each in ends)):
            if not can_join(*ports):
                how = "either way round, " * either_way
                raise PolymerError(
                    f"{how}{shorten(before.smiles)} would join {shorten(after.smiles)} by a bond "
                    f"that polymerization does not make ({bond_name(*ports)}). {_AS_WRITTEN}"
                )


def pair_up(first: Sequence[Part], second: Sequence[Part], either_way: bool) -> list[Part]:
    """Each AA unit with each BB unit, as one unit. The shares add up to those of `first`.

    One lopsided unit is taken to point one way, as in its usual repeat unit. Nothing says how
    several lie to each other, so then each lies both ways.
    """
    lopsided = {unit.smiles for unit, _ in [*first, *second] if _has_no_direction(unit)}

    def ways(parts: Sequence[Part]) -> list[Part]:
        found: list[Part] = []
        for unit, share in parts:
            both = unit.smiles in lopsided and (either_way or len(lopsided) > 1)
            found += [(unit, share / 2), (unit.flipped(), share / 2)] if both else [(unit, share)]
        return found

    total = _total(second)
    pairs = product(ways(first), ways(second))
    return [(joined([a, b]), share * other / total) for (a, share), (b, other) in pairs]


def _has_no_direction(unit: Comonomer) -> bool:
    return needs_partner(unit) and not unit.is_symmetric


def _paired(parts: list[Part], either_way: bool) -> list[Part]:
    """`parts` with each AA and BB unit joined to a partner."""
    lone = [part for part in parts if needs_partner(part[0])]
    if not lone:
        return parts
    donors = [part for part in lone if part[0].head in NUCLEOPHILES]
    acceptors = [part for part in lone if part not in donors]
    fewer, more = sorted((donors, acceptors), key=_total)
    rest = [part for part in parts if part not in lone]
    # What the fewer leave open goes to units with two like ends, as a dihalide's residue has.
    spare = [(u, share) for u, share in rest if u.head == u.tail and _joins_all(u, more)]
    lacking = _total(more) - _total(fewer)
    tolerance = 2 * SUM_TOLERANCE * _total(more)
    if lacking > _total(spare) + tolerance:
        unit = more[0][0]
        raise PolymerError(
            f"{shorten(unit.smiles)} cannot join its like ({bond_name(unit.head, unit.tail)}), and "
            f"{100 * _total(more):.3g} mol % of such units have {100 * _total(fewer + spare):.3g} "
            f"mol % of partners; give equal amounts. {_AS_WRITTEN}"
        )
    used = min(lacking / _total(spare), 1) if spare and lacking > tolerance else 0
    partners = fewer + [(unit, share * used) for unit, share in spare if used]
    for (one, _), (other, _) in product(more, partners):
        check_junctions([one, other], in_order=True)
    sides = (more, partners) if more is donors else (partners, more)
    left = [(u, share * (1 - used) if (u, share) in spare else share) for u, share in rest]
    found = pair_up(*sides, either_way) + [part for part in left if part[1] > 1e-9]
    total = _total(found)
    return [(unit, share / total) for unit, share in found]


def _joins_all(unit: Comonomer, parts: Sequence[Part]) -> bool:
    return all(can_join(unit.head, end) for other, _ in parts for end in (other.head, other.tail))


def _total(parts: Sequence[Part]) -> float:
    return sum(share for _, share in parts)


def _cut_alike(units: list[Comonomer]) -> list[Comonomer]:
    """Polyesters cut at unlike bonds would join as ethers and anhydrides, so they are cut anew."""
    if len({(unit.head, unit.tail) for unit in units}) == 1 or any(map(needs_partner, units)):
        return units
    cut = [found.forward() for unit in units if (found := cut_at_link(unit))]
    return cut if len(cut) == len(units) else units
