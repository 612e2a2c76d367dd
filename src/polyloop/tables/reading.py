"""Finding the polymers of a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from polyloop.errors import PolymerError, TableError, shorten
from polyloop.options import as_list
from polyloop.polymer.architecture import Architecture
from polyloop.polymer.names import is_name
from polyloop.polymer.notation import looks_like_molecule, looks_like_structure
from polyloop.polymer.polymer import Polymer
from polyloop.progress import log
from polyloop.tables.comonomers import compose, families, find_fractions
from polyloop.tables.formats import Opening
from polyloop.tables.layout import POLYMER_TITLE
from polyloop.tables.numbers import is_missing
from polyloop.tables.table import Table, as_text

_SAMPLE = 200

Places = tuple[list[int], list[int] | None]  # the columns of units, and of a copolymer's fractions


@dataclass(frozen=True)
class Reading(Opening):
    """How to read a table's polymers."""

    polymer_column: str | Sequence[str] = ()  # several for the units of a copolymer
    fraction_column: str | Sequence[str] = ()
    weight_fractions: bool = False
    architecture: str | None = None  # its words, or the column that holds them
    implicit_ends: bool = False
    strict: bool = False

    def locate(self, table: Table) -> Places:
        """Where the polymers are. The first page of a long table decides for all."""
        named = list(map(table.find, as_list(self.polymer_column)))
        units = named or _find_polymers(table)
        if len(units) == 1 and (named or not find_fractions(table, units)):
            if self.fraction_column or self.weight_fractions or self.architecture:
                raise TableError(
                    "Fractions and an architecture apply to a copolymer whose units are in "
                    "several columns; name them with --polymer-column."
                )
            return units, None

        fractions = list(map(table.find, as_list(self.fraction_column)))
        fractions = fractions or find_fractions(table, units)
        named_units, named_fractions = (
            ", ".join(shorten(table.header[n]) for n in columns) for columns in (units, fractions)
        )
        if not fractions and not any(
            "alternating" in a.lower() for a in self._architectures(table)
        ):
            raise TableError(
                f"{table.name} has comonomers in {named_units}, and no fractions were found. Name "
                "them with --fraction-column, or choose one column with --polymer-column."
            )
        log.info(
            "Reading copolymers of %s with fractions %s.", named_units, named_fractions or "equal"
        )
        return units, fractions

    def texts(self, table: Table, places: Places | None = None) -> tuple[list[str], dict[int, str]]:
        """Each row's polymer as text, and by place the rows that are already known to be bad."""
        units, fractions = places or self.locate(table)
        faults = {n: table.faults[row] for n, row in enumerate(table.rows) if row in table.faults}
        if fractions is None:
            return list(map(as_text, table.columns[units[0]])), faults
        architectures = self._architectures(table)
        texts, causes = compose(table, units, fractions, architectures, self.weight_fractions)
        return texts, causes | faults

    def _architectures(self, table: Table) -> list[str]:
        if table.matches(column := self.architecture or "architecture"):
            return ["" if is_missing(text) else text for text in map(as_text, table[column])]
        return [str(Architecture.read(self.architecture or ""))] * len(table)

    def parse(self, texts: Sequence[str]) -> list[Polymer | str]:
        """Each text's polymer, or what is wrong with it."""
        found: dict[str, Polymer | str] = {}
        for text in dict.fromkeys(texts):
            try:
                found[text] = Polymer(text, implicit_ends=self.implicit_ends)
            except PolymerError as error:
                found[text] = str(error)
        return [found[text] for text in texts]


def _find_polymers(table: Table) -> list[int]:
    """The one column of polymers, or the numbered columns of comonomers."""
    if len(table.columns) == 1:
        return [0]
    step = max(len(table) // _SAMPLE, 1)
    samples = [list(map(as_text, column[::step])) for column in table.columns]
    titled = [n for n, title in enumerate(table.header) if POLYMER_TITLE.fullmatch(title)]
    for test in (looks_like_structure, is_name, looks_like_molecule):
        counts = [sum(map(test, cells)) for cells in samples]
        if test is not looks_like_structure and titled:  # an ID may be "PS", or a molecule
            counts = [n in titled for n in range(len(counts))]
        if rivals := [n for n, count in enumerate(counts) if 10 * count > max(counts)]:
            break
    else:
        raise TableError(
            f"No column of {table.name} holds polymers; name one with --polymer-column. "
            + table.list_columns()
        )
    rivals.sort(key=lambda n: n not in titled)
    # A second comonomer may be rare, so its column is found by its title and not by its cells.
    for stem, family in families(table, range(len(table.header))).items():
        if rivals[0] in family.values() and len(family) > 1 and stem.strip() != "column":
            return list(family.values())
    if not all(_same_polymers(samples[rivals[0]], samples[other]) for other in rivals[1:]):
        listed = ", ".join(shorten(table.header[n]) for n in rivals)
        raise TableError(
            f"Several columns of {table.name} hold polymers ({listed}); "
            "choose with --polymer-column."
        )
    return rivals[:1]


def _same_polymers(first: list[str], second: list[str]) -> bool:
    """Whether two columns are two spellings of one thing, as a raw and a canonical SMILES are."""
    pairs = zip(Reading().parse(first[:40]), Reading().parse(second[:40]), strict=True)
    same = [a == b for a, b in pairs if isinstance(a, Polymer) and isinstance(b, Polymer)]
    return sum(same) > 0.8 * len(same)
