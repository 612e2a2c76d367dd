"""Choosing rows by a rule such as `sample != composite` or `Mw > 1e4`."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from polyloop.errors import TableError, fold, shorten
from polyloop.polymer.notation.unmarked import is_molecule
from polyloop.runtime.progress import log
from polyloop.tables.categories import is_same_category
from polyloop.tables.limits import ranges_in
from polyloop.tables.numbers import is_missing, numbers_in, read_numbers
from polyloop.tables.table import Table, as_text

_RULE = re.compile(r"(.+?)(<=|>=|==|!=|!~|=|<|>|~)(.*)", re.DOTALL)
ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def unmet_rules(table: Table, rules: Sequence[str]) -> dict[int, str]:
    """Return the first unmet rule of each row that has one, by row index, and log the counts."""
    failed: dict[int, str] = {}
    for rule in rules:
        before = len(table) - len(failed)
        failed = dict.fromkeys(np.flatnonzero(~meets(table, rule)).tolist(), rule) | failed
        if not (left := len(table) - len(failed)):
            raise TableError(f"No row of {table.name} meets the rule {shorten(rule)}.")
        log.info("%s keeps %s of %s rows.", shorten(rule), f"{left:,}", f"{before:,}")
    return failed


def read_rule(rule: str) -> tuple[str, str, str, float]:
    """Split a rule into its column, its operator, and its value as text and as a number or NaN."""
    parts = _RULE.fullmatch(rule)
    if parts is None:
        raise TableError(
            f"{shorten(rule)} is no rule; write COLUMN, one of = != < <= > >= ~ !~, and a value."
        )
    sign, wanted = parts[2], parts[3].strip().strip("'\"")
    (number,) = read_numbers([wanted]).values
    if sign in ORDERS and np.isnan(number):
        raise TableError(f"The rule {shorten(rule)} needs a number after {sign}.")
    return parts[1].strip(), sign, wanted, number


def meets(table: Table, rule: str) -> Any:
    """Return a Boolean array that says which rows meet `rule`."""
    name, sign, wanted, number = read_rule(rule)
    index = table.find(name)
    if sign in ORDERS:  # a limit or a range meets the rule only if all of it does
        read = ranges_in(table, index)
        end = read.low if sign.startswith(">") else read.high
        is_limit = np.isinf(read.high - read.low)
        return ORDERS[sign](end, number) | (is_limit & (end == number))
    values = np.nan if np.isnan(number) or "~" in sign else numbers_in(table, index).values
    texts = list(map(as_text, table.columns[index]))
    if sign.endswith("~"):
        # A ring's letter case says whether it is aromatic.
        spell = str if is_molecule(wanted) and not wanted.isalpha() else fold
        same = {text: spell(wanted) in spell(text) for text in set(texts)}
    elif wanted:
        same = {text: is_same_category(text, wanted) for text in set(texts)}
    else:
        same = {text: is_missing(text) for text in set(texts)}
    found = np.array([same[text] for text in texts], bool) | (values == number)
    return found != sign.startswith("!")
