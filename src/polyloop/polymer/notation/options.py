"""The choices that decide how a polymer's text is read."""

from dataclasses import dataclass
from functools import lru_cache

from polyloop.errors import PolyloopError
from polyloop.polymer.naming.lab_names import NO_NAMES, LabNames
from polyloop.polymer.polymerization.mechanism import Request


@dataclass(frozen=True)
class Notation:
    """How to read what a text alone leaves open.

    Attributes
    ----------
    implicit_ends : bool
        Whether a SMILES that has no `*` is a unit, joined at its first and last main-chain atoms.
    monomers : bool
        Whether such a SMILES is a monomer, even where it stands alone.
    names : LabNames
        A lab's own names, which come before all others.
    request : Request
        The mechanism that an enclosing composition asks for.
    depth : int
        How many names and compositions enclose the text.
    """

    implicit_ends: bool = False
    monomers: bool = False
    names: LabNames = NO_NAMES
    request: Request = Request()  # noqa: RUF009
    depth: int = 0

    def __post_init__(self) -> None:
        if self.implicit_ends and self.monomers:
            raise PolyloopError(
                "A SMILES without ends is a monomer or a repeat unit; "
                "say `monomers=True` or `implicit_ends=True`, and not both."
            )


@lru_cache(maxsize=64)
def notation_for(implicit_ends: bool, monomers: bool, names: LabNames) -> Notation:
    """Return the one `Notation` with these options, which is quicker than making it anew."""
    return Notation(bool(implicit_ends), bool(monomers), names)


PLAIN = Notation()
