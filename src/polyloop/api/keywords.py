"""What the public functions share: the types of their arguments, and the options for reading."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, Literal, TypedDict

from polyloop.options import check_known
from polyloop.polymer.polymer import PolymerLike
from polyloop.runtime.files import PathLike
from polyloop.tables.reading import ReadOptions

# A path, a data set's name, a data frame or a mapping of columns. Frames count as iterables.
TableLike = PathLike | Iterable[Any]
Polymers = PolymerLike | TableLike  # one polymer, a sequence of them, or a table
Names = str | Sequence[str]


class ReadKeywords(TypedDict, total=False):
    """The options for reading a table. They are needed only where it is ambiguous.

    Other Parameters
    ----------------
    sheet : str, optional
        The sheet of a workbook that has several with polymers.
    encoding : str, optional
        The encoding of a text file that is neither Unicode nor Western European, such as "cp1251".
    header_row : int, optional
        The number of the row with the titles, or 0 if there is none.
    decimal : {"point", "comma"}, optional
        The decimal sign, where a number such as 1,200 is ambiguous.
    polymer_column : str or list of str, optional
        The column of polymers, or the columns of a copolymer's units.
    fraction_column : str or list of str, optional
        The columns of those units' shares.
    weight_fractions : bool, default False
        Whether the shares are by weight, where their titles do not say so.
    shares : {"percent", "fractions"}, optional
        What the shares add up to, where the table does not show it.
    architecture : str, optional
        "random" (the default), "alternating" or "block"; or the column that says which.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    monomers : bool, default False
        Polymerize a SMILES that has no `*`. A column whose title says monomer needs no option.
    mechanism : str, optional
        How monomers polymerize where several ways fit, such as "vinyl"; or the column that says.
    names : path or mapping, optional
        A lab's own names, each with its monomer or polymer. A model that is trained with them
        remembers them.
    strict : bool, default False
        Raise `TableError` at the first bad row, instead of marking it or leaving it out.
    """

    sheet: str | None
    encoding: str | None
    header_row: int | None
    decimal: Literal["point", "comma"] | None
    polymer_column: Names
    fraction_column: Names
    weight_fractions: bool
    shares: Literal["percent", "fractions"] | None
    architecture: str | None
    implicit_ends: bool
    monomers: bool
    mechanism: str | None
    names: PathLike | Mapping[str, str] | None
    strict: bool


class StockKeywords(TypedDict, total=False):
    """The options for reading monomers, or a table of them.

    Other Parameters
    ----------------
    names : path or mapping, optional
        A lab's own names, each with its monomer.
    mechanism : str, optional
        How the monomers polymerize, such as "vinyl". It is taken on trust that they then do.
    polymer_column : str, optional
        The column of monomers.
    weight_fractions : bool, default False
        Whether the least and greatest shares are by weight, where their titles do not say so.
    shares : {"percent", "fractions"}, optional
        What those shares are, where the table does not show it.
    sheet, encoding, header_row, decimal, strict : optional
        As for `predict`.
    """

    names: PathLike | Mapping[str, str] | None
    mechanism: str | None
    polymer_column: Names
    weight_fractions: bool
    shares: Literal["percent", "fractions"] | None
    sheet: str | None
    encoding: str | None
    header_row: int | None
    decimal: Literal["point", "comma"] | None
    strict: bool


def public[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Spell out `**reading` in a function's signature and docstring, and refuse other keywords."""
    # As texts, since evaluating `pd.DataFrame` would import pandas.
    signature = inspect.signature(function, annotation_format=Format.STRING)
    parameters, doc = dict(signature.parameters), inspect.getdoc(function) or ""
    if reading := parameters.pop("reading", None):
        keywords = StockKeywords if "StockKeywords" in reading.annotation else ReadKeywords
        for name, each in inspect.signature(ReadOptions).parameters.items():
            if name in keywords.__optional_keys__:
                parameters[name] = each.replace(kind=each.KEYWORD_ONLY)
        shared = (inspect.getdoc(keywords) or "").partition("\n\n")[2]
        doc = doc.replace("\nExamples\n", f"\n{shared}\n\nExamples\n")

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
        check_known(keywords, parameters, function.__name__)
        return function(*arguments, **keywords)

    vars(checked)["__signature__"] = signature.replace(parameters=list(parameters.values()))
    checked.__doc__ = doc
    return checked
