"""Deciding, once for a table, which columns give its polymers and their shares."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain

from polyloop.errors import TableError, fold, shorten
from polyloop.options import as_list
from polyloop.polymer.copolymer.architecture import KINDS, Architecture
from polyloop.polymer.naming.nylons import is_nylon
from polyloop.polymer.naming.polymers import entry_of
from polyloop.polymer.notation.detection import looks_like_structure
from polyloop.polymer.notation.options import Notation, notation_for
from polyloop.runtime.files import PathLike
from polyloop.tables.files.layout import FileOptions
from polyloop.tables.names_file import read_names
from polyloop.tables.numbers import is_missing
from polyloop.tables.roles.mechanisms import find_mechanism
from polyloop.tables.roles.polymer_column import Contents
from polyloop.tables.roles.ratios import find_ratios, holds_ratios, in_order_of_titles, takes_ratios
from polyloop.tables.roles.share_values import basis_of, inferred_whole, stated_whole
from polyloop.tables.roles.shares import (
    ComonomerColumns,
    comonomer_titles,
    find_shares,
    holds_numbers,
    named_shares,
    wide_shares,
)
from polyloop.tables.roles.unit_columns import find_units, has_step_pairs
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import says_monomer, split_comonomer, stem_of

WHOLES = {"percent": 100, "fractions": 1}

_AS_RANDOM = ("statistical", "homopolymer")
_ARCHITECTURES = (*KINDS, *_AS_RANDOM, "diblock", "triblock", "gradient", "graft")


@dataclass(frozen=True)
class RoleOptions(FileOptions):
    """The options that say how to read a table's polymers, beside those for reading its file.

    Attributes
    ----------
    fraction_column : str or list of str
        The columns of the comonomers' shares.
    weight_fractions : bool
        Whether the shares are by weight, where their titles do not say so.
    shares : {"percent", "fractions"} or None
        Whether a row's shares add up to 100 or to 1.
    architecture : str or None
        The copolymers' architecture, such as "block", or the column that gives each row's.
    implicit_ends : bool
        Whether a SMILES that has no `*` is joined at its first and last main-chain atoms.
    monomers : bool
        Whether such a SMILES is a monomer, under any title.
    mechanism : str or None
        How the monomers polymerize, such as "vinyl", or the column that gives each row's.
    names : path, mapping or None
        A lab's own names for its monomers and polymers. It becomes a `LabNames`.
    """

    fraction_column: str | Sequence[str] = ()
    weight_fractions: bool = False
    shares: str | None = None
    architecture: str | None = None
    implicit_ends: bool = False
    monomers: bool = False
    mechanism: str | None = None
    names: PathLike | Mapping[str, str] | None = None

    @property
    def notation(self) -> Notation:
        """How each polymer's text is read."""
        return notation_for(self.implicit_ends, self.monomers, read_names(self.names))

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "names", self.notation.names or None)
        if self.shares not in (None, *WHOLES):
            raise TableError(f"`shares` must be percent or fractions; it is {self.shares!r}.")


@dataclass(frozen=True)
class Roles:
    """Where a table's polymers are: in one column, or as comonomers with their shares.

    Attributes
    ----------
    polymers : int or None
        The column of polymers, or None if they are composed from `comonomers`.
    comonomers : sequence of ComonomerColumns
        Where each comonomer and its share are.
    basis : {"mole", "weight", ""}
        What the shares measure. It is "" for a single column of polymers.
    whole : {1, 100}
        What a row's shares add up to.
    is_whole_stated : bool
        False if `whole` was only inferred from the numbers on the first page.
    architecture : int or str
        The column that gives each row's architecture, or the architecture of all rows.
    implicit_ends : bool
        Whether a SMILES that has no `*` is joined at its first and last main-chain atoms.
    monomers : bool
        Whether such a SMILES is a monomer.
    mechanism : int or str
        The column that gives each row's mechanism, or the mechanism of all rows, or "".
    ratios : int or None
        The column that gives all of a row's shares in one cell.
    """

    polymers: int | None = None
    comonomers: Sequence[ComonomerColumns] = ()
    basis: str = ""
    whole: int = 1
    is_whole_stated: bool = True
    architecture: int | str = ""
    implicit_ends: bool = False
    monomers: bool = False
    mechanism: int | str = ""
    ratios: int | None = None

    @property
    def unit_columns(self) -> list[int]:
        """Return the columns whose cells are polymers or comonomers."""
        units = [self.polymers, *(each.unit for each in self.comonomers)]
        return [unit for unit in units if isinstance(unit, int)]

    @property
    def share_columns(self) -> list[int]:
        """Return the columns whose cells are shares."""
        return [each.share for each in self.comonomers if each.share is not None]

    def architectures(self, table: Table) -> list[str]:
        """Return each row's architecture in words, with "" for the default, which is random."""
        if isinstance(self.architecture, str):
            return [self.architecture] * len(table)
        cells = map(as_text, table.columns[self.architecture])
        return ["" if is_missing(text) or fold(text) in _AS_RANDOM else text for text in cells]


