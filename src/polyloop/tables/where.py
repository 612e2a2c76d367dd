"""Choosing a table's rows by a rule such as `sample != composite` or `Mw > 1e4`."""

from collections.abc import Sequence

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conversion import convert
from polyloop.errors import TableError, fold, shorten
from polyloop.models.model_set import find_target
from polyloop.polymer.notation.unmarked import is_molecule
from polyloop.runtime.progress import log
from polyloop.tables.categories import is_same_category
from polyloop.tables.limits import ranges_in
from polyloop.tables.numbers import is_missing, numbers_in, style_of
from polyloop.tables.rules import Rule
from polyloop.tables.table import Table, as_text


def unmet_rules(table: Table, rules: Sequence[str]) -> dict[int, str]:
    """Return the first unmet rule of each row that has one, by row index, and log the counts."""
    failed: dict[int, str] = {}
    for rule in map(Rule.read, rules):
        before = len(table) - len(failed)
        failed = dict.fromkeys(np.flatnonzero(~meets(table, rule)).tolist(), rule.text) | failed
        if not (left := len(table) - len(failed)):
            raise TableError(f"No row of {table.name} meets the rule {shorten(rule.text)}.")
        log.info(
            "Rule: %s. It keeps %s of %s rows.", in_words(table, rule), f"{left:,}", f"{before:,}"
        )
    return failed


def column_title(table: Table, name: str) -> str | None:
    """Find the column that a rule names, with or without its unit."""
    return name if table.matches(name) else find_target(name, table.header)


def _column(table: Table, rule: Rule) -> int:
    return table.find(column_title(table, rule.name) or rule.name)


def in_words(table: Table, rule: Rule) -> str:
    """Say a rule on a column in words, with the column's unit."""
    index = _column(table, rule)
    unit = style_of(table, index).unit if rule.has_limits else ""
    return rule.in_words(table.header[index], unit)


def meets(table: Table, rule: Rule) -> Array:
    """Return a Boolean array that says which rows meet `rule`."""
    index, wanted = _column(table, rule), rule.value
    if rule.has_limits:  # a limit or a range meets the rule only if all of it does
        read, limits = ranges_in(table, index), rule.limits(style_of(table, index).unit)
        if rule.sign == "!=":
            return np.asarray(~((read.high >= limits.low) & (read.low <= limits.high)))
        is_limit = np.isinf(read.high - read.low)  # ">300" is above 300
        weakly = (read.low >= limits.low) & (read.high <= limits.high)
        return np.where(is_limit, weakly, limits.hold(read.low, read.high))
    texts = list(map(as_text, table.columns[index]))
    if rule.sign.endswith("~"):
        # A ring's letter case says whether it is aromatic.
        spell = str if is_molecule(wanted) and not wanted.isalpha() else fold
        same = {text: spell(wanted) in spell(text) for text in set(texts)}
    elif wanted:
        same = {text: is_same_category(text, wanted) for text in set(texts)}
    else:
        same = {text: is_missing(text) for text in set(texts)}
    found = np.array([same[text] for text in texts], bool)
    if not (np.isnan(rule.number) or "~" in rule.sign):
        found |= numbers_in(table, index).values == _number(rule, style_of(table, index).unit)
    return np.asarray(found != rule.sign.startswith("!"))


def _number(rule: Rule, unit: str) -> float | None:
    """Return a rule's one value in a column's `unit`, or None for a label such as 3a."""
    return convert(rule.number, rule.unit or unit, unit)
