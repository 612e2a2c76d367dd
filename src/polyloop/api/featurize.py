"""Feature sets for polymers or a table of them."""

from collections.abc import Mapping
from typing import Any, Unpack

lazy import pandas as pd

from polyloop.api.keywords import Polymers, ReadKeywords, public
from polyloop.api.model import ModelLike, core_of
from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError
from polyloop.features.catalogue import NAMES
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.jobs import Job, descriptor_job, feature_job


@public
def featurize(
    polymers: Polymers,
    model: ModelLike | None = None,
    *,
    features: str = "learned",
    representation: str | None = None,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Compute a network's learned descriptors, or a fixed set of features.

    Parameters
    ----------
    polymers : polymer, sequence of polymers, or table
        A polymer is a text, a `Polymer` or an RDKit molecule. A table is a path, the name of a data
        set, a data frame or a mapping of columns.
    model : Model, path or name, optional
        The model whose network gives the learned descriptors.
    features : str, default "learned"
        Or a periodic set: "counts", "intensive" or "bands". Or one of RDKit's: "descriptors",
        "avalon", "avalon-count", "layered", "rdkit", or "fingerprints" for those four.
    representation : {"canonical", "as-written"}, optional
        The molecule that stands in for the chain in RDKit's sets; by default the canonical.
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
        The input's columns, a named column for each feature, and `error`.

    Examples
    --------
    >>> featurize(["polystyrene"], features="descriptors", representation="as-written").RingCount[0]
    np.float64(1.0)
    """
    job = featurize_job(model, features, representation, conditions)
    return annotate(*open_input(polymers, reading), job, n_jobs, conditions).frame()


def featurize_job(
    model: ModelLike | None, features: str, representation: str | None, conditions: Any
) -> Job:
    """Choose the job of `featurize`, and refuse the options that it would ignore."""
    if features != "learned":
        if model is not None or conditions:
            raise PolyloopError(f"The {features} features come from no model; leave it out.")
        return feature_job(features, representation)
    if model is None:
        raise PolyloopError(
            "Learned descriptors come from a model: name it with `model`, "
            f"or choose `features` from {', '.join(NAMES)}."
        )
    if representation is not None:
        raise PolyloopError("Learned descriptors have their model's representation; leave it out.")
    return descriptor_job(core_of(model))
