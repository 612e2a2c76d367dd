"""Repeat each row of a table once for each of some solvents."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from polyloop.arrays import blocks
from polyloop.data.conditions import Condition
from polyloop.errors import PolyloopError, PolymerError, TableError
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.notation.small_molecules import read_molecule
from polyloop.tables.table import Table, as_text

MAX_SOLVENTS = 1_000
_ROWS_AT_ONCE = 20_000  # after repeating


def solvent_title(conditions: Sequence[Condition], solvents: Sequence[str], own: LabNames) -> str:
    """Return the name of the condition that `solvents` are for, and refuse any that is unknown."""
    if len(solvents) > MAX_SOLVENTS:
        raise PolyloopError(f"Give up to {MAX_SOLVENTS:,} solvents; a table's column takes more.")
    for text in map(as_text, solvents):
        try:
            read_molecule(text, own)
        except PolymerError as error:
            raise PolyloopError(f"The solvent cannot be used: {str(error).rstrip('.')}") from None
    titles = [each.name for each in conditions if each.is_molecule]
    if len(found := [title for title in titles if title.casefold() == "solvent"] or titles) > 1:
        raise PolyloopError(
            f"The model takes several small molecules ({', '.join(found)}), so `solvent` is "
            "ambiguous; give each as a column, or in `conditions`."
        )
    if not found:
        raise PolyloopError("None of the chosen properties depends on `solvent`.")
    return found[0]


def in_solvents(pages: Iterable[Table], title: str, solvents: Sequence[str]) -> Iterator[Table]:
    """Yield pages that have each row once for each solvent, which a column `title` names."""
    for page in pages:
        if page.matches(title):
            raise TableError(
                f"{page.name} has a column '{title}' already. To predict for that, leave out "
                '`solvent` and use `model="solubility"`, or your own model.'
            )
        for rows in blocks(np.arange(len(page)), _ROWS_AT_ONCE // len(solvents)) or [np.arange(0)]:
            part, cells = page.take(rows.repeat(len(solvents)).tolist()), [*solvents] * len(rows)
            yield part.with_column(title, cells)
