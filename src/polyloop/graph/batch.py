"""Polymers that several models look at, so that what they all need is worked out once."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from polyloop.polymer.polymer import Polymer

R = TypeVar("R")


class PolymerBatch(tuple[Polymer, ...]):
    """A fixed sequence of polymers that remembers the results of `once`."""


def once(function: Callable[..., R], polymers: Sequence[Polymer], *arguments: Any) -> R:
    """`function(polymers, *arguments)`, which a `Lot` computes only the first time."""
    results: dict[Any, R] = vars(polymers) if isinstance(polymers, PolymerBatch) else {}
    if (key := (function, *arguments)) not in results:
        results[key] = function(polymers, *arguments)
    return results[key]
