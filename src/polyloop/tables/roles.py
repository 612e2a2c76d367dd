"""Deciding, once for a table, which columns give its polymers and their shares."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from polyloop.errors import TableError, shorten
from polyloop.options import as_list
from polyloop.polymer.architecture import Architecture
from polyloop.polymer.copolymer import MAX_COMONOMERS
from polyloop.tables.layout import Opening
from polyloop.tables.numbers import is_missing
from polyloop.tables.polymer_column import MAX_RIVALS, Contents
from polyloop.tables.shares import (
    Comonomer,
    basis_of,
    comonomer_titles,
    find_shares,
    holds_numbers,
    named_shares,
    whole_of,
    wide_shares,
)
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import mark_of, share_title, stem_of, words_of

WHOLES = {"percent": 100, "fractions": 1}
_ANONYMOUS = ((), ("column",), ("col",), ("c",), ("v",), ("x",), ("field",))  # stems such as V1's


@dataclass(frozen=True)
class RoleOptions(Opening):
    """What a table's titles may leave in doubt."""

    fraction_column: str | Sequence[str] = ()
    weight_fractions: bool = False
    shares: str | None = None  # "percent" or "fractions"
    architecture: str | None = None  # its words, or the column that holds them
    implicit_ends: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shares not in (None, *WHOLES):
            raise TableError(f"shares must be percent or fractions; it is {self.shares!r}.")


@dataclass(frozen=True)
class Roles:
    """One column of polymers, or a copolymer's comonomers with how their shares are given."""

    polymers: int | None = None
    comonomers: Sequence[Comonomer] = ()
    basis: str = ""  # "mole" or "weight"
    whole: int | None = None  # 100 or 1; None for fractions that nothing has confirmed
    architecture: int | str = ""  # a column, or words

    @property
    def unit_columns(self) -> list[int]:
        units = [self.polymers, *(each.unit for each in self.comonomers)]
        return [unit for unit in units if isinstance(unit, int)]

    @property
    def share_columns(self) -> list[int]:
        return [each.share for each in self.comonomers if each.share is not None]

    def architectures(self, table: Table) -> list[str]:
        if isinstance(self.architecture, str):
            return [self.architecture] * len(table)
        cells = map(as_text, table.columns[self.architecture])
        return ["" if is_missing(text) else text for text in cells]


def decide_roles(table: Table, options: RoleOptions, used: Collection[int]) -> Roles:
    """`used` are the columns of targets and conditions, which are not taken for polymers."""
    units = list(map(table.find, as_list(options.polymer_column)))
    shares = list(map(table.find, as_list(options.fraction_column)))
    if not units and len(shares) > 1 and len(wide := comonomer_titles(table, shares)) > 1:
        named = {each.share: each for each in wide}
        comonomers = [named.get(n, Comonomer(table.header[n], n)) for n in shares]
        return _copolymer(table, comonomers, options)
    if not units:
        units = [0] if len(table.header) == 1 else _find_units(table, options, used, bool(shares))
    if not units:
        return _copolymer(table, wide_shares(table, used), options)
    if shares:
        return _copolymer(table, named_shares(table, units, shares), options)
    if len(units) > 1:
        found = find_shares(table, units) or [Comonomer(unit, None) for unit in units]
        return _copolymer(table, found, options)
    if options.weight_fractions or options.architecture or options.shares:
        raise TableError(
            "Fractions and an architecture apply to a copolymer whose units are in "
            "several columns; name them with --polymer-column."
        )
    return Roles(units[0])


