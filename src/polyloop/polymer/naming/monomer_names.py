"""Finding a monomer by its name, from the surest source to the least sure."""

from functools import lru_cache

from polyloop.errors import PolymerError
from polyloop.polymer.naming import compounds
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.naming.lookup import look_up
from polyloop.polymer.naming.systematic import monomer_smiles


def is_listed_monomer(name: str, own: LabNames) -> bool:
    """Return whether the lab or the list has this monomer, even by an ambiguous name."""
    return bool(own.monomer(name) or compounds.find_monomer(name) or compounds.ambiguity(name))


@lru_cache(maxsize=20_000)
def monomer_named(name: str, own: LabNames, with_extra: bool = True) -> str | None:
    """Return a monomer's SMILES from the lab's names, the list, the rules or the `names` extra.

    Return None for an unknown name, and refuse an ambiguous one.
    """
    if name in own:
        return own.monomer(name)
    if meanings := compounds.ambiguity(name):
        raise PolymerError(f"'{name}' is ambiguous; it may mean {meanings}")
    if listed := compounds.find_monomer(name):
        return listed.smiles
    return monomer_smiles(name) or (look_up(name) if with_extra else None)
