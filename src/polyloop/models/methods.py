"""The table of learning methods. Each is imported only when it is asked for."""

from pkgutil import resolve_name
from typing import Any

from polyloop.errors import PolyloopError, nearest, shorten
from polyloop.models.learner import Learner

DEFAULT_METHOD = "mpnn"

METHODS = {
    "mpnn": "polyloop.models.mpnn.learner:Network",
}


def learner_type(method: str) -> type[Learner[Any]]:
    if method not in METHODS:
        raise PolyloopError(
            f"There is no method {shorten(str(method))}.{nearest(str(method), METHODS)} "
            f"The methods are {', '.join(METHODS)}."
        )
    found: type[Learner[Any]] = resolve_name(METHODS[method])
    return found
