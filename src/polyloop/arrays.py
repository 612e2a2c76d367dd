"""Types for NumPy arrays, and functions on the named sets of them that a model saves."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Array]
StateDict = Mapping[str, Array | str]  # what a model has learned, by name, as it is saved


def concatenate(parts: Sequence[Arrays], axis: int = 0) -> dict[str, Array]:
    """Join the arrays of the same name."""
    return {name: np.concatenate([part[name] for part in parts], axis) for name in parts[0]}


def blocks(rows: Array, size: int) -> list[Array]:
    """Cut `rows` into runs of `size`, so that the work on one run takes bounded memory."""
    return np.split(rows, range(size, len(rows), size))


def fields_only(instance: Any) -> dict[str, Any]:
    """Return a dataclass's state without its caches, so that using a model keeps its hash."""
    return {each.name: vars(instance)[each.name] for each in fields(instance)}


def inside(folder: str, state: StateDict) -> dict[str, Array | str]:
    """Put `folder/` before each name, so that a part of a model can be saved among others."""
    return {f"{folder}/{name}": part for name, part in state.items()}


def within(folder: str, state: StateDict) -> StateDict:
    """Return the entries under `folder/`, without that prefix. This undoes `inside`."""
    start = f"{folder}/"
    return {name[len(start) :]: part for name, part in state.items() if name.startswith(start)}


def shaped(state: StateDict, name: str, *shape: int) -> Array:
    """Return a saved array, which must be finite numbers of `shape`. A -1 is any length."""
    array = np.asarray(state[name])
    fits = array.ndim == len(shape) and all(
        wanted in (-1, found) for wanted, found in zip(shape, array.shape, strict=True)
    )
    if not (fits and array.dtype.kind in "fiu" and np.isfinite(array).all()):
        raise ValueError(f"the numbers '{name}' do not fit the model")
    return array
