"""Reading a table of monomers, with their least and greatest shares and their prices."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.dataset import Fault
from polyloop.designing.stock import Stock, Stocked, check_size, stock_of, structure_of
from polyloop.errors import PolymerError, TableError, shorten
from polyloop.runtime.progress import log
from polyloop.tables.faults import report
from polyloop.tables.files.read import read_input
from polyloop.tables.numbers import Numbers, read_numbers, style_of
from polyloop.tables.reading import ReadOptions, announce, say_assumptions
from polyloop.tables.roles.roles import WHOLES
from polyloop.tables.roles.share_values import basis_of, share_numbers
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import is_label, says_percent, words_of

LEAST, MOST, PRICE = "least share", "greatest share", "price"
_WORDS = {
    LEAST: {"min", "minimum", "least", "lower", "low", "lowest"},
    MOST: {"max", "maximum", "greatest", "most", "upper", "high", "highest"},
    PRICE: {"price", "prices", "cost", "costs", "preis", "prix"},
}
_BESIDE_LIMIT = {
    *("%", "mol", "mole", "molar", "wt", "w", "weight", "mass", "vol", "volume", "by", "in", "at"),
    *("share", "frac", "fraction", "percent", "pct", "content", "amount", "level", "loading"),
    *("feed", "bound", "limit", "allowed", "x", "f"),
}
_STRUCTURE = {"smiles", "structure"}
_CURRENCY = re.compile(r"[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|JPY|CNY)\b")


def read_stock(given: Any, reading: ReadOptions) -> Stock:
    """Read monomers and shipped sets by name, or else a table of monomers."""
    table, names = read_input(given, reading), reading.notation.names
    if len(table.header) == 1 and not (table.path or table.layout.delimiter):
        texts = [text for text in map(as_text, table.columns[0]) if text]
        say_assumptions(texts, set(), names)
        return stock_of(texts, names)
    check_size(len(table))
    used = _roles(table)
    drawn = [title for title in table.header if _STRUCTURE & {*words_of(title)}]
    if len(drawn) == 1 and not reading.polymer_column:  # a structure is surer than a name
        reading = replace(reading, polymer_column=drawn[0])
    roles = reading.locate(table, used.values())
    if (place := roles.polymers) is None:
        raise TableError(
            f"{table.name} must have one monomer in each row; name their column with "
            f"`polymer_column`. {table.list_columns()}"
        )
    least, most, by_weight = _limits(table, used, reading)
    prices, unit = _prices(table, used.get(PRICE))
    announce(table, roles, {n: role for role, n in used.items()})
    items = _items(table, place, reading, least)
    is_molar = bool(re.search(r"(?i)(?:/|per )\s*mol", unit or ""))
    found = dict[str, tuple[int, Stocked]]()
    for row, item in items.items():
        price = prices[row] * (1_000 / item.monomer.mass if is_molar else 1)
        item = replace(item, least=least[row], most=most[row], price=price)
        first, same = found.setdefault(structure_of(item), (row, item))
        own, earlier = ([each.least, each.most, each.price] for each in (item, same))
        if not np.array_equal(own, earlier, equal_nan=True):
            raise TableError(
                f"Rows {table.rows[first]} and {table.rows[row]} of {table.name} give one monomer "
                "different shares or prices; keep one of them."
            )
    stocked = tuple(item for _, item in found.values())
    if unit is not None and (unpriced := [x.name for x in stocked if np.isnan(x.price)]):
        log.warning("Recipes with these have no price: %s.", shorten(", ".join(unpriced), 200))
    return Stock(stocked, by_weight, unit and re.sub(r"(?i)\bmole?\b", "kg", unit))


def _roles(table: Table) -> dict[str, int]:
    """Find the columns of limits and of prices by their titles."""
    found: dict[str, int] = {}
    for place, title in enumerate(table.header):
        words = set(words_of(title))
        roles = [role for role, own in _WORDS.items() if words & own]
        if PRICE in roles or (_CURRENCY.search(title) and not roles):
            roles = [PRICE]
        elif roles and not (len(roles) == 1 and words <= _WORDS[roles[0]] | _BESIDE_LIMIT):
            log.warning("The column '%s' is not used; a limit's title is like 'max mol%%'.", title)
            continue
        if roles and (first := found.setdefault(roles[0], place)) != place:
            raise TableError(
                f"{table.name} gives the {roles[0]} in both '{table.header[first]}' and '{title}'; "
                "rename one."
            )
    return found


def _checked(table: Table, place: int, read: Numbers) -> Array:
    """Refuse a bad or negative cell, which would change what can be made or what it costs."""
    faults = dict.fromkeys(np.flatnonzero(read.values < 0).tolist(), "the value is negative")
    for row, cause in (faults | read.faults).items():
        raise TableError(
            f"{table.name}, row {table.rows[row]}: for {table.header[place]}, {cause}."
        )
    return read.values


def _limits(table: Table, used: dict[str, int], reading: ReadOptions) -> tuple[Array, Array, bool]:
    """Return each row's least and greatest percentage, and whether they are by weight."""
    ends, places = np.full((2, len(table)), np.nan), [used.get(LEAST), used.get(MOST)]
    columns = [place for place in places if place is not None]
    for side, place in enumerate(places):
        if place is not None:
            ends[side] = _checked(table, place, share_numbers(table, place))
    texts = [as_text(cell) for n in columns for cell in (table.header[n], *table.columns[n])]
    if reading.shares or any(map(says_percent, texts)) or (ends > 1).any():
        ends *= 100 / WHOLES[reading.shares or "percent"]
    elif (ends == 1).any() and not ((ends > 0) & (ends < 1)).any():
        raise TableError(
            f'In {table.name}, a share of 1 may be 1% or all; say `shares="percent"` or '
            '`shares="fractions"`.'
        )
    else:
        ends *= 100
    least, most = np.where(np.isnan(ends), [[0], [100]], ends.round(9))
    for row in np.flatnonzero((least > most) | (most > 100)).tolist():
        cause = (
            "a share is over 100%" if most[row] > 100 else "the least share is over the greatest"
        )
        raise TableError(f"{table.name}, row {table.rows[row]}: {cause}.")
    return least, most, basis_of(table, columns, reading.weight_fractions, ()) == "weight"


