"""How a table was read, as one small value for its user."""

from collections.abc import Mapping
from dataclasses import dataclass

from polyloop.errors import shorten
from polyloop.tables.numbers import DECIMAL_SIGNS
from polyloop.tables.roles.roles import Roles
from polyloop.tables.table import Table

_LISTED = 8  # rows or columns in the one line


@dataclass(frozen=True)
class TableReading:
    """The decisions by which a table was read. As text it is the line that commands print.

    Every row that is not empty is one of `header_rows`, one of `skipped_rows`, or data.
    """

    source: str
    header_rows: tuple[int, ...]
    skipped_rows: tuple[int, ...]
    roles: Mapping[str, str]  # by the title of each column that is used
    basis: str  # of a copolymer's shares: "mole" or "weight"; else ""
    shares: str  # "percent" or "fractions"; else ""
    decimal_signs: Mapping[str, str]  # "point" or "comma", for the columns that have one in text
    units: Mapping[str, str]
    implicit_ends: bool  # whether a SMILES with no * is joined at its first and last atoms

    @classmethod
    def of(cls, table: Table, roles: Roles, others: Mapping[int, str]) -> "TableReading":
        """`others` are the roles of further columns, whose numbers have been read."""
        titles, found = table.header, {}
        if roles.polymers is not None:
            found[roles.polymers] = "polymer"
        for each in roles.comonomers:
            if isinstance(each.unit, int):
                found[each.unit] = "comonomer"
            if each.share is not None:
                whose = titles[each.unit] if isinstance(each.unit, int) else each.unit
                found[each.share] = f"share of {shorten(whose)}"
        if isinstance(roles.architecture, int):
            found[roles.architecture] = "architecture"
        found = dict(others) | found
        styles = {titles[n]: table.styles[n] for n in found if n in table.styles}
        has_shares = bool(roles.share_columns)
        return cls(
            table.name,
            table.layout.header_rows,
            table.layout.skipped_rows,
            {titles[n]: found[n] for n in sorted(found)},
            roles.basis * has_shares,
            ("percent" if roles.whole == 100 else "fractions") * has_shares,
            {title: s.decimal for title, s in styles.items() if s.decimal in DECIMAL_SIGNS},
            {title: style.unit for title, style in styles.items() if style.unit},
            roles.implicit_ends,
        )

    def __str__(self) -> str:
        parts = [f"header in {_rows(self.header_rows)}"] if self.header_rows else []
        parts += [f"{_rows(self.skipped_rows)} above it skipped"] if self.skipped_rows else []
        for title, role in list(self.roles.items())[:_LISTED]:
            unit, sign = self.units.get(title, ""), self.decimal_signs.get(title)
            notes = ", ".join([unit] * (unit not in title) + [f"decimal {sign}"] * bool(sign))
            parts.append(f"{role} in {shorten(title)}" + f" ({notes})" * bool(notes))
        parts += [f"{len(self.roles) - _LISTED} more columns"] * (len(self.roles) > _LISTED)
        parts += [f"shares are {self.shares} by {self.basis}"] if self.basis else []
        return f"Reading {self.source}: {'; '.join(parts)}."


def _rows(numbers: tuple[int, ...]) -> str:
    if len(numbers) > _LISTED:
        return f"rows {numbers[0]} to {numbers[-1]}"
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
