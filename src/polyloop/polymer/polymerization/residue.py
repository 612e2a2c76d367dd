"""What a monomer leaves in a chain, and the polymer of one AA and one BB residue.

Libraries hold every pair of a few thousand monomers. So each residue is parsed once, and a pair's
unit is put together from the two residues' texts and arrays.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rdkit import Chem

from polyloop.polymer.chain import Chain
from polyloop.polymer.chemistry.smiles import MAX_ATOMS, read_smiles
from polyloop.polymer.chemistry.zipping import markers_of
from polyloop.polymer.structure import Homopolymer
from polyloop.polymer.unit import Unit

_MOST_RINGS = 49  # so that the ring labels of a pair have two digits at most
_RING_LABEL = re.compile(r"\[[^\]]*\]|%\d\d|\d")  # digits in brackets are no labels


@dataclass(frozen=True)
class Residue:
    """The part of a monomer that is in the chain."""

    smiles: str  # begins with one of its two ends
    donors: int  # how many of its ends are donors: 2 for AA, 0 for BB, and otherwise 1

    @cached_property
    def unit(self) -> Unit:
        """Its atoms and bonds as arrays."""
        return Unit.of(read_smiles(self.smiles))

    @cached_property
    def is_plainly_symmetric(self) -> bool:
        """Whether its two ends are equivalent. With stereocentres, this may miss a symmetry."""
        ranks = Chem.CanonicalRankAtoms(mol := Chem.MolFromSmiles(self.smiles), breakTies=False)
        return len({ranks[marker] for marker in markers_of(mol)}) == 1

    @cached_property
    def is_simple(self) -> bool:
        """Whether it is small, and has no ions, isotopes of hydrogen, or cis or trans."""
        rings = self.unit.bonds.shape[1] // 2 - self.unit.size + 1
        is_small = 2 * self.unit.size <= MAX_ATOMS and rings <= _MOST_RINGS
        return is_small and not re.search(r"[./\\]|\[\d+H", self.smiles)

    @cached_property
    def labels_in_use(self) -> int:
        """The highest ring label that may be open where its second end is written."""
        before = _RING_LABEL.findall(self.smiles.rpartition("*")[0])
        still_open = [each for each in set(before) if each[0] != "[" and before.count(each) % 2]
        return max((int(each.lstrip("%")) for each in still_open), default=0)


def polymer_of_pair(first: Residue, second: Residue) -> Homopolymer:
    """Return the polymer in which two `is_simple` residues alternate."""
    head, _, rest = first.smiles.rpartition("*")
    smiles = head + _relabelled(second.smiles, first.labels_in_use)[1:] + rest
    unit = first.unit.followed_by(second.unit)
    return Homopolymer(Chain((unit,)), unit.size - 2, smiles)


@lru_cache(maxsize=20_000)
def _relabelled(smiles: str, shift: int) -> str:
    """Add `shift` to each ring label of a SMILES."""

    def shifted(found: re.Match[str]) -> str:
        if found[0][0] == "[":
            return found[0]
        label = int(found[0].lstrip("%")) + shift
        return f"%{label}" if label > 9 else str(label)

    return _RING_LABEL.sub(shifted, smiles)
