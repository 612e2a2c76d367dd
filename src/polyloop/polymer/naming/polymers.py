"""The listed polymers of `polymers.toml`, by name, abbreviation or CAS number."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from polyloop.errors import PolymerError
from polyloop.polymer.naming.nylons import assumed_nylon, is_nylon, nylon_smiles
from polyloop.polymer.naming.spelling import intended

_LONGEST = 100  # characters in a name
_WITH_MASS = re.compile(r"(\D+?)[ -]?(?:([1-9]\d{2,6})|([1-9]\d{0,3}(?:\.\d+)?) ?k(?:Da)?)", re.I)
_LEAST_MASS = 200  # g/mol; in cosmetics, PEG-150 has 150 units
_WATER = 18.015  # g/mol of a polyether's two end groups


@cache
def listed() -> dict[str, Any]:
    """Return the contents of `polymers.toml`."""
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _key(name: str) -> str:
    """Strip a name of the case, brackets, hyphens and spaces in which its spellings differ."""
    return re.sub(r"[\s()\[\]\-\u2010-\u2015]", "", name).casefold().replace("sulph", "sulf")


@cache
def _by_key() -> dict[str, Any]:
    entries = listed()["polymers"] + listed()["copolymers"]
    by_cas = {number: entry for entry in entries for number in entry.get("cas", ())}
    return by_cas | {_key(name): entry for entry in entries for name in entry["names"]}


def entry_of(name: str) -> Mapping[str, Any]:
    """Return the entry of a listed polymer or copolymer, which is empty for any other text."""
    known = _by_key() if len(name) <= _LONGEST else {}
    return known.get(name) or known.get(_key(name)) or {}


def is_listed(text: str) -> bool:
    """Return whether `text` is a nylon, a listed homopolymer, or listed as one to refuse."""
    refused = is_ambiguous(text) or text.upper() in listed()["unsupported"]
    return refused or "smiles" in entry_of(text) or is_nylon(text)


def is_ambiguous(text: str) -> bool:
    """Return whether `text` is an abbreviation with several meanings, such as PI."""
    return text.upper() in listed()["ambiguous"]


def smiles_of(name: str) -> str:
    """Return the repeat unit for a name that `is_listed` accepts, or refuse it with the reason."""
    if meanings := listed()["ambiguous"].get(name.upper()):
        raise PolymerError(f"'{name}' is ambiguous; it may mean {meanings}")
    if kind := listed()["unsupported"].get(name.upper()):
        raise PolymerError(f"'{name}' is {kind}, and only single linear chains are supported")
    return nylon_smiles(name) if is_nylon(name) else str(entry_of(name)["smiles"])


def split_molar_mass(text: str) -> tuple[str, float] | None:
    """Split a polyether's grade, such as "PEG 400", into its name and its number of units."""
    found = _WITH_MASS.fullmatch(text) if text[:1] in "pP" and len(text) <= _LONGEST else None
    if found and (unit_mass := entry_of(found[1]).get("unit_mass")):
        mass = float(found[2] or 1_000 * float(found[3]))
        return (found[1], (mass - _WATER) / unit_mass) if mass >= _LEAST_MASS else None
    return None


def assumed_meaning(name: str) -> str:
    """Return the polymer that a family's name, such as "polycarbonate", is taken to mean.

    Return "" for any other text.
    """
    entry = entry_of(name)
    is_loose = _key(name) in map(_key, entry.get("loosely", ()))
    return str(entry["meaning"]) if is_loose else assumed_nylon(name)


def suggest(text: str) -> str | None:
    """Return the listed name of which `text` is a slip of typing, or None."""
    meanings = {name: entry["smiles"] for entry in listed()["polymers"] for name in entry["names"]}
    return intended(text, meanings) if len(text) <= _LONGEST else None
