"""Random, alternating and block copolymers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from polyloop.errors import PolymerError
from polyloop.polymer.chain import Chain
from polyloop.polymer.chemistry.splice import join_units
from polyloop.polymer.copolymer.architecture import Architecture, links_of
from polyloop.polymer.copolymer.comonomer import Comonomer
from polyloop.polymer.copolymer.dyads import ComonomerStructure
from polyloop.polymer.copolymer.joining import (
    SUM_TOLERANCE,
    Part,
    check_junctions,
    in_random_order,
    in_turn,
    needs_partner,
)
from polyloop.polymer.structure import Homopolymer, Structure

MAX_COMONOMERS = 50
MAX_ATOMS = 2_000  # in all comonomers together; every pair of them is computed

_DECIMALS = 9  # the decimal places of a fraction in the canonical form


@dataclass(frozen=True, eq=False)
class Copolymer(ComonomerStructure):
    """A copolymer with a named architecture."""

    architecture: Architecture

    @property
    def architecture_words(self) -> str:
        return str(self.architecture)

    def units_in_words(self) -> str:
        if self.architecture.kind == "alternating":
            return self.canonical()
        pairs = zip(self.chain.fractions, self.unit_texts, strict=True)
        ordered = sorted(pairs, key=lambda pair: (-round(pair[0], _DECIMALS), pair[1]))
        shares = spell_fractions([fraction for fraction, _ in ordered])
        terms = (f"{share} {smiles}" for share, (_, smiles) in zip(shares, ordered, strict=True))
        return f"{self.architecture}: {' + '.join(terms)}"

    def canonical(self) -> str:
        units, rule = self.comonomers, self.architecture
        if rule.regio_random:
            forward = backward = [min(unit.smiles, unit.backward) for unit in units]
        else:
            forward, backward = [unit.smiles for unit in units], [unit.backward for unit in units]
        if rule.kind == "alternating":
            orders = (forward, backward[::-1])
            terms = min(order[n:] + order[:n] for order in orders for n in range(len(units)))
        else:
            fractions = [round(part, _DECIMALS) for part in self.chain.fractions]
            pairs = min(sorted(zip(way, fractions, strict=True)) for way in (forward, backward))
            written = spell_fractions([fraction for _, fraction in pairs])
            terms = [f"{part} {smiles}" for part, (smiles, _) in zip(written, pairs, strict=True)]
        return f"{rule}: {' + '.join(terms)}"


def spell_fractions(fractions: Sequence[float]) -> list[str]:
    """Write fractions rounded so that they add up to exactly 1, and so read back unchanged."""
    rounded = [round(part, _DECIMALS) for part in fractions]
    rounded[rounded.index(max(rounded))] += 1 - sum(rounded)
    return [f"{part:.{_DECIMALS}f}".rstrip("0").rstrip(".") for part in rounded]


def as_fractions(amounts: Sequence[float]) -> list[float]:
    """Scale fractions or percentages to add up to 1.

    Negative amounts are refused, and so is a total that is more than 2% away from 1 or 100.
    """
    total = sum(amounts)
    if min(amounts, default=0) < 0:
        raise PolymerError("a fraction is negative")
    if not (abs(total - 1) < SUM_TOLERANCE or abs(total / 100 - 1) < SUM_TOLERANCE):
        raise PolymerError(f"the fractions must add up to 1 or 100; they add up to {total:g}")
    return [amount / total for amount in amounts]


def check_count(comonomers: int) -> None:
    """Refuse more than `MAX_COMONOMERS` comonomers."""
    if comonomers > MAX_COMONOMERS:
        raise PolymerError(f"there are {comonomers} comonomers; the limit is {MAX_COMONOMERS}")


def check_compatible(units: Sequence[Comonomer]) -> None:
    """Refuse units that cannot be in one chain, or that together exceed the limits on size."""
    check_count(len(units))
    if (atoms := sum(unit.heavy_atoms for unit in units)) > MAX_ATOMS:
        raise PolymerError(
            f"the comonomers have {atoms:,} heavy atoms together; the limit is {MAX_ATOMS:,}"
        )
    if len({unit.end_order for unit in units}) > 1:
        raise PolymerError("the comonomers cannot join: their ends are bonds of different orders")
    if any(unit.has_wrap_geometry for unit in units):
        raise PolymerError(
            "a comonomer's ends cut a cis or trans double bond; cut it at a single bond instead"
        )


def mean_heavy_atoms(units: Sequence[Comonomer], fractions: Sequence[float]) -> float:
    """Return the mean number of heavy atoms in a unit, weighted by mole fraction."""
    return sum(unit.heavy_atoms * part for unit, part in zip(units, fractions, strict=True))


def copolymer(
    units: Sequence[Comonomer], fractions: Sequence[float], rule: Architecture
) -> Structure:
    """Build the chain of `units` with these mole fractions and this architecture.

    Unless `rule.as_written` is set, the units are first turned, paired and recut as chemistry would
    join them. The result is a `Homopolymer` if the sequence is fixed, and otherwise a `Copolymer`.
    """
    parts = [part for part in zip(units, fractions, strict=True) if part[1] > 10**-_DECIMALS]
    units, fractions = _apart(parts)
    if len(units) == 1 and not rule.regio_random:
        return Homopolymer.read(units[0].smiles)
    check_compatible(units)
    if rule.kind == "alternating":
        if max(fractions) - min(fractions) > SUM_TOLERANCE:
            raise PolymerError("the comonomers of an alternating copolymer have equal fractions")
        parts = [(unit, 1 / len(units)) for unit in units]
    heavy_atoms = mean_heavy_atoms(*_apart(parts))

    if not rule.as_written:
        return _sequence(*_arranged(parts, rule), heavy_atoms)
    with suppress(PolymerError):  # drop "as-written" where it makes no difference
        arranged, plain = _arranged(parts, replace(rule, as_written=False))
        natural = [unit.smiles for unit, _ in arranged]
        turns = [unit.smiles for unit in units], [unit.backward for unit in units]
        if natural in turns or (rule.regio_random and not any(map(needs_partner, units))):
            rule = plain
    return _sequence(parts, rule, heavy_atoms)


def _arranged(parts: list[Part], rule: Architecture) -> tuple[list[Part], Architecture]:
    """Return the units as chemistry joins them, and the architecture that they then have."""
    units, fractions = _apart(parts)
    if len(_merged(parts, either_way=True)) == 1 and not rule.regio_random:
        return [(unit.forward(), share) for unit, share in parts], rule
    if rule.kind == "alternating" and not rule.regio_random:
        parts = list(zip(in_turn(units), fractions, strict=True))
    elif any(map(needs_partner, units)) and (rule.kind != "alternating" or len(units) == 2):
        parts = in_random_order(parts, rule.regio_random)
        rule = Architecture() if rule.kind == "alternating" else replace(rule, regio_random=False)
        check_compatible(_apart(parts)[0])
    elif not rule.regio_random:
        parts = in_random_order(parts, either_way=False)
    check_junctions(_apart(parts)[0], rule.kind == "alternating", rule.regio_random)
    return parts, rule


def _sequence(parts: list[Part], rule: Architecture, heavy_atoms: float) -> Structure:
    """Build the chain in which heads join tails or, if it is regio-random, any end joins any."""
    regio_random = rule.regio_random and not all(unit.is_symmetric for unit, _ in parts)
    rule, merged = replace(rule, regio_random=regio_random), _merged(parts, regio_random)
    if len(merged) == 1:
        rule = Architecture(regio_random=regio_random, as_written=rule.as_written)
    units, fractions = _apart(parts if rule.kind == "alternating" else merged)
    if not regio_random and (len(units) == 1 or rule.kind == "alternating"):
        joined = join_units(unit.smiles for unit in units)
        return replace(Homopolymer.read(joined), heavy_atoms=heavy_atoms)
    links = links_of(rule, tuple(fractions))
    chain = Chain(tuple(unit.unit for unit in units), tuple(fractions), links)
    return Copolymer(chain, heavy_atoms, tuple(units), rule)


def _merged(parts: Sequence[Part], either_way: bool) -> list[Part]:
    """List each distinct unit once, with the sum of its fractions.

    With `either_way`, a unit and its reverse count as the same.
    """
    merged: dict[str, Part] = {}
    for unit, share in parts:
        key = min(unit.smiles, unit.backward) if either_way else unit.smiles
        merged[key] = unit, share + merged.get(key, (unit, 0))[1]
    return list(merged.values())


def _apart(parts: Sequence[Part]) -> tuple[list[Comonomer], list[float]]:
    """Split (unit, fraction) pairs into a list of units and a list of fractions."""
    return [unit for unit, _ in parts], [share for _, share in parts]
