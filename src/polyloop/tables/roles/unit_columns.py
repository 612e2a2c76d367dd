"""Finding the columns of a copolymer's units, so that it is never read as its first unit alone."""

import re
from contextlib import suppress

from polyloop.errors import PolymerError, TableError, shorten
from polyloop.polymer.copolymer.copolymer import MAX_COMONOMERS
from polyloop.polymer.polymer import Polymer
from polyloop.tables.numbers import is_missing
from polyloop.tables.roles.polymer_column import MAX_RIVALS, Contents
from polyloop.tables.roles.ratios import find_ratios, takes_ratios
from polyloop.tables.roles.shares import comonomer_titles, find_shares, holds_numbers
from polyloop.tables.table import Table
from polyloop.tables.titles import (
    bases_in,
    is_other_substance,
    mark_of,
    share_title,
    stem_of,
    step_growth_role,
    words_of,
)

_ANONYMOUS = ((), ("column",), ("col",), ("c",), ("v",), ("x",), ("field",))  # as in V1, V2
_COMONOMER_WORDS = {"comonomer", "smiles", "name", "unit"}
_ABBREVIATION = re.compile(r"\b[A-Z]{2,5}\b")  # such as VA or MMA


def find_units(contents: Contents, has_shares: bool) -> list[int]:
    """Return the one column of polymers, or the columns of a copolymer's units.

    `has_shares` says whether the user has named columns of shares.
    """
    table, candidates = contents.table, contents.candidates()
    if family := _step_partners(contents) or _family_with_shares(contents, candidates, has_shares):
        return family
    if not candidates:
        raise TableError(
            f"No column of {table.name} holds polymers; name one with `polymer_column`, or list "
            "your own abbreviations with `names`. " + table.list_columns()
        )
    first, *others = family = _comonomers_with(table, candidates[0], candidates)
    title = table.header[first]
    # Beside "SMILES", "SMILES_2" may be the same polymer written twice.
    is_repeated = not mark_of(title) and all(contents.agree(first, other) for other in others)
    if others and not is_repeated and stem_of(title) not in _ANONYMOUS:
        return family
    chosen = contents.choose(candidates)
    has_ratios = find_ratios(table, ()) is not None and takes_ratios(table, chosen)
    if not (has_shares or has_ratios):
        _refuse_unread_share(contents, chosen)
    return [chosen]


def has_step_pairs(contents: Contents, columns: list[int]) -> bool:
    """Return whether some sampled row is a pair that needs no shares, like a diol and a diacid."""
    rows = zip(*map(contents.cells, columns), strict=True)
    for cells in (row for row in rows if not any("*" in cell for cell in row)):
        if len(pair := [cell for cell in cells if not is_missing(cell)]) == 2:
            with suppress(PolymerError):
                return bool(Polymer(" + ".join(pair), names=contents.notation.names))
    return False


def _step_partners(contents: Contents) -> list[int]:
    """Return columns such as "diol 1", "diol 2" and "diacid", if there are two or more.

    Where a part has both names and structures, the structures are taken.
    """
    table, found = contents.table, dict[tuple[str, ...], int]()
    for column in contents.free if contents.counts_monomers else ():
        role = step_growth_role(title := table.header[column])
        is_better = role not in found or "smiles" in words_of(title)
        if role and is_better and not holds_numbers(table, column):
            found[role] = column
    return sorted(found.values()) if 1 < len(found) <= MAX_COMONOMERS else []


def _family_with_shares(contents: Contents, candidates: list[int], has_shares: bool) -> list[int]:
    """Return numbered columns of units that have shares, even beside a column of sample names."""
    table, titles = contents.table, contents.table.header
    numbered = [n for n in contents.free if mark_of(titles[n]) and not share_title(titles[n])]
    firsts = {stem_of(titles[n]): n for n in reversed(numbered) if contents.polymers(n)}
    for column in sorted(firsts.values(), key=lambda n: (-contents.structures(n), n))[:MAX_RIVALS]:
        family = _comonomers_with(table, column, candidates)
        if len(family) > 1 and (has_shares or find_shares(table, family)):
            whole = [n for n in contents.titled if not mark_of(titles[n]) and n not in family]
            if rivals := [n for n in whole if contents.structures(n) >= 0.5]:
                contents.choose([*rivals, column])
            return family
    return []


def _comonomers_with(table: Table, column: int, candidates: list[int]) -> list[int]:
    """Return `column`, those whose titles differ from it in a number, and any called comonomer.

    A second comonomer may be rare, so its column is found by its title and not by its cells.
    """
    titles, stem = table.header, stem_of(table.header[column])
    alike = {
        mark_of(title): n
        for n, title in enumerate(titles)
        if title and stem_of(title) == stem and not holds_numbers(table, n)
    }
    called = [n for n, title in enumerate(titles) if "comonomer" in words_of(title)]
    called = [n for n in called if set(stem_of(titles[n])) <= _COMONOMER_WORDS]
    if column in called:  # the main unit stands beside it
        called += [n for n in candidates if n not in called][:1]
    elif called:  # if comonomers have both names and structures, take the structures
        best = max(called, key=lambda n: "smiles" in words_of(titles[n]))
        called = [n for n in called if stem_of(titles[n]) == stem_of(titles[best])]
    found = sorted({*(alike | {mark_of(titles[column]): column}).values(), *called})
    return found if len(found) <= MAX_COMONOMERS else [column]


def _refuse_unread_share(contents: Contents, column: int) -> None:
    """Refuse to ignore a column such as "PAN (mol%)", which may make each row a copolymer."""
    table, titles = contents.table, contents.table.header
    others = [n for n in contents.free if n != column and not is_other_substance(titles[n])]
    shares = {n: share for n in others if (share := share_title(titles[n]))}
    named = [each.share for each in comonomer_titles(table, shares, contents.notation)]
    own = [each.share for each in find_shares(table, [column])] if mark_of(titles[column]) else []
    for n, share in shares.items():
        bases, is_amount = bases_in(titles[n]), share.is_explicit or "%" in share.kind
        is_abbreviation = len(share.key) == 1 and bool(bases and _ABBREVIATION.search(titles[n]))
        names_monomer = "comonomer" in share.key or is_abbreviation
        is_bare = set(share.key) <= {"amount"} and any(
            contents.polymers(other) > 0.5 and not contents.agree(column, other) for other in others
        )
        if n in named + own or (is_amount and ("mole" in bases or names_monomer or is_bare)):
            polymers, title = shorten(titles[column]), shorten(titles[n])
            remedy = "name the units with `polymer_column` and their shares with `fraction_column`"
            raise TableError(
                f"{title} in {table.name} may be the share of a comonomer. For copolymers, "
                f"{f'add `fraction_column={title}`' if n in named else remedy}; "
                f"to take {polymers} alone, say `polymer_column={polymers}`."
            )
