"""BigSMILES for linear homopolymers and random copolymers.

Lin et al., ACS Cent. Sci. 5, 1523 (2019). End groups are dropped, since the chain is infinite.
The notation states no composition, so comonomers get equal fractions.
"""

import re
from itertools import product

from polyloop.errors import PolymerError
from polyloop.polymer.architecture import Architecture
from polyloop.polymer.comonomer import Comonomer, read_comonomer
from polyloop.polymer.copolymer import MAX_COMONOMERS, check_compatible, copolymer
from polyloop.polymer.smiles import MARKER, label_ends
from polyloop.polymer.splice import join
from polyloop.polymer.structure import Structure

_OBJECT = re.compile(r"[^{}]*\{([^{}]*)\}[^{}]*")
_DESCRIPTOR = re.compile(r"\[([$<>])(\d*)\]")
_TERMINALS = re.compile(r"\[(?:[$<>]\d*)?\](.*)\[(?:[$<>]\d*)?\]")


def read_bigsmiles(text: str) -> Structure:
    found = _OBJECT.fullmatch(re.sub(r"\s", "", text))
    if found is None:
        raise PolymerError(
            "BigSMILES is read with one pair of braces, so without blocks or grafts; "
            'write a block copolymer as "block: 60% A + 40% B"'
        )
    body = found[1]
    pieces = body.split(";")[0].split(",")
    has_terminals = body.startswith("[]") or len(_DESCRIPTOR.findall(pieces[0])) > 2
    if has_terminals and (inner := _TERMINALS.fullmatch(body)):
        pieces = inner[1].split(";")[0].split(",")
    if len({number for piece in pieces for _, number in _DESCRIPTOR.findall(piece)}) > 1:
        raise PolymerError("BigSMILES with several numbered kinds of bond is not supported")

    by_ends: dict[str, list[Comonomer]] = {}
    for piece in pieces:
        ends = "".join(kind for kind, _ in _DESCRIPTOR.findall(piece))
        if len(ends) != 2:
            raise PolymerError(
                "each BigSMILES unit of a linear chain has two bonding descriptors, "
                f"as in [$]CC[$]; one has {len(ends)}"
            )
        unit = read_comonomer(_DESCRIPTOR.sub("*", piece))
        if ends == "><":
            ends, unit = "<>", unit.flipped()
        by_ends.setdefault(ends, []).append(unit)
    if set(by_ends) not in ({"$$"}, {"<>"}, {"<<", ">>"}):
        raise PolymerError(
            "the BigSMILES units must all be [$]...[$], or all [<]...[>], "
            "or pairs of [<]...[<] and [>]...[>]"
        )
    # The two monomers of a step-growth polymer alternate, so each pair is one unit.
    pairs = list(product(*by_ends.values()))
    if len(pairs) > MAX_COMONOMERS:
        raise PolymerError(f"there are {len(pairs)} comonomers; the limit is {MAX_COMONOMERS}")
    units = list(map(_joined, pairs))
    return copolymer(
        units, [1 / len(units)] * len(units), Architecture(as_written="$$" not in by_ends)
    )


def _joined(units: tuple[Comonomer, ...]) -> Comonomer:
    if len(units) == 1:
        return units[0]
    check_compatible(units)
    text = join([label_ends(unit.smiles) for unit in units])
    joined = read_comonomer(MARKER.sub("*", text))
    return joined if text.index("[1*]") < text.index("[2*]") else joined.flipped()
