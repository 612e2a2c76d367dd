"""Opening the several tables of a campaign, and giving each its own options and rules."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from polyloop.datasets.resolve import open_data, open_pages
from polyloop.errors import PolyloopError
from polyloop.models.model_set import find_target
from polyloop.options import as_list
from polyloop.tables.files.read import files_read
from polyloop.tables.reading import ReadOptions
from polyloop.tables.rules import Rule
from polyloop.tables.table import Table
from polyloop.tables.where import column_title, unmet_rules

_OF_ONE_FILE = ("sheet", "header_row")
_COLUMNS = ("polymer_column", "fraction_column")


@dataclass(frozen=True)
class Sources:
    """The tables of measurements and earlier batches, and how to read the candidates."""

    tables: list[tuple[Table, ReadOptions]]
    begun: list[tuple[Table, ReadOptions]]  # those in which a row with no value is pending
    targets: list[str]
    for_candidates: dict[str, Any]  # the options; their rules are none that choose measured rows

    @classmethod
    def open(
        cls, given: Sequence[Any], options: Mapping[str, Any], predicted: Sequence[str]
    ) -> Sources:
        """Read the `given` tables. `predicted` names the targets of any further models.

        A rule on a column that the measurements have, and the candidates lack, chooses among the
        measured rows.
        """
        first, how, target = open_data(given[0], options.get("target"), options)
        if not (targets := as_list(target)):
            raise PolyloopError(f"Name a target. {first.list_columns()}")
        tables = [(first, how)]
        tables += [open_data(each, target, _peek(each, options)[0])[:2] for each in given[1:]]
        own, offered = dict(options), Table.of({"price": []})
        if (candidates := options.get("candidates")) is not None:
            own, offered = (
                (own, first) if _is_same(given[0], candidates) else _peek(candidates, own)
            )

        def chooses_rows(name: str) -> bool:
            is_column = column_title(first, name) and not column_title(offered, name)
            return bool(is_column) and not find_target(name, [*targets, *predicted])

        rules = as_list(options.get("where"))
        choosing = [rule for rule in rules if chooses_rows(Rule.read(rule).name)]
        tables = [(_meeting(table, choosing), reading) for table, reading in tables]
        begun = [each for each, x in zip(tables, given, strict=True) if not _is_same(x, candidates)]
        return cls(tables, begun, targets, own | {"where": [r for r in rules if r not in choosing]})


def files_of(given: Sequence[Any], options: Mapping[str, Any]) -> list[str]:
    """List the files that are read, which no output may replace."""
    every = [*given, options.get("candidates"), options.get("monomer_table")]
    stored = (each for each in every if isinstance(each, str | os.PathLike))
    return [path for each in stored for path in files_read(each, options)]


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, str | os.PathLike) and isinstance(other, str | os.PathLike):
        return os.path.realpath(one) == os.path.realpath(other)
    return one is other


def _meeting(table: Table, rules: Sequence[str]) -> Table:
    """Keep the rows that meet those of the `rules` whose column the table has."""
    unmet = unmet_rules(table, [r for r in rules if column_title(table, Rule.read(r).name)])
    return table.take([row for row in range(len(table)) if row not in unmet]) if unmet else table


def _peek(data: Any, options: Mapping[str, Any]) -> tuple[dict[str, Any], Table]:
    """Return the options that suit a table other than the first, and its first page."""
    if isinstance(data, str) and data == "-":
        raise PolyloopError("Only the first table of measurements can come from standard input.")
    general = {name: x for name, x in options.items() if name not in (*_OF_ONE_FILE, *_COLUMNS)}
    page = next(open_pages(data, general)[0])
    columns = {name: options[name] for name in _COLUMNS if name in options}
    has_them = all(page.matches(title) for each in columns.values() for title in as_list(each))
    return general | (columns if has_them else {}), page
