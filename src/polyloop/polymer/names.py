"""Common polymers by name."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from polyloop.errors import PolymerError, nearest

_NYLON = re.compile(r"(?:nylon|polyamide|pa)[ -]?([1-9]\d?)[,.-] ?([2-9]|[1-9]\d)", re.IGNORECASE)
_LONGEST = 100  # characters in a name


@cache
def listed() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _key(name: str) -> str:
    """Without the case, brackets and spacing in which people differ."""
    return re.sub(r"[\s()\[\]\-\u2010-\u2015]", "", name).casefold()


@cache
def _by_key() -> dict[str, str]:
    entries = listed()["polymers"]
    return {_key(name): entry["smiles"] for entry in entries for name in entry["names"]}


def is_name(text: str) -> bool:
    known = _key(text) in _by_key() or text.upper() in listed()["ambiguous"]
    return known or bool(_NYLON.fullmatch(text))


def smiles_of(name: str) -> str:
    """The repeat unit of a name that `is_name` accepts."""
    if meanings := listed()["ambiguous"].get(name.upper()):
        raise PolymerError(f"'{name}' is ambiguous; it may mean {meanings}")
    if nylon := _NYLON.fullmatch(name):
        return f"*N{'C' * int(nylon[1])}NC(=O){'C' * (int(nylon[2]) - 2)}C(*)=O"
    return _by_key()[_key(name)]


def suggest(text: str) -> str:
    """A question that offers the nearest name, or ""."""
    names = [name for entry in listed()["polymers"] for name in entry["names"]]
    return nearest(text[:_LONGEST], names, cutoff=0.72)
