"""The mechanism by which a table's monomers polymerize, from an option or from a column."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from polyloop.errors import PolymerError, TableError, shorten
from polyloop.polymer.naming.polymers import is_listed
from polyloop.polymer.notation.composition import with_words
from polyloop.polymer.notation.detection import is_built
from polyloop.polymer.notation.options import Notation
from polyloop.polymer.polymerization.mechanism import split_request
from polyloop.polymer.polymerization.rules import rule_book
from polyloop.tables.table import Table, as_text


def find_mechanism(table: Table, given: str | None, has_monomers: bool) -> int | str:
    """Return the column that gives each row's mechanism, or else the words for all rows, or ""."""
    if (given or has_monomers) and table.matches(title := given or "mechanism"):
        return table.find(title)
    if given and not _known(given):
        raise TableError(
            f"{shorten(given)} is neither a column of {table.name} nor a mechanism; "
            f"`mechanism` may be {rule_book().choices}."
        )
    return given or ""


def with_mechanisms(
    texts: Sequence[str], table: Table, mechanism: int | str, notation: Notation
) -> list[str]:
    """Put each row's mechanism before its monomers.

    A cell that names no known mechanism, such as "RAFT", leaves the choice to the rules.
    """
    cells = [mechanism] * len(texts) if isinstance(mechanism, str) else table.columns[mechanism]
    return [
        with_words(text, words) if words and _has_monomers(text, notation) else text
        for text, words in zip(texts, map(cache(_known), map(as_text, cells)), strict=True)
    ]


def _has_monomers(text: str, notation: Notation) -> bool:
    """Return whether a mechanism could matter, as it does even for the listed polynorbornene."""
    return bool(text) and (is_built(text, notation) or is_listed(text))


def _known(text: str) -> str:
    """Return the mechanism and the diene's addition that `text` names, or "" if it names none."""
    with suppress(PolymerError):
        return str(split_request(text)[0])
    return ""
