"""What is known of each data set."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from polyloop.errors import TableError, nearest, shorten


@dataclass(frozen=True)
class PublicDataset:
    """A public table that polyloop can download by its name.

    Attributes
    ----------
    name, about : str
        What it is called, and what it holds.
    url, sha256 : str
        Where it is downloaded from, and the hash that the file must have.
    citation, terms : str
        Whom to credit, and how it may be used.
    targets : mapping
        The columns that can be learned, with their units.
    """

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
def catalogue() -> dict[str, PublicDataset]:
    """The data sets by name."""
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    found = {}
    for name, entry in listed["tables"].items():
        entry |= listed["sources"].get(entry.pop("source", None), {})
        entry["url"] = entry.pop("address", "") + entry["url"]
        entry["citation"] += f"; {entry.pop('paper')}" if "paper" in entry else ""
        found[name] = PublicDataset(name, **entry)
    return found


def dataset(name: str) -> PublicDataset:
    """Describe a public data set. Its name serves wherever a table does.

    Parameters
    ----------
    name : str
        One of the names that the `datasets` command lists.

    Returns
    -------
    PublicDataset

    Examples
    --------
    >>> dataset("khazana-egc").targets
    {'value': 'eV'}
    """
    if name.lower() not in catalogue():
        raise TableError(
            f"There is no data set {shorten(name)}.{nearest(name, catalogue())} "
            f"The data sets are {', '.join(catalogue())}."
        )
    return catalogue()[name.lower()]
