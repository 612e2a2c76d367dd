"""Predict a polymer's properties from its repeat unit."""

from pkgutil import resolve_name
from typing import Any

__version__ = "0.3.0"

# A name's module is imported at its first use: scikit-learn alone takes longer than a prediction.
_HOMES = {
    "Polymer": "polymer.polymer",
    "train": "api.train",
    "predict": "api.predict",
    "predict_to_file": "api.predict",
    "screen": "screening.screen",
    "explain": "explaining.explain",
    "explain_model": "explaining.explain",
    "Explanation": "explaining.explanation",
    "distill": "models.distillation",
    "canonicalize": "api.canonicalize",
    "featurize": "api.featurize",
    "rank_descriptors": "api.rank",
    "inspect_table": "api.inspect",
    "TableReading": "tables.description",
    "dataset": "datasets.catalogue",
    "evaluate": "evaluation.evaluate",
    "Evaluation": "evaluation.results",
    "Model": "models.predictor",
    "load": "models.installed",
    "AutoRegressor": "estimators.regressors",
    "GPRegressor": "estimators.regressors",
    "BoostingRegressor": "estimators.regressors",
    "MPNNRegressor": "estimators.regressors",
    "LGBStackRegressor": "estimators.regressors",
    "ForestRegressor": "estimators.regressors",
    "LearnedDescriptors": "estimators.transformers",
    "PeriodicFeatures": "estimators.transformers",
    "MolecularFeatures": "estimators.transformers",
    "PolyloopError": "errors",
    "PolymerError": "errors",
    "TableError": "errors",
    "ModelFileError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'polyloop' has no attribute '{name}'")
    globals()[name] = resolve_name(f"polyloop.{_HOMES[name]}:{name}")
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
