"""The code that tells which notation a text is in, and hands it to that notation's reader."""

import re
from contextlib import suppress
from functools import partial

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.smiles import (
    ALPHABET,
    MAX_CHARACTERS,
    NEITHER,
    lone_metals,
    mark_implicit_ends,
)
from polyloop.polymer.copolymer.architecture import Architecture
from polyloop.polymer.copolymer.comonomer import read_comonomer
from polyloop.polymer.ladder.ladder import Ladder
from polyloop.polymer.ladder.oligomer import LADDER_MARKER
from polyloop.polymer.naming import polymers as names
from polyloop.polymer.notation import drawings
from polyloop.polymer.notation.bigsmiles import BigSmiles, read_bigsmiles, states_composition
from polyloop.polymer.notation.composition import (
    is_composition,
    read_composition,
    split_composition,
)
from polyloop.polymer.notation.weighted import read_weighted
from polyloop.polymer.structure import Homopolymer, Structure

# Elements that other programs put at the ends of a unit. Of two, the earlier here is the head.
STAND_INS = ("Ce", "Th", "Lr", "Cu", "Au", "At", "Fr", "Cs", "Rb", "Xe", "Rn", "U")

_STAND_IN = re.compile(rf"\[({'|'.join(STAND_INS)})\]")
_BIGSMILES = re.compile(
    r"[^{},;\s]*\{(?:[^{}$<>]*[$<>].*|[A-Z][\w()=#,]*)\}(?:\|[^|;\t]*\|)?[^{},;\s]*"
)
_WEIGHTED = re.compile(r"[^|,;\s]*\*[^|,;\s]*\|[^,;\s]*")
_NO_SMILES_LETTER = re.compile(r"(?<![CB])[lr]|[^\W\d_BCNOPSFIHbcnopslr]")


def split_length(text: str) -> tuple[str, str]:
    """Split `polymer~Xn` into the polymer and its degree of polymerization, or "" for none."""
    polymer, _, length = text.partition("~")
    return polymer.rstrip(), length.strip()


def stated_length(text: str) -> str:
    """Return the degree of polymerization, as text, from `~Xn` or G-BigSMILES' molar masses.

    Return "" if the text states none.
    """
    polymer, length = split_length(text)
    if not length and "}" in polymer and "|" in polymer and len(text) <= MAX_CHARACTERS:
        with suppress(PolymerError):
            found = _read_bigsmiles(polymer)
            return f"{found.length:.6g}" if found and found.length else ""
    return length


def read_structure(text: str, implicit_ends: bool) -> Structure:
    """Read a polymer in any notation, or raise a `PolymerError` that says what is wrong.

    With `implicit_ends`, a SMILES with no end markers is joined at its first and last main-chain
    atoms. A trailing `~Xn` is checked, but is no part of the structure.
    """
    if len(text) > MAX_CHARACTERS:
        raise PolymerError(
            f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}"
        )
    if drawings.is_drawing(text):
        text = drawings.plain_text(text)
    if drawings.NO_ENDS in text:
        raise PolymerError(
            "an RDKit molecule must be one repeat unit, with dummy atoms (*) at its ends "
            "and no repeat brackets inside it"
        )
    text, length = split_length(text)
    if length and not re.fullmatch(r"[1-9]\d{0,20}(?:\.\d*)?(?:[eE]\+?\d\d?)?", length):
        raise PolymerError(
            f"{shorten(length)} after ~ must be a degree of polymerization, of 1 or more"
        )
    if "{" in text:
        if found := _read_bigsmiles(text):
            return found.structure
    elif "|" in text and " |" not in text:
        return read_weighted(text)
    if is_composition(text):
        return read_composition(text, partial(_comonomer_smiles, implicit_ends=implicit_ends))
    smiles = _smiles(text, implicit_ends)
    return Ladder.read(smiles) if LADDER_MARKER.search(smiles) else Homopolymer.read(smiles)


def _read_bigsmiles(text: str) -> BigSmiles | None:
    """Read a text that is one BigSMILES string, with or without an architecture before it.

    Return None for a composition such as `30% {...} + 70% {...}`, whose braces are its comonomers.
    """
    if not is_composition(text):
        return read_bigsmiles(text)
    words, ((amount, unit), *others) = split_composition(text)
    return None if amount or others else read_bigsmiles(unit, Architecture.read(words))


def has_blocks(text: str) -> bool:
    """Return whether `text` is one BigSMILES string with several stochastic objects."""
    return text.count("{") > 1 and len(split_composition(text)[1]) == 1


