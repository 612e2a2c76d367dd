"""The record, in a model file, of the features and kernels that the model uses."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from polyloop.data.conditions import ScaledCondition, ScaledMolecule
from polyloop.features.small_molecules import DESCRIPTORS
from polyloop.learners.learner import Settings

# Raise a version when a name of that kind comes to stand for other numbers. A migration must then
# give the files of the earlier version a name that computes what they were trained on.
VERSIONS = dict.fromkeys(
    (
        "columns",
        "counts",
        "tree_counts",
        "kernels",
        "atom_features",
        "bond_features",
        "domain",
        "molecules",
    ),
    1,
)


class UnknownFeatureError(LookupError):
    """A file uses a feature, or a version of one, that this release does not have."""


def feature_record(settings: Settings) -> dict[str, Any]:
    """List the names in `settings`, each kind with its version. Two kinds have a version alone."""
    named = {kind: names for kind, names in vars(settings).items() if kind in VERSIONS}
    return {
        kind: {"version": VERSIONS[kind], "names": list(names)}
        for kind, names in (named | {"domain": (), "molecules": ()}).items()
    }


def read_settings(kind: type[Settings], options: Any, record: Any) -> Settings:
    """Rebuild settings from a manifest. A kind of feature that it does not list is not used."""
    available = {f.name: f.metadata["available"]() for f in fields(kind) if f.name in VERSIONS}
    for name, entry in dict(record).items():
        if entry["version"] != VERSIONS.get(name):
            raise UnknownFeatureError(f"version {entry['version']} of its {name}")
        if unknown := set(entry["names"]).difference(available.get(name, entry["names"])):
            raise UnknownFeatureError(f"'{min(unknown)}' among its {name}")
    names = {name: tuple(record[name]["names"] if name in record else ()) for name in available}
    return kind(**options, **names)


def check_descriptors(conditions: Iterable[ScaledCondition]) -> None:
    """Refuse a descriptor of small molecules that this release does not have."""
    for each in conditions:
        if isinstance(each, ScaledMolecule) and (unknown := set(each.descriptors) - {*DESCRIPTORS}):
            raise UnknownFeatureError(f"'{min(unknown)}' among its descriptors of molecules")
