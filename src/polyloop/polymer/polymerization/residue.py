"""What a monomer leaves in a chain, and the unit that an AA and a BB residue make together.

Libraries hold every pair of a few thousand monomers. So each residue is parsed once, and a pair's
unit is put together from the two residues' texts and arrays.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rdkit import Chem

from polyloop.polymer.chemistry.smiles import MAX_ATOMS, MAX_RINGS, read_smiles
from polyloop.polymer.chemistry.zipping import markers_of
from polyloop.polymer.copolymer.comonomer import read_comonomer
from polyloop.polymer.unit import Unit

BB, AB, AA = range(3)  # a residue's kind is the number of its ends that are donors

_RING_LABEL = re.compile(r"\[[^\]]*\]|%\(\d+\)|%\d\d|\d")  # digits in brackets are no labels


@dataclass(frozen=True)
class Residue:
    """The part of a monomer that is in the chain."""

    smiles: str  # begins with its head, and has any counter-ions last
    kind: int  # `AA` like a diol's, `BB` like a diacid's, or `AB` if it can join its like

    @cached_property
    def unit(self) -> Unit:
        """Its atoms and bonds as arrays."""
        return Unit.of(read_smiles(self.smiles))

    @cached_property
    def flipped(self) -> Residue:
        """The residue with its head and tail exchanged, which is itself if it is symmetric."""
        ranks = Chem.CanonicalRankAtoms(mol := Chem.MolFromSmiles(self.smiles), breakTies=False)
        if len({ranks[marker] for marker in markers_of(mol)}) == 1:
            return self
        unit = read_comonomer(self.smiles)
        return self if unit.is_symmetric else Residue(unit.backward, self.kind)

    @cached_property
    def is_simple(self) -> bool:
        """Whether any pair with it is within the limits, and has arrays that need no parsing."""
        rings = self.unit.bonds.shape[1] // 2 - self.unit.size + 1
        is_small = 2 * self.unit.size <= MAX_ATOMS and 2 * rings <= MAX_RINGS
        return is_small and not re.search(r"[./\\]|\[\d+H", self.smiles)

    @cached_property
    def _labels_in_use(self) -> int:
        """The highest ring label that is open where its tail is written."""
        before = _RING_LABEL.findall(self.smiles.rpartition("*")[0])
        still_open = [each for each in set(before) if each[0] != "[" and before.count(each) % 2]
        return max((int(each.strip("%()")) for each in still_open), default=0)

    def smiles_with(self, other: Residue) -> str:
        """Write the unit in which the head of `other` is bonded to this tail."""
        before, _, after = self.smiles.rpartition("*")
        chain, dot, ions = _relabelled(other.smiles, self._labels_in_use).partition(".")
        return before + chain[1:] + after + dot + ions

    def unit_with(self, other: Residue) -> Unit:
        """Return the arrays of the unit that `smiles_with` writes."""
        if self.is_simple and other.is_simple:
            return self.unit.followed_by(other.unit)
        return Unit.of(read_smiles(self.smiles_with(other)))


@lru_cache(maxsize=20_000)
def _relabelled(smiles: str, shift: int) -> str:
    """Add `shift` to each ring label of a SMILES."""

    def shifted(found: re.Match[str]) -> str:
        if found[0][0] == "[":
            return found[0]
        label = int(found[0].strip("%()")) + shift
        return str(label) if label < 10 else f"%{label}" if label < 100 else f"%({label})"

    return _RING_LABEL.sub(shifted, smiles)
