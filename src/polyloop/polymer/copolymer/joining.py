"""Joining comonomers as chemistry does, whichever way round they were written.

Every unit is turned to its natural direction, and heads then join tails. A unit that cannot join
its like, as the residue of a diol (AA) or of a diacid (BB), is first paired with its complement.
"""

from collections.abc import Sequence
from itertools import product, takewhile

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.copolymer.comonomer import Comonomer, cut_at_link, joined
from polyloop.polymer.ports import NUCLEOPHILES, Port, bond_name, can_join, linking_rank

SUM_TOLERANCE = 0.0201  # 33 + 33 + 33 is meant as a whole

Part = tuple[Comonomer, float]  # a unit and its mole fraction

_AS_WRITTEN = 'To join the units head to tail as they stand, begin with "as-written:"'
_DIOXIDES = {"*OC(*)=O", "*SC(*)=O", "*OC(*)=S", "*SC(*)=S"}  # CO2, COS and CS2, as units


def needs_partner(unit: Comonomer) -> bool:
    """Whether it is an AA or a BB unit, which has no homopolymer."""
    return not can_join(unit.head, unit.tail)


def in_random_order(parts: Sequence[Part], either_way: bool) -> list[Part]:
    """Units of which any may follow any. With `either_way`, AA and BB units have no direction."""
    parts = _paired(with_dioxide_inserted([(u.forward(), share) for u, share in parts]), either_way)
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


def with_dioxide_inserted(parts: list[Part]) -> list[Part]:
    """`parts` with each CO2 joined to an epoxide's unit, since no CO2 follows another."""
    dioxides = [part for part in parts if part[0].forward().smiles in _DIOXIDES]
    rest = [part for part in parts if part not in dioxides]
    ethers = [part for part in rest if _is_ether(part[0].forward())]
    if not (dioxides and ethers):
        return parts
    if _total(dioxides) > _total(ethers) * (1 + 2 * SUM_TOLERANCE):
        raise _unbalanced(dioxides, ethers, "an anhydride")
    return _with_pairs(pair_up(dioxides, ethers, False), rest, ethers, _total(dioxides))


def _is_ether(unit: Comonomer) -> bool:
    return unit.head in NUCLEOPHILES and unit.tail == Port.CARBON


def _with_pairs(pairs: list[Part], rest: list[Part], spare: list[Part], taken: float) -> list[Part]:
    """Pairs beside the other units, of whose `spare` ones they have `taken` so much."""
    kept = max(1 - taken / _total(spare), 0) if spare else 1
    left = [(unit, share * kept if (unit, share) in spare else share) for unit, share in rest]
    found = pairs + [part for part in left if part[1] > 1e-9]
    return [(unit, share / _total(found)) for unit, share in found]


def _unbalanced(lone: list[Part], partners: list[Part], bond: str) -> PolymerError:
    return PolymerError(
        f"{shorten(lone[0][0].smiles)} cannot join its like ({bond}), and "
        f"{100 * _total(lone):.3g} mol % of such units have {100 * _total(partners):.3g} mol % "
        f"of partners; give equal amounts. {_AS_WRITTEN}"
    )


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
        raise _unbalanced(more, fewer + spare, bond_name(more[0][0].head, more[0][0].tail))
    taken = min(lacking, _total(spare)) if lacking > tolerance else 0
    partners = fewer + [(unit, taken * share / _total(spare)) for unit, share in spare if taken]
    for (one, _), (other, _) in product(more, partners):
        check_junctions([one, other], in_order=True)
    sides = (more, partners) if more is donors else (partners, more)
    return _with_pairs(pair_up(*sides, either_way), rest, spare, taken)


def _joins_all(unit: Comonomer, parts: Sequence[Part]) -> bool:
    return all(can_join(unit.head, end) for other, _ in parts for end in (other.head, other.tail))


def _total(parts: Sequence[Part]) -> float:
    return sum(share for _, share in parts)


def _cut_alike(units: list[Comonomer]) -> list[Comonomer]:
    """Polyesters cut at unlike bonds would join as ethers and anhydrides, so they are cut anew."""
    alike = len({(unit.head, unit.tail) for unit in units}) == 1
    if (alike and linking_rank(units[0].head, units[0].tail)) or any(map(needs_partner, units)):
        return units
    cut = list(takewhile(bool, map(cut_at_link, units)))
    return [unit.forward() for unit in cut if unit] if len(cut) == len(units) else units
