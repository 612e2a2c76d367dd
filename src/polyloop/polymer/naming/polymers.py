"""The repeat units of common polymers, by name or abbreviation."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from polyloop.errors import PolymerError
from polyloop.polymer.naming.spelling import intended

_NYLON = re.compile(r"(?:nylon|polyamide|pa)[ -]?([1-9]\d?)([,.-]) ?([2-9]|[1-9]\d)", re.IGNORECASE)
# Larger numbers do not count carbons: nylon 6,66 is a copolymer, and PA6-30 is glass-filled.
_MOST_CARBONS = {",": 34, ".": 14, "-": 14}
_LONGEST = 100  # characters in a name


@cache
def listed() -> dict[str, Any]:
    """Return the contents of `polymers.toml`: the named polymers and the ambiguous abbreviations."""
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _key(name: str) -> str:
    """Strip a name of the case, brackets, hyphens and spaces in which its spellings differ."""
    return re.sub(r"[\s()\[\]\-\u2010-\u2015]", "", name).casefold()


@cache
def _by_key() -> dict[str, Any]:
    entries = listed()["polymers"]
    return {_key(name): entry for entry in entries for name in entry["names"]}


def is_name(text: str) -> bool:
    """Return whether `text` is a listed name, an ambiguous abbreviation or a `nylon m,n`."""
    if len(text) > _LONGEST:
        return False
    known = _key(text) in _by_key() or is_ambiguous(text)
    return known or bool(_NYLON.fullmatch(text))


def is_ambiguous(text: str) -> bool:
    """Return whether `text` is an abbreviation with several meanings, such as PI."""
    return text.upper() in listed()["ambiguous"]


def smiles_of(name: str) -> str:
    """Return the SMILES of the repeat unit for a name that `is_name` accepts.

    An ambiguous abbreviation is refused, and so is a nylon whose numbers cannot count carbons.
    """
    if meanings := listed()["ambiguous"].get(name.upper()):
        raise PolymerError(f"'{name}' is ambiguous; it may mean {meanings}")
    if nylon := _NYLON.fullmatch(name):
        diamine, diacid = int(nylon[1]), int(nylon[3])
        if max(diamine, diacid) > _MOST_CARBONS[nylon[2]]:
            raise PolymerError(
                f"'{name}' names a copolymer or a grade, and no diamine and diacid of that many "
                'carbons; write a copolymer with its shares, as in "80% nylon 6 + 20% nylon 6,6"'
            )
        return f"*N{'C' * diamine}NC(=O){'C' * (diacid - 2)}C(*)=O"
    return str(_by_key()[_key(name)]["smiles"])


def assumed_meaning(name: str) -> str:
    """Return the polymer that a family's name, such as "polycarbonate", is taken to mean.

    Return "" for any other text.
    """
    entry = _by_key().get(_key(name), {})
    is_loose = _key(name) in map(_key, entry.get("loosely", ()))
    return str(entry["meaning"]) if is_loose else ""


def suggest(text: str) -> str:
    """Return " Did you mean '...'?" if `text` is a mistyped name, and otherwise ""."""
    meanings = {name: entry["smiles"] for entry in listed()["polymers"] for name in entry["names"]}
    name = intended(text, meanings) if len(text) <= _LONGEST else None
    return f" Did you mean '{name}'?" if name else ""
