"""Checking a lab's own names, and turning what each stands for into a structure."""

from collections.abc import Mapping
from functools import lru_cache

from polyloop.errors import PolyloopError, PolymerError, shorten
from polyloop.polymer.naming import polymers
from polyloop.polymer.naming.lab_names import NO_NAMES, LabNames
from polyloop.polymer.naming.monomer_names import is_listed_monomer, monomer_named
from polyloop.polymer.notation import drawings
from polyloop.polymer.notation.options import Notation
from polyloop.polymer.notation.reading import read_structure, stated_length
from polyloop.polymer.notation.unmarked import looks_like_molecule, with_ends_for_stand_ins
from polyloop.polymer.polymerization.monomer import read_monomer, split_molecules

MAX_NAMES = 20_000


def lab_names(given: Mapping[str, str] | None) -> LabNames:
    """Return `given` with a structure for each name, or raise an error that names a bad entry.

    A name may stand for a monomer, or for a polymer whose text uses the monomers' names.
    """
    if isinstance(given, LabNames):
        return given
    if given is None:
        return NO_NAMES
    if not isinstance(given, Mapping):
        raise PolyloopError("Here `names` must map each name to its monomer or polymer.")
    if len(given) > MAX_NAMES:
        raise PolyloopError(f"`names` has {len(given):,} names; the limit is {MAX_NAMES:,}.")
    entries = ((str(name).strip(), drawings.text_of(each).strip()) for name, each in given.items())
    return _resolved(tuple(entries))


@lru_cache(maxsize=16)
def _resolved(entries: tuple[tuple[str, str], ...]) -> LabNames:
    found: dict[str, str] = {}
    name = ""
    try:
        for name, text in entries:
            if not name or any(mark in name for mark in ("*", "~", " + ")):
                raise PolymerError("a name cannot be empty, or have *, ~ or + in it")
            if smiles := _monomer_smiles(text):
                found[name] = smiles
        notation = Notation(names=LabNames(found))
        for name, text in entries:
            if name not in found:
                if stated_length(text):
                    raise PolymerError("a name stands for a structure, without a chain length")
                found[name] = read_structure(text, notation).units_in_words()
    except PolymerError as error:
        raise PolyloopError(f"For the name {shorten(name)}, {error}.") from None
    return LabNames(found)


def _monomer_smiles(text: str) -> str | None:
    """Return the SMILES of a monomer that is given as that, as a drawing or by a known name."""
    text = drawings.plain_text(text).removesuffix(drawings.NO_ENDS)
    if "*" in text or polymers.is_listed(text) or with_ends_for_stand_ins(text):
        return None
    is_smiles = looks_like_molecule(text) and not is_listed_monomer(text, NO_NAMES)
    smiles = text if is_smiles else monomer_named(text, NO_NAMES)
    for each in split_molecules(smiles) if smiles else ():
        read_monomer(each)
    return smiles
