"""Find each group's contribution to a prediction, as a partial molar quantity.

A property times the number of heavy atoms is extensive. A group's contribution is what that product
loses when the group is taken out of a short run of repeat units. If the property is additive, the
contributions add up to the whole; any remainder is shared out in proportion to the groups' atoms.
Only predictions are needed, so this works for every method.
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
    """A `Decomposition` divides a polymer's predictions among its chemical groups.

    Attributes
    ----------
    polymer : Polymer
        The polymer in its canonical form.
    units : list of DividedUnit
        Its repeat units. The arrays list the groups of the first unit, then of the next, and so on.
    shares : array of shape (groups,)
        Each group's share of the heavy atoms.
    contributions : array of shape (groups, targets)
        Each group's contribution. They add up to the prediction minus `baseline`.
    baseline : array of shape (targets,)
        The mean of the training values.
    prediction : Prediction
        The prediction for the whole polymer, with an entry for each target.
    """

    polymer: Polymer
    units: list[DividedUnit]
    shares: Array
    contributions: Array
    baseline: Array
    prediction: Prediction


def decompose(
    model: Predictor, polymer: Polymer, conditions: Mapping[str, Any] | None = None
) -> Decomposition:
    """Divide a model's prediction of each target among the groups of a polymer."""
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
    """Return the (groups, targets) standardised contributions, summed over each group's atoms.

    Side groups that hang from the same group act together, as the methyl and the ester do in PMMA.
    So each is removed once with the others present and once with them gone, and gets the mean.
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
    """Predict a short run of units, and multiply the values by its number of heavy atoms.

    The result has a row for each set of groups in `needed`, whose branches the run's last unit
    lacks. `given` holds the values of the model's conditions.
    """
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
