"""NumPy arrays whose shape and kind a comment gives, and the named sets that are saved of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
StateDict = Mapping[str, Array | str]


def inside(folder: str, parts: StateDict) -> dict[str, Array | str]:
    return {f"{folder}/{name}": part for name, part in parts.items()}


def within(folder: str, parts: StateDict) -> StateDict:
    """The inverse of `inside`."""
    start = f"{folder}/"
    return {name[len(start) :]: part for name, part in parts.items() if name.startswith(start)}


def shaped(parts: StateDict, name: str, *shape: int) -> Array:
    """A part that must be finite numbers of `shape`, in which -1 is any length."""
    array = np.asarray(parts[name])
    fits = array.ndim == len(shape) and all(
        wanted in (-1, found) for wanted, found in zip(shape, array.shape, strict=True)
    )
    if not (fits and array.dtype.kind in "fiu" and np.isfinite(array).all()):
        raise ValueError(f"the numbers '{name}' do not fit the model")
    return array
