"""The code that tells which notation a text is in, and hands it to that notation's reader."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.smiles import (
    ALPHABET,
    MAX_ATOMS,
    MAX_CHARACTERS,
    NEITHER,
    mark_implicit_ends,
    read_smiles,
)
from polyloop.polymer.copolymer.architecture import Architecture
from polyloop.polymer.copolymer.comonomer import read_comonomer
from polyloop.polymer.copolymer.copolymer import check_count
from polyloop.polymer.ladder.ladder import Ladder
from polyloop.polymer.ladder.oligomer import LADDER_MARKER
from polyloop.polymer.naming import polymers
from polyloop.polymer.naming.hints import hint_for
from polyloop.polymer.naming.monomer_names import is_listed_monomer, monomer_named
from polyloop.polymer.naming.polymer_names import CONNECTIVE, inside_poly, is_bracketed
from polyloop.polymer.notation import drawings
from polyloop.polymer.notation.bigsmiles import BigSmiles, read_bigsmiles
from polyloop.polymer.notation.composition import combine, is_composition, split_composition
from polyloop.polymer.notation.named import may_be_name, read_name, split_tacticity
from polyloop.polymer.notation.options import PLAIN, Notation
from polyloop.polymer.notation.unmarked import (
    has_foreign_letter,
    is_molecule,
    quoted_smiles,
    with_ends_for_stand_ins,
)
from polyloop.polymer.notation.weighted import read_weighted
from polyloop.polymer.polymerization.mechanism import Request, split_request
from polyloop.polymer.polymerization.monomer import Monomer, read_monomer, split_molecules
from polyloop.polymer.polymerization.recipe import Ingredient
from polyloop.polymer.structure import Homopolymer, Structure

MAX_DRAWING = 500_000  # characters in a molfile
MAX_NESTING = 8  # of names and compositions within each other

# What a text that is no composition stands for: a unit's SMILES, monomers, or a whole polymer.
Meaning = str | tuple[Monomer, ...] | Structure


def split_length(text: str) -> tuple[str, str]:
    """Split `polymer~Xn` or "PEG 400" into the polymer and its degree of polymerization, or ""."""
    polymer, _, length = text.partition("~")
    if not length and "*" not in text and (grade := polymers.split_molar_mass(text)):
        return grade[0], f"{grade[1]:.4g}"
    return polymer.rstrip(), length.strip()


def stated_length(text: str) -> str:
    """Return the degree of polymerization that a polymer's text states, or "" if it states none."""
    with suppress(PolymerError):
        text = drawings.plain_text(text)
    polymer, length = split_length(text)
    if not length and "}" in polymer and "|" in polymer and len(text) <= MAX_CHARACTERS:
        with suppress(PolymerError):
            found = read_whole_bigsmiles(polymer)
            return f"{found.length:.6g}" if found and found.length else ""
    return length


def read_structure(text: str, notation: Notation = PLAIN) -> Structure:
    """Read a polymer in any notation, or raise a `PolymerError` that says what is wrong.

    A trailing `~Xn` is checked, but is no part of the structure.
    """
    if len(text) <= MAX_DRAWING:
        text = drawings.plain_text(text)
    if len(text) > MAX_CHARACTERS:
        raise PolymerError(
            f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}"
        )
    text, length = (text, "") if text in notation.names else split_length(text)
    if length and not re.fullmatch(r"[1-9]\d{0,20}(?:\.\d*)?(?:[eE]\+?\d\d?)?", length):
        raise PolymerError(
            f"{shorten(length)} after ~ must be a degree of polymerization, of 1 or more"
        )
    return _read(text, notation)


def _read(text: str, notation: Notation) -> Structure:
    """Read a text that states no chain length."""
    if not (_is_poly(text) or text in notation.names):
        if "{" in text:
            if found := read_whole_bigsmiles(text):
                return found.structure
        elif "|" in text and " |" not in text:
            return read_weighted(text)
        if is_composition(text):
            return _read_composition(text, notation)
    meaning = _meaning(text, notation, notation.monomers)
    if isinstance(meaning, str):
        return Ladder.read(meaning) if LADDER_MARKER.search(meaning) else Homopolymer.read(meaning)
    return _polymerized(meaning, notation.request) if isinstance(meaning, tuple) else meaning


def _is_poly(text: str) -> bool:
    return text[:1] in "pP" and is_bracketed(text)


def _polymerized(monomers: tuple[Monomer, ...], request: Request) -> Structure:
    """Return the polymer of one monomer, or of a pair that needs no shares."""
    return combine([(None, each.name) for each in monomers], monomers, request, Architecture())


def read_whole_bigsmiles(text: str) -> BigSmiles | None:
    """Read a text that is one BigSMILES string, with or without an architecture before it.

    Return None for a composition such as `30% {...} + 70% {...}`, whose braces are its comonomers.
    """
    if not is_composition(text):
        return read_bigsmiles(text)
    words, ((amount, unit), *others) = split_composition(text)
    if amount or others:
        return None
    return read_bigsmiles(unit, Architecture.read(split_request(words)[1]))


def _read_composition(text: str, notation: Notation) -> Structure:
    """Read each term of a composition, and then combine them."""
    words, terms = split_composition(text)
    request, words = split_request(words)
    rule = Architecture.read(words)
    if request:
        notation = _within(notation, request=request)
    if len(terms) == 1 and not words and not terms[0][0]:  # only a mechanism is given
        return _read(terms[0][1], _within(notation, monomers=not notation.implicit_ends))
    check_count(len(terms))
    parts = []
    for _, unit in terms:
        try:
            parts.append(read_ingredient(unit, notation))
        except PolymerError as error:
            where = f"in the comonomer {shorten(unit)}, " if len(terms) > 1 or words else ""
            raise PolymerError(f"{where}{error}") from None
    return combine(terms, parts, notation.request, rule)