def decide_roles(table: Table, options: RoleOptions, used: Collection[int]) -> Roles:
    """Decide which columns give the polymers, or raise `TableError` if that is ambiguous.

    `used` are the columns of targets and conditions, which are not taken for polymers.
    """
    contents = cache(partial(Contents, table, used, options.notation))
    units = list(map(table.find, as_list(options.polymer_column)))
    shares = list(map(table.find, as_list(options.fraction_column)))
    ratios = shares.pop() if len(shares) == 1 and holds_ratios(table, shares[0]) else None
    if ratios is None and not shares:
        ratios = find_ratios(table, used)
    polymers, comonomers = _find_columns(table, units, shares, contents)
    if polymers is None:
        if ratios is not None and not units:
            comonomers = in_order_of_titles(table, comonomers)
        roles = _copolymer(table, comonomers, options)
        ratios = None if roles.share_columns else ratios
        if not roles.share_columns and ratios is None:
            _check_needs_no_shares(table, roles, contents())
    else:
        roles = Roles(polymers)
        if ratios is not None and not takes_ratios(table, polymers):
            ratios = None
        if (options.weight_fractions and ratios is None) or options.architecture or options.shares:
            raise TableError(
                "Fractions and an architecture apply to a copolymer whose units are in "
                "several columns; name them with `polymer_column`."
            )
    if ratios is not None:
        basis = basis_of(table, [ratios], options.weight_fractions, ())
        roles = replace(roles, ratios=ratios, basis=basis)
    return _with_notation(table, roles, options, contents)


def _find_columns(
    table: Table,
    units: list[int],
    shares: list[int],
    contents: Callable[[], Contents],
) -> tuple[int | None, list[ComonomerColumns]]:
    """Find the one column of polymers, or else the comonomers, given the user's choices."""
    if not units and len(table.header) == 1 and not holds_numbers(table, 0):
        units = [0]
    if not units:
        wide = comonomer_titles(table, shares, contents().notation)
        if len(wide) > 1:
            named = {each.share: each for each in wide}
            return None, [named.get(n, ComonomerColumns(table.header[n], n)) for n in shares]
        if wide := _wide(contents()):
            return None, wide
        units = find_units(contents(), bool(shares))
    if shares:
        return None, named_shares(table, units, shares, contents().notation)
    if len(units) > 1:
        return None, find_shares(table, units) or [ComonomerColumns(unit, None) for unit in units]
    return units[0], []


def _with_notation(
    table: Table, roles: Roles, options: RoleOptions, contents: Callable[[], Contents]
) -> Roles:
    """Add to `roles` whether a SMILES without ends is a monomer, and the mechanism."""
    columns = roles.unit_columns
    is_called = any(says_monomer(table.header[n]) for n in columns)
    if not (is_called or options.polymer_column or len(table.header) == 1):
        is_called = not contents().monomer_columns.isdisjoint(columns)
    monomers = options.monomers or (is_called and not options.implicit_ends)
    mechanism = find_mechanism(table, options.mechanism, monomers or roles.polymers is None)
    roles = replace(roles, implicit_ends=options.implicit_ends, monomers=monomers)
    return replace(roles, mechanism=mechanism)


def _check_needs_no_shares(table: Table, roles: Roles, contents: Contents) -> None:
    """Refuse comonomers without shares, unless they alternate, or pair as diols and diacids do."""
    is_alternating = any("alternating" in each.lower() for each in roles.architectures(table))
    if not (is_alternating or has_step_pairs(contents, roles.unit_columns)):
        listed = ", ".join(shorten(table.header[n]) for n in roles.unit_columns)
        raise TableError(
            f"{table.name} has comonomers in {listed}, and no fractions were found that say "
            "whose they are. Name the units with `polymer_column` and, in the same order, "
            "their fractions with `fraction_column`; or choose one column alone."
        )


def _wide(contents: Contents) -> list[ComonomerColumns]:
    """Return the comonomers of a table with a column of shares for each, or else an empty list."""
    table = contents.table
    if contents.has_titled_polymers():
        return []
    found = wide_shares(table, contents.free, contents.notation)
    titles = [split_comonomer(table.header[each.share or 0]) for each in found]
    is_sure = any(
        rest or "smiles" in entry_of(unit) or is_nylon(unit) or looks_like_structure(unit)
        for unit, rest in titles
    )
    # Beside a column of polymers, a bare title such as EA or Abs is rather a property.
    return found if len(found) > 1 and (is_sure or not contents.has_polymers(contents.free)) else []


def _architecture(table: Table, comonomers: list[ComonomerColumns], given: str | None) -> int | str:
    """Return the column that gives each row's architecture, or else the words for all rows."""
    if table.matches(title := given or "architecture"):
        return table.find(title)
    if given:
        return str(Architecture.read(given))
    for column, cells in enumerate(table.columns):
        words = (fold(as_text(cell)) for cell in cells)
        filled = (text for text in words if not is_missing(text))
        if all(text.startswith(_ARCHITECTURES) for text in chain([next(filled, "")], filled)):
            return column
    units = [table.header[each.unit] for each in comonomers if isinstance(each.unit, int)]
    return "block" if units and all("block" in stem_of(title) for title in units) else "random"


def _copolymer(table: Table, comonomers: list[ComonomerColumns], options: RoleOptions) -> Roles:
    """Return the roles for `comonomers`, with their architecture and their shares' basis."""
    architecture = _architecture(table, comonomers, options.architecture)
    roles = Roles(None, comonomers, "mole", architecture=architecture)
    if not (shares := roles.share_columns):
        return roles
    basis = basis_of(table, shares, options.weight_fractions, options.notation.names)
    stated = WHOLES[options.shares] if options.shares else stated_whole(table, shares)
    whole = stated or inferred_whole(table, shares)
    return Roles(None, comonomers, basis, whole, stated is not None, architecture)
