"""The reader for one stochastic object of BigSMILES, which is one pair of braces.

Inside the braces, the bonding descriptors `[$]`, `[<]` and `[>]` mark the ends of each repeat unit:
`$` joins `$`, and `<` joins `>`. The terminal descriptors, next to the braces, say what may be
bonded outside them.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rdkit import rdBase

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.smiles import parse_smiles
from polyloop.polymer.copolymer.comonomer import Comonomer, joined, read_comonomer
from polyloop.polymer.copolymer.copolymer import check_compatible, check_count
from polyloop.polymer.copolymer.joining import Part, check_junctions, pair_up

_DESCRIPTOR = re.compile(r"\[([$<>])(\d*)(?:\|([^|]*)\|)?\]")
_BARE_DESCRIPTOR = re.compile(r"[$<>]\d*")  # as the notation was first published
_TERMINAL = r"\[((?:[$<>]\d*)?)(?:\|[^|]*\|)?\]"
_TERMINALS = re.compile(rf"{_TERMINAL}(.*){_TERMINAL}")
_NUMBER = r"(?:\d{1,12}\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?"
_DISTRIBUTION = re.compile(rf"(\w+)\(({_NUMBER})(?:,({_NUMBER}))?\)")

# The mean molar mass of each G-BigSMILES distribution, keyed by name and number of parameters.
_MEANS: dict[tuple[str, int], Callable[..., float]] = {
    ("gauss", 2): lambda mean, _: mean,
    ("log_normal", 2): lambda mean, _: mean,
    ("uniform", 2): lambda low, high: (low + high) / 2,
    # Some programs write (Mw, Mn), and others (Mn, dispersity).
    ("schulz_zimm", 2): lambda first, second: second if second > 10 else first,
    ("poisson", 1): lambda mean: mean,
    ("flory_schulz", 1): lambda a: 2 / a - 1 if a else 0,
}


class _Written(NamedTuple):
    """A repeat unit with its two bonding descriptors; one with `<` and `>` has `<` at its head."""

    unit: Comonomer
    kinds: str  # "$$", "<>", "<<" or ">>"
    numbers: tuple[str, ...]
    weights: tuple[float, ...]


@dataclass(frozen=True)
class StochasticObject:
    """The repeat units of one pair of braces, with their mole fractions and the molar mass."""

    parts: list[Part]
    is_directed: bool  # whether its descriptors say which end of a unit joins which
    is_open: tuple[bool, bool]  # whether anything may be bonded to its left and to its right
    molar_mass: float | None  # the mean in g/mol, if a distribution is given

    @classmethod
    def read(cls, body: str, distribution: str | None, as_written: bool) -> StochasticObject:
        """Read an object from `body`, the text between its braces.

        `distribution` is the text between the bars after them, such as "gauss(4000,200)". With
        `as_written`, bonds that polymerization does not make are allowed.
        """
        if not _DESCRIPTOR.search(body):
            body = _BARE_DESCRIPTOR.sub(r"[\g<0>]", body)
        if not _DESCRIPTOR.search(body) and not re.search(r"\[\]|;", body):  # as in {CC,CC(C)}
            body = ",".join(f"[$]{unit}[$]" for unit in body.split(","))
        terminals: Sequence[str | None] = None, None
        first = re.split("[,;]", body)[0]
        has_terminals = body.startswith("[]") or body.endswith("[]")
        has_terminals |= len(_DESCRIPTOR.findall(first)) > 2
        if has_terminals and (inner := _TERMINALS.fullmatch(body)):
            body, terminals = inner[2], (inner[1], inner[3])
        repeats, _, ends = body.partition(";")
        check_count(repeats.count(",") + 1)
        units = list(map(_read_unit, repeats.split(",")))
        for end_group in ends.split(",") if ends else ():
            _check_end_group(end_group)
        kinds = "".join(each.kinds for each in units)
        for terminal in filter(None, terminals):
            if (terminal[0] == "$") != ("$" in kinds):
                raise PolymerError(f"the terminal descriptor [{terminal}] fits no repeat unit")
        parts = _parts(units, as_written)
        total = sum(share for _, share in parts)
        return cls(
            [(unit, share / total) for unit, share in parts],
            "$" not in kinds,
            (terminals[0] != "", terminals[1] != ""),
            None if distribution is None else _mean_mass(distribution),
        )


def _read_unit(text: str) -> _Written:
    found = _DESCRIPTOR.findall(text)
    if len(found) != 2 or "*" in text:
        raise PolymerError(
            "each BigSMILES unit of a linear chain has two bonding descriptors and no *, "
            f"as in [$]CC[$]; one has {len(found)}"
        )
    try:
        unit = read_comonomer(_DESCRIPTOR.sub("*", text))
    except PolymerError as error:
        raise PolymerError(f"in the unit {shorten(_DESCRIPTOR.sub('*', text))}, {error}") from None
    if (found[0][0], found[1][0]) == (">", "<"):
        unit, found = unit.flipped(), found[::-1]
    kinds, numbers, weights = zip(*found, strict=True)
    if not all(re.fullmatch(_NUMBER, each) and float(each) for each in filter(None, weights)):
        raise PolymerError("a descriptor's weight is read only as one positive number, as [$|3|]")
    return _Written(unit, "".join(kinds), numbers, tuple(float(each or 1) for each in weights))


def _check_end_group(text: str) -> None:
    smiles, ends = _DESCRIPTOR.subn("*", text)
    if ends != 1:
        raise PolymerError(f"the end group {shorten(text)} must have one bonding descriptor")
    try:
        with rdBase.BlockLogs():
            parse_smiles(smiles, smiles)
    except PolymerError as error:
        raise PolymerError(f"in the end group {shorten(smiles)}, {error}") from None


def _parts(units: list[_Written], as_written: bool) -> list[Part]:
    """Turn the written units into units that join head to tail, each with a relative amount."""
    check_compatible([each.unit for each in units] if len(units) > 1 else [])
    if len({number for each in units for number in each.numbers}) > 1:
        sequence = _fixed_sequence(units)
        if not as_written:
            check_junctions(sequence, in_order=True)
        return [(joined(sequence), 1)]
    by_kind: dict[str, list[_Written]] = {}
    for each in units:
        by_kind.setdefault(each.kinds, []).append(each)
    if set(by_kind) == {"$$"}:
        return [(each.unit, sum(each.weights)) for each in units]
    if set(by_kind) - {"<>"} not in (set(), {"<<", ">>"}):
        raise PolymerError(
            "the BigSMILES units must all be [$]...[$]; or else [<]...[>], "
            "and pairs of [<]...[<] and [>]...[>]"
        )
    parts = _directed(by_kind.get("<>", []))
    if "<<" in by_kind:
        first, second = (
            [(each.unit.forward(), sum(each.weights) / 2) for each in by_kind[kind]]
            for kind in ("<<", ">>")
        )
        check_count(len(first) * len(second))
        for one, _ in () if as_written else first:
            for other, _ in second:
                check_junctions([one, other], in_order=True)
        parts += pair_up(first, second, either_way=False)
    return parts


def _directed(units: list[_Written]) -> list[Part]:
    """Give each `[<]...[>]` unit its relative amount, from the weights of its descriptors.

    A chain grows through one kind of descriptor, so the kind whose weights vary gives the amounts.
    """
    heads, tails = ([each.weights[end] for each in units] for end in (0, 1))
    if heads != tails and len(set(heads)) > 1 and len(set(tails)) > 1:
        raise PolymerError("the weights of [<] and of [>] give different compositions")
    weights = heads if len(set(heads)) > 1 else tails
    return [(each.unit, weight) for each, weight in zip(units, weights, strict=True)]


def _fixed_sequence(units: list[_Written]) -> list[Comonomer]:
    """Put units in the one order that their numbered descriptors allow, or refuse them."""
    waiting = {each.numbers[0]: each for each in units if each.kinds == "<>"}
    sequence, number = [], units[0].numbers[0]
    while following := waiting.pop(number, None):
        sequence.append(following.unit)
        number = following.numbers[1]
    if len(sequence) < len(units) or number != units[0].numbers[0]:
        raise PolymerError(
            "several numbered kinds of descriptor are read only where they fix one sequence, "
            "as in [<1]CC[>2],[<2]CO[>1]"
        )
    return sequence


def _mean_mass(text: str) -> float:
    """Return the mean molar mass, in g/mol, of a distribution such as "gauss(5000,200)"."""
    found = _DISTRIBUTION.fullmatch(text)
    numbers = [float(each) for each in found.groups()[1:] if each] if found else []
    mean = _MEANS.get((found[1], len(numbers))) if found else None
    if mean is None or mean(*numbers) <= 0:
        raise PolymerError(
            f"{shorten(text)} is no distribution of molar mass; write one like gauss(5000, 200), "
            f"from {', '.join(name for name, _ in _MEANS)}"
        )
    return mean(*numbers)
