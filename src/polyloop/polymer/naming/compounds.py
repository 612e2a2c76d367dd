"""The model-labelled lists of monomers, solvents and additives, by name, abbreviation or CAS."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_LONGEST = 120  # characters in a name
_SHORTEST_IN_ANY_CASE = 3  # characters in an abbreviation
_MARKS = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys("′’‘ʹʼ´`", "'"))
_GREEK = str.maketrans("αβγδεɛω", "abgdeew")
_PREFIXES = re.compile("(alpha|beta|gamma|delta|epsilon|ortho|meta|para|tert|sec|iso)|omega")
_PUNCTUATION = re.compile(r"[\s()\[\]{},-]+")
_BETWEEN_DIGITS = re.compile(rf"(?<=\d){_PUNCTUATION.pattern}(?=\d)")
_INNER_HYPHEN = re.compile(r"(?<=[\w'])[ -](?=[^\W\d])|(?<=[^\W\d])[ -](?=\d)")
# In 4,4'-oxydianiline the prime can be left out, but in 3,4'-oxydianiline it cannot.
_IDLE_PRIME = re.compile(r"\b(\d|n), ?\1'")


@dataclass(frozen=True)
class Compound:
    """A listed monomer, solvent, salt or plasticizer.

    `name` is its usual name, and `cas` is "" if no CAS number is listed. `bio_based` says whether
    an established route makes it wholly or mostly from biomass. `family` is a plural, such as
    "diols".
    """

    name: str
    smiles: str
    abbreviations: tuple[str, ...]
    cas: str
    bio_based: bool
    family: str


def monomers() -> tuple[Compound, ...]:
    """Return the listed monomers, family by family."""
    return _listed("monomers").compounds


def solvents() -> tuple[Compound, ...]:
    """Return the listed solvents, family by family."""
    return _listed("solvents").compounds


def find_monomer(text: str) -> Compound | None:
    """Return the listed monomer with this name, abbreviation or CAS number, or else None.

    >>> find_monomer("MMA").name
    'methyl methacrylate'
    """
    return _listed("monomers").look_up(text).compound


def find_solvent(text: str) -> Compound | None:
    """Return the listed solvent with this name, abbreviation or CAS number, or else None.

    >>> find_solvent("67-66-3").name
    'chloroform'
    """
    return _listed("solvents").look_up(text).compound


def find_additive(text: str) -> Compound | None:
    """Return the listed salt or plasticizer with this name, abbreviation or CAS number, or None.

    >>> find_additive("LiClO4").name
    'lithium perchlorate'
    """
    return _listed("additives").look_up(text).compound


def small_molecule_names() -> list[str]:
    """Return the names and abbreviations of the listed solvents, salts and plasticizers."""
    listed = (*solvents(), *_listed("additives").compounds)
    return [name for each in listed for name in (each.name, *each.abbreviations[:1])]


def ambiguity(text: str) -> str:
    """Return the meanings, in words, of a text that stands for several monomers, or else "".

    >>> ambiguity("BD")
    '1,3-butadiene or 1,4-butanediol'
    """
    return _listed("monomers").look_up(text).ambiguity


def assumed_monomer(text: str) -> str:
    """Return the usual name of the monomer that a loose name is taken to mean, or else "".

    >>> assumed_monomer("AA"), assumed_monomer("MMA")
    ('acrylic acid', '')
    """
    meaning = _listed("monomers").look_up(text)
    return meaning.compound.name if meaning.compound and meaning.is_loose else ""


def monomer_spellings() -> dict[str, str]:
    """Return every full name of a listed monomer with its SMILES, for hints on spelling."""
    return dict(_listed("monomers").spellings)


def plain_marks(text: str) -> str:
    """Return `text` with every dash as "-", every prime as "'" and subscripts as plain digits."""
    return unicodedata.normalize("NFKC", text.translate(_MARKS)).strip()


def _name_key(text: str) -> str:
    """Reduce a full name to what all its spellings share, with prefixes as single letters."""
    name = _IDLE_PRIME.sub(r"\1,\1", text.casefold().translate(_GREEK).replace("sulph", "sulf"))
    # Two marks have a meaning: 1,2- is not 12-, and (-)-lactide is not lactide.
    name = _PUNCTUATION.sub("", _BETWEEN_DIGITS.sub(";", name).replace("(-)", "minus"))
    return _PREFIXES.sub(lambda word: (word[1] or "w")[0], name)


def _abbreviation_key(text: str) -> str:
    """Reduce an abbreviation to what all its spellings share, which includes its case."""
    return _INNER_HYPHEN.sub("", _IDLE_PRIME.sub(r"\1,\1", text))


@dataclass(frozen=True)
class _Meaning:
    """What a text stands for: one compound, several that are given in words, or nothing."""

    compound: Compound | None = None
    is_loose: bool = False
    ambiguity: str = ""


class _CompoundList:
    """The compounds of one file, indexed by every text that stands for them."""

    def __init__(self, path: Path) -> None:
        contents = tomllib.loads(path.read_text("utf-8"))
        self.spellings: dict[str, str] = {}
        self._names: dict[str, _Meaning] = {}
        self._abbreviations: dict[str, _Meaning] = {}
        compounds = []
        for family, entries in contents["families"].items():
            for entry in entries:
                names, short, cas = entry["names"], tuple(entry["abbreviations"]), entry["cas"]
                compound = Compound(
                    names[0], entry["smiles"], short, cas, entry["bio_based"], family
                )
                compounds.append(compound)
                self.spellings |= dict.fromkeys(names, compound.smiles)
                loose = entry.get("loosely", ())
                for name in filter(None, [*names, cas]):
                    self._names[_name_key(name)] = _Meaning(compound, name in loose)
                for name in short:
                    self._abbreviations[_abbreviation_key(name)] = _Meaning(compound, name in loose)
        self.compounds = tuple(compounds)
        for name, words in contents.get("ambiguous", {}).items():
            if name.islower():
                self._names[_name_key(name)] = _Meaning(ambiguity=words)
            else:
                self._abbreviations[_abbreviation_key(name)] = _Meaning(ambiguity=words)
        self._any_case: dict[str, _Meaning] = {}
        for key, meaning in self._abbreviations.items():
            # In capitals, an abbreviation such as PhMI would be taken for a polymer's.
            if len(key) >= _SHORTEST_IN_ANY_CASE and not re.match("P[a-z]", key):
                folded = key.casefold()
                self._any_case[folded] = _either(self._any_case.get(folded, meaning), meaning)

    def look_up(self, text: str) -> _Meaning:
        """Return what `text` stands for in this list."""
        if len(text) > _LONGEST:
            return _Meaning()
        text = plain_marks(text)
        short = _abbreviation_key(text)
        return (
            self._abbreviations.get(short)
            or self._any_case.get(short.casefold())
            or self._names.get(_name_key(text), _Meaning())
        )


def _either(first: _Meaning, second: _Meaning) -> _Meaning:
    """Return the meaning of a text that fits two abbreviations, as "man" fits MAN and MAn."""
    if not second.compound:
        return second
    if not first.compound:
        return first
    if first.compound == second.compound:
        return _Meaning(first.compound, first.is_loose or second.is_loose)
    return _Meaning(ambiguity=f"{first.compound.name} or {second.compound.name}")


@cache
def _listed(kind: str) -> _CompoundList:
    """Return the list of "monomers", "solvents" or "additives", which is read on first use."""
    return _CompoundList(Path(__file__).with_name(f"{kind}.toml"))
