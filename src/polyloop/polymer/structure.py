"""What a notation is read into, and the plainest case of it."""

from dataclasses import dataclass
from typing import Protocol

from polyloop.polymer.chain import Chain
from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import read_smiles
from polyloop.polymer.chemistry.splice import with_single_ends
from polyloop.polymer.unit import Unit


class Structure(Protocol):
    """A homopolymer, a copolymer or a ladder."""

    @property
    def kind(self) -> str: ...

    @property
    def chain(self) -> Chain: ...

    @property
    def heavy_atoms(self) -> float:
        """Of the unit as written; of a copolymer's mean unit."""

    def canonical(self) -> str: ...


@dataclass(frozen=True, eq=False)
class Homopolymer:
    smiles: str
    chain: Chain
    heavy_atoms: float

    kind = "homopolymer"

    @classmethod
    def read(cls, smiles: str) -> "Homopolymer":
        unit = read_smiles(smiles)
        heavy_atoms, unit = unit.mol.GetNumHeavyAtoms(), with_single_ends(unit)
        if unit.end_orders[0] > 1:  # no cut is neutral, so all spellings take the same one
            unit = read_smiles(canonical_chain(unit))
        return cls(smiles, Chain((Unit.of(unit),)), heavy_atoms)

    def canonical(self) -> str:
        return canonical_chain(read_smiles(self.smiles))
