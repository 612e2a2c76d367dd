"""Repeat units from names that describe the unit itself, such as "butylene succinate"."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from rdkit import Chem

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.naming.fragments import (
    UnreadableError,
    acid_derivative,
    bonded,
    canonical,
    chained,
    flipped,
    fragment,
    matching,
    written,
)
from polyloop.polymer.naming.substituents import structures, substituted
from polyloop.polymer.naming.vocabulary import (
    LOCANTS,
    spelt_out,
    splits,
    table,
    typed_key,
    unbracketed,
    vocabulary,
)

Lookup = Callable[[str], Chem.Mol]  # from a key to a compound, which has no atoms if it is unknown

_MOST_SEQUENCES = 16
_OXY, _IMINO, _PHENYLENE = "*O*", "*N*", "*c1ccc(*)cc1"
_HYDROXYL = "[OH][#6;!$(C=*)]"
_UNSATURATED = "C=,#C"
_BISPHENYL = re.compile(rf"({LOCANTS})(.+)bis\(4,phenyl\)")


def unit_smiles(name: str, find: Callable[[str], str | None]) -> str | None:
    """Return the SMILES of the repeat unit that a name describes, or None if it is not read.

    `find` gives the SMILES of a diacid, diol, hydroxy acid or olefin from its name in lower case.
    A name such as "propylene adipate", which fits two isomers, raises a `PolymerError`.

    >>> from polyloop.polymer.naming.systematic import monomer_smiles
    >>> unit_smiles("butylene succinate", monomer_smiles)
    '*OCCCCOC(=O)CCC(*)=O'
    """

    def lookup(key: str) -> Chem.Mol:
        try:
            return fragment(smiles) if (smiles := find(spelt_out(key))) else Chem.Mol()
        except PolymerError:  # only a guess at where the name divides was ambiguous
            return Chem.Mol()

    try:
        found = {key: _distinct(_units(key, lookup)) for key in _located(typed_key(name))}
    except UnreadableError:
        return None
    units = [unit for own in found.values() for unit in own]
    if len(found) == 2 and all(len(own) == 1 for own in found.values()):
        spaced = (re.sub("(?<=ylene|lycol)(?=[a-z])", " ", spelt_out(key)) for key in found)
        choices = " or ".join(map(shorten, spaced))
        raise PolymerError(f"{shorten(name)} fits two isomers; write {choices}")
    return units[0] if len(units) == 1 else None


def _located(key: str) -> list[str]:
    """Give a bare "propylene", "butylene" and so on the locants that it may have in this name."""
    stems = vocabulary()["chains"]
    bare = re.search(rf"(,|iso|neo|cyclo|di)?({'|'.join(stems[2:])})ylene(?=.)", key)
    if not bare or bare[1]:
        return [key]
    size, rest = stems.index(bare[2]) + 1, key[bare.end() :].strip("()")
    is_ester = rest.endswith(("ate", "amide")) and rest != "carbonate"
    if size == 3 and (not is_ester or rest == "fumarate" or rest.startswith("glycol")):
        return [key]
    ends = [size] if is_ester and size > 3 and not rest.startswith("glycol") else [2, size]
    return [f"{key[: bare.start()]}1,{end},{key[bare.start() :]}" for end in ends]


def _distinct(units: Iterator[str]) -> list[str]:
    """Keep one SMILES for each polymer. Units that close to the same cyclic trimer are one."""
    kept = {}
    for unit in sorted(set(units), reverse=True):
        ring = Chem.molzip(fragment(chained(unit, unit, unit).replace(":2]", ":1]")))
        kept[Chem.MolToSmiles(ring)] = canonical(re.sub(r"\[\*:\d]", "*", unit))
    return list(kept.values())


def _units(key: str, lookup: Lookup) -> Iterator[str]:
    """Yield the readings of a key by every kind of name."""
    for groups in _sequences(key):
        turns = [chained(*groups[at:], *groups[:at]) for at in range(len(groups))]
        if matching(fragment(turns[0]), "[#6,Si;!$(C(=O)([#0])[#0])]"):
            yield next(filter(_is_cut_at_acyl, turns), turns[0])
    if key in table("units"):
        yield written(fragment(table("units")[key]))
    for head, tail in splits(key):
        # Vinylthiophene polymerizes at its vinyl group.
        if tail in table("units") and not matching(lookup(key), _UNSATURATED):
            yield from substituted(fragment(table("units")[tail]), head, tail)
        yield from _condensed(unbracketed(head), unbracketed(tail), lookup)
    if key.endswith("ate") and not lookup(key).GetNumAtoms():  # an ester's name is no acid's
        acyl = acid_derivative(lookup(f"{key[:-3]}icacid"), 0)
        if len(matching(acyl, "[#0]")) == 1 and not matching(acyl, "C=CC=O"):
            yield from map(flipped, _opened(acyl, 1))
    if key.endswith("icanhydride"):  # maleic anhydride polymerizes at its double bond
        diacyls = _diacyls(key.removesuffix("icanhydride"), lookup)
        yield from (chained(_OXY, d) for d in diacyls if not matching(fragment(d), _UNSATURATED))


def _is_cut_at_acyl(unit: str) -> bool:
    """Return whether a unit's ends are the two sides of an ester or amide bond."""
    return all(matching(fragment(unit), end) for end in ("[#0][O,N]", "[#0]C=O"))


