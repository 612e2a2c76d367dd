"""Reading a polymer's name, which may state a tacticity or repeat itself as an abbreviation."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.smiles import ALPHABET
from polyloop.polymer.naming import polymers
from polyloop.polymer.naming.lab_names import NO_NAMES
from polyloop.polymer.naming.monomer_names import is_listed_monomer
from polyloop.polymer.naming.polymer_names import CONNECTIVE, LONGEST, is_bracketed, rewritings
from polyloop.polymer.notation.options import Notation
from polyloop.polymer.notation.unmarked import has_foreign_letter
from polyloop.polymer.structure import Homopolymer, Structure
from polyloop.polymer.tacticity import with_tacticity

Reader = Callable[[str], Structure]

_TACTIC = r"(?i:isotactic|syndiotactic|atactic)"
_TACTICITY = (
    re.compile(rf"(?P<kind>{_TACTIC}(?=[ -])|[isa]t?(?=-[Pp])|[isa](?=P[A-Z]))[ -]*(?P<rest>.+)"),
    re.compile(rf"(?P<rest>.+?),? \(?(?P<kind>{_TACTIC})\)?"),
)
_KINDS = {"i": "isotactic", "s": "syndiotactic", "a": "atactic"}
_TWO_NAMES = re.compile(r"(.+?) ?\(([^()]+)\)"), re.compile(r"(.+?)(?: [-\u2013=]|,) (.+)")
_NAME_IN_SMILES_LETTERS = re.compile(r"(?=.*[PSBIFHpsb\d]).{1,6}$|\d")  # PPS, CO2, CAS numbers
_ABBREVIATION = re.compile(r"P[A-Za-z\d-]{1,9}")


def may_be_name(text: str) -> bool:
    """Return whether a text is worth looking up, which a plain SMILES is not."""
    is_odd = _NAME_IN_SMILES_LETTERS.match(text) or not ALPHABET.fullmatch(text)
    return bool(is_odd or has_foreign_letter(text) or CONNECTIVE.search(text))


def read_name(name: str, notation: Notation, read: Reader) -> Structure | None:
    """Return the polymer that `name` stands for, or None if no rule knows the name.

    `read` reads the texts that the name leads to. If none of them is a polymer, the error of the
    likeliest is raised.
    """
    if not polymers.is_listed(name):
        if found := split_tacticity(name):
            return _tactic(*found, read)
        if pair := _two_names(name):
            return _agreed(*pair, read)
    errors = []
    for text in _meanings(name, notation):
        try:
            return read(text)
        except PolymerError as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return None


def _meanings(name: str, notation: Notation) -> Iterator[str]:
    """Yield the texts that a name may stand for.

    If a mechanism is stated, a listed polymer's monomers come before its listed unit.
    """
    if not polymers.is_listed(name):
        yield from rewritings(name, notation.names)
        return
    if notation.request:
        with suppress(PolymerError):  # the list settles what the rules find ambiguous
            yield from (t for t in rewritings(name, notation.names, False) if "*" not in t)
    yield polymers.smiles_of(name)


def split_tacticity(name: str) -> tuple[str, str] | None:
    """Split a name such as "isotactic PMMA" or "sPS" into its tacticity and the rest."""
    found = next(filter(None, (each.fullmatch(name) for each in _TACTICITY)), None)
    return (_KINDS[found["kind"][0].lower()], found["rest"]) if found else None


def _tactic(kind: str, rest: str, read: Reader) -> Structure:
    if (smiles := read(rest).unit_smiles) is None:
        raise PolymerError("only a homopolymer can be given a tacticity")
    return Homopolymer.read(with_tacticity(smiles, kind))


def _two_names(text: str) -> tuple[str, str] | None:
    """Split a text such as "Polystyrene (PS)" or "nylon 6 - polycaprolactam" into its names."""
    for found in (each.fullmatch(text) for each in _TWO_NAMES) if len(text) <= LONGEST else ():
        first, second = found.groups() if found else ("", "")
        if first and is_name(first) and (is_name(second) or _is_short_for(second, first)):
            return first, second
    return None


def _is_short_for(abbreviation: str, name: str) -> bool:
    """Return whether an abbreviation is made of a longer name's letters, in their order."""
    letters = iter(name.lower())
    is_within = all(each in letters for each in abbreviation.lower() if each.isalpha())
    return is_within and len(name) > 8 and bool(_ABBREVIATION.fullmatch(abbreviation))


def _agreed(first: str, second: str, read: Reader) -> Structure:
    """Read two names of one polymer. An unknown or loose abbreviation yields to its full name."""
    for full, short in ((first, second), (second, first)):
        is_sure = "smiles" in polymers.entry_of(short) and not polymers.assumed_meaning(short)
        if not is_sure and _is_short_for(short, full):
            return read(full)
    one, other = read(first), read(second)
    if one.canonical() != other.canonical():
        raise PolymerError(f"{shorten(first)} and {shorten(second)} are different polymers")
    return one


@lru_cache(maxsize=20_000)
def is_name(text: str) -> bool:
    """Return whether `text` is meant as the name of a polymer or a monomer, even if it is refused.

    This is quick enough for every cell of a table, since it leaves out the `names` extra.
    """
    if not may_be_name(text):
        return False
    if polymers.is_listed(text) or is_bracketed(text):
        return True
    if len(text) > LONGEST:
        return False
    if is_listed_monomer(text, NO_NAMES) or polymers.split_molar_mass(text):
        return True
    if found := split_tacticity(text):
        return is_name(found[1])
    with suppress(PolymerError):
        return any(rewritings(text, NO_NAMES, with_extra=False)) or bool(_two_names(text))
    return True
