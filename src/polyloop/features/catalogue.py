"""The fixed feature sets by name."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError, nearest, shorten
from polyloop.features.fingerprints import KINDS, fingerprints
from polyloop.features.molecules import REPRESENTATIONS
from polyloop.features.periodic import bands
from polyloop.features.periodic.table import Periodic, column_names, descriptor_names
from polyloop.graph.batch import PolymerBatch
lazy from polyloop.features.descriptors import DESCRIPTORS

PERIODIC = ("counts", "intensive", "bands")
NAMES = (*PERIODIC, "descriptors", *KINDS, "fingerprints")
COUNT_COLUMNS = 4_096  # that the environments are folded into


class NamedFeatures(NamedTuple):
    """A feature set as the columns of a table."""

    columns: Sequence[str]
    compute: Callable[[PolymerBatch], Array]  # to (polymers, columns)
    chunk_chars: int = 20_000  # as much polymer text as makes a third of a second's work
    homopolymers_only: str = ""  # the set's name in a message, if it takes no other polymers
    dtype: type = np.float64


def named_features(name: str, representation: str | None = None) -> NamedFeatures:
    """Look up one of `NAMES`. Only RDKit's sets have a choice of `representation`."""
    if name not in NAMES:
        raise PolyloopError(
            f"There is no feature set {shorten(str(name))}.{nearest(str(name), NAMES)} "
            f"The sets are {', '.join(NAMES)} and, with a model, learned."
        )
    if name in PERIODIC:
        if representation not in (None, "periodic"):
            raise PolyloopError(f"The {name} features are periodic; leave `representation` out.")
        if name == "counts":
            return NamedFeatures([f"count_{n}" for n in range(COUNT_COLUMNS)], _counts)
        columns = bands.NAMES if name == "bands" else descriptor_names()
        return NamedFeatures(columns, partial(_columns, columns))
    if representation not in (None, *REPRESENTATIONS):
        raise PolyloopError(f"`representation` must be {' or '.join(REPRESENTATIONS)}.")
    if name == "descriptors":
        found = DESCRIPTORS
    else:
        found = fingerprints(*(KINDS if name == "fingerprints" else [name]))
    compute = partial(found.compute, representation=representation or "canonical")
    title = f"RDKit's {found.title.lower()}"
    return NamedFeatures(found.columns, compute, found.chunk_chars, title, found.dtype)


def _counts(polymers: PolymerBatch) -> Array:
    found = Periodic.of(polymers, column_names())
    fine, spacing = (found.mixed(name).folded(COUNT_COLUMNS) for name in ("fine", "spacing"))
    return np.asarray(fine + spacing).round(9)


def _columns(names: tuple[str, ...], polymers: PolymerBatch) -> Array:
    return np.round(Periodic.of(polymers, names).values, 9) + 0.0
