"""Each group's part in a prediction, as a partial molar quantity.

A property times the number of heavy atoms is extensive. What that product loses when one group is
taken out of a short run of units is the group's part in it. If the property is additive, these
parts add up to the whole; whatever is left over is shared out by atoms. Only predictions are
needed, so it works for every method.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from polyloop.arrays import Array, Arrays
from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Prediction
from polyloop.errors import PolymerError
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.batch import PolymerBatch
from polyloop.models.predictor import PredictOptions, Predictor
from polyloop.polymer.chemistry.splice import join
from polyloop.polymer.depiction.groups import DividedUnit
from polyloop.polymer.polymer import Polymer
from polyloop.tables.conditions import inputs_of

MAX_ATOMS = 300  # counted over all units; each group costs a prediction


@dataclass(frozen=True)
class Decomposition:
    """Arrays end in an axis of targets. The groups of all units stand one after the other."""

    polymer: Polymer
    units: list[DividedUnit]
    shares: Array
    contributions: Array
    baseline: Array
    prediction: Prediction


def decompose(
    model: Predictor, polymer: Polymer, conditions: Mapping[str, Any] | None = None
) -> Decomposition:
    if cause := unsupported_reason(model.homopolymers_only, polymer):
        raise PolymerError(cause)
    canonical = Polymer(polymer.canonical)
    if (size := canonical.chain.size) > MAX_ATOMS + 2 * len(canonical.chain.units):
        raise PolymerError(f"an explanation takes up to {MAX_ATOMS} atoms, and this has {size:,}")
    units = [DividedUnit.of(text) for text in canonical.structure.unit_texts]
    inputs = inputs_of(polymer, model.conditions, conditions or {})
    prediction = model.predict(inputs, PredictOptions())[0]
    sizes = inputs.unit_sizes([target.per_unit for target in model.targets])[0]
    mean, scale = np.array([(target.mean, target.scale) for target in model.targets]).T

    weighted = list(zip(units, canonical.chain.fractions, strict=True))
    atoms = np.array([part * u.heavy_atoms(g.atoms) for u, part in weighted for g in u.groups])
    own = np.vstack(
        [part * _group_totals(model, unit, inputs.condition_values) for unit, part in weighted]
    )
    found, baseline = own / atoms.sum() * scale * sizes, mean * sizes
    shares = atoms / atoms.sum()
    found += shares[:, None] * (prediction.values - baseline - found.sum(axis=0))
    return Decomposition(canonical, units, shares, found, baseline, prediction)


def _group_totals(model: Predictor, unit: DividedUnit, given: Arrays) -> Array:
    """(groups, targets): standardised, and summed over each group's atoms.

    Two side groups on one atom act together, as in PMMA. So each is taken out both first and last
    of them, and gets the mean.
    """
    steps = []
    for number, group in enumerate(unit.groups):
        own = frozenset([number])
        others = unit.borne(group.bearer) - own
        steps.append([(frozenset[int](), own), (others, others | own)])
    needed = [*dict.fromkeys(gone for each in steps for step in each for gone in step)]
    totals = dict(zip(needed, _extensive_values(model, unit, needed, given), strict=True))
    branches = np.array([np.mean([totals[a] - totals[b] for a, b in each], 0) for each in steps])
    borne = [branches[sorted(unit.borne(n))].sum(axis=0) for n in range(len(branches))]
    return np.asarray(branches - borne)


def _extensive_values(
    model: Predictor, unit: DividedUnit, needed: list[frozenset[int]], given: Arrays
) -> Array:
    """The value times the heavy atoms of a run of units, the last of which lacks some branches."""
    whole = unit.without(())
    assert whole
    # Whole units stand between the shortened ones, so that these are not each other's neighbours.
    copies = ceil(3 / sum(group.on_backbone for group in unit.groups)) if "*" in whole else 0
    polymers = [Polymer(whole)] * len(needed)
    for place, gone in enumerate(needed):
        # A branch that cannot be taken out has the value of the unit as a whole.
        if gone and (text := unit.without(gone)):
            with suppress(PolymerError):
                polymers[place] = Polymer(join([*[whole] * copies, text]) if copies else text)
    repeated = {name: each.repeat(len(needed)) for name, each in given.items()}
    values = model.estimate(Inputs(PolymerBatch(polymers), repeated)).values
    size = sum(unit.heavy_atoms(group.atoms) for group in unit.groups)
    lost = [sum(unit.heavy_atoms(unit.branch(number)) for number in gone) for gone in needed]
    return np.asarray(values * ((copies + 1) * size - np.c_[lost]))
