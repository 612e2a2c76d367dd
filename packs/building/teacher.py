"""The teacher of a shipped model: several models that answer as one."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polyloop
from building.refraction import computed_refraction, index_factor, index_of
from building.sources import GASES, LOGARITHMIC, MECHANICAL, SELECTIVITIES
from building.transitions import Transitions
from polyloop.data.dataset import Inputs
from polyloop.data.scales import Scale
from polyloop.data.targets import Target, TargetColumn
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Estimate
from polyloop.models.installed import open_model
from polyloop.models.predictor import Predictor
from polyloop.uncertainty.domain import Domain
from polyloop.uncertainty.training_set import TrainingSet

SEED = 0
# The targets of each `auto` model.
PARTS = {
    "simulated": (
        *("simulated_density", "simulated_index"),
        *("thermal_conductivity", "bulk_modulus", "thermal_expansion"),
    ),
    "bulk": ("density", *MECHANICAL),
    "gases": (*(f"perm_{gas}" for gas in GASES), *SELECTIVITIES),
    "electronic": (
        *("bandgap", "bandgap_crystal"),
        *("electron_affinity", "ionization_energy", "atomization_energy"),
    ),
}
# The part whose predictions each one starts from, if the table has it.
_STARTS_FROM = {"bulk": "simulated", "gases": "simulated"}
_PRIORS = {"density": "simulated_density", "refractive_index": "simulated_index"}
_SIGNED = ("perm_", "electron_affinity", "atomization_energy")


def by_polymer(rows: pd.DataFrame) -> pd.DataFrame:
    """Make a row for each polymer and a column for each target, with the median of its sources."""
    return rows.pivot_table(index="polymer", columns="target", values="value", aggfunc="median")


def inputs_of(texts: Sequence[str]) -> Inputs:
    """Read some polymers."""
    return Inputs(PolymerBatch(map(polyloop.Polymer, texts)))


def _with_priors(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Return the named columns, with a simulated value where there is no measured one."""
    priors = {name: table[prior] for name, prior in _PRIORS.items() if prior in table}
    return table.reindex(columns=names).fillna(priors)


def targets_of(rows: pd.DataFrame, names: Sequence[str]) -> tuple[Target, ...]:
    """Describe the named targets, with scales on which no impossible value can come out."""
    table, found = by_polymer(rows), []
    for name, values in _with_priors(table, names).items():
        low = None if name.startswith(_SIGNED) else float(name == "refractive_index")
        scale = Scale(True) if name in LOGARITHMIC else Scale(low=low)
        target = Target.of(TargetColumn(name), scale, values.to_numpy(), None)
        found.append(replace(target, count=int(table[name].count())))
    return tuple(found)