def _find_units(
    table: Table, options: RoleOptions, used: Collection[int], has_shares: bool
) -> list[int]:
    """The columns of the polymers or of their comonomers; none if titles are the comonomers."""
    contents = Contents(table, used, options.implicit_ends)
    if not contents.has_titled_polymers() and len(wide_shares(table, used)) > 1:
        return []
    candidates = contents.candidates()
    numbered = {
        stem_of(table.header[n]): n
        for n in reversed(contents.free)
        if _is_numbered_unit(table, contents, n)
    }
    for column in sorted(numbered.values(), key=lambda n: (-contents.structures(n), n))[
        :MAX_RIVALS
    ]:
        family = _comonomers_with(table, column, candidates)
        if len(family) > 1 and (has_shares or find_shares(table, family)):
            whole = [n for n in contents.titled() if not mark_of(table.header[n])]
            if rivals := [n for n in whole if n not in family and contents.structures(n) >= 0.5]:
                contents.choose([*rivals, column])
            return family
    if not candidates:
        raise TableError(
            f"No column of {table.name} holds polymers; name one with --polymer-column. "
            + table.list_columns()
        )
    first, *others = family = _comonomers_with(table, candidates[0], candidates)
    title = table.header[first]
    # Beside "SMILES", "SMILES_2" may be the same polymer written twice.
    is_repeated = not mark_of(title) and all(contents.agree(first, other) for other in others)
    if others and not is_repeated and stem_of(title) not in _ANONYMOUS:
        return family
    chosen = contents.choose(candidates)
    if not has_shares:
        _refuse_unread_comonomer(table, chosen, contents.free)
    return [chosen]


def _is_numbered_unit(table: Table, contents: Contents, column: int) -> bool:
    title = table.header[column]
    return bool(mark_of(title)) and not share_title(title) and contents.polymers(column) > 0


def _comonomers_with(table: Table, column: int, candidates: list[int]) -> list[int]:
    """`column`, those whose titles differ from its own in a number, and any called comonomer.

    A second comonomer may be rare, so its column is found by its title and not by its cells.
    """
    titles, stem = table.header, stem_of(table.header[column])
    alike = {
        mark_of(title): n
        for n, title in enumerate(titles)
        if title and stem_of(title) == stem and not holds_numbers(table, n)
    }
    called = [n for n, title in enumerate(titles) if "comonomer" in words_of(title)]
    called = [
        n for n in called if set(stem_of(titles[n])) <= {"comonomer", "smiles", "name", "unit"}
    ]
    if column in called:  # the main unit stands beside it
        called += [n for n in candidates if n not in called][:1]
    elif called:  # one kind, if each comonomer has both a name and a structure
        best = max(called, key=lambda n: "smiles" in words_of(titles[n]))
        called = [n for n in called if stem_of(titles[n]) == stem_of(titles[best])]
    found = sorted({*(alike | {mark_of(titles[column]): column}).values(), *called})
    return found if len(found) <= MAX_COMONOMERS else [column]


def _refuse_unread_comonomer(table: Table, column: int, free: list[int]) -> None:
    """A column such as "PAN (mol%)" may make each row a copolymer, or a blend."""
    shares = [n for n in free if n != column and share_title(table.header[n])]
    found = [each.share for each in comonomer_titles(table, shares)]
    if mark_of(table.header[column]) and (alone := find_shares(table, [column])):
        raise TableError(
            f"{table.name} gives {shorten(table.header[column])} a share in "
            f"{shorten(table.header[alone[0].share or 0])}, and has no second unit. Name the "
            "units with --polymer-column."
        )
    for n in (n for n in shares if n in found or "comonomer" in words_of(table.header[n])):
        polymers, share = shorten(table.header[column]), shorten(table.header[n])
        advice = f", or add --fraction-column {share} for copolymers" if n in found else ""
        raise TableError(
            f"{share} in {table.name} may be the share of a comonomer. Say "
            f"--polymer-column {polymers} to take that column alone{advice}."
        )


def _copolymer(table: Table, comonomers: list[Comonomer], options: RoleOptions) -> Roles:
    title = options.architecture or "architecture"
    if table.matches(title):
        architecture: int | str = table.find(title)
    else:
        architecture = str(Architecture.read(options.architecture or ""))
    roles = Roles(None, comonomers, "mole", 1, architecture)
    if not (shares := roles.share_columns):
        if not any("alternating" in each.lower() for each in roles.architectures(table)):
            listed = ", ".join(shorten(table.header[n]) for n in roles.unit_columns)
            raise TableError(
                f"{table.name} has comonomers in {listed}, and no fractions were found that say "
                "whose they are. Name the units with --polymer-column and, in the same order, "
                "their fractions with --fraction-column; or choose one column alone."
            )
        return roles
    basis = basis_of(table, shares, options.weight_fractions)
    whole = WHOLES[options.shares] if options.shares else whole_of(table, shares)
    return Roles(None, comonomers, basis, whole, architecture)
