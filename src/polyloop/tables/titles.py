"""Interpreting a column's title: whether it names polymers or a share, and whose share."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from polyloop.polymer.notation.detection import looks_like_polymer

_WORD = re.compile(r"%|\d+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_RESPELLINGS = {
    r"(?i)(mole?|wt|vol|weight|mass)(?=frac|perc|pct)": r"\1 ",
    r"(?i)\bco[ -]monomer|second monomer": "comonomer",
    r"(?i)\bm ?/ ?m\b|\bgew\b": "wt",
    r"\bVAc\b": "Vac",  # vinyl acetate, whose V is no volume
    r"\b([wv])f(?![a-z])": r"\1 frac ",
    r"^([xfwp])([a-d])$": r"\1 \2",
}
_MARK = re.compile(r"\d+|[a-h]|i{1,3}")
_LONGEST = 200


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_POLYMER = _words("smiles psmiles bigsmiles polymer polymers polym structure structures repeat")
_BESIDE_POLYMER = _words("p big canonical isomeric string name names unit units repeating chemical")
_LABEL = _words("name names id sample samples label code abbreviation abbr no entry")
_MATERIAL = _words(
    "material materials resin matrix monomer monomers comonomer copolymer copolymers compound "
    "compounds molecule molecules candidate candidates input inputs library list my of the grade"
)
_MONOMER = _words("monomer monomers comonomer comonomers")
_IN_STEP_GROWTH = _words(
    "diol diols glycol bisphenol polyol extender diamine diamines amine diacid diacids acid "
    "diester chloride dianhydride dianhydrides anhydride diisocyanate diisocyanates isocyanate"
)
_BESIDE_MONOMER = _words("smiles structure cas chain dicarboxylic first second") | _BESIDE_POLYMER
_REMARK = _words("note notes comment comments remark remarks source description date batch lab")
_OTHER_SUBSTANCE = _words(
    "solvent additive salt plasticizer plasticiser filler initiator catalyst reference substrate "
    "water solids ash"
)
_PROPERTY = _words(
    "tg tm tc td glass melting density modulus strength elongation permeability selectivity "
    "conductivity refractive gap bandgap dielectric solubility soluble viscosity hardness uptake"
)
_ABOUT_VALUE = _words("unit units method error sd std stdev pred low high domain basis") | _REMARK

_SHARE = _words(
    "frac fraction fractions comp composition percent percentage pct ratio share content"
)
_SYMBOL = _words("% x f w mol wt phi φ")
_BASES = {
    "mole": _words("mol mole molar"),
    "weight": _words("wt weight mass w"),
    "volume": _words("vol volume v phi φ"),
}
_BESIDE_SHARE = _words("of in by the per").union(_SHARE, _SYMBOL, *_BASES.values())
_DECORATION = re.compile(
    r"(?<=\S)(?:\s*\([^()]*%\))?\s*[(\[][^()\[\]]*[)\]]$"
    rf"|%|(?:^|[ _])(?:{'|'.join(_BESIDE_SHARE)})\.?(?=[ _%]|$)",
    re.IGNORECASE,
)


class Holds(IntEnum):
    """How surely a title says that its column holds the polymers."""

    NOTHING = 0
    PERHAPS = 1  # "material", "sample", "unit 1"
    POLYMERS = 2  # "polymer", "SMILES", "repeat unit"


class ShareTitle(NamedTuple):
    """The words of a title that names a comonomer's share, such as "mol% of B".

    Attributes
    ----------
    key : tuple of str
        The words that say whose share it is: ("b",).
    kind : tuple of str
        The remaining words: ("mol", "%", "of").
    is_explicit : bool
        Whether the title has a word such as "fraction", and not only a symbol such as "%".
    """

    key: tuple[str, ...]
    kind: tuple[str, ...]
    is_explicit: bool


@lru_cache(maxsize=50_000)
def words_of(title: str) -> tuple[str, ...]:
    """Split a title into lower-case words: "fracB (wt%)" gives frac, b, wt and %."""
    title = title[:_LONGEST]
    for pattern, plain in _RESPELLINGS.items():
        title = re.sub(pattern, plain, title)
    return tuple(map(str.casefold, _WORD.findall(title)))


def mark_of(title: str) -> str:
    """Return the number or letter in a title such as "unit 1" or "SMILES_B", or else ""."""
    return next((word for word in reversed(words_of(title)) if _MARK.fullmatch(word)), "")


def stem_of(title: str) -> tuple[str, ...]:
    """Return a title's words without its `mark_of`, so that "unit 1" and "unit 2" are equal."""
    return tuple(word for word in words_of(title) if word != mark_of(title))


