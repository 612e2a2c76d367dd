"""Rules that rewrite a polymer's name as a repeat unit or as a recipe of its monomers."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.naming import polymers
from polyloop.polymer.naming.compounds import find_monomer, plain_marks
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.naming.monomer_names import is_listed_monomer, monomer_named
from polyloop.polymer.naming.repeat_units import unit_smiles

LONGEST = 200  # characters in a name

Finder = Callable[[str], str | None]  # gives a monomer's SMILES by its name

_POLY = re.compile(r"poly[ -]*(?=\S)|p ?(?=[(\[{])", re.IGNORECASE)
_SEQUENCES = dict.fromkeys(("co", "stat", "ran", "r"), "random") | {"alt": "alternating"}
_SEQUENCES |= dict.fromkeys(("b", "block"), "block") | dict.fromkeys(("g", "graft"), "graft")
CONNECTIVE = re.compile(rf" ?- ?({'|'.join(_SEQUENCES)}|CO|Co|ALT|Alt) ?- ?")
_RATIO = re.compile(
    r"(?P<name>.+?)[ ,]*\(?(?P<ratio>\d+(?:\.\d+)?(?: ?[:/] ?\d+(?:\.\d+)?)+)"
    r" ?(?:(?P<basis>wt|w/w|mol)\.? ?%?)?\)?"
)
_DIENE = re.compile(
    r"(?:poly[ (\[]*)?(?:(?P<side>cis|trans)[ -]?)?(?:(?P<place>1[,-][24]|3[,-]4)[ -]?)?"
    r"(?:(?P<after>cis|trans)[ -]?)?(?:poly[ (\[]*)?"
    r"(?P<diene>butadiene|isoprene|chloroprene|myrcene|farnesene|piperylene)[)\]]?"
    r"(?:,? \(?(?P<last>cis|trans)\)?)?",
    re.IGNORECASE,
)
_ACID_PART = re.compile(r"(.+) (\S+(?:ate|amide))")
_SHORTEST_AFTER_P = 4  # letters of a monomer's abbreviation; PHA is no poly(hexyl acrylate)


def inside_poly(name: str) -> str | None:
    """Return the X of "poly(X)", "polyX" or "P(X)", or None for a name of another form."""
    prefix = _POLY.match(name)
    if prefix is None:
        return None
    inner = _unbracketed(rest := name[prefix.end() :])
    return inner if inner != rest or len(prefix[0]) > 2 else None


def is_bracketed(name: str) -> bool:
    """Return whether `name` is "poly(...)", with nothing after the closing bracket."""
    inner = inside_poly(name)
    return inner is not None and not name.endswith(inner)


def _unbracketed(text: str) -> str:
    """Remove one pair of brackets that encloses the whole text."""
    if not (text.startswith(("(", "[", "{")) and text.endswith((")", "]", "}"))):
        return text
    depth = 0
    for bracket in re.findall(r"[()\[\]{}]", text[:-1]):
        if not (depth := depth + (1 if bracket in "([{" else -1)):
            return text
    return text[1:-1].strip()


def rewritings(name: str, own: LabNames, with_extra: bool = True) -> Iterator[str]:
    """Yield what `name` may mean, the likeliest first, as repeat units or as compositions.

    The terms of a composition may be names again. An ambiguous name raises `PolymerError`. The
    `names` extra is slow to load, so it is asked last, and only `with_extra`.
    """
    name = " ".join(plain_marks(name).split())
    if len(name) > LONGEST:
        return
    ratio = _RATIO.fullmatch(name)
    copolymers = list(_copolymers(ratio["name"], ratio, own)) if ratio else []
    if copolymers := copolymers or list(_copolymers(name, None, own)):
        yield from copolymers
    elif (diene := _DIENE.fullmatch(name)) and "poly" in name.lower():
        words = *diene.group("side", "after", "last"), (diene["place"] or "").replace("-", ",")
        yield " ".join(filter(None, words)) + ": " * any(words) + diene["diene"]
    elif (inner := inside_poly(name)) is not None:
        if inner in own or (is_bracketed(name) and polymers.is_listed(inner)):
            yield f"100% {inner}"
        for ask_extra in (False, True)[: 1 + with_extra]:
            find = partial(monomer_named, own=own, with_extra=ask_extra)
            found = [f"100% {inner}"] if find(inner) else []
            yield from found
            if unit := unit_smiles(inner, find):
                yield unit
            if found or unit:
                break
    elif name[:1] in "Pp" and _is_abbreviation(name[1:], own):
        yield f"100% {name[1:]}"
    else:
        yield from _pairs(name, own)


def needs_shares(name: str) -> bool:
    """Return whether `name` is that of a random or block copolymer, without a ratio behind it."""
    kinds = {_SEQUENCES[word.lower()] for word in CONNECTIVE.findall(name)} - {"alternating"}
    is_copolymer = bool(kinds) or "parts" in polymers.entry_of(name)
    return is_copolymer and len(name) <= LONGEST and not _RATIO.fullmatch(name)


def _is_abbreviation(text: str, own: LabNames) -> bool:
    """Return whether `text` names a monomer so surely that a P before it names the polymer."""
    listed = find_monomer(text)
    is_listed = listed is not None and text in listed.abbreviations
    return bool(own.monomer(text)) or (is_listed and len(text) >= _SHORTEST_AFTER_P)


def _pairs(name: str, own: LabNames) -> Iterator[str]:
    """Yield the recipe for a name such as 6FDA-DAM, which is two listed monomers."""
    for mark in re.finditer(r"[-/]", name):
        parts = name[: mark.start()].strip(), name[mark.end() :].strip()
        if all(is_listed_monomer(part, own) for part in parts):
            yield " + ".join(parts)


def _copolymers(name: str, ratio: re.Match[str] | None, own: LabNames) -> Iterator[str]:
    """Yield the compositions for a listed copolymer, or for a name with -co-, -alt- or -b-."""
    if "parts" in (entry := polymers.entry_of(name)):
        basis = "wt" * entry.get("by_weight", False)
        if ratio is None or (basis and not ratio["basis"]):
            terms = zip(entry["example"], entry["parts"], strict=True)
            example = " + ".join(f"{share}{basis}% {part}" for share, part in terms)
            raise PolymerError(
                f"'{name}' is a copolymer, and needs its shares{' with a basis' * bool(basis)}; "
                f'write them as in "{example}"'
            )
        yield _composition("random", entry["parts"], ratio)
        return
    pieces = CONNECTIVE.split(inside_poly(name) or "" if is_bracketed(name) else name)
    kinds = {_SEQUENCES[word.lower()] for word in pieces[1::2]}
    if not kinds:
        return
    if len(kinds) > 1 or "graft" in kinds:
        raise PolymerError("grafts, and copolymers within copolymers, are not supported")
    find = partial(monomer_named, own=own, with_extra=False)
    (kind,), parts = kinds, _completed(list(map(_unbracketed, pieces[::2])), find)
    units = [_as_polymer(part, own) for part in parts]
    monomers = [p if find(p) else unit for p, unit in zip(parts, units, strict=True)]
    if kind != "block":  # as monomers, ethylene and norbornene find the mechanism that they share
        yield _composition(kind, monomers, ratio)
    yield _composition(kind, units, ratio)  # poly(ethylene glycol-co-lactic acid)


def _completed(parts: list[str], find: Finder) -> list[str]:
    """Put back the word that a copolyester's name leaves out, as "butylene" after "adipate-co-"."""
    whole = [
        found for part in parts if (found := _ACID_PART.fullmatch(part)) and unit_smiles(part, find)
    ]
    if len(whole) != 1:
        return parts
    diol, acid = whole[0].groups()
    is_first = parts[0] == whole[0][0]
    filled = (f"{diol} {part}" if is_first else f"{part} {acid}" for part in parts)
    return [
        full if unit_smiles(full, find) else part for part, full in zip(parts, filled, strict=True)
    ]


def _as_polymer(part: str, own: LabNames) -> str:
    """Name the homopolymer of one part of a copolymer's name."""
    if part in own or is_listed_monomer(part, own):
        return f"poly({part})"
    if inside_poly(part) is not None or polymers.is_listed(part):
        return part
    return f"P{part}" if polymers.entry_of(f"P{part}") else f"poly({part})"  # P(S-b-EO)


def _composition(kind: str, parts: list[str], ratio: re.Match[str] | None) -> str:
    """Write the parts of a copolymer as a composition, with the shares of its `ratio`, if any."""
    if ratio is None:
        return f"{kind}: {' + '.join(parts)}"
    amounts = list(map(float, re.split("[:/]", ratio["ratio"])))
    if len(amounts) != len(parts) or not sum(amounts):
        raise PolymerError(f"{shorten(ratio['ratio'])} is no ratio of {len(parts)} comonomers")
    sign = "wt%" if ratio["basis"] in ("wt", "w/w") else "%"
    shares = (f"{100 * amount / sum(amounts):.12g}{sign}" for amount in amounts)
    return f"{kind}: {' + '.join(map(' '.join, zip(shares, parts, strict=True)))}"
