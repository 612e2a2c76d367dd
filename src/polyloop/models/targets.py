"""The targets of several models, by name."""

import re
from collections.abc import Collection, Sequence
from itertools import count

from polyloop.errors import PolyloopError, nearest, shorten
from polyloop.models.card import Property
from polyloop.models.predictor import Model
from polyloop.tables.table import fold


def named_targets(models: Sequence[Model]) -> dict[str, Property]:
    """All their targets in order. A name that an earlier model has taken gets a number."""
    found: dict[str, Property] = {}
    for model in models:
        for target in model.targets:
            names = (f"{target.name}_{n}" if n > 1 else target.name for n in count(1))
            found[next(name for name in names if name not in found)] = model.property_of(target)
    return found


def find_target(name: str, targets: Collection[str]) -> str | None:
    """By its name in any case, and with or without its unit."""
    for plain in (str, fold, lambda text: fold(re.sub(r"[(\[].*[)\]]$", "", text))):
        found = [each for each in targets if plain(each) == (name if plain is str else fold(name))]
        if len(found) > 1:
            raise PolyloopError(f"'{name}' may mean {' or '.join(found)}; write it in full.")
        if found:
            return found[0]
    return None


def unknown_target(name: str, targets: Collection[str]) -> str:
    return (
        f"No model here predicts {shorten(name)}.{nearest(name, targets)} "
        f"The properties are {', '.join(targets)}."
    )
