"""Canonical forms for polymers or a table of them."""

from typing import TYPE_CHECKING, Unpack

from polyloop.api.keywords import Polymers, ReadKeywords, public
from polyloop.datasets.resolve import open_input
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.jobs import canonical_job

if TYPE_CHECKING:
    import pandas as pd


@public
def canonicalize(
    polymers: Polymers, *, n_jobs: int | None = -1, **reading: Unpack[ReadKeywords]
) -> "pd.DataFrame":
    """Give each polymer the one text that all its spellings share. See also `Polymer.canonical`.

    Parameters
    ----------
    polymers : polymer, sequence of polymers, or table
        A polymer is a text, a `Polymer` or an RDKit molecule. A table is a path, the name of a data
        set, a data frame or a mapping of columns.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Returns
    -------
    pandas.DataFrame
        The input's columns, `canonical` and `error`.

    Examples
    --------
    >>> canonicalize(["[*]CCCC[*]", "*COC*"]).canonical.tolist()
    ['*C*', '*CCO*']
    """
    return annotate(*open_input(polymers, reading), canonical_job(), n_jobs).frame()
