"""Predicting for polymers or a table of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError
from polyloop.files import PathLike
from polyloop.models.model import Model
from polyloop.models.model_file import load
from polyloop.options import check_known
from polyloop.tables.annotate import Annotated
from polyloop.tables.reading import Reading

if TYPE_CHECKING:
    import pandas as pd


def predict(polymers: Any, model: Model | PathLike | None = None, **options: Any) -> "pd.DataFrame":
    """The input's columns, `T_pred` for each target T, and `error`, which is "" for a good row.

    `polymers` is one polymer, a sequence of them, a data frame or a table's path. `options` are
    those of `polyloop predict`, and `conditions` is a mapping.

    >>> from polyloop import train
    >>> model = train({"polymer": ["*CC*", "*CC(*)Cl"], "Tg": [195, 354]}, "Tg", epochs=2)
    >>> result = predict(["*CC(*)F", "*CC(*)C*"], model)
    >>> list(result.columns), result.error[1]
    (['polymer', 'Tg_pred', 'error'], 'three ends are marked; a chain has two')
    """
    return predict_rows(polymers, model, **options).frame()


def predict_rows(
    polymers: Any,
    model: Model | PathLike | None = None,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **options: Any,
) -> Annotated:
    check_known(options, [Reading], "predict")
    model = opened(model)
    return model.apply(model.prediction(), *open_input(polymers, options), conditions, n_jobs)


def opened(model: Model | PathLike | None) -> Model:
    if model is None:
        raise PolyloopError("Name a model with --model; `polyloop train` makes one from a table.")
    return model if isinstance(model, Model) else load(model)
