"""The rules that join comonomers as chemistry does, whichever way round they were written.

Every unit is turned to its natural direction (see `Comonomer.forward`), and heads then join tails.
A unit that cannot bond to a copy of itself, such as the residue of a diol (AA) or of a diacid (BB),
is first paired with its complement.
"""

from collections.abc import Sequence
from itertools import product, takewhile

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.copolymer.comonomer import Comonomer, cut_at_link, joined
from polyloop.polymer.ports import NUCLEOPHILES, Port, bond_name, can_join, linking_rank

SUM_TOLERANCE = 0.0201  # shares may miss their total by 2%, as 33 + 33 + 33 is meant as 100

Part = tuple[Comonomer, float]  # a unit and its mole fraction

_AS_WRITTEN = 'To join the units head to tail as they stand, begin with "as-written:"'
_DIOXIDES = {"*OC(*)=O", "*SC(*)=O", "*OC(*)=S", "*SC(*)=S"}  # CO2, COS and CS2, as units


def needs_partner(unit: Comonomer) -> bool:
    """Return whether a unit is of the AA or BB kind, whose tail cannot join its own head."""
    return not can_join(unit.head, unit.tail)


def in_random_order(parts: Sequence[Part], either_way: bool) -> list[Part]:
    """Turn, pair and recut units so that any of them may follow any other, head to tail.

    With `either_way`, an unsymmetric AA or BB unit is included in both directions.
    """
    parts = _paired(with_dioxide_inserted([(u.forward(), share) for u, share in parts]), either_way)
    units = _cut_alike([unit.forward() for unit, _ in parts])
    return list(zip(units, (share for _, share in parts), strict=True))


def in_turn(units: Sequence[Comonomer]) -> list[Comonomer]:
    """Orient the units of a fixed sequence so that neighbours can join.

    The orientation with the fewest impossible bonds wins, and then the one with the fewest units
    against their natural direction. Units that are cut at unlike bonds are first recut.
    """
    units = _cut_alike([unit.forward() for unit in units])

    def cost(way: list[Comonomer], closed: bool = False) -> tuple[int, int]:
        """Count the impossible bonds and reversed units; `closed` also joins last to first."""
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
    """Refuse units that would be joined by a bond that polymerization does not make.

    With `in_order`, each unit is checked against the next, and the last against the first.
    Otherwise every pair is checked. Tails meet heads or, with `either_way`, any end meets any.
    """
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
    """Join each AA unit with each BB unit into one unit; the shares add up to those of `first`.

    A single unsymmetric AA or BB unit is taken to point one way, as in its usual repeat unit.
    Nothing says how several of them lie relative to each other, so then each is included in both
    directions, as it is with `either_way`.
    """
    lopsided = {unit.smiles for unit, _ in [*first, *second] if _has_no_direction(unit)}

    def ways(parts: Sequence[Part]) -> list[Part]:
        """Split the share of each unit that lies both ways between its two directions."""
        found: list[Part] = []
        for unit, share in parts:
            both = unit.smiles in lopsided and (either_way or len(lopsided) > 1)
            found += [(unit, share / 2), (unit.flipped(), share / 2)] if both else [(unit, share)]
        return found

    total = _total(second)
    pairs = product(ways(first), ways(second))
    return [(joined([a, b]), share * other / total) for (a, share), (b, other) in pairs]


def with_dioxide_inserted(parts: list[Part]) -> list[Part]:
    """Join each CO2, COS or CS2 unit to an epoxide's unit, since no CO2 follows another.

    `parts` is returned unchanged unless it has both kinds. An excess of CO2 is refused.
    """
    dioxides = [part for part in parts if part[0].forward().smiles in _DIOXIDES]
    rest = [part for part in parts if part not in dioxides]
    ethers = [part for part in rest if _is_ether(part[0].forward())]
    if not (dioxides and ethers):
        return parts
    if _total(dioxides) > _total(ethers) * (1 + 2 * SUM_TOLERANCE):
        raise _unbalanced(dioxides, ethers, "an anhydride")
    return _with_pairs(pair_up(dioxides, ethers, False), rest, ethers, _total(dioxides))


def _is_ether(unit: Comonomer) -> bool:
    """Return whether a unit runs from a nucleophile to a carbon, as an epoxide's unit does."""
    return unit.head in NUCLEOPHILES and unit.tail == Port.CARBON


def _with_pairs(pairs: list[Part], rest: list[Part], spare: list[Part], taken: float) -> list[Part]:
    """Combine `pairs` with the unpaired units in `rest`, and scale the shares to add up to 1.

    `spare` are the units of `rest` that supplied partners, and `taken` is the amount they lost.
    """
    kept = max(1 - taken / _total(spare), 0) if spare else 1
    left = [(unit, share * kept if (unit, share) in spare else share) for unit, share in rest]
    found = pairs + [part for part in left if part[1] > 1e-9]
    return [(unit, share / _total(found)) for unit, share in found]


def _unbalanced(lone: list[Part], partners: list[Part], bond: str) -> PolymerError:
    """Make the error for units that need partners and have too few."""
    return PolymerError(
        f"{shorten(lone[0][0].smiles)} cannot join its like ({bond}), and "
        f"{100 * _total(lone):.3g} mol % of such units have {100 * _total(partners):.3g} mol % "
        f"of partners; give equal amounts. {_AS_WRITTEN}"
    )


def _has_no_direction(unit: Comonomer) -> bool:
    """Return whether a unit is an unsymmetric AA or BB unit, which could lie either way round."""
    return needs_partner(unit) and not unit.is_symmetric


def _paired(parts: list[Part], either_way: bool) -> list[Part]:
    """Join each AA and BB unit to a partner, or refuse if there are too few partners."""
    lone = [part for part in parts if needs_partner(part[0])]
    if not lone:
        return parts
    donors = [part for part in lone if part[0].head in NUCLEOPHILES]
    acceptors = [part for part in lone if part not in donors]
    fewer, more = sorted((donors, acceptors), key=_total)
    rest = [part for part in parts if part not in lone]
    # Units with two like ends, such as a dihalide's residue, can make up for a lack of partners.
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
    """Return whether the head of `unit` can join both ends of every unit in `parts`."""
    return all(can_join(unit.head, end) for other, _ in parts for end in (other.head, other.tail))


def _total(parts: Sequence[Part]) -> float:
    return sum(share for _, share in parts)


def _cut_alike(units: list[Comonomer]) -> list[Comonomer]:
    """Recut units at the bonds that polymerization makes, if every one of them has such a bond.

    Polyesters that are cut at unlike bonds would otherwise join as ethers and anhydrides. Nothing
    changes if all are already cut at one such kind of bond, or if any is an AA or BB unit.
    """
    alike = len({(unit.head, unit.tail) for unit in units}) == 1
    if (alike and linking_rank(units[0].head, units[0].tail)) or any(map(needs_partner, units)):
        return units
    cut = list(takewhile(bool, map(cut_at_link, units)))
    return [unit.forward() for unit in cut if unit] if len(cut) == len(units) else units
