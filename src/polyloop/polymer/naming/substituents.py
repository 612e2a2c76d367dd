"""Substitutive names: the prefixes of a name, and their places on its parent.

Every function returns all the readings of a key, so that a caller can tell a name with one meaning
from a name with several.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rdkit import Chem

from polyloop.polymer.naming.fragments import (
    UnreadableError,
    atoms_at,
    bonded,
    chained,
    fragment,
    matching,
    written,
)
from polyloop.polymer.naming.parents import locants_of, parents
from polyloop.polymer.naming.vocabulary import (
    LOCANTS,
    key_of,
    multipliers,
    splits,
    table,
    unbracketed,
    vocabulary,
)

Prefix = tuple[tuple[str, ...], str]  # a group's locants, which may be absent, and its SMILES

_ENOUGH = 3  # readings that prove an ambiguity, even if two are one diyl from its two ends
_MOST_PARSES = 30  # of one run of prefixes
_ALKYL = r"(?:prop|but|pent|amyl|hex|hept|oct|non|[a-z]{0,6}(?:dec|cos))"
_HALOGEN = re.compile(r"((?:[0-9]+H,)*)([a-z]+?)(fluoro|chloro|bromo)")


def some(readings: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct readings, but no more than are needed to show that there are several."""
    return tuple(sorted(set(readings))[:_ENOUGH])


@lru_cache(maxsize=16_384)
def structures(key: str, valence: int, is_simple: bool = False) -> tuple[str, ...]:
    """Return the readings of a key as a compound (`valence` 0), a substituent (1) or a diyl (2).

    With `is_simple`, only a name that has no prefixes of its own is read.

    >>> structures("2,chloroethyl", 1)
    ('ClCC[*:1]',)
    """
    key = unbracketed(key)
    key = key_of(table("synonyms").get(key, "")) or key
    if re.match(f"N,{_ALKYL}(?:yl|oxy|$)", key) and valence == 1 and "am" not in key[3:]:
        key = key[2:]  # the "n" of n-butyl
    if whole := [written(mol) for mol in _parents(key, valence)]:
        return some(whole)
    found = list(_linked(key, is_simple)) if valence == 1 else []
    for head, tail in () if is_simple else splits(key):
        for parent in _parents(tail, valence):
            found += substituted(parent, head, tail)
    return some(found)


def _parents(key: str, valence: int) -> list[Chem.Mol]:
    return [mol for mol in parents(unbracketed(key)) if len(matching(mol, "[#0]")) == valence]


def _linked(key: str, is_simple: bool) -> Iterator[str]:
    """Yield the readings of a substituent such as "butoxy", "benzyloxy" or "methoxycarbonyl"."""
    key = re.sub(r"(meth|eth|prop|but|pent|hex|phen|acet|sil|am)oxy$", r"\1yloxy", key)
    for ending, link in table("links").items():
        for group in structures(key[: -len(ending)], 1, is_simple) if key.endswith(ending) else ():
            if not matching(fragment(group), "[#0]=*"):
                yield written(fragment(chained(group, link)))


def substituted(parent: Chem.Mol, head: str, tail: str) -> list[str]:
    """Return the readings of the prefixes in `head` on a parent whose name is `tail`."""
    for pattern, locant in vocabulary()["usual_locants"].items():
        if re.search(f"{pattern}$", f"{head} {tail}") and not head[0].isdigit():
            head = f"{locant},({head})" if structures(head, 1) else head
    if filled := _halogenated(parent, head):
        return [written(filled)]
    found = []
    for prefixes in _prefixes(head):
        unplaced = [fragment(group) for locants, group in prefixes if not locants]
        if unplaced and head.startswith("N,") and atoms_at(parent, "N"):
            continue  # in "n-octylcarbazole" the letter is the locant
        if tail == "methyl" and not all(matching(group, "[R,!#6&!#0]") for group in unplaced):
            continue  # "ethyl methyl" is two groups, and no name for propyl
        mols = [parent]
        for locants, group in prefixes:
            placed = (bonded(mol, at, group) for mol in mols for at in _sites(parent, locants))
            mols = list({written(mol): mol for mol in placed if mol}.values())[: 2 * _ENOUGH]
        # Silicon's substituents are all named, so "methylphenylsilane" has two and not a tolyl.
        found += [written(mol) for mol in mols if not matching(mol, "[Si;!H0]")]
    return found