def _condensed(head: str, tail: str, lookup: Lookup) -> Iterator[str]:
    """Yield the polyesters, polyamides, polyethers and so on whose name is these two words."""
    if link := table("backbone_links").get(tail):
        diyls = _diyls(head) or ([] if tail in ("ether", "glycol") else _olefin(head, lookup))
        yield from (chained(link, diyl) for diyl in diyls)
    if not (ending := re.fullmatch(r"(.+)(ate|amide)", tail)):
        return
    link = _OXY if ending[2] == "ate" else _IMINO
    diyls = _diyls(head.removesuffix("glycol")) + _bisphenyls(head)
    if tail == "carbonate":
        diyls = diyls or _olefin(head, lookup)
    # In "methylene malonate" and "vinylene carbonate" the first word belongs to a vinyl monomer.
    middles = [d for d in diyls if not matching(fragment(d), "[$(*([#0])[#0]),$([#0]C=C)]")]
    halves = [chained(link, diyl, link) for diyl in middles]
    if not diyls and link == _OXY:
        halves = _opened(lookup(head), 2) or _opened(lookup(f"{head}glycol"), 2)
    for half in halves:
        yield from (chained(half, diacyl) for diacyl in _diacyls(ending[1], lookup))


def _diacyls(stem: str, lookup: Lookup) -> list[str]:
    """Return the diacyl group of the acid whose name begins with a stem such as "adip"."""
    acyls = (acid_derivative(lookup(stem + end), 0) for end in ("icacid", "oicacid", "ylicacid"))
    return [written(acyl) for acyl in acyls if len(matching(acyl, "[#0]")) == 2][:1]


def _opened(mol: Chem.Mol, count: int) -> list[str]:
    """Put a free valence on each hydroxyl group of a compound, if it has just `count` of them."""
    hydroxyls = matching(mol, _HYDROXYL)
    if len(hydroxyls) != count or matching(mol, "[$([OH]C=O),$([NH2][#6])]"):
        return []
    for at in hydroxyls:
        mol = bonded(mol, [at], "**")
    return [written(mol)]


def _olefin(key: str, lookup: Lookup) -> list[str]:
    """Return the diyl that an olefin's one double bond opens to, as in "styrene oxide"."""
    mol = Chem.Mol(lookup(key) if key.endswith("ene") else Chem.Mol())
    if len(carbons := matching(mol, "C=C")) != 2:
        return []
    mol.GetBondBetweenAtoms(*carbons).SetBondType(Chem.BondType.SINGLE)
    Chem.SanitizeMol(mol)
    return [written(bonded(bonded(mol, carbons[:1], "**"), carbons[1:], "**"))]


def _bisphenyls(key: str) -> list[str]:
    """Read the handbooks' "2,2-propane bis(4-phenyl)".

    Substituted rings are not read, since sources number them from either end.
    """
    if not (match := _BISPHENYL.fullmatch(key)):
        return []
    centres = structures(f"{unbracketed(match[2])}{match[1]}diyl", 2) or structures(match[2], 2)
    return [chained(_PHENYLENE, centre, _PHENYLENE) for centre in centres]


def _diyls(key: str) -> list[str]:
    """Return the readings of a key as a divalent group that has carbon at both ends."""
    # Two unlike groups, as in "ethylene-p-xylylene adipate", are the diols of a copolymer.
    diyls = (chained(*row) for row in _sequences(key) if len(row) == 1 or row[0] == row[-1])
    return [diyl for diyl in diyls if not matching(fragment(diyl), "[#0][!#6,$(C=O)]")]


@lru_cache(maxsize=4_096)
def _sequences(key: str) -> tuple[tuple[str, ...], ...]:
    """Return the ways to read a key as divalent groups in a row."""
    key = unbracketed(key)
    found: set[tuple[str, ...]] = {(diyl,) for diyl in _groups(key)}
    for head, tail in splits(key):
        for first in _groups(head):
            # Two open chains in a row, as in "ethylene propylene", are a copolymer's monomers.
            rests = (r for r in _sequences(tail) if not (_is_chain(first) and _is_chain(r[0])))
            found |= {(first, *rest) for rest in rests}
    if len(found) > _MOST_SEQUENCES:
        raise UnreadableError
    return tuple(sorted(found))


def _groups(key: str) -> list[str]:
    """Return the readings of one divalent group, which may be like "oxydiethylene"."""
    key = unbracketed(key)
    found = list(structures(key, 2))
    for head, tail in splits(key):
        for arm in structures(tail[2:], 2, True) if tail.startswith("di") else ():
            if canonical(flipped(arm)) == canonical(arm):
                found += [chained(arm, centre, arm) for centre in structures(head, 2)]
    return found


def _is_chain(diyl: str) -> bool:
    """Return whether a diyl has no ring in it and a carbon that is no carbonyl at each end."""
    mol = fragment(diyl)
    return not matching(mol, "[R]") and len(matching(mol, "[#0][C;!$(C=O)]")) == 2
