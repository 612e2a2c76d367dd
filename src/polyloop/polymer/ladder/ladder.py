"""Ladder polymers as Polymer Genome writes them.

`[e]` bonds to the next unit's `[t]`, and `[d]` to its `[g]`. These two wrap bonds close a real
ring, so rings and aromaticity are read from the middle unit of a finite oligomer.
"""

from dataclasses import dataclass
from functools import lru_cache

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError
from polyloop.polymer.chain import HEAD_TO_TAIL, Chain, Link
from polyloop.polymer.chemistry.smiles import OpenUnit, check_markers, parse_smiles
from polyloop.polymer.chemistry.zipping import markers_of
from polyloop.polymer.ladder.canonical import canonical_ladder
from polyloop.polymer.ladder.oligomer import LADDER_MARKER, LETTERS, Oligomer, number_ends
from polyloop.polymer.sequence import RepeatSequence, without_stereo
from polyloop.polymer.structure import Structure

MAX_ATOMS = 300  # rings are found in five copies, at a cost cubic in the largest ring's size

_TWO_STRANDS = (*HEAD_TO_TAIL, Link(2, 3, 1.0), Link(3, 2, 1.0))


@dataclass(frozen=True, eq=False)
class Ladder(Structure):
    """A chain whose units are joined by two bonds."""

    text: str

    kind = "ladder polymer"

    @classmethod
    def read(cls, text: str) -> Ladder:
        """Read a SMILES whose four ends are marked `[e]`, `[t]`, `[d]` and `[g]`."""
        with rdBase.BlockLogs():
            unit = _oligomer(text).middle_unit()
        return cls(Chain((unit,), links=_TWO_STRANDS), unit.size - len(unit.ends), text)

    @property
    def unit_texts(self) -> list[str]:
        return [self.text]

    def repeat_sequences(self) -> dict[RepeatSequence, float]:
        return {_LadderSequence((self.text,), self.chain): 1.0}

    def canonical(self) -> str:
        with rdBase.BlockLogs():
            return canonical_ladder(_oligomer(self.text))


class _LadderSequence(RepeatSequence):
    """The fixed sequence of a ladder: one unit, joined to the next by two bonds."""

    strands = 2

    def smallest(self) -> Chain:
        return _smallest(without_stereo(self.units[0]))


@lru_cache(maxsize=1_000)
def _smallest(text: str) -> Chain:
    with rdBase.BlockLogs():
        return Ladder.read(canonical_ladder(_oligomer(text))).chain


def _oligomer(text: str) -> Oligomer:
    """Check the text of a ladder's unit, and build an oligomer of it."""
    if sorted(LADDER_MARKER.findall(text)) != sorted(LETTERS) or "*" in text:
        raise PolymerError("a ladder has each of the ends [e], [t], [d] and [g] once, and no *")
    mol = parse_smiles(LADDER_MARKER.sub("[*]", text), number_ends(text))
    if (atoms := mol.GetNumHeavyAtoms()) > MAX_ATOMS:
        raise PolymerError(f"the ladder has {atoms:,} heavy atoms; the limit is {MAX_ATOMS}")
    if "->" in text or "<-" in text:
        raise PolymerError("dative bonds are not supported in a ladder")
    unit = OpenUnit.of(mol, "/" in text or "\\" in text)
    check_markers(unit, len(LETTERS))
    markers = set(markers_of(mol))
    if not any(markers <= set(fragment) for fragment in Chem.GetMolFrags(mol)):
        raise PolymerError("the ends are in separate fragments; they must be on one ladder")
    head, tail, other_head, other_tail = (bond.GetBondType() for bond in unit.end_bonds)
    if head != tail or other_head != other_tail:
        raise PolymerError("[e] and [t] are halves of one bond and must match, as must [d] and [g]")
    if [atom for _, atom in unit.stubs[:2]] == [atom for _, atom in unit.stubs[2:]]:
        raise PolymerError("both strands join the same two atoms; write one double bond, with *")
    return Oligomer.of(unit, text)