@lru_cache(maxsize=50_000)
def holds(title: str) -> Holds:
    """Decide how surely `title` says that its column holds the polymers."""
    words = set(stem_of(title))
    if words & _POLYMER and words <= _POLYMER | _BESIDE_POLYMER:
        return Holds.POLYMERS
    is_known = bool(words) and words <= _POLYMER | _BESIDE_POLYMER | _LABEL | _MATERIAL
    return Holds.PERHAPS if is_known or "smiles" in words or says_monomer(title) else Holds.NOTHING


def step_growth_role(title: str) -> tuple[str, ...]:
    """Return the words by which a title such as "diol 2 SMILES" names a part in step growth."""
    role = tuple(word for word in words_of(title) if word in _IN_STEP_GROWTH)
    return (*role, mark_of(title)) if role and says_monomer(title) else ()


def says_monomer(title: str) -> bool:
    """Return whether a title says that its column holds monomers, as "diol" and "monomer 2" do."""
    words, kinds = set(stem_of(title)), _MONOMER | _IN_STEP_GROWTH
    return bool(words & kinds) and words <= kinds | _BESIDE_MONOMER | _LABEL


def is_label(title: str) -> bool:
    """Return whether a title says that its column only names the rows, as "ID" does."""
    return bool(words := set(words_of(title))) and words <= _LABEL


def is_common_title(title: str) -> bool:
    """Return whether `title` is a usual column title, such as "polymer" or "notes"."""
    return bool(holds(title)) or (bool(words := set(words_of(title))) and words <= _REMARK)


def names_property(title: str) -> bool:
    """Return whether a title names a property that polymer labs often measure, such as Tg."""
    words = set(words_of(title))
    return not _PROPERTY.isdisjoint(words) and _ABOUT_VALUE.isdisjoint(words)


def is_other_substance(title: str) -> bool:
    """Return whether a title names something other than the polymer, such as a solvent."""
    return not _OTHER_SUBSTANCE.isdisjoint(words_of(title))


def share_title(title: str) -> ShareTitle | None:
    """Parse the title of a column of shares, or return None if `title` is not one."""
    words = words_of(title)
    # "mol wt" is a molar mass.
    if (_SHARE | _SYMBOL).isdisjoint(words) or len(bases_in(title)) > 1:
        return None
    key = tuple(word for word in words if word not in _BESIDE_SHARE)
    kind = tuple(word for word in words if word in _BESIDE_SHARE)
    return ShareTitle(key, kind, not _SHARE.isdisjoint(words))


def is_ratio_title(title: str) -> bool:
    """Return whether a title such as "molar ratio" heads shares, and names no comonomer."""
    kinds = {"ratio", "ratios", "composition", "distribution", "shares"}
    words = set(words_of(title))
    return bool(words & kinds) and words <= kinds | _BESIDE_SHARE | _MONOMER | {"copolymer"}


def bases_in(text: str) -> set[str]:
    """Return which of "mole", "weight" and "volume" a title or a unit names."""
    return {basis for basis, words in _BASES.items() if not words.isdisjoint(words_of(text))}


def says_percent(text: str) -> bool:
    """Return whether a title or a unit has % or a word for it."""
    return not {"%", "percent", "percentage", "pct"}.isdisjoint(words_of(text))


def names_comonomer(title: str) -> bool:
    """Return whether a title is a polymer or a monomer. "pct" is rather percent than PCT."""
    return title.casefold() not in _SHARE and looks_like_polymer(title)


def split_comonomer(title: str) -> tuple[str, str]:
    """Split a title such as "PS (wt%)" into the comonomer's name and the rest.

    A title that names no share is returned whole, with "" as the rest.
    """
    if names_comonomer(title):
        return title, ""
    title = unicodedata.normalize("NFKC", title)
    if share_title(title) is None:  # but the letters of a name such as V2 may hide the share
        found = re.fullmatch(r"(\S+) ?(\([^()]*%\))", title)
        return (found[1], found[2]) if found and share_title(found[2]) else (title, "")
    if (symbol := re.fullmatch(r"([xfw]) ?\((.+)\)", title)) and looks_like_polymer(symbol[2]):
        return symbol[2], symbol[1]
    return _DECORATION.sub("", title).strip(" _,"), " ".join(_DECORATION.findall(title))
