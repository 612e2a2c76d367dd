"""The fixed feature sets by name."""

from polyloop.errors import PolyloopError, nearest, shorten
from polyloop.features.feature_set import FeatureSet
from polyloop.features.fingerprints import KINDS, fingerprints

NAMES = ("descriptors", *KINDS, "fingerprints")


def feature_set(name: str) -> FeatureSet:
    if name not in NAMES:
        raise PolyloopError(
            f"There is no feature set {shorten(str(name))}.{nearest(str(name), NAMES)} "
            f"The sets are {', '.join(NAMES)} and, with a model, learned."
        )
    if name == "descriptors":
        from polyloop.features.descriptors import DESCRIPTORS

        return DESCRIPTORS
    return fingerprints(*KINDS) if name == "fingerprints" else fingerprints(name)
