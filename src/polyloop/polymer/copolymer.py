"""Random, alternating and block copolymers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from polyloop.errors import PolymerError
from polyloop.polymer.architecture import Architecture, links_of
from polyloop.polymer.chain import Chain
from polyloop.polymer.comonomer import Comonomer
from polyloop.polymer.smiles import label_ends
from polyloop.polymer.splice import join
from polyloop.polymer.structure import Homopolymer, Structure

MAX_COMONOMERS = 50

_DECIMALS = 9  # of a fraction in the canonical form
_SUM_TOLERANCE = 0.0201  # 33 + 33 + 33 is meant as a whole


@dataclass(frozen=True, eq=False)
class Copolymer:
    comonomers: tuple[Comonomer, ...]
    architecture: Architecture
    chain: Chain
    heavy_atoms: float

    kind = "copolymer"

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
    """Rounded so that they add up to exactly 1, and so read back as they stand."""
    rounded = [round(part, _DECIMALS) for part in fractions]
    rounded[rounded.index(max(rounded))] += 1 - sum(rounded)
    return [f"{part:.{_DECIMALS}f}".rstrip("0").rstrip(".") for part in rounded]


def as_fractions(amounts: Sequence[float]) -> list[float]:
    """Fractions or percentages, as fractions that add up to 1."""
    total = sum(amounts)
    if min(amounts, default=0) < 0:
        raise PolymerError("a fraction is negative")
    if not (abs(total - 1) < _SUM_TOLERANCE or abs(total / 100 - 1) < _SUM_TOLERANCE):
        raise PolymerError(f"the fractions must add up to 1 or 100; they add up to {total:g}")
    return [amount / total for amount in amounts]


def check_compatible(units: Sequence[Comonomer]) -> None:
    if len({unit.end_order for unit in units}) > 1:
        raise PolymerError("the comonomers cannot join: their ends are bonds of different orders")
    if any(unit.has_wrap_geometry for unit in units):
        raise PolymerError(
            "a comonomer's ends cut a cis or trans double bond; cut it at a single bond instead"
        )


def mean_heavy_atoms(units: Sequence[Comonomer], fractions: Sequence[float]) -> float:
    return sum(unit.heavy_atoms * part for unit, part in zip(units, fractions, strict=True))


def copolymer(
    units: Sequence[Comonomer], fractions: Sequence[float], rule: Architecture
) -> Structure:
    """The chain of units with these mole fractions: a homopolymer, if its sequence is fixed."""
    present = [pair for pair in zip(units, fractions, strict=True) if pair[1] > 10**-_DECIMALS]
    units, fractions = [unit for unit, _ in present], [part for _, part in present]
    heavy_atoms = mean_heavy_atoms(units, fractions)
    if len(units) == 1 and not rule.regio_random:
        return Homopolymer.read(units[0].smiles)
    check_compatible(units)

    regio_random = rule.regio_random and any(unit.smiles != unit.backward for unit in units)
    opposed = {1, -1} <= {unit.vinyl for unit in units} and not regio_random
    if opposed and not rule.as_written:
        units = [unit.flipped() if unit.vinyl < 0 else unit for unit in units]
    rule = replace(rule, regio_random=regio_random, as_written=opposed and rule.as_written)

    if rule.kind == "alternating":
        if max(fractions) - min(fractions) > _SUM_TOLERANCE:
            raise PolymerError("the comonomers of an alternating copolymer have equal fractions")
        fractions = [1 / len(units)] * len(units)
        heavy_atoms = mean_heavy_atoms(units, fractions)
    merged, amounts = _merge(units, fractions, regio_random)
    if len(merged) == 1:
        rule = Architecture(regio_random=regio_random)
    if rule.kind != "alternating":
        units, fractions = merged, amounts
    if not regio_random and (len(units) == 1 or rule.kind == "alternating"):
        joined = join([label_ends(unit.smiles) for unit in units])
        return replace(Homopolymer.read(joined), heavy_atoms=heavy_atoms)
    links = links_of(rule, tuple(fractions))
    chain = Chain(tuple(unit.unit for unit in units), tuple(fractions), links)
    return Copolymer(tuple(units), rule, chain, heavy_atoms)


def _merge(
    units: Sequence[Comonomer], fractions: Sequence[float], either_way: bool
) -> tuple[list[Comonomer], list[float]]:
    """Each distinct unit once, with the sum of its fractions."""
    merged: dict[str, tuple[Comonomer, float]] = {}
    for unit, part in zip(units, fractions, strict=True):
        key = min(unit.smiles, unit.backward) if either_way else unit.smiles
        merged[key] = unit, part + merged.get(key, (unit, 0))[1]
    return [unit for unit, _ in merged.values()], [part for _, part in merged.values()]
