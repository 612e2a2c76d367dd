"""The meaning of a network's learned descriptors."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from polyloop.api.keywords import Polymers, ReadKeywords, public
from polyloop.api.model import ModelLike, core_of
from polyloop.explaining.descriptors import rank_rows

if TYPE_CHECKING:
    import pandas as pd


@public
def rank_descriptors(
    polymers: Polymers,
    model: ModelLike,
    top: int = 5,
    *,
    representation: str = "canonical",
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **reading: Unpack[ReadKeywords],
) -> "pd.DataFrame":
    """List a network's weightiest learned descriptors, with RDKit's that are most like each.

    Parameters
    ----------
    polymers : polymer, sequence of polymers, or table
        A polymer is a text, a `Polymer` or an RDKit molecule. A table is a path, the name of a data
        set, a data frame or a mapping of columns.
    model : Model, path or name
        A model that has a network.
    top : int, default 5
        The number of learned descriptors for each target, and of RDKit's for each of those.
    representation : {"canonical", "as-written"}, default "canonical"
        The molecule that stands in for the chain in RDKit's descriptors.
    conditions : mapping, optional
        Values of the model's conditions for all rows, such as `{"Mn": 50_000}`. The others are
        taken from the columns of their names.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Returns
    -------
    pandas.DataFrame
        A `feature`'s `weight` is how far one standard deviation of it, over `polymers`, moves the
        prediction, in standard deviations of the `target`. Its `correlation` with a `descriptor` is
        Pearson's.

    Examples
    --------
    >>> from polyloop import train
    >>> table = {"polymer": ["PE", "PP", "PVC", "PS", "PET"], "Tg": [195, 263, 354, 373, 345]}
    >>> rank_descriptors(table, train(table, "Tg", epochs=2), top=2).shape
    (4, 5)
    """
    return rank_rows(polymers, core_of(model), top, {**locals(), **reading}).to_frame()
