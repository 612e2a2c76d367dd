"""Fixed sequences of repeat units, of which any chain is treated as a mixture.

Counts of atom environments and Hückel bands need every atom to have definite neighbours. A
homopolymer or a ladder is one such sequence, and a copolymer is a mixture of several.
"""

import re
from dataclasses import dataclass, field
from typing import ClassVar

from polyloop.polymer.chain import Chain, closed_chain
from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import read_smiles
from polyloop.polymer.chemistry.splice import join_units

_STEREO = re.compile(r"@[A-Z]{2}\d+|[@/\\]")


@dataclass(frozen=True)
class RepeatSequence:
    """One or two units in a fixed order, repeated without end."""

    units: tuple[str, ...]  # the text of each, written from its head
    chain: Chain = field(compare=False)

    strands: ClassVar[int] = 1  # the number of bonds that join one repeat to the next

    def smallest(self) -> Chain:
        """Return the same chain without stereo, in its shortest repeat."""
        units = list(map(without_stereo, self.units))
        text = units[0] if len(units) == 1 else join_units(units)
        return closed_chain(read_smiles(canonical_chain(read_smiles(text))))


def without_stereo(smiles: str) -> str:
    """Remove the marks of chirality and of cis or trans from a SMILES."""
    return _STEREO.sub("", smiles)
