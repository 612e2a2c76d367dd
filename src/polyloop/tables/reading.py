"""Finding the polymers of a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from polyloop.errors import PolymerError, TableError, shorten
from polyloop.polymer.notation import looks_like_molecule, looks_like_polymer
from polyloop.polymer.polymer import Polymer
from polyloop.tables.layout import POLYMER_TITLE
from polyloop.tables.table import Table, as_text

_SAMPLE = 200


@dataclass(frozen=True)
class Reading:
    """How to read a table's polymers."""

    polymer_column: str | None = None
    implicit_ends: bool = False
    sheet: str | None = None
    strict: bool = False

    def texts(self, table: Table) -> tuple[list[str], dict[int, str]]:
        """Each row's polymer as text, and by place the rows that are already known to be bad."""
        named = self.polymer_column
        column = _find_polymer_column(table) if named is None else table.find(named)
        faults = {n: table.faults[row] for n, row in enumerate(table.rows) if row in table.faults}
        return list(map(as_text, table.columns[column])), faults

    def parse(self, texts: Sequence[str]) -> list[Polymer | str]:
        """Each text's polymer, or what is wrong with it."""
        found: dict[str, Polymer | str] = {}
        for text in dict.fromkeys(texts):
            try:
                found[text] = Polymer(text, implicit_ends=self.implicit_ends)
            except PolymerError as error:
                found[text] = str(error)
        return [found[text] for text in texts]


def _find_polymer_column(table: Table) -> int:
    if len(table.columns) == 1:
        return 0
    step = max(len(table) // _SAMPLE, 1)
    samples = [list(map(as_text, column[::step])) for column in table.columns]
    titled = [n for n, title in enumerate(table.header) if POLYMER_TITLE.fullmatch(title)]
    for test in (looks_like_polymer, looks_like_molecule):
        counts = [sum(map(test, cells)) for cells in samples]
        rivals = [n for n, count in enumerate(counts) if 2 * count > max(counts)]
        if test is looks_like_molecule:  # an ID such as "CC" is a molecule too
            rivals = [n for n in rivals if n in titled] or titled or rivals
        if rivals:
            break
    else:
        raise TableError(
            f"No column of {table.name} holds polymers; name one with --polymer-column. "
            + table.list_columns()
        )
    rivals.sort(key=lambda n: n not in titled)
    if not all(_same_polymers(samples[rivals[0]], samples[other]) for other in rivals[1:]):
        listed = ", ".join(shorten(table.header[n]) for n in rivals)
        raise TableError(
            f"Several columns of {table.name} hold polymers ({listed}); "
            "choose with --polymer-column."
        )
    return rivals[0]


def _same_polymers(first: list[str], second: list[str]) -> bool:
    """Whether two columns are two spellings of one thing, as a raw and a canonical SMILES are."""
    pairs = zip(Reading().parse(first[:40]), Reading().parse(second[:40]), strict=True)
    same = [a == b for a, b in pairs if isinstance(a, Polymer) and isinstance(b, Polymer)]
    return sum(same) > 0.8 * len(same)
