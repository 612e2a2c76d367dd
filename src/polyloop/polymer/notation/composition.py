"""The short text form of a copolymer, as in `block: 70% polystyrene + 30% *CC=CC*`.

Such a text is called a composition. Each of its terms is a unit with an optional amount.
"""

import re
from collections.abc import Callable, Sequence

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.copolymer.architecture import Architecture
from polyloop.polymer.copolymer.comonomer import Comonomer, read_comonomer
from polyloop.polymer.copolymer.copolymer import as_fractions, check_count, copolymer
from polyloop.polymer.structure import Structure

_PREFIX = re.compile(r"([A-Za-z][A-Za-z0-9 .+-]{3,60}):(?=\s|\*|\d\S*\s)")
_PLUS = re.compile(r"(?<=\s)\+\s*")
_AMOUNT = re.compile(
    r"(-?(?:\d{1,20}(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(?:\s*(mol|wt)?\.?\s?(%)\s*|\s+)", re.IGNORECASE
)


def is_composition(text: str) -> bool:
    """Return whether `text` has a space, and an architecture, a ` + ` or a leading amount."""
    return " " in text and bool(_PREFIX.match(text) or _PLUS.search(text) or _AMOUNT.match(text))


def split_composition(text: str) -> tuple[str, list[tuple[re.Match[str] | None, str]]]:
    """Split a composition into the words of its architecture and its (amount, unit) terms.

    The words are "" if there are none. An amount is None or a match whose groups are the number,
    "mol" or "wt", and "%".
    """
    prefix = _PREFIX.match(text)
    terms = [term.strip() for term in _PLUS.split(text[prefix.end() if prefix else 0 :])]
    amounts = map(_AMOUNT.match, terms)
    pairs = [(a, term[a.end() :] if a else term) for a, term in zip(amounts, terms, strict=True)]
    return prefix[1] if prefix else "", pairs


def read_composition(text: str, to_smiles: Callable[[str], str]) -> Structure:
    """Read a composition, in which one amount may be left out to mean the rest.

    `to_smiles` turns a term's unit, which may be a name, into SMILES.
    """
    words, terms = split_composition(text)
    rule = Architecture.read(words)
    check_count(len(terms))
    units = [_comonomer(unit, to_smiles) for _, unit in terms]
    given = [amount for amount, _ in terms if amount]
    if not given and (rule.kind == "alternating" or len(terms) == 1):
        return copolymer(units, [1 / len(units)] * len(units), rule)
    if len(given) < len(terms) - 1:
        raise PolymerError('give each comonomer a fraction, as in "70% *CC* + 30% *CC(*)C"')
    bases = {amount[2].lower() for amount in given if amount[2]}
    if len(bases) > 1:
        raise PolymerError("mole and weight fractions are mixed; use one kind")

    in_percent = any(amount[3] or float(amount[1]) > 1 for amount in given)
    rest = (100 if in_percent else 1) - sum(float(amount[1]) for amount in given)
    amounts = [float(amount[1]) if amount else max(rest, 0) for amount, _ in terms]
    if any(amount[3] for amount in given) and sum(amounts) < 2:
        raise PolymerError(f"the percentages must add up to 100; they add up to {sum(amounts):g}")
    fractions = as_fractions(amounts)
    if bases == {"wt"}:
        moles = [part / unit.mass for part, unit in zip(fractions, units, strict=True)]
        fractions = [each / sum(moles) for each in moles]
    return copolymer(units, fractions, rule)


def _comonomer(text: str, to_smiles: Callable[[str], str]) -> Comonomer:
    try:
        return read_comonomer(to_smiles(text))
    except PolymerError as error:
        raise PolymerError(f"in the comonomer {shorten(text)}, {error}") from None


def write_composition(
    parts: Sequence[tuple[object, float]], architecture: str, by_weight: bool
) -> str:
    """Write units with their fractions or percentages as a composition."""
    fractions = as_fractions([float(amount) for _, amount in parts])
    sign = "wt%" if by_weight else "%"
    terms = [f"{100 * f:.12g}{sign} {unit}" for (unit, _), f in zip(parts, fractions, strict=True)]
    return f"{Architecture.read(architecture)}: {' + '.join(terms)}"
