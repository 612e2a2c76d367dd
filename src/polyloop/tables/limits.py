"""Reading cells that give a limit or a range, such as ">300" and "100-110", among numbers."""

from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.tables.numbers import ends_of, read_numbers, style_of
from polyloop.tables.table import Table, as_text


class Ranges(NamedTuple):
    """The numbers, limits and ranges in a column, and what is wrong with its other cells.

    Attributes
    ----------
    values : array of shape (rows,)
        Each number, limit or middle of a range, with NaN for a missing or a bad cell.
    low, high : array of shape (rows,)
        The least and the greatest that each value can be. One of a limit's is infinite.
    faults : dict of int to str
        The cause for each bad cell, by row index.
    """

    values: Array
    low: Array
    high: Array
    faults: dict[int, str]


def ranges_in(table: Table, index: int) -> Ranges:
    """Read the column at `index`, in its own style."""
    cells, style = table.columns[index], style_of(table, index)
    values, causes = read_numbers(cells, style)
    low, high, faults = values.copy(), values.copy(), {}
    for row, cause in causes.items():
        ends = ends_of(as_text(cells[row])) or ("", "")
        numbers, wrong = read_numbers(ends, style)
        least, most = np.where(np.isnan(numbers), [-np.inf, np.inf], numbers)
        if any(ends) and not wrong and least <= most:
            values[row], low[row], high[row] = np.nanmean(numbers), least, most
        else:
            faults[row] = next(iter(wrong.values()), cause)
    return Ranges(values, low, high, faults)