def _prices(table: Table, place: int | None) -> tuple[Array, str | None]:
    """Return each row's price, and their unit; or None for that if there is no such column."""
    if place is None:
        return np.full(len(table), np.nan), None
    cells, title = table.columns[place], table.header[place]
    signs = {sign for text in map(as_text, cells) for sign in _CURRENCY.findall(text)}
    if len(signs) > 1:
        raise TableError(
            f"'{title}' has prices in {' and '.join(sorted(signs))}; use one currency."
        )
    if re.search(r"(?:/|per )\s*m?(?:l|lit(?:er|re))\b", title, re.I):
        raise TableError(f"'{title}' is for a volume; give prices for a mass or a mole.")
    bare = [_CURRENCY.sub("", x).strip() if isinstance(x, str) else x for x in cells]
    style = style_of(replace(table, columns=[bare], header=[title], styles={}), 0)
    words = re.split(r"[\s_()\[\],]+", unicodedata.normalize("NFKC", title))
    unit = " ".join(word for word in words if word and word.casefold() not in _WORDS[PRICE])
    unit = style.unit or (unit if re.search(r"/|\bper\b", unit) else "".join(signs))
    return _checked(table, place, read_numbers(bare, style)), unit


def _items(table: Table, place: int, reading: ReadOptions, least: Array) -> dict[int, Stocked]:
    """Read each row's monomer, and report the bad rows. One that every recipe needs is an error."""
    names = reading.notation.names
    labels = [n for n, title in enumerate(table.header) if n != place and _is_name(title)]
    found, texts = {}, []
    for row, text in enumerate(map(as_text, table.columns[place])):
        label = as_text(table.columns[labels[0]][row]) if labels else ""
        texts.append(text := text or label)
        try:
            if cause := table.faults.get(table.rows[row], "" if text else "no monomer is given"):
                raise PolymerError(cause)
            item = Stocked.read(text, names)
            found[row] = replace(item, name=label or item.name)
        except PolymerError as error:
            fault = Fault(table.rows[row], text, str(error))
            report(table.name, [fault], reading.strict or least[row] > 0)
    say_assumptions(texts, set(), names)
    if not found:
        raise TableError(f"No row of {table.name} has a monomer.")
    return found


def _is_name(title: str) -> bool:
    return is_label(title) and not {"no", "entry"} & set(words_of(title))
