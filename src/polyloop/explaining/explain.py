"""Explaining one prediction, or a model as a whole."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from polyloop.api.predict import Models
from polyloop.arrays import Array
from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError, PolymerError
from polyloop.explaining.contributions import split_up
from polyloop.explaining.explanation import Explanation
from polyloop.models.installed import load_all
from polyloop.models.predictor import Model
from polyloop.models.targets import find_target, named_targets, unknown_target
from polyloop.options import check_known
from polyloop.polymer.notation.names import listed
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.parallel import parallel_map
from polyloop.tables.conditions import fixed_values
from polyloop.tables.reading import ReadOptions
from polyloop.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

SAMPLE = 200  # polymers that stand for a model
LEAST_POLYMERS = 3  # that must have a group for it to be listed


def explain(
    polymer: str | Polymer,
    model: Models = None,
    target: str | None = None,
    conditions: Mapping[str, Any] | None = None,
) -> Explanation:
    """How a polymer's groups move one property (by default the first) from the training mean.

    >>> found = explain("nylon 6", target="tg")
    >>> found.groups.set_index("group").contribution.gt(0).to_dict()["amide"]
    True
    >>> round(found.value - found.baseline - found.groups.contribution.sum(), 6) == 0
    np.True_
    """
    owner, place, name = choose(models := load_all(model), target)
    conditions = fixed_values([c for each in models for c in each.conditions], conditions or {})
    conditions = {c.name: conditions[c.name] for c in owner.conditions if c.name in conditions}
    parts = split_up(owner, Polymer(polymer), conditions)
    return Explanation(name, owner.property_of(owner.targets[place]), parts, place)


def explain_model(
    model: Models = None, target: str | None = None, over: Any = None, **options: Any
) -> "pd.DataFrame":
    """The groups that raise and lower a property, over a sample of polymers.

    `effect` is how far from the training mean a chain made only of the group would lie, if it kept
    the value that it has among its real neighbours. `polymers` counts those that have it.

    >>> effects = explain_model("builtin", "tg", ["PET", "PC", "PEEK", "PBT", "PEO"], n_jobs=1)
    >>> effects.group.tolist()[0]
    'benzene ring'
    """
    owner, place, _ = choose(model, target)
    conditions, n_jobs = options.pop("conditions", None), options.pop("n_jobs", -1)
    polymers = examples(owner, place, over, options)
    return group_effects(owner, place, polymers, conditions, n_jobs).to_frame()


def choose(model: Models, target: str | None) -> tuple[Model, int, str]:
    """The model that predicts `target`, the target's place in it, and its name."""
    models = load_all(model)
    names = list(named_targets(models))
    if (name := names[0] if target is None else find_target(target, names)) is None:
        raise PolyloopError(unknown_target(str(target), names))
    places = [(each, place) for each in models for place in range(len(each.targets))]
    return *places[names.index(name)], name


def examples(model: Model, place: int, over: Any, options: Mapping[str, Any]) -> list[Polymer]:
    """A sample of `over`; or else of the training polymers; or else the named polymers."""
    check_known(options, [ReadOptions], "explain")
    reading = ReadOptions()
    if over is not None:
        table, reading = open_input(over, options)
        texts = reading.texts(table)[0]
    elif known := model.training_set:
        texts = [known.texts[n] for n in np.flatnonzero(~np.isnan(known.values[:, place])).tolist()]
    else:
        texts = [entry["smiles"] for entry in listed()["polymers"]]
    texts = list(dict.fromkeys(texts))
    order = np.random.default_rng(0).permutation(len(texts))[: 3 * SAMPLE]
    parsed = reading.parse([texts[n] for n in order])
    return [each for each in parsed if isinstance(each, Polymer)][:SAMPLE]


def group_effects(
    model: Model,
    place: int,
    polymers: Sequence[Polymer],
    conditions: Mapping[str, Any] | None,
    n_jobs: int | None,
) -> Table:
    totals: dict[tuple[str, str], Array] = {}
    work = partial(_rows, model, place, conditions)
    for rows in parallel_map(
        work, polymers, n_jobs if len(polymers) > 50 else 1, "Explaining", True
    ):
        for row in rows:
            key = row["group"], row["place"]
            totals[key] = totals.get(key, 0) + np.array([row["contribution"], row["share"], 1])
    found = [
        {"group": name, "place": where, "effect": float(total / share), "polymers": int(count)}
        for (name, where), (total, share, count) in totals.items()
        if count >= LEAST_POLYMERS and share
    ]
    if not found:
        raise PolyloopError(
            f"No group is in {LEAST_POLYMERS} polymers of the domain; give more with --over."
        )
    return Table.of_rows(sorted(found, key=lambda row: -row["effect"]))  # type: ignore[operator]


def _rows(
    model: Model, place: int, conditions: Mapping[str, Any] | None, polymer: Polymer
) -> list[dict[str, Any]]:
    try:
        parts = split_up(model, polymer, conditions)
    except PolymerError:
        return []
    found = Explanation("", model.property_of(model.targets[place]), parts, place)
    return [] if found.is_out_of_domain else found.rows()
