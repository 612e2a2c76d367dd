"""Options: gathering them from keywords, and spelling their names for each front end.

A message names an option in backticks, as Python spells it: `sheet` or `decimal="comma"`. The
command line and the page put their own spelling in its place with `respell`.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import fields
from typing import Any

from polyloop.errors import PolyloopError, nearest

_OPTION = re.compile(r"`([a-z_]+)(?:=True|=([^`]*))?`")


def pick[T](kind: type[T], options: Mapping[str, Any]) -> T:
    """Make a dataclass `kind` from those of `options` that are its fields."""
    names = [each.name for each in fields(kind)]  # type: ignore[arg-type]
    return kind(**{name: options[name] for name in names if name in options})


def check_known(options: Iterable[str], known: Collection[str], job: str) -> None:
    """Refuse an option that `job` would ignore."""
    for name in options:
        if name not in known:
            raise PolyloopError(f"`{name}` is no option of {job}.{nearest(name, known, 0.8)}")


def as_list(given: Any) -> list[Any]:
    """Return the value of an option that takes none, one or several, as a list."""
    if given is None:
        return []
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)


def respell(message: str, spell: Callable[[str, str], str]) -> str:
    """Replace each option in `message` by `spell(name, value)`. The value is "" for a switch."""
    return _OPTION.sub(lambda found: spell(found[1], (found[2] or "").strip('"')), message)


def in_plain_words(message: str) -> str:
    """Spell the options in `message` for a page, where they are fields with labels."""

    def spell(name: str, value: str) -> str:
        if name == "conditions" and value:  # each has a field of its own
            return "its field"
        return f"the option “{name.replace('_', ' ')}” {value}".strip()

    return respell(message, spell)
