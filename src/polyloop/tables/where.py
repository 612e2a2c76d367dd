"""Choosing rows by a rule such as `sample != composite` or `Mw > 1e4`."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from polyloop.errors import TableError, shorten
from polyloop.progress import log
from polyloop.tables.numbers import is_missing, read_numbers
from polyloop.tables.table import Table, as_text, fold

_RULE = re.compile(r"(.+?)(<=|>=|==|!=|!~|=|<|>|~)(.*)", re.DOTALL)
ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def keep_where(table: Table, rules: Sequence[str]) -> Table:
    """The rows that meet every rule."""
    for rule in rules:
        places = np.flatnonzero(meets(table, rule)).tolist()
        if not places:
            raise TableError(f"No row of {table.name} meets the rule {shorten(rule)}.")
        log.info("%s keeps %s of %s rows.", shorten(rule), f"{len(places):,}", f"{len(table):,}")
        table = table.take(places)
    return table


def read_rule(rule: str) -> tuple[str, str, str, float]:
    """Its column, its sign, and its value as text and as a number or NaN."""
    parts = _RULE.fullmatch(rule)
    if parts is None:
        raise TableError(
            f"{shorten(rule)} is no rule; write COLUMN, one of = != < <= > >= ~ !~, and a value."
        )
    sign, wanted = parts[2], fold(parts[3]).strip("'\"")
    (number,) = read_numbers([wanted]).values
    if sign in ORDERS and np.isnan(number):
        raise TableError(f"The rule {shorten(rule)} needs a number after {sign}.")
    return parts[1].strip(), sign, wanted, number


def meets(table: Table, rule: str) -> Any:
    name, sign, wanted, number = read_rule(rule)
    column = table[name]
    values = read_numbers(column, table.decimal_comma).values
    if sign in ORDERS:
        return ORDERS[sign](values, number)
    texts = [fold(as_text(cell)) for cell in column]
    if sign.endswith("~"):
        found = np.array([wanted in text for text in texts])
    else:
        same = [text == wanted if wanted else is_missing(text) for text in texts]
        found = np.array(same) | (values == number)
    return found != sign.startswith("!")