def _sites(parent: Chem.Mol, locants: tuple[str, ...]) -> list[list[int]]:
    """Return the choices of the atom, or for a bridge the two atoms, that can bear a prefix."""
    if not locants:
        return [[at] for at in atoms_at(parent, "_") or atoms_at(parent)]
    atoms = [atoms_at(parent, locant) for locant in locants]
    return [[at for (at,) in atoms]] if all(len(own) == 1 for own in atoms) else []


def _halogenated(parent: Chem.Mol, head: str) -> Chem.Mol | None:
    """Read "perfluoro" or "1H,1H-heptafluoro", which replace each hydrogen that is not named."""
    match = _HALOGEN.fullmatch(head)
    if not match or not (match[1] or match[2] == "per"):
        return None
    carbons = matching(parent, "[#6]")
    sites = [at for at in carbons for _ in range(parent.GetAtomWithIdx(at).GetTotalNumHs())]
    for locant in match[1].split("H,")[:-1]:
        if (kept := next(iter(atoms_at(parent, locant)), None)) not in sites:
            return None
        sites.remove(kept)
    if not sites or (match[2] != "per" and multipliers().get(match[2]) != len(sites)):
        return None
    for site in sites:
        parent = bonded(parent, [site], table("groups")[match[3]])
    return parent


@lru_cache(maxsize=16_384)
def _prefixes(key: str) -> tuple[tuple[Prefix, ...], ...]:
    """Return the ways to read a key as prefixes, of which either all or none have locants."""
    found = set(_like_prefixes(key))
    for head, tail in splits(key):
        for first in _like_prefixes(head):
            found |= {
                first + rest for rest in _prefixes(tail) if any(first[0][0]) == any(rest[0][0])
            }
    if len(found) > _MOST_PARSES:
        raise UnreadableError
    return tuple(sorted(found))


@lru_cache(maxsize=16_384)
def _like_prefixes(key: str) -> tuple[tuple[Prefix, ...], ...]:
    """Return the ways to read a key as one group with its locants and its multiplier."""
    found: list[tuple[Prefix, ...]] = []
    starts = [0] + [m.end() for m in re.finditer(",", key) if re.fullmatch(LOCANTS, key[: m.end()])]
    for front, rest in ((key[:at], key[at:]) for at in starts):
        if front.count(",") == 2 and (bridge := table("bridges").get(unbracketed(rest))):
            found.append(((tuple(locants_of(front, 2)), bridge),))
        if not front and re.fullmatch(rf"[0-9]+,{_ALKYL}(yl|oxy)+(carbonyl|thio|amino)?", rest):
            continue  # in "2-propylstyrene" the locant is the parent's
        # Without brackets, "2-methyl-2-propyl" is two prefixes.
        is_simple = "," in re.sub(rf"^(?:bis|di)?{LOCANTS}|\(.*\)", "", rest)
        counted = [(1, group) for group in structures(rest, 1, is_simple)] + multiplied(rest)
        for count, group in counted:
            locants: list[tuple[str, ...]] = [(locant,) for locant in locants_of(front, count)]
            if len(locants) in (0, count):
                found.append(tuple((own, group) for own in locants or [()] * count))
    return tuple(found)


def multiplied(key: str) -> list[tuple[int, str]]:
    """Return the count and the group for each reading of a key such as "bis(2-chloroethyl)"."""
    found = []
    for word, count in multipliers().items():
        rest = key.removeprefix(word)
        if rest != key and not structures(key, 1, True):  # tridecyl is one group
            # "Dimethylamino" is not two methylamino groups, which would take "bis" or brackets.
            is_whole = rest != unbracketed(rest) or re.fullmatch(r"[0-9]+,[a-z]+", rest)
            is_simple = not (is_whole or word.endswith("is"))
            found += [(count, group) for group in structures(rest, 1, is_simple)]
    return found
