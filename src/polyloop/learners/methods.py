"""The table of learning methods. Each is imported only when it is asked for."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from polyloop.errors import PolyloopError, nearest, shorten
from polyloop.features.molecules import only_homopolymers
from polyloop.learners.learner import Learner, Settings
from polyloop.polymer.polymer import Polymer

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
    if method not in STORED:
        raise PolyloopError(
            f"There is no method {shorten(str(method))}.{nearest(str(method), METHODS)} "
            f"The methods are {', '.join(METHODS)}."
        )
    found: type[Learner[Any]] = resolve_name(STORED[method])
    return found


def objection(method: str, settings: Settings, polymer: Polymer) -> str:
    """Why the method cannot take `polymer`, or ""."""
    if not learner_type(method).needs_one_unit(settings):
        return ""
    return only_homopolymers(f"{method} on {vars(settings)['representation']} units", polymer)
