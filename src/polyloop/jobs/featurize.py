"""Feature sets for polymers or a table of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from polyloop.datasets.resolve import open_input
from polyloop.files import PathLike
from polyloop.jobs.predict import opened
from polyloop.models.model import Model
from polyloop.options import check_known
from polyloop.tables.annotate import Annotated
from polyloop.tables.reading import Reading

if TYPE_CHECKING:
    import pandas as pd


def featurize(
    polymers: Any, model: Model | PathLike | None = None, **options: Any
) -> "pd.DataFrame":
    """The input's columns, a column for each feature, and `error`."""
    return featurize_rows(polymers, model, **options).frame()


def featurize_rows(
    polymers: Any,
    model: Model | PathLike | None = None,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **options: Any,
) -> Annotated:
    check_known(options, [Reading], "featurize")
    model = opened(model)
    return model.apply(model.description(), *open_input(polymers, options), conditions, n_jobs)
