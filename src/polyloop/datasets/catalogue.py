"""What is known of each data set."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from polyloop.errors import TableError, nearest, shorten


@dataclass(frozen=True)
class Dataset:
    name: str
    about: str
    file: str  # under POLYLOOP_DATA, and in the cache
    url: str
    sha256: str
    citation: str
    terms: str
    targets: Mapping[str, str] = field(default_factory=dict)  # columns and their units
    options: Mapping[str, Any] = field(default_factory=dict)  # how to read it


@cache
def catalogue() -> dict[str, Dataset]:
    """The data sets by name."""
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    found = {}
    for name, entry in listed["tables"].items():
        entry |= listed["sources"].get(entry.pop("source", None), {})
        entry["url"] = entry.pop("address", "") + entry["url"]
        found[name] = Dataset(name, **entry)
    return found


def dataset(name: str) -> Dataset:
    """The data set called `name`.

    >>> dataset("khazana-egc").targets
    {'value': 'eV'}
    """
    if name.lower() not in catalogue():
        raise TableError(
            f"There is no data set {shorten(name)}.{nearest(name, catalogue())} "
            "`polyloop datasets` lists them."
        )
    return catalogue()[name.lower()]
