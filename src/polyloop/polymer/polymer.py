"""The polymer as users hold it."""

from functools import cached_property

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.canonical import canonical_chain
from polyloop.polymer.chain import Chain
from polyloop.polymer.smiles import MAX_CHARACTERS, mark_implicit_ends, read_smiles
from polyloop.polymer.splice import is_single, with_single_ends
from polyloop.polymer.unit import Unit


class Polymer:
    """An infinite chain, read from its repeat unit. All spellings of one chain are equal.

    With `implicit_ends`, a SMILES without `*` is joined at its first and last main-chain atoms.
    A text that is no polymer raises `PolymerError`.

    >>> peo = Polymer("*OCCOCC*")
    >>> peo.canonical, peo.written
    ('*CCO*', '*OCCOCC*')
    >>> peo == Polymer("[*]COC[*]") == Polymer("CCO", implicit_ends=True)
    True
    """

    def __init__(self, text: "str | Polymer", *, implicit_ends: bool = False) -> None:
        if isinstance(text, Polymer):
            self.__dict__.update(text.__dict__)
            return
        if not isinstance(text, str):
            raise PolymerError(f"a polymer is given as text, and {shorten(str(text))} is none")
        text = text.strip()
        if not text:
            raise PolymerError("no polymer is given")
        if len(text) > MAX_CHARACTERS:
            raise PolymerError(
                f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}"
            )
        self.written: str = mark_implicit_ends(text) if implicit_ends and "*" not in text else text
        unit = with_single_ends(read_smiles(self.written))
        self.heavy_atoms: float = unit.mol.GetNumHeavyAtoms()  # of the unit as written
        if not is_single(unit.end_bonds[0]):
            unit = read_smiles(self.canonical)
        self.chain = Chain((Unit.of(unit),))

    @cached_property
    def canonical(self) -> str:
        """The smallest unit, the same for any cut, direction, atom order or multiple."""
        return canonical_chain(read_smiles(self.written))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polymer) and self.canonical == other.canonical

    def __hash__(self) -> int:
        return hash(self.canonical)

    def __str__(self) -> str:
        return self.written

    def __repr__(self) -> str:
        return f"Polymer({self.written!r})"
