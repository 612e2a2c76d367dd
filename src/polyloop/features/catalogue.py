"""The fixed feature sets by name."""

from polyloop.errors import PolyloopError, nearest, shorten
from polyloop.features.fingerprints import KINDS, fingerprints
from polyloop.features.periodic.sets import periodic_job
from polyloop.tables.results.annotate import Job

PERIODIC = ("counts", "intensive", "bands")
NAMES = (*PERIODIC, "descriptors", *KINDS, "fingerprints")


def feature_job(name: str, representation: str | None = None) -> Job:
    if name not in NAMES:
        raise PolyloopError(
            f"There is no feature set {shorten(str(name))}.{nearest(str(name), NAMES)} "
            f"The sets are {', '.join(NAMES)} and, with a model, learned."
        )
    if name in PERIODIC:
        if representation not in (None, "periodic"):
            raise PolyloopError(f"The {name} features are periodic; leave the representation out.")
        return periodic_job(name)
    if name == "descriptors":
        from polyloop.features.descriptors import DESCRIPTORS

        return DESCRIPTORS.job(representation or "canonical")
    kinds = KINDS if name == "fingerprints" else [name]
    return fingerprints(*kinds).job(representation or "canonical")
