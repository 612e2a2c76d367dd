"""The monomers that a lab has, and the shipped sets of them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from rdkit import Chem

from polyloop.errors import PolyloopError, PolymerError, fold, nearest, shorten
from polyloop.polymer.naming import compounds
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.notation.drawings import is_drawing
from polyloop.polymer.notation.options import PLAIN, notation_for
from polyloop.polymer.notation.reading import read_ingredient
from polyloop.polymer.polymerization.monomer import Monomer

MAX_STOCK = 5_000
_LONG_NAME = 30  # characters; a set's monomer with more goes by its abbreviation
_ACRYLICS = ("acrylates", "methacrylates", "acrylamides")


@dataclass(frozen=True)
class Stocked:
    """One monomer on the shelf. Its shares are percentages of all monomers in a recipe."""

    name: str  # as the user calls it
    text: str  # which reads as this monomer in any recipe, with no option
    least: float = 0  # above 0, every recipe must have it
    most: float = 100
    price: float = math.nan  # for a mass

    @classmethod
    def read(cls, given: str, names: LabNames) -> Stocked:
        """Read a name, a SMILES or a drawing, or raise `PolymerError` if it is not one monomer."""
        found = read_ingredient(given, notation_for(False, True, names))
        if not isinstance(found, Monomer):
            raise PolymerError("it is a polymer or several monomers; give each monomer by itself")
        if given not in names and not (is_drawing(given) or " + " in given):
            return cls(given, compounds.assumed_monomer(given) or given)
        smiles = Chem.MolToSmiles(found.mol) + found.ions
        return cls(given if given in names else smiles, smiles)

    @property
    def monomer(self) -> Monomer:
        """Its molecule and its reactive groups."""
        found = read_ingredient(self.text, PLAIN)
        assert isinstance(found, Monomer)
        return found


@dataclass(frozen=True)
class Stock:
    """Different monomers."""

    items: tuple[Stocked, ...]
    by_weight: bool = False  # whether the least and greatest shares are; otherwise they are by mole
    price_unit: str | None = None  # None if there are no prices

    def __post_init__(self) -> None:
        if not self.items:
            raise PolyloopError("No monomer is given.")
        check_size(len(self.items))


def check_size(monomers: int) -> None:
    """Refuse more than `MAX_STOCK` monomers."""
    if monomers > MAX_STOCK:
        raise PolyloopError(f"There are {monomers:,} monomers; the limit is {MAX_STOCK:,}.")


def structure_of(item: Stocked) -> str:
    """Return a text that all names of one monomer share."""
    return str(Chem.MolToSmiles(item.monomer.mol) + item.monomer.ions)


@cache
def shipped_sets() -> dict[str, list[str]]:
    """List the names in each shipped set. The listed crosslinkers are in none."""
    listed = [each for each in compounds.monomers() if each.family != "crosslinkers"]
    found = {"acrylics": [each.name for each in listed if each.family in _ACRYLICS]}
    found["bio-based"] = [each.name for each in listed if each.bio_based]
    for each in listed:
        found.setdefault(each.family, []).append(each.name)
    return found


def shipped_set(name: str) -> list[str] | None:
    """Return the monomers of the shipped set of this name, or None."""
    sets = {_key(title): names for title, names in shipped_sets().items()}
    return sets.get(_key(name))


def _key(name: str) -> str:
    return "".join(filter(str.isalpha, fold(name)))


def stock_of(given: Iterable[str], names: LabNames) -> Stock:
    """Read monomers and shipped sets. One that is given twice keeps its first name."""
    found = dict[str, Stocked]()
    check_size(len(given := list(given)))
    for text in given:
        for each in (text not in names and shipped_set(text)) or [text]:
            try:
                item = Stocked.read(each, names)
            except PolymerError as error:
                hint = nearest(text, shipped_sets(), 0.8)
                raise PolymerError(
                    f"{shorten(each)} is no monomer: {str(error).rstrip('.')}.{hint}"
                ) from None
            if each != text and len(each) > _LONG_NAME and (listed := compounds.find_monomer(each)):
                item = replace(item, name=min([each, *listed.abbreviations[:1]], key=len))
            found.setdefault(structure_of(item), item)
    return Stock(tuple(found.values()))
