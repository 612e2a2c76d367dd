"""The base class that every notation is read into, and its simplest case, the homopolymer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from polyloop.polymer.chain import Chain, closed_chain
from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import MARKER, read_smiles
from polyloop.polymer.sequence import RepeatSequence


@dataclass(frozen=True, eq=False)
class Structure(ABC):
    """A homopolymer, a copolymer or a ladder, with a method for whatever differs between them."""

    chain: Chain
    heavy_atoms: float  # of the unit as written; for a copolymer, of its mean unit

    kind: ClassVar[str]  # what messages call this kind of structure
    has_fixed_sequence: ClassVar[bool] = True

    @property
    @abstractmethod
    def unit_texts(self) -> list[str]:
        """The text of the one unit as written, or of each comonomer."""

    @property
    def unit_mass(self) -> float:
        """The molar mass of the unit as written, or of a copolymer's mean unit, in g/mol."""
        return self.heavy_atoms * self.chain.mass_per_atom

    @property
    def unit_smiles(self) -> str | None:
        """The SMILES of the repeat unit, or None unless there is a single one with two ends."""
        return None

    def units_in_words(self) -> str:
        """Write the whole units, with any shares, as a text that reads back as this chain."""
        return self.canonical() if self.unit_smiles is None else MARKER.sub("*", self.unit_smiles)

    @property
    def architecture_words(self) -> str:
        """The name of a copolymer's architecture, such as "block 8", or "" if there is none."""
        return ""

    @abstractmethod
    def canonical(self) -> str:
        """Return the one text that all spellings of this chain share."""

    @abstractmethod
    def repeat_sequences(self) -> dict[RepeatSequence, float]:
        """Return the fixed sequences that make up the chain, with their shares of its atoms."""


@dataclass(frozen=True, eq=False)
class Homopolymer(Structure):
    """A chain of one repeat unit with two ends."""

    smiles: str

    kind = "homopolymer"

    @classmethod
    def read(cls, smiles: str) -> Homopolymer:
        """Read a SMILES whose two ends are marked with `*`."""
        unit = read_smiles(smiles)
        return cls(closed_chain(unit), unit.mol.GetNumHeavyAtoms(), smiles)

    @property
    def unit_texts(self) -> list[str]:
        return [self.smiles]

    @property
    def unit_smiles(self) -> str:
        return self.smiles

    def canonical(self) -> str:
        return canonical_chain(read_smiles(self.smiles))

    def repeat_sequences(self) -> dict[RepeatSequence, float]:
        return {RepeatSequence((self.smiles,), self.chain): 1.0}
