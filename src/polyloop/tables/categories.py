"""Comparing categories, such as solvents. Letter case is ignored, except between molecules."""

from collections.abc import Iterable, Sequence

from polyloop.errors import fold
from polyloop.polymer.notation.unmarked import is_molecule
from polyloop.tables.numbers import is_missing


def is_gap(text: str) -> bool:
    """Return whether a category's cell is missing. A filler or a defect may be "none"."""
    return is_missing(text) and fold(text) != "none"


def is_same_category(first: str, second: str) -> bool:
    """Return whether two cells name the same category.

    In SMILES, letter case matters: C1CCCCC1 is cyclohexane, and c1ccccc1 is benzene.
    """
    if first == second or fold(first) != fold(second):
        return first == second
    return not (is_molecule(first) and is_molecule(second))


def levels_of(texts: Iterable[str]) -> list[str]:
    """Return the distinct categories, sorted, with words in lower case and SMILES unchanged."""
    found = {text if is_molecule(text) else fold(text) for text in set(texts)}
    # "NO" is a molecule too, but beside "no" it is that word.
    return sorted(x for x in found if x == fold(x) or fold(x) not in found or is_molecule(fold(x)))


def find_level(text: str, levels: Sequence[str]) -> int | None:
    """Return the index of the level that `text` names, or None unless it names exactly one."""
    if text in levels:
        return levels.index(text)
    alike = [index for index, level in enumerate(levels) if is_same_category(text, level)]
    return alike[0] if len(alike) == 1 else None
