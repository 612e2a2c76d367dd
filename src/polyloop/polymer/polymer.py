"""The polymer as users hold it."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chain import Chain
from polyloop.polymer.notation.composition import write_composition
from polyloop.polymer.notation.reading import looks_like_polymer, read_structure, stated_length
from polyloop.polymer.structure import Homopolymer, Structure


class Polymer:
    """An infinite chain, read from any notation. All spellings of one chain are equal.

    With `implicit_ends`, a SMILES without ends is joined at its first and last main-chain atoms.
    A text that is no polymer raises `PolymerError`.

    >>> peo = Polymer("*OCCOCC*")
    >>> peo.canonical, peo.written
    ('*CCO*', '*OCCOCC*')
    >>> peo == Polymer("PEG") == Polymer("CCO", implicit_ends=True) == Polymer("{[][<]CCO[>][]}")
    True
    """

    written: str
    structure: Structure

    def __init__(self, text: "str | Polymer", *, implicit_ends: bool = False) -> None:
        if isinstance(text, Polymer):
            self.written, self.structure = text.written, text.structure
        elif isinstance(text, str):
            self.written = str(text).strip()
            self.structure = read_structure(self.written, implicit_ends)
            if implicit_ends and not looks_like_polymer(self.written):  # let it read back alone
                marked = getattr(self.structure, "smiles", None) or self.canonical
                self.written = marked + "".join(self.written.partition("~")[1:])
        else:
            raise PolymerError(f"a polymer is given as text, and {shorten(str(text))} is none")

    @classmethod
    def copolymer(
        cls,
        fractions: "Mapping[str, float] | Iterable[tuple[str | Polymer, float]]",
        architecture: str = "random",
        *,
        weight_fractions: bool = False,
    ) -> "Polymer":
        """A copolymer of units with their fractions or percentages, by mole unless said otherwise.

        `architecture` is in the words of the text form, such as "block 8 regio-random".

        >>> Polymer.copolymer({"polyethylene": 70, "*CC(*)C": 30}, "block").canonical
        'block: 0.3 *C(C)C* + 0.7 *CC*'
        """
        pairs = fractions.items() if isinstance(fractions, Mapping) else fractions
        return cls(write_composition(list(pairs), architecture, weight_fractions))

    @cached_property
    def canonical(self) -> str:
        """The one text for this chain, the same for any cut, direction, atom order or multiple."""
        return self.structure.canonical()

    @property
    def degree_of_polymerization(self) -> float | None:
        """The number of units in a chain, if the text states it: `PS~100` has 100."""
        return float(length) if (length := stated_length(self.written)) else None

    @property
    def chain(self) -> Chain:
        return self.structure.chain

    @property
    def smiles(self) -> str:
        """The unit as written, with its two ends marked. Only a homopolymer has one."""
        if not isinstance(self.structure, Homopolymer):
            raise PolymerError(f"a {self.structure.kind} has no single repeat unit with two ends")
        return self.structure.smiles

    def svg(self) -> str:
        """The unit or units as written, in brackets. Jupyter shows it by itself."""
        from polyloop.polymer.depiction.picture import as_svg, panels_of

        return as_svg(panels_of(self.structure))

    _repr_svg_ = svg

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polymer) and self.canonical == other.canonical

    def __hash__(self) -> int:
        return hash(self.canonical)

    def __str__(self) -> str:
        return self.written

    def __repr__(self) -> str:
        return f"Polymer({self.written!r})"