@lru_cache(maxsize=5_000)
def read_ingredient(text: str, notation: Notation) -> Ingredient:
    """Read one term of a composition, which is a monomer or a single two-ended unit."""
    meaning: Meaning
    if "{" in text and not _is_poly(text):
        meaning, length = read_bigsmiles(text)
        if length and meaning.unit_smiles:
            raise PolymerError("a comonomer has no molar mass; write blocks as one BigSMILES")
    elif drawings.is_drawing(text):
        meaning = _meaning(drawings.plain_text(text), notation, as_monomer=True)
    elif text not in notation.names and (grade := polymers.split_molar_mass(text)):
        if grade[1] > MAX_ATOMS:
            raise PolymerError(f"the diol has more heavy atoms than the limit of {MAX_ATOMS:,}")
        return read_monomer("O" + polymers.entry_of(grade[0])["diol_unit"] * round(grade[1]), text)
    else:
        meaning = _meaning(text, notation, not notation.implicit_ends)
    if isinstance(meaning, tuple):
        if len(meaning) == 1:
            return meaning[0]
        meaning = _polymerized(meaning, notation.request)
    smiles = meaning if isinstance(meaning, str) else meaning.unit_smiles
    if smiles is None or LADDER_MARKER.search(smiles):
        kind = "ladder" if isinstance(meaning, str) else meaning.kind
        raise PolymerError(f"a {kind} cannot be a comonomer")
    return read_comonomer(smiles)


def _within(notation: Notation, **changes: object) -> Notation:
    """Return the notation for a text that lies within another, or refuse too deep a nesting."""
    if notation.depth >= MAX_NESTING:
        raise PolymerError(f"names lie within names more deeply than the limit of {MAX_NESTING}")
    return replace(notation, depth=notation.depth + 1, **changes)  # type: ignore[arg-type]


def _meaning(text: str, notation: Notation, as_monomer: bool) -> Meaning:
    """Tell what a name or a SMILES stands for. With `as_monomer`, so does a SMILES without ends.

    A SMILES that is nothing else is returned as it is, for its reader to accept or refuse.
    """
    if own := notation.names.get(text):
        return _monomers(own, text) if notation.names.monomer(text) else read_structure(own)
    has_ends = "*" in text or LADDER_MARKER.search(text)
    if has_ends and not (_is_poly(text) or (" " in text and split_tacticity(text))):
        return text
    if not text:
        raise PolymerError("no polymer is given")
    if text.endswith(drawings.NO_ENDS):
        smiles = text.removesuffix(drawings.NO_ENDS)
        if not (as_monomer or notation.depth):
            raise PolymerError(
                "a drawing or an RDKit molecule must have stars (*) or repeat brackets at the "
                "ends of its unit; if it is a monomer, say `monomers=True`"
            )
        return _monomers(smiles)
    if as_monomer and (listed := quoted_smiles(text)):
        return _monomers(".".join(listed))
    if not _is_poly(text) and (marked := with_ends_for_stand_ins(text)):
        return marked
    if may_be_name(text):
        is_word = has_foreign_letter(text) or text[0].isdigit()
        if (found := _named(text, notation, is_word)) is not None:
            return found
        if is_word:
            raise PolymerError(f"{NEITHER}; {hint_for(text, notation.names)}")
    if as_monomer:
        return _monomers(text)
    if notation.implicit_ends:
        return mark_implicit_ends(text)
    _refuse_with_both_readings(text)
    return text


def _monomers(smiles: str, name: str = "") -> tuple[Monomer, ...]:
    """Read the monomers of a SMILES, which has dots between them if they are several."""
    each = split_molecules(smiles)
    check_count(len(each))
    return tuple(read_monomer(one, name * (len(each) == 1)) for one in each)


def _named(text: str, notation: Notation, is_word: bool) -> Meaning | None:
    """Look a text up as a name, or return None. Unless it `is_word`, only the lists are asked."""
    is_listed = polymers.is_listed(text)
    if is_listed and not notation.request:
        return polymers.smiles_of(text)
    if not is_listed and _is_poly(text):
        inner = inside_poly(text) or ""
        is_smiles = "*" in inner or (ALPHABET.fullmatch(inner) and not has_foreign_letter(inner))
        if len(split_composition(inner)[1]) > 1 or (is_smiles and not CONNECTIVE.search(inner)):
            return _read(inner, _within(notation, implicit_ends=False, monomers=True))
    if is_listed or not is_listed_monomer(text, notation.names):
        within = _within(notation, implicit_ends=False, monomers=True)
        if found := read_name(text, notation, lambda each: _read(each, within)):
            return found
        if not is_word or inside_poly(text) is not None:
            return None
    smiles = monomer_named(text, notation.names)
    return _monomers(smiles, text) if smiles else None


def _refuse_with_both_readings(smiles: str) -> None:
    """Refuse a lone SMILES without ends that would polymerize, and show what it could be."""
    try:
        unit = is_molecule(smiles) and _polymerized(_monomers(smiles), Request()).unit_smiles
    except PolymerError:
        return
    if unit:
        other = ""
        with suppress(PolymerError):
            read_smiles(marked := mark_implicit_ends(smiles))
            other = f". If it is a repeat unit, write {shorten(marked)}"
        raise PolymerError(
            f"no ends are marked; if it is a monomer, whose unit is {shorten(unit)}, "
            f"write poly(...) around it or say `monomers=True`{other}"
        )
