"""Sorting keyword options into the dataclasses that define them."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

from polyloop.errors import PolyloopError, nearest

T = TypeVar("T")


def names_of(kind: Any) -> list[str]:
    return [option.name for option in fields(kind)]


def pick(kind: type[T], options: Mapping[str, Any]) -> T:
    """A `kind` made from those of `options` that are its fields."""
    return kind(**{name: options[name] for name in names_of(kind) if name in options})


def check_known(options: Iterable[str], kinds: Iterable[Any], job: str) -> None:
    """Refuse an option that would be ignored."""
    known = [name for kind in kinds for name in names_of(kind)]
    for name in options:
        if name not in known:
            raise PolyloopError(f"'{name}' is no option of {job}.{nearest(name, known, 0.8)}")


def as_list(given: Any) -> list[Any]:
    """An option that takes none, one or several, as a list."""
    if given is None:
        return []
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
