"""Finding models by name: the built-in one, and those of installed packs."""

import os
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from polyloop.errors import ModelFileError, nearest
from polyloop.models.predictor import Predictor
from polyloop.models.storage.model_file import read_model
from polyloop.runtime.files import PathLike

GROUP = "polyloop.models"  # an entry point there gives the path of a model file
BUILT_IN, SOLUBILITY = "builtin", "solubility"  # both come with polyloop


def installed_names() -> list[str]:
    """List the built-in model and those of the installed packs, but not that of solubility."""
    return [BUILT_IN, *sorted(entry_points(group=GROUP).names - {BUILT_IN, SOLUBILITY})]


@cache
def _installed(name: str) -> Predictor:
    if name in (BUILT_IN, SOLUBILITY):
        return read_model(Path(__file__).with_name(f"{name}.polyloop"))
    try:
        path = os.fspath(entry_points(group=GROUP)[name].load())
    except (ImportError, AttributeError, TypeError) as error:
        raise ModelFileError(f"The pack '{name}' is broken ({error}); install it again.") from None
    return read_model(path)


def open_model(given: PathLike) -> Predictor:
    """Open a saved model, or an installed one by its name. A file of that name comes first."""
    if not isinstance(given, str) or os.path.isfile(given):
        return read_model(given)
    if given in (names := [*installed_names(), SOLUBILITY]):
        return _installed(given)
    if given.replace("-", "_").isidentifier():
        raise ModelFileError(
            f"There is no model file or installed model '{given}'.{nearest(given, names)} "
            f"Installed: {', '.join(names)}."
        )
    return read_model(given)


def default_models() -> list[Predictor]:
    """Open the models that answer when none is named: the installed ones with no conditions."""
    return [each for each in map(_installed, installed_names()) if not each.conditions]


def built_in_model() -> Predictor:
    """Open the model of thermal, mechanical, barrier and bulk properties."""
    return _installed(BUILT_IN)


def solubility_model() -> Predictor:
    """Open the model of χ and of dissolving, which needs a solvent."""
    return _installed(SOLUBILITY)