def assumptions(text: str) -> list[str]:
    """Return a sentence for the user about each thing that reading `text` takes for granted."""
    if "{" in text:
        equal = not states_composition(text) and _reads_as_copolymer(text)
        return ["BigSMILES that states no composition is taken to have equal shares."] * equal
    text = split_length(text)[0]
    terms = [unit for _, unit in split_composition(text)[1]] if " " in text else [text]
    meanings = ((term, names.assumed_meaning(term)) for term in terms if "*" not in term)
    return [f"'{term}' is taken to be {meaning}." for term, meaning in meanings if meaning]


def _reads_as_copolymer(text: str) -> bool:
    """Return whether `text` is one valid BigSMILES string whose chain has several units."""
    with suppress(PolymerError):
        found = _read_bigsmiles(split_length(text)[0][:MAX_CHARACTERS])
        return found is not None and len(found.structure.chain.units) > 1
    return False


def _comonomer_smiles(text: str, implicit_ends: bool) -> str:
    """Return the SMILES of one term of a composition, which must be a single two-ended unit."""
    if "{" in text:
        structure, length = read_bigsmiles(text)
        if structure.unit_smiles is None:
            raise PolymerError("a copolymer cannot be a comonomer")
        if length:
            raise PolymerError("a comonomer has no molar mass; write blocks as one BigSMILES")
        return structure.unit_smiles
    smiles = _smiles(text, implicit_ends)
    if LADDER_MARKER.search(smiles):
        raise PolymerError("a ladder cannot be a comonomer")
    return smiles


def _smiles(text: str, implicit_ends: bool) -> str:
    """Turn a name, or a SMILES with stand-in atoms or implicit ends, into a marked SMILES.

    Any other SMILES is returned as it is, for its reader to accept or refuse.
    """
    if "*" in text or LADDER_MARKER.search(text):
        return text
    if not text:
        raise PolymerError("no polymer is given")
    if names.is_name(text):
        return names.smiles_of(text)
    if len(ends := _STAND_IN.findall(text)) >= 2:
        smiles = _STAND_IN.sub("[*]", text)
        head_first = STAND_INS.index(ends[0]) <= STAND_INS.index(ends[1])
        return smiles if head_first else read_comonomer(smiles).backward
    if len(ends := _other_stand_ins(text)) == 2:
        return re.sub(rf"\[({'|'.join(ends)})\]", "[*]", text)
    if _NO_SMILES_LETTER.search(re.sub(r"\[[^\[\]]*\]", "", text)):
        hint = names.suggest(text) or " Write its repeat unit, as in *CC(*)C"
        raise PolymerError(f"{NEITHER};{hint[:2].lower()}{hint[2:]}")
    return mark_implicit_ends(text) if implicit_ends else text


def _other_stand_ins(text: str) -> list[str]:
    """Return the symbol of each metal or noble gas atom in a SMILES that can only be an end."""
    mol = _unchecked(text) if "[" in text else None
    return [atom.GetSymbol() for atom in lone_metals(text, mol)] if mol else []


def looks_like_structure(text: str) -> bool:
    """Return whether `text` is meant as a polymer's structure, whether or not it is valid.

    A name alone does not count, but a composition of names does.
    """
    if drawings.is_drawing(text):
        return True
    text = split_length(text)[0][:MAX_CHARACTERS]
    if ALPHABET.fullmatch(text):
        ends = text.count("*") + len(LADDER_MARKER.findall(text) + _STAND_IN.findall(text))
        is_footnote = not any(map(str.isalpha, text))
        return not is_footnote and (ends >= 2 or len(_other_stand_ins(text)) == 2)
    if _BIGSMILES.fullmatch(text) or _WEIGHTED.fullmatch(text):
        return True
    if not is_composition(text):
        return False
    units = [unit for _, unit in split_composition(text)[1]]
    return all(names.is_name(u) or (" " not in u and looks_like_structure(u)) for u in units)


def looks_like_polymer(text: str) -> bool:
    """Return whether `text` is meant as a polymer, by structure or by name."""
    return looks_like_structure(text) or names.is_name(text)


def looks_like_molecule(text: str) -> bool:
    """Return whether `text` parses as a SMILES of two atoms or more, whatever its valences."""
    mol = _unchecked(text)
    return mol is not None and mol.GetNumAtoms() > 1


def is_molecule(text: str) -> bool:
    """Return whether `text` is a SMILES of two atoms or more that is chemically valid.

    Unlike `looks_like_molecule`, this needs RDKit to accept the valences and the aromatic rings.
    """
    with rdBase.BlockLogs():
        return looks_like_molecule(text) and Chem.MolFromSmiles(text) is not None


def _unchecked(text: str) -> Chem.Mol | None:
    """Parse a SMILES without sanitizing it, or return None if it is too long or is no SMILES."""
    if len(text) > MAX_CHARACTERS or not ALPHABET.fullmatch(text):
        return None
    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(text, sanitize=False)