def reconciled(logs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Make four gases' permeabilities agree with the selectivities, which are far better known.

    All are in log10. The mean of the four stays as it is, and the change is linear in them.
    """
    if "sel_O2_N2" not in logs:
        return dict(logs)
    above_nitrogen = {
        "perm_N2": 0 * logs["sel_O2_N2"],
        "perm_O2": logs["sel_O2_N2"],
        "perm_CO2": logs["sel_CO2_N2"],
        "perm_CH4": logs["sel_CO2_N2"] - logs["sel_CO2_CH4"],
    }
    nitrogen = np.mean([logs[name] - each for name, each in above_nitrogen.items()], axis=0)
    return {**logs, **{name: nitrogen + each for name, each in above_nitrogen.items()}}


def answers(parts: Sequence[Predictor], inputs: Inputs) -> tuple[dict, dict]:
    """Return the values and the uncertainty terms of all parts, by target and on its scale."""
    values, terms = {}, {}
    for part in parts:
        found = part.estimate(inputs)
        for place, target in enumerate(part.targets):
            values[target.name] = found.values[:, place] * target.scale + target.mean
            terms[target.name] = found.uncertainty_terms[:, place] * target.scale**2
    return values, terms


def refractions(parts: Sequence[Predictor], texts: Sequence[str]) -> np.ndarray:
    """Return some polymers' `computed_refraction`."""
    inputs = inputs_of(texts)
    return computed_refraction(answers(parts, inputs)[0], inputs.polymers)


@dataclass(frozen=True, eq=False, repr=False)
class Teacher(Predictor):
    """A model whose estimates come from its `parts`. It lives in memory, to be distilled."""

    parts: Sequence[Predictor] = ()
    transitions: Transitions | None = None
    index_factor: float = 1.0

    @classmethod
    def fit(
        cls, rows: pd.DataFrame, targets: Sequence[Target], cache: Path, wanted: Collection[str]
    ) -> Teacher:
        """Train the parts that the `wanted` targets need. Its intervals are still to be fitted."""
        table, paths, models = by_polymer(rows), dict[str, Path](), dict[str, Predictor]()
        for name, own in PARTS.items():
            is_needed = name in _STARTS_FROM.values() or not {*own}.isdisjoint(wanted)
            if is_needed and len(values := table.filter(own).dropna(how="all")):
                prior = _STARTS_FROM.get(name, "")
                options = {"scale": "linear", "from_model": paths.get(prior)}
                paths[name] = trained(values.reset_index(), list(values), cache, **options)
                # Parts that share a source as one object share its predictions too.
                models[name] = replace(open_model(paths[name]), source=models.get(prior))
        parts, transitions, factor = list(models.values()), None, 1.0
        if "tg" in table:
            given = table.tg.to_numpy(), table.tm.to_numpy()
            transitions = Transitions.fit(inputs_of(table.index).polymers, *given, SEED)
        if "refractive_index" in table and "bulk" in models:
            known = table.refractive_index.dropna()
            factor = index_factor(refractions(parts, known.index), known.to_numpy())
        seen = _with_priors(table, [each.name for each in targets]).dropna(how="all")
        domain = Domain.fit(inputs_of(seen.index), [], seen.notna().to_numpy(), ())
        return cls(
            *("auto", parts[0].learner, tuple(targets), (), domain, parts[0].intervals),
            source=None,
            transfer=np.zeros((1, len(targets))),
            training_set=TrainingSet(seen.index.tolist(), seen.to_numpy(), {}),
            provenance={**parts[0].provenance, "rows": len(seen)},
            parts=parts,
            transitions=transitions,
            index_factor=factor,
        )

    def estimate(self, inputs: Inputs) -> Estimate:
        """Predict the standardised outputs, with NaN for a target that no part has."""
        values, terms = answers(self.parts, inputs)
        values = reconciled(values)
        if self.transitions:
            temperatures, their_terms = self.transitions.answers(inputs.polymers)
            values, terms = values | temperatures, terms | their_terms
        if "density" in values:
            computed = computed_refraction(values, inputs.polymers)
            values["refractive_index"] = index_of(self.index_factor * computed)
            # An index rises by about half of the share by which the density does.
            terms["refractive_index"] = terms["simulated_index"] + terms["density"] / 4
        none = np.full((len(inputs), self.learner.n_uncertainty_terms), np.nan)
        return Estimate(
            np.column_stack(
                [(values.get(t.name, none[:, 0]) - t.mean) / t.scale for t in self.targets]
            ),
            np.stack([terms.get(t.name, none) / t.scale**2 for t in self.targets], axis=1),
        )


def trained(
    table: pd.DataFrame,
    targets: list[str],
    cache: Path,
    from_model: Path | None = None,
    **options: Any,
) -> Path:
    """Train the default method, unless `cache` has the model of that table and that source."""
    source = from_model and from_model.name
    key = hashlib.sha256(f"{table.to_csv(index=False)}{source}".encode()).hexdigest()
    if not (path := cache / f"{key[:16]}.polyloop").exists():
        cache.mkdir(parents=True, exist_ok=True)
        polyloop.train(
            table, targets, from_model=from_model or "none", seed=SEED, n_jobs=1, **options
        ).save(path)
    return path
