"""Predicting for polymers or a table of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError
from polyloop.files import PathLike
from polyloop.models.answers import Asking, answering
from polyloop.models.model import Model
from polyloop.models.model_file import load
from polyloop.options import check_known, pick
from polyloop.tables.annotate import annotate
from polyloop.tables.annotated import Annotated
from polyloop.tables.reading import Reading

if TYPE_CHECKING:
    import pandas as pd


def predict(polymers: Any, model: Model | PathLike | None = None, **options: Any) -> "pd.DataFrame":
    return predict_rows(polymers, model, **options).frame()


def predict_rows(
    polymers: Any,
    model: Model | PathLike | None = None,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **options: Any,
) -> Annotated:
    check_known(options, [Reading, Asking], "predict")
    job = answering(opened(model), pick(Asking, options))
    return annotate(*open_input(polymers, options), job, n_jobs, conditions)


def opened(model: Model | PathLike | None) -> Model:
    if model is None:
        raise PolyloopError("Name a model with --model; `polyloop train` makes one from a table.")
    return model if isinstance(model, Model) else load(model)
