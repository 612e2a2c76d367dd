"""Explain one prediction, or a model as a whole."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError, PolymerError
from polyloop.explaining.contributions import Subject, decompose
from polyloop.explaining.explanation import Explanation
from polyloop.models.model_set import ModelSet, find_probability
from polyloop.polymer.naming.polymers import listed
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.parallel import parallel_imap
from polyloop.runtime.progress import track
from polyloop.tables.conditions import fixed_values
from polyloop.tables.table import Table

SAMPLE_SIZE = 200  # the number of polymers on which a model as a whole is explained
MIN_POLYMERS = 3  # a group is listed only if this many polymers have it


def subject_of(models: ModelSet, target: str | None) -> tuple[Subject, str]:
    """Find what to explain, and its target's full name.

    That is a target, by default the first, or a class's probability such as "soluble_p_no". For a
    class target it is the probability of the last class.
    """
    target, of_class = find_probability(target or "", models.targets) or (target, -1)
    model, place, name = models.choose(target)
    return Subject(model, place, of_class), name


def explain_polymer(
    polymer: Polymer,
    models: ModelSet,
    target: str | None,
    conditions: Mapping[str, Any] | None,
    degrees: str = "",
) -> Explanation:
    """Explain the prediction of one target, by default the first, for a polymer.

    `conditions` may include those of any of the models; the target's own model takes what it needs.
    A temperature is given in `degrees`, such as °C, if those are named.
    """
    subject, name = subject_of(models, target)
    subject = replace(subject, degrees=degrees * models.targets[name].is_temperature)
    conditions = fixed_values([c for m in models.models for c in m.conditions], conditions or {})
    own = {c.name: conditions[c.name] for c in subject.model.conditions if c.name in conditions}
    return Explanation(name, subject, decompose(subject, polymer, own))


def examples(subject: Subject, over: Any, options: Mapping[str, Any]) -> list[Polymer]:
    """Sample the polymers on which to explain a `subject`.

    They come from `over`, which is read with `options`. If that is None they are the model's
    training polymers or, if it holds none, the polymers that are known by name.
    """
    model, place = subject.model, subject.place
    if over is None and (known := model.training_set):
        over, options = np.array(known.texts, object)[~np.isnan(known.values[:, place])], {}
    elif over is None:
        over, options = [entry["smiles"] for entry in listed()["polymers"]], {}
    table, reading = open_input(over, options)
    return reading.with_names(model.names).sample(table, SAMPLE_SIZE, seed=0)


def group_effects(
    subject: Subject,
    polymers: Sequence[Polymer],
    conditions: Mapping[str, Any] | None,
    n_jobs: int | None,
) -> Table:
    """Tabulate each group's effect on the `subject`, the highest first.

    The effect is the group's summed contribution divided by its summed share of the heavy atoms,
    over those of `polymers` that are in the domain.
    """
    totals: dict[tuple[str, str], Array] = {}
    work = partial(_group_rows, subject, conditions)
    found_rows = parallel_imap(work, polymers, n_jobs if len(polymers) > 50 else 1)
    for rows in track(found_rows, "Explaining", len(polymers)):
        for row in rows:
            key = row["group"], row["place"]
            totals[key] = totals.get(key, 0) + np.array([row["contribution"], row["share"], 1])
    found = [
        {"group": name, "place": where, "effect": float(total / share), "polymers": int(count)}
        for (name, where), (total, share, count) in totals.items()
        if count >= MIN_POLYMERS and share
    ]
    if not found:
        raise PolyloopError(
            f"No group is in {MIN_POLYMERS} polymers of the domain; give more with `over`."
        )
    return Table.of_rows(sorted(found, key=lambda row: -row["effect"]))  # type: ignore[operator]


def _group_rows(
    subject: Subject, conditions: Mapping[str, Any] | None, polymer: Polymer
) -> list[dict[str, Any]]:
    """Return a polymer's `Explanation.rows`, or none if it is out of the domain or unsupported."""
    try:
        parts = decompose(subject, polymer, conditions)
    except PolymerError:
        return []
    found = Explanation("", subject, parts)
    return [] if found.is_out_of_domain else found.rows()
