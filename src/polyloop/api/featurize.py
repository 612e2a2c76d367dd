"""Feature sets for polymers or a table of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError
from polyloop.features.catalogue import NAMES, feature_job
from polyloop.models.installed import load
from polyloop.models.predictor import Model
from polyloop.options import check_known
from polyloop.runtime.files import PathLike
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.annotated import Annotated

if TYPE_CHECKING:
    import pandas as pd


def featurize(
    polymers: Any, model: Model | PathLike | None = None, **options: Any
) -> "pd.DataFrame":
    """The input's columns, a named column for each feature, and `error`.

    The features are a network's learned descriptors, or the fixed set that `features` names.

    >>> featurize(["polystyrene"], features="descriptors", representation="as-written").RingCount[0]
    np.float64(1.0)
    """
    return featurize_rows(polymers, model, **options).frame()


def featurize_rows(
    polymers: Any,
    model: Model | PathLike | None = None,
    features: str = "learned",
    representation: str | None = None,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **options: Any,
) -> Annotated:
    check_known(options, [ReadOptions], "featurize")
    if features != "learned":
        job = feature_job(features, representation)
        if model is not None or conditions:
            raise PolyloopError(f"The {features} features come from no model; leave it out.")
        return annotate(*open_input(polymers, options), job, n_jobs)
    if model is None:
        raise PolyloopError(
            "Learned descriptors come from a model: name it with --model, "
            f"or choose --features from {', '.join(NAMES)}."
        )
    if representation is not None:
        raise PolyloopError("Learned descriptors have their model's representation; leave it out.")
    model = load(model)
    return annotate(*open_input(polymers, options), model.description(), n_jobs, conditions)
