"""The `TableReading` class, which tells the user how a table was read."""

from collections.abc import Mapping
from dataclasses import dataclass

from polyloop.errors import shorten
from polyloop.tables.numbers import DECIMAL_SIGNS
from polyloop.tables.roles.roles import Roles
from polyloop.tables.table import Table

_LISTED = 8  # the most rows or columns that the printed line lists


@dataclass(frozen=True)
class TableReading:
    """How a table was read: its header, the roles of its columns and the style of its numbers.

    `inspect_table` returns one, and `str` of it is the line that commands print. Every row of a
    file that is not empty is one of `header_rows`, one of `skipped_rows`, or data.

    Attributes
    ----------
    source : str
        The file's path, or a description such as "the data frame".
    header_rows : tuple of int
        The rows of the header, numbered as in a spreadsheet. There are none for a file without a
        header, for Parquet and for a table in memory.
    skipped_rows : tuple of int
        The rows of headings and notes above the header.
    roles : mapping of str to str
        The role of each column that is used, by its title: "polymer", "monomer", "comonomer",
        "share of ...", "ratio", "architecture", "mechanism", "target", "condition" or
        "molecule".
    basis : {"mole", "weight", ""}
        What a copolymer's shares measure. It is "" if no column has shares.
    shares : {"percent", "fractions", ""}
        Whether a row's shares add up to 100 or to 1. It is "" if no column has shares.
    decimal_signs : mapping of str to str
        "point" or "comma", by title, for the columns of `roles` whose text has a decimal sign.
    units : mapping of str to str
        The unit, by title, for the numeric columns of `roles` whose title or cells give one.
    implicit_ends : bool
        Whether a SMILES that has no `*` is joined at its first and last main-chain atoms.

    Examples
    --------
    >>> from polyloop import inspect_table
    >>> reading = inspect_table({"SMILES": ["*CC(*)Cl"], "Tg": ["81,5 °C"]}, target="Tg")
    >>> reading.roles
    {'SMILES': 'polymer', 'Tg': 'target'}
    >>> reading.decimal_signs, reading.units
    ({'Tg': 'comma'}, {'Tg': '°C'})
    >>> print(reading)
    Reading the input: polymer in 'SMILES'; target in 'Tg' (°C, decimal comma).
    """

    source: str
    header_rows: tuple[int, ...]
    skipped_rows: tuple[int, ...]
    roles: Mapping[str, str]
    basis: str
    shares: str
    decimal_signs: Mapping[str, str]
    units: Mapping[str, str]
    implicit_ends: bool

    @classmethod
    def of(cls, table: Table, roles: Roles, others: Mapping[int, str]) -> TableReading:
        """Describe how `table` was read.

        `others` gives the roles of further columns, such as targets, by index. Their decimal signs
        and units are included only if their numbers have been read already.
        """
        titles, found = table.header, {}
        if roles.polymers is not None:
            found[roles.polymers] = "monomer" if roles.monomers else "polymer"
        for each in roles.comonomers:
            if isinstance(each.unit, int):
                found[each.unit] = "comonomer"
            if each.share is not None:
                whose = titles[each.unit] if isinstance(each.unit, int) else each.unit
                found[each.share] = f"share of {shorten(whose)}"
        if isinstance(roles.architecture, int):
            found[roles.architecture] = "architecture"
        if roles.ratios is not None:
            found[roles.ratios] = "ratio"
        if isinstance(roles.mechanism, int):
            found[roles.mechanism] = "mechanism"
        found = dict(others) | found
        styles = {titles[n]: table.styles[n] for n in found if n in table.styles}
        has_shares = bool(roles.share_columns)
        return cls(
            table.name,
            table.layout.header_rows,
            table.layout.skipped_rows,
            {titles[n]: found[n] for n in sorted(found)},
            roles.basis * (has_shares or roles.ratios is not None),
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
        parts += [f"shares are {self.shares or 'ratios'} by {self.basis}"] if self.basis else []
        return f"Reading {self.source}: {'; '.join(parts)}."


def _rows(numbers: tuple[int, ...]) -> str:
    if len(numbers) > _LISTED:
        return f"rows {numbers[0]} to {numbers[-1]}"
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
