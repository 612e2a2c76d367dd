"""The catalogue, read from `catalogue.toml`, describes each public data set."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from polyloop.errors import TableError, nearest, shorten


@dataclass(frozen=True)
class PublicDataset:
    """A `PublicDataset` describes a public table that polyloop can download by its name.

    Attributes
    ----------
    name, about : str
        What it is called, and what it holds.
    file : str
        Its relative path, both in the folder that `POLYLOOP_DATA` names and in the cache.
    url, sha256 : str
        Where it is downloaded from, and the hash that the file must have.
    citation, terms : str
        Whom to credit, and how it may be used.
    targets : mapping
        The columns that can be learned, with their units.
    options : mapping
        The keywords with which its file is read, such as `polymer_column`.
    conditions : mapping
        The `feature_column` and `molecule_column` with which it is always learned.
    needs : sequence of str
        The data sets in which its rows are looked up.
    """

    name: str
    about: str
    file: str
    url: str
    sha256: str
    citation: str
    terms: str
    targets: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    conditions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    needs: Sequence[str] = ()


@cache
def catalogue() -> dict[str, PublicDataset]:
    """Return all public data sets, keyed by name."""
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
