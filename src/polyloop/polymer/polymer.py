"""The `Polymer` class, which is how users hold a polymer."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from rdkit import Chem

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chain import Chain
from polyloop.polymer.notation import reading
from polyloop.polymer.notation.composition import write_composition
from polyloop.polymer.notation.detection import depends_on_options, is_built
from polyloop.polymer.notation.drawings import text_of
from polyloop.polymer.notation.options import PLAIN, notation_for
from polyloop.polymer.notation.own_names import lab_names
from polyloop.polymer.structure import Structure
lazy from polyloop.polymer.depiction.picture import as_svg, panels_of


class Polymer:
    """An infinite chain, read from any notation. All spellings of one chain are equal.

    Parameters
    ----------
    text : str, RDKit molecule or Polymer
        The name of a polymer or a monomer, a SMILES with `*` at its two ends, BigSMILES, a molfile,
        or a composition such as "70% PS + 30% PAN" or "50% TPA + 50% EG". An RDKit molecule has
        dummy atoms at its ends.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    monomers : bool, default False
        Polymerize a SMILES that has no `*`, as `poly(...)` around it does.
    names : mapping, optional
        A lab's own names, each with its monomer or polymer.

    Attributes
    ----------
    written : str
        The text that it was made from or, if reading that needed an option, its `units`.

    Raises
    ------
    PolymerError
        If the text is no polymer. The message says why.

    Examples
    --------
    >>> peo = Polymer("*OCCOCC*")
    >>> peo.canonical, peo.written
    ('*CCO*', '*OCCOCC*')
    >>> peo == Polymer("PEG") == Polymer("CCO", implicit_ends=True) == Polymer("{[][<]CCO[>][]}")
    True
    >>> peo == Polymer(Chem.MolFromSmiles("*COC*"))
    True
    >>> Polymer("50% terephthalic acid + 50% EG").units
    '*OCCOC(=O)c1ccc(C(*)=O)cc1'
    """

    written: str
    structure: Structure

    def __init__(
        self,
        text: PolymerLike,
        *,
        implicit_ends: bool = False,
        monomers: bool = False,
        names: Mapping[str, str] | None = None,
    ) -> None:
        if isinstance(text, Polymer):
            self.written, self.structure = text.written, text.structure
            self.degree_of_polymerization = text.degree_of_polymerization
            return
        if not isinstance(text, str | Chem.Mol):
            raise PolymerError(
                f"a polymer is given as text or an RDKit molecule, not as {shorten(str(text))}"
            )
        self.written = text_of(text).strip()
        notation = notation_for(implicit_ends, monomers, lab_names(names))
        self.structure = reading.read_structure(self.written, notation)
        if (implicit_ends or monomers or names) and depends_on_options(self.written, notation):
            self.written = self._with_units()

    @classmethod
    def _built(cls, written: str, structure: Structure) -> Polymer:
        """Pair a text that states no length with the structure that reading it would give."""
        polymer = cls.__new__(cls)
        polymer.written, polymer.structure = written, structure
        polymer.degree_of_polymerization = None
        return polymer

    def _with_units(self) -> str:
        """Write its units, and its length if its text states one."""
        length = reading.stated_length(self.written)
        return self.units + f"~{length}" * bool(length)

    @property
    def units(self) -> str:
        """The repeat unit as it was written or built or, for a copolymer, the units with shares.

        Unlike `canonical`, it keeps the whole unit of each monomer: `*CC*` for ethylene.
        """
        return self.structure.units_in_words()

    @property
    def portable(self) -> str:
        """A text that reads the same without the rules for monomers and names, for keeping."""
        return self._with_units() if is_built(self.written, PLAIN) else self.written

    @classmethod
    def copolymer(
        cls,
        fractions: Mapping[Any, float] | Iterable[tuple[PolymerLike, float]],
        architecture: str = "random",
        *,
        weight_fractions: bool = False,
    ) -> Polymer:
        """Make a copolymer from its units and their shares.

        Parameters
        ----------
        fractions : mapping, or pairs
            Each unit or monomer with its fraction or its percentage.
        architecture : str, default "random"
            "random", "alternating" or "block", in the words of the text form, which may say
            more, as in "block 8 regio-random".
        weight_fractions : bool, default False
            Whether the shares are by weight. Otherwise they are by mole.

        Returns
        -------
        Polymer

        Examples
        --------
        >>> Polymer.copolymer({"polyethylene": 70, "*CC(*)C": 30}, "block").canonical
        'block: 0.3 *C(C)C* + 0.7 *CC*'
        """
        pairs = fractions.items() if isinstance(fractions, Mapping) else fractions
        parts = [(u.portable if isinstance(u, Polymer) else text_of(u), x) for u, x in pairs]
        whole = 100 if any(float(share) > 1 for _, share in parts) else 1
        return cls(write_composition(parts, architecture, weight_fractions, whole))

    @cached_property
    def canonical(self) -> str:
        """The chain's canonical text, the same for any cut, direction, atom order or multiple."""
        return self.structure.canonical()

    @cached_property
    def degree_of_polymerization(self) -> float | None:
        """The number of units in a chain, such as 100 for `PS~100`, or None if it is not stated."""
        return float(length) if (length := reading.stated_length(self.written)) else None

    def with_length(self, degree_of_polymerization: float) -> Polymer:
        """Return the chain with this `degree_of_polymerization`, unless its text states one."""
        copy = Polymer(self)
        copy.degree_of_polymerization = self.degree_of_polymerization or degree_of_polymerization
        return copy

    @property
    def chain(self) -> Chain:
        """The infinite chain as arrays: its repeat units, their fractions and their links."""
        return self.structure.chain

    @property
    def smiles(self) -> str:
        """The SMILES of the repeat unit as written, with its two ends marked.

        Only a homopolymer has one. A copolymer or a ladder raises `PolymerError`.
        """
        if self.structure.unit_smiles is None:
            raise PolymerError(f"a {self.structure.kind} has no single repeat unit with two ends")
        return self.structure.unit_smiles

    def svg(self) -> str:
        """Draw the repeat unit, or each comonomer, in brackets.

        Returns
        -------
        str
            An SVG picture of the units as written. Jupyter shows it for a `Polymer` by itself.
        """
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


type PolymerLike = str | Polymer | Chem.Mol
