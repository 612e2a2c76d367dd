"""Reading polymers and tables without a model: canonical forms, and how a table is taken."""

from typing import Unpack

lazy import pandas as pd

from polyloop.api.keywords import Names, Polymers, ReadKeywords, TableLike, public
from polyloop.datasets.resolve import open_input, open_pages
from polyloop.options import as_list
from polyloop.tables.description import TableReading
from polyloop.tables.numbers import style_of
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.jobs import canonical_job


@public
def canonicalize(
    polymers: Polymers, *, n_jobs: int | None = -1, **reading: Unpack[ReadKeywords]
) -> pd.DataFrame:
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
        The input's columns, `canonical` and `error`. If units were built from monomers, a column
        `repeat_units` shows them whole.

    Examples
    --------
    >>> canonicalize(["[*]CCCC[*]", "*COC*"]).canonical.tolist()
    ['*C*', '*CCO*']
    """
    return annotate(*open_input(polymers, reading), canonical_job(), n_jobs).frame()


@public
def inspect_table(
    data: TableLike, target: Names = (), **reading: Unpack[ReadKeywords]
) -> TableReading:
    """Show how a table would be read. Where two readings fit, raise the `TableError` that says so.

    Parameters
    ----------
    data : table
        A path, the name of a data set, a data frame or a mapping of columns.
    target : str or list of str, optional
        The columns that would be learned.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Returns
    -------
    TableReading
        The header's rows, the columns' roles, the shares' basis and the decimal signs.

    Examples
    --------
    >>> found = inspect_table({"PS (wt%)": [70], "PAN (wt%)": [30], "Tg": ["107,5 °C"]}, "Tg")
    >>> found.roles["PS (wt%)"], found.basis, found.decimal_signs, found.units["Tg"]
    ("share of 'PS'", 'weight', {'Tg': 'comma'}, '°C')
    """
    pages, how = open_pages(data, reading)
    table = next(pages)
    targets = dict.fromkeys(map(table.find, as_list(target)), "target")
    for column in targets:
        style_of(table, column)
    return TableReading.of(table, how.locate(table, targets), targets)
