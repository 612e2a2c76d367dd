"""The table of learning methods. Each is imported only when it is asked for."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from polyloop.errors import PolyloopError, nearest, shorten
from polyloop.learners.learner import Learner, Settings

DEFAULT_METHOD = "auto"

METHODS = {
    "auto": "polyloop.learners.ensemble:Ensemble",
    "gp": "polyloop.learners.gp.learner:GaussianProcess",
    "boosting": "polyloop.learners.trees.boosting:BoostedTrees",
    "mpnn": "polyloop.learners.mpnn.learner:Network",
    "lgb-stack": "polyloop.learners.baselines.lgb_stack:Stack",
    "forest": "polyloop.learners.baselines.forest:Forest",
    "mpnn-forest": "polyloop.learners.trees.learned_forest:LearnedForest",
}
STORED = METHODS | {"distilled": "polyloop.learners.student:Student"}  # all that a file may hold


@cache
def learner_type(method: str) -> type[Learner[Any]]:
    """Import the class of a method."""
    if method not in STORED:
        raise PolyloopError(
            f"There is no method {shorten(str(method))}.{nearest(str(method), METHODS)} "
            f"The methods are {', '.join(METHODS)}."
        )
    found: type[Learner[Any]] = resolve_name(STORED[method])
    return found


def homopolymer_method(method: str, settings: Settings) -> str:
    """Name the method for a message if it takes only homopolymers; otherwise return ""."""
    if not settings.homopolymers_only:
        return ""
    return f"{method} on {settings.options()['representation']} units"
