"""The words of systematic names, and the one spelling in which names are compared.

A key is a name in lower case without spaces or hyphens, in which each locant is in upper case and
ends in a comma. The key of "2,5-Dimethyl-p-xylylene" is "2,5,dimethylP,xylylene".
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from polyloop.errors import fold

GREEK = ("alpha", "beta", "gamma", "delta", "epsilon", "omega")
LOCANTS = r"(?:[0-9A-Z']+,)*"  # matches the locants at one place in a key

_LONGEST = 200  # characters in a name
_SIGNS = str.maketrans(
    dict(zip("[]{}′’‐‒–—―−", "()()''------", strict=True))
    | {letter: f" {word}" for letter, word in zip("αβγδεω", GREEK, strict=True)}
)
_LOCANT = re.compile(rf"(?:[0-9]+h?|[nomp]|{'|'.join(GREEK)})'*")
_WORD = re.compile(rf"[0-9]+h\b|[0-9]+'*|(?:{'|'.join(GREEK)})'*|[a-z]+'*|[^\s,-]")
_POSITIONS = {"ortho": "o", "meta": "m", "para": "p"}


@cache
def vocabulary() -> dict[str, Any]:
    """Return the contents of `vocabulary.toml`."""
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def table(title: str) -> dict[str, str]:
    """Return one table of the vocabulary, by the keys of its names."""
    return {key_of(name): entry for name, entry in vocabulary()[title].items()}


def key_of(name: str) -> str:
    """Return the key of a name that is spelt as the vocabulary spells it."""
    words = (_POSITIONS.get(word, word) for word in _WORD.findall(name))
    return "".join(f"{word.upper()}," if _LOCANT.fullmatch(word) else word for word in words)


def typed_key(name: str) -> str:
    """Return the key of a name as a person typed it, or "" if the name must not be read.

    >>> typed_key("2-5-Di[t-Butyl] α-methyl styrene")
    '2,5,di(tertbutyl)ALPHA,methylstyrene'
    """
    if len(name) > _LONGEST:
        return ""
    text = unbracketed(fold(name).translate(_SIGNS).strip()).strip()
    if any(re.search(unsure, text) for unsure in vocabulary()["unsure"]):
        return ""
    for pattern, replacement in vocabulary()["respellings"].items():
        text = re.sub(pattern, replacement, text)
    return unbracketed(key_of(text))


def spelt_out(key: str) -> str:
    """Turn a key back into a name in lower case.

    >>> spelt_out("2,methyl1,4,benzenedicarboxylicacid")
    '2-methyl-1,4-benzenedicarboxylic acid'
    """
    name = re.sub(r"(?<=bisphenol)(?=.)|(?<=.)(?=acid$|glycol$)", " ", key)
    name = re.sub(r",(?![0-9A-Z])|(?<=[a-z)])(?=[0-9A-Z])", "-", name)
    return name.lower().strip("-")


def unbracketed(key: str) -> str:
    """Remove the brackets that enclose the whole of a key."""
    while key.startswith("(") and key.endswith(")"):
        inner = key[1:-1]
        if any(inner.count(")", 0, at) > inner.count("(", 0, at) for at in range(len(key))):
            break
        key = inner
    return key


def splits(key: str) -> list[tuple[str, str]]:
    """Return every way to cut a key in two, outside brackets, after a letter or a bracket."""
    cuts = (found.end() for found in re.finditer(r"[a-z)](?=.)", key))
    return [(key[:at], key[at:]) for at in cuts if key.count("(", 0, at) == key.count(")", 0, at)]


@cache
def multipliers() -> dict[str, int]:
    """Return the multiplying prefixes, such as "tri" and "tris", with their numbers."""
    few = {"di": 2, "bis": 2, "tri": 3, "tris": 3, "tetra": 4, "tetrakis": 4}
    return few | {f"{stem}a": n for n, stem in enumerate(vocabulary()["chains"], 1) if n > 4}
