"""Quick judgements of a text without reading it: whether it is a polymer, and what it assumes."""

import re
from contextlib import suppress
from functools import lru_cache

from polyloop.errors import PolymerError
from polyloop.polymer.chemistry.smiles import ALPHABET, MAX_CHARACTERS
from polyloop.polymer.ladder.oligomer import LADDER_MARKER
from polyloop.polymer.naming import compounds, polymers
from polyloop.polymer.naming.lab_names import NO_NAMES, LabNames
from polyloop.polymer.naming.polymer_names import CONNECTIVE, LONGEST
from polyloop.polymer.notation import drawings
from polyloop.polymer.notation.bigsmiles import states_composition
from polyloop.polymer.notation.composition import is_composition, split_composition
from polyloop.polymer.notation.named import is_name, split_tacticity
from polyloop.polymer.notation.options import Notation
from polyloop.polymer.notation.reading import read_whole_bigsmiles, split_length
from polyloop.polymer.notation.unmarked import (
    STAND_IN,
    has_foreign_letter,
    looks_like_molecule,
    other_stand_ins,
)
from polyloop.polymer.polymerization.mechanism import split_request

_BIGSMILES = re.compile(
    r"[^{},;\s]*\{(?:[^{}$<>]*[$<>].*|[A-Z][\w()=#,]*)\}(?:\|[^|;\t]*\|)?[^{},;\s]*"
)
_WEIGHTED = re.compile(r"[^|,;\s]*\*[^|,;\s]*\|[^,;\s]*")
_AROUND_PART = re.compile(r"(?i)^(?:poly|p(?=[(\[]))?[ (\[]*|[)\]]+(?: .*\d[:/]\d.*)?$")


def looks_like_structure(text: str) -> bool:
    """Return whether `text` is meant as a polymer's structure, whether or not it is valid.

    A name alone does not count, but a composition of names does.
    """
    if drawings.is_drawing(text):
        return True
    text = split_length(text)[0][:MAX_CHARACTERS]
    if ALPHABET.fullmatch(text) and not is_composition(text):
        ends = text.count("*") + len(LADDER_MARKER.findall(text) + STAND_IN.findall(text))
        is_footnote = not any(map(str.isalpha, text))
        return not is_footnote and (ends >= 2 or len(other_stand_ins(text)) == 2)
    if _BIGSMILES.fullmatch(text) or _WEIGHTED.fullmatch(text):
        return True
    if not is_composition(text):
        return False
    units = [unit for _, unit in split_composition(text)[1]]
    is_recipe = len(units) > 1
    return all(
        is_name(unit)
        or (" " not in unit and looks_like_structure(unit))
        or (is_recipe and looks_like_molecule(unit))
        for unit in units
    )


def looks_like_polymer(text: str) -> bool:
    """Return whether `text` is meant as a polymer, by its structure, name or monomer's name."""
    return looks_like_structure(text) or is_name(text)


def has_blocks(text: str) -> bool:
    """Return whether `text` is one BigSMILES string with several stochastic objects."""
    return text.count("{") > 1 and len(split_composition(text)[1]) == 1


def _terms(text: str) -> list[str]:
    """Return the terms of a composition without their amounts, or else the one polymer."""
    text = split_length(text)[0]
    return [unit for _, unit in split_composition(text)[1]] if is_composition(text) else [text]


def is_built(text: str, notation: Notation) -> bool:
    """Return whether a polymer's units come from monomers or from rules, so that they are news.

    They are not if `text` shows them, or has only names that are listed with their units.
    """
    if " " not in text and "*" in text and not (notation.names or is_composition(text)):
        return False
    if drawings.is_drawing(text) and not text.endswith(drawings.NO_ENDS):
        return False
    if " " in text and split_request(split_composition(text)[0])[0]:
        return True

    def is_shown(term: str) -> bool:
        if term in notation.names:
            return False
        if polymers.is_listed(term):
            return True
        if split_tacticity(term):
            return False
        if notation.implicit_ends and not (has_foreign_letter(term) or is_name(term)):
            return True
        return "*" in term or (looks_like_structure(term) and not term.endswith(drawings.NO_ENDS))

    return not all(map(is_shown, _terms(text)))


def depends_on_options(text: str, notation: Notation) -> bool:
    """Return whether a text that `notation` reads may be refused or misread without it."""
    if notation.names and is_built(text, notation):
        return True
    if notation.implicit_ends:
        return not all(map(looks_like_polymer, _terms(text)))
    return text.endswith(drawings.NO_ENDS) or not (is_composition(text) or looks_like_polymer(text))


def assumptions(text: str, own: LabNames = NO_NAMES) -> list[str]:
    """Return a sentence for the user about each thing that reading `text` takes for granted."""
    if drawings.is_drawing(text):
        return []
    if "{" in text:
        equal = not states_composition(text) and _reads_as_copolymer(text)
        return ["BigSMILES that states no composition is taken to have equal shares."] * equal
    terms = [t for t in _terms(text) if "*" not in t and len(t) <= LONGEST and t not in own]
    return list(dict.fromkeys(each for term in terms for each in _assumed_of(term, own)))


@lru_cache(maxsize=5_000)
def _assumed_of(term: str, own: LabNames) -> list[str]:
    meanings = {term: polymers.assumed_meaning(term)}
    if not polymers.is_listed(term):
        for part in (term, *(_AROUND_PART.sub("", each) for each in CONNECTIVE.split(term)[::2])):
            meanings[part] = "" if part in own else compounds.assumed_monomer(part)
    return [f"'{part}' is taken to be {meaning}." for part, meaning in meanings.items() if meaning]


def _reads_as_copolymer(text: str) -> bool:
    """Return whether `text` is one valid BigSMILES string whose chain has several units."""
    with suppress(PolymerError):
        found = read_whole_bigsmiles(split_length(text)[0][:MAX_CHARACTERS])
        return found is not None and len(found.structure.chain.units) > 1
    return False
