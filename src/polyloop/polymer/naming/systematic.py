"""The structures of monomers, from their substitutive and functional-class names."""

import re
from collections.abc import Iterator

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.naming.fragments import (
    UnreadableError,
    acid_derivative,
    canonical,
    chained,
    fragment,
    written,
)
from polyloop.polymer.naming.substituents import multiplied, structures
from polyloop.polymer.naming.vocabulary import splits, table, typed_key, unbracketed

_HINTS = ("2", "3", "4", "1", "N", "alpha", "beta")  # locants to offer for a name that lacks one


def monomer_smiles(name: str) -> str | None:
    """Return the SMILES of the compound with a systematic name, or None if the name is not read.

    A name that fits several isomers for want of one locant raises a `PolymerError` that lists them.

    >>> monomer_smiles("2-(dimethylamino)ethyl methacrylate")
    'C=C(C)C(=O)OCCN(C)C'
    """
    readings = _readings(typed_key(name))
    if len(readings) < 2:
        return next(iter(readings), None)
    isomers: dict[str, str] = {}
    for located in (f"{locant}-{name.strip()}" for locant in _HINTS):
        if len(own := _readings(typed_key(located))) == 1:
            isomers.setdefault(own.pop(), shorten(located))
    if len(isomers) < 2:
        return None
    choices = " or ".join(isomers.values())
    raise PolymerError(f"{shorten(name)} fits several isomers; give a locant, as in {choices}")


def _readings(key: str) -> set[str]:
    """Return every compound that a key can name."""
    try:
        found = structures(key, 0) or [
            smiles for head, tail in splits(key) for smiles in _of_class(head, unbracketed(tail))
        ]
        return set(map(canonical, found))
    except UnreadableError:
        return set()


def _of_class(head: str, tail: str) -> Iterator[str]:
    """Yield the esters, salts, ethers and so on whose last word is `tail`."""
    cores = [table("classes")[tail]] if tail in table("classes") else []
    for acid in structures(f"{tail[:-3]}icacid", 0) if tail.endswith("ate") else ():
        acyl = written(acid_derivative(fragment(acid), 0))
        if acyl.count("*") == 1 and head in table("cations"):
            yield f"{chained('*[O-]', acyl)}.{table('cations')[head]}"
        if acyl.count("*") < 3:
            cores.append(chained("*O*", acyl, "*O*") if ":2]" in acyl else chained("*O*", acyl))
    for core in cores:
        if core.count("*") == 1:
            yield from (chained(group, core) for group in _radicals(head))
        else:
            yield from (
                chained(a, core, b) for a, b in _pairs(head) if a == b or tail[-3:] != "ate"
            )
    if (end := table("classes").get(tail.removeprefix("di"), "")).count("*") == 1 and not cores:
        yield from (chained(end, diyl, end) for diyl in structures(head, 2))
    if (ring := table("doubled").get(tail)) and (para := re.match("4,4',|P,P',|P,", head)):
        yield from (chained(ring, diyl, ring) for diyl in structures(head[para.end() :], 2))


def _radicals(key: str) -> tuple[str, ...]:
    """Return the readings of a group that stands as a word of its own, as "chloro" cannot."""
    return structures(key, 1) if key.rstrip(")").endswith("yl") else ()


def _pairs(key: str) -> Iterator[tuple[str, str]]:
    """Yield the two groups in "dibutyl" or in "butyl vinyl"."""
    if re.search(r"yl\)*$", key):
        yield from ((group, group) for count, group in multiplied(key) if count == 2)
    for head, tail in splits(key):
        yield from ((first, second) for first in _radicals(head) for second in _radicals(tail))
