"""The short text form of a copolymer or a recipe, as in `block: 70% styrene + 30% *CC=CC*`.

Such a text is called a composition. Each of its terms is a repeat unit or a monomer, with an
optional amount. Words before a colon give the architecture and the mechanism.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from math import isnan

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.copolymer.architecture import Architecture
from polyloop.polymer.copolymer.copolymer import as_fractions, copolymer
from polyloop.polymer.copolymer.joining import SUM_TOLERANCE
from polyloop.polymer.polymerization.mechanism import Request, split_request
from polyloop.polymer.polymerization.monomer import Monomer
from polyloop.polymer.polymerization.recipe import Ingredient, Recipe
from polyloop.polymer.polymerization.residue import AA, AB, BB
from polyloop.polymer.structure import Structure

_PREFIX = re.compile(
    r"((?:[A-Za-z-]{3}|[13],[24])[A-Za-z0-9 .,+-]{0,60}):"
    r"(?=\s|\*|\d\S*\s(?!(?:wt|mol|w/w)\W*$))"  # but "SAN 75:25 wt%" is a name with a ratio
)
# A plus has a space before it or a percentage behind it. Failing that, it is any that is neither
# an exponent's nor a charge.
_PLUS = re.compile(r"(?i)(?<=\s)\+\s*|(?<![\d.]e)\+\s*(?=[\d.]{1,20} ?(?:mol|wt)?\.? ?%)")
_BARE_PLUS = re.compile(r"(?i)(?<![\d.]e)\+(?!\d{0,2}[\]:])(?=[\w*\[])")
_AMOUNT = re.compile(
    r"(-?(?:\d{1,20}(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(?:\s*(mol|wt)?\.?\s?(%)\s*|\s+)", re.IGNORECASE
)

Term = tuple[re.Match[str] | None, str]  # an amount, if there is one, and a unit or a monomer


def is_composition(text: str) -> bool:
    """Return whether `text` has an architecture, a leading amount, or a plus between terms."""
    if "+" in text and (_PLUS.search(text) or _BARE_PLUS.search(text)):
        return True
    return " " in text and bool(_PREFIX.match(text) or _AMOUNT.match(text))


def split_composition(text: str) -> tuple[str, list[Term]]:
    """Split a composition into the words before its colon and its terms.

    The words are "" if there are none. An amount is None or a match whose groups are the number,
    "mol" or "wt", and "%".
    """
    prefix, plus = _PREFIX.match(text), _PLUS if _PLUS.search(text) else _BARE_PLUS
    terms = [term.strip() for term in plus.split(text[prefix.end() if prefix else 0 :])]
    amounts = map(_AMOUNT.match, terms)
    pairs = [(a, term[a.end() :] if a else term) for a, term in zip(amounts, terms, strict=True)]
    return prefix[1] if prefix else "", pairs


def combine(
    terms: Sequence[Term], parts: Sequence[Ingredient], request: Request, rule: Architecture
) -> Structure:
    """Build the chain of a composition, given what each of its `terms` stands for.

    One amount may be left out to mean the rest. A single pair such as a diol and a diacid needs
    none, and the amounts of several diols and diacids may add up to 100 on each side.
    """
    given = [amount for amount, _ in terms if amount]
    bases = {amount[2].lower() for amount in given if amount[2]}
    if len(bases) > 1:
        raise PolymerError("mole and weight fractions are mixed; use one kind")
    whole = 100 if any(amount[3] or float(amount[1]) > 1 for amount in given) else 1
    amounts = [float(amount[1]) if amount else None for amount, _ in terms]
    present = [n for n, amount in enumerate(amounts) if amount != 0] or [0]
    units = [part for part in parts if not isinstance(part, Monomer)]
    recipe = None
    if len(units) < len(parts):  # a monomer that is absent has no say in the mechanism
        parts, amounts = [parts[n] for n in present], [amounts[n] for n in present]
        recipe = Recipe.of(parts, request, rule)
    kinds = recipe.kinds if recipe else [AB] * len(parts)

    if not given and (rule.kind == "alternating" or len(parts) == 1 or sorted(kinds) == [BB, AA]):
        fractions = [1 / len(parts)] * len(parts)
    elif amounts.count(None) > 1:
        raise PolymerError(f"the copolymer needs its shares; {_example(terms)}")
    else:
        filled = _filled(amounts, kinds, whole)
        if (total := sum(filled)) < 2 and any(amount[3] for amount in given):
            raise PolymerError(f"the percentages must add up to 100; they add up to {total:g}")
        has_sides = AB not in kinds and bases != {"wt"}
        is_per_side = has_sides and abs(total / (2 * whole) - 1) < SUM_TOLERANCE
        fractions = as_fractions([amount / (1 + is_per_side) for amount in filled])
    if bases == {"wt"}:
        moles = [share / part.mass for share, part in zip(fractions, parts, strict=True)]
        fractions = [each / sum(moles) for each in moles]
    return recipe.chain(fractions) if recipe else copolymer(units, fractions, rule)


def _filled(amounts: list[float | None], kinds: Sequence[int], whole: int) -> list[float]:
    """Fill in the one amount that may be missing.

    It is the rest. If there is no rest, a lone diacid beside diols, or the like, is a whole side.
    """
    rest = max(whole - sum(filter(None, amounts)), 0)
    if None in amounts and AB not in kinds and kinds.count(kinds[amounts.index(None)]) == 1:
        rest = whole if rest < SUM_TOLERANCE * whole else rest
    return [rest if amount is None else amount for amount in amounts]


def _example(terms: Sequence[Term]) -> str:
    """Show how shares are written, with the user's own comonomers if they are two and short."""
    units = [unit for _, unit in terms]
    first, second = units if len(units) == 2 and len("".join(units)) < 80 else ("*CC*", "*CC(*)C")
    example = shorten(f"70% {first} + 30% {second}", 100).strip("'")
    return f'give each comonomer a fraction, as in "{example}"'


def write_composition(
    parts: Sequence[tuple[object, float]], words: str, by_weight: bool, whole: float = 1
) -> str:
    """Write units or monomers with their amounts as a composition. An amount of NaN is left out.

    Amounts that add up to 1 or 100 are scaled to percentages. Others are written as parts of
    `whole`, for the reader to accept or refuse.
    """
    Architecture.read(split_request(words)[1])  # bad words might be read as part of a unit
    amounts = [float(amount) / whole for _, amount in parts]
    with suppress(PolymerError):
        amounts = as_fractions([float(amount) for _, amount in parts])
    sign = "wt%" if by_weight else "%"
    terms = [
        f"{unit}" if isnan(amount) else f"{100 * amount:.12g}{sign} {unit}"
        for (unit, _), amount in zip(parts, amounts, strict=True)
    ]
    return f"{words or 'random'}: {' + '.join(terms)}"


def with_words(text: str, words: str) -> str:
    """Add `words`, such as a mechanism, to those that a polymer's text has before its colon."""
    return f"{words} {text}" if _PREFIX.match(text) else f"{words}: {text}"
