"""Finding the column that holds a table's polymers. Titles count for more than contents."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache

from polyloop.errors import PolymerError, TableError, shorten
from polyloop.polymer.naming.monomer_names import is_listed_monomer
from polyloop.polymer.naming.polymers import assumed_meaning, split_molar_mass
from polyloop.polymer.notation.composition import is_composition
from polyloop.polymer.notation.detection import looks_like_polymer, looks_like_structure
from polyloop.polymer.notation.named import is_name
from polyloop.polymer.notation.options import Notation
from polyloop.polymer.notation.unmarked import looks_like_molecule
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.sequence import without_stereo
from polyloop.tables.table import Table, as_text
from polyloop.tables.titles import (
    Holds,
    holds,
    is_label,
    is_other_substance,
    says_monomer,
    step_growth_role,
    words_of,
)

MAX_RIVALS = 10  # the most columns of polymers that are compared with each other

_ROWS, _CELLS = 200, 100_000  # the size of the sample
_ROWS_COMPARED = 50


class Contents:
    """A sample of a table's rows, which shows how much of each column is polymers.

    Attributes
    ----------
    free : list of int
        The columns that have no other role.
    titled : list of int
        The free columns whose titles say that they hold the polymers.
    step : int
        The distance between the sampled rows.
    cells : callable
        Gives a column's sampled cells as text.
    structures, names, monomer_names, molecules : callable
        Give the fraction of a column's sampled cells that are polymers' structures, polymers'
        names, the names of monomers or polyols, or SMILES without marked ends.
    counts_monomers : bool
        Whether monomers count as polymers. Beside a column of polymers they are only a remark.
    monomer_columns : set of int
        The columns in which a SMILES without ends is a monomer.
    """

    def __init__(self, table: Table, used: Collection[int], notation: Notation) -> None:
        self.table, self.notation, titles = table, notation, table.header
        self.free = [n for n in range(len(titles)) if n not in used]
        self.titled = [n for n in self.free if holds(titles[n]) == Holds.POLYMERS]
        self.step = len(table) // min(_ROWS, _CELLS // len(titles)) + 1
        self.cells = cache(self._cells)
        self.structures, self.names, self.monomer_names, self.molecules = (
            cache(lambda column, test=test: self._fraction(column, test))
            for test in (looks_like_structure, self._is_name, self._is_monomer, self._is_molecule)
        )
        self.counts_monomers, self.monomer_columns = False, set[int]()
        whole = [n for n in self.free if not step_growth_role(titles[n])]
        likely = sorted(whole, key=lambda n: -holds(titles[n]))
        if notation.monomers or not self.has_polymers(likely):
            called = [n for n in self.free if says_monomer(titles[n])]
            self.counts_monomers = True
            if notation.monomers:
                self.monomer_columns = set(self.free)
            elif called and not notation.implicit_ends:  # "monomer" says what "SMILES" holds too
                plain = (n for n in self.titled if words_of(titles[n]) == ("smiles",))
                self.monomer_columns = {*called, *plain}
            self.titled += [n for n in called if self.polymers(n)]

    def _is_name(self, text: str) -> bool:
        is_known = text in self.notation.names or is_name(text)
        return is_known and not (self._is_monomer(text) or looks_like_structure(text))

    def _is_monomer(self, text: str) -> bool:
        return is_listed_monomer(text, self.notation.names) or bool(split_molar_mass(text))

    def _is_molecule(self, text: str) -> bool:
        is_smiles = looks_like_molecule(text)
        return is_smiles and not (text in self.notation.names or looks_like_polymer(text))

    def _cells(self, column: int) -> list[str]:
        return list(map(as_text, self.table.columns[column][:: self.step]))

    def _fraction(self, column: int, test: Callable[[str], bool]) -> float:
        cells = self.cells(column)
        words = (cell for cell in cells if cell.strip("0123456789.,+-eE"))
        return sum(map(test, words)) / max(len(cells), 1)

    def polymers(self, column: int) -> float:
        """Return the fraction of a column's sampled cells that look like readable polymers."""
        is_read = self.notation.implicit_ends or column in self.monomer_columns
        unmarked = self.molecules(column) if is_read else 0
        monomers = self.monomer_names(column) if self.counts_monomers else 0
        return float(self.structures(column) + self.names(column) + unmarked + monomers)

    def has_polymers(self, columns: Sequence[int]) -> bool:
        """Return whether at least half of one of `columns` is polymers, and no other substance."""
        titles = self.table.header
        return any(not is_other_substance(titles[n]) and self.polymers(n) >= 0.5 for n in columns)

    def holds_monomers(self, column: int) -> bool:
        """Return whether a column's title or most of its cells say that it holds monomers."""
        is_called = column in self.monomer_columns and not self.structures(column) > 0.5
        return is_called or (self.counts_monomers and self.monomer_names(column) > 0.5)

    def has_titled_polymers(self) -> bool:
        """Return whether some column is titled as the polymers, and at least half of it fits."""
        return any(self.polymers(n) + self.molecules(n) >= 0.5 for n in self.titled)

    def candidates(self) -> list[int]:
        """Return the columns that may be the polymers, the likeliest first."""
        titled, header = self.titled, self.table.header
        found = [n for n in titled if self.polymers(n) or self.molecules(n)]
        if any(self.holds_monomers(n) and self.polymers(n) for n in found):
            # A monomer's partner may stand under any title, and must not be passed over.
            others = [n for n in self.free if n not in found and self.monomer_names(n) > 0.5]
            found = [n for n in found if self.polymers(n)]
            found += [n for n in others if not is_other_substance(header[n])]
        elif not self.has_titled_polymers():
            others = sorted(set(self.free).difference(titled))
            others = [n for n in others if not is_other_substance(header[n])]
            most = max(map(self.polymers, others), default=0)
            found += [n for n in others if self.polymers(n) > (0.5 if titled else most / 10)]
            if any(map(self.structures, found)):  # beside structures, a name is only a label
                found = [n for n in found if self.structures(n) or not is_label(header[n])]
            elif found and not any(holds(header[n]) for n in found):
                # "Membrane" or "Operator" may hold names, beside polymers that are unknown.
                found += [n for n in self.free if n not in found and self._may_be_unknown(n)][:1]
            found = found or titled[:1] or [n for n in others if says_monomer(header[n])][:1]
            found = found or [n for n in others if self.molecules(n) > 0.1]
        return sorted(found, key=lambda n: (-self.polymers(n), -self.structures(n)))

    def _may_be_unknown(self, column: int) -> bool:
        """Return whether a column's title and cells suggest polymers whose names are unknown."""
        title, cells = self.table.header[column], self.cells(column)
        is_titled = holds(title) and not (is_label(title) or is_other_substance(title))
        return bool(is_titled) and any(not re.fullmatch(r"\D{0,3}[\d.]*", cell) for cell in cells)

    def choose(self, candidates: list[int]) -> int:
        """Return the first candidate if the others agree with it, or else raise `TableError`."""
        first, *others = candidates
        titles, titled = self.table.header, self.titled
        for other in others:
            same, row = self._compare(first, other)
            is_unproven = not (same or {first, other} <= set(titled)) or len(others) > MAX_RIVALS
            if row is not None or is_unproven:
                listed = ", ".join(shorten(titles[n]) for n in sorted(candidates)[:MAX_RIVALS])
                where = "" if row is None else f", and they differ in row {self.table.rows[row]}"
                raise TableError(
                    f"Several columns of {self.table.name} hold polymers ({listed}){where}; "
                    "choose with `polymer_column`."
                )
        return first

    def agree(self, first: int, second: int) -> bool:
        """Return whether two columns give the same polymers in the rows that can be compared."""
        same, row = self._compare(first, second)
        return same > 0 and row is None

    def _compare(self, first: int, second: int) -> tuple[int, int | None]:
        """Return how many rows agree, and the index of the first that does not, or None.

        Stereochemistry is ignored.
        """
        same = 0
        for n, pair in enumerate(zip(self.cells(first), self.cells(second), strict=True)):
            if same < _ROWS_COMPARED and not any(map(assumed_meaning, pair)):
                with suppress(PolymerError):
                    one, other = map(self._canonical, (first, second), pair, strict=True)
                    if Polymer(without_stereo(one)) != Polymer(without_stereo(other)):
                        return same, n * self.step
                    same += 1
        return same, None

    def _canonical(self, column: int, text: str) -> str:
        is_monomer, names = column in self.monomer_columns, self.notation.names
        # In a recipe, a SMILES without ends is a monomer unless the user has said otherwise.
        is_unit = not is_monomer and (self.notation.implicit_ends or not is_composition(text))
        return Polymer(text, implicit_ends=is_unit, monomers=is_monomer, names=names).canonical
