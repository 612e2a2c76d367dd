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
from polyloop.data.targets import Target
from polyloop.errors import PolymerError
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.batch import PolymerBatch
from polyloop.models.card import Property
from polyloop.models.predictor import PredictOptions, Predictor
from polyloop.polymer.chemistry.splice import join
from polyloop.polymer.depiction.groups import DividedUnit
from polyloop.polymer.polymer import Polymer
from polyloop.tables.conditions import inputs_of

MAX_ATOMS = 300  # counted over all units; each group costs a prediction


@dataclass(frozen=True)
class Decomposition:
    """A `Decomposition` divides one prediction for a polymer among its chemical groups.

    Its numbers are on the target's scale: logarithms if the target is learned so, and for a class
    target the probability of one class.

    Attributes
    ----------
    polymer : Polymer
        The polymer in its canonical form.
    units : list of DividedUnit
        Its repeat units. The arrays list the groups of the first unit, then of the next, and so on.
    shares : array of shape (groups,)
        Each group's share of the heavy atoms.
    contributions : array of shape (groups,)
        Each group's contribution. They add up to `value` minus `baseline`.
    value, baseline : float
        The prediction for the whole polymer, and the mean of the training values.
    width : float
        That of the prediction's interval, or NaN.
    is_out_of_domain : bool
        Whether the polymer is unlike those that the model was trained on.
    """

    polymer: Polymer
    units: list[DividedUnit]
    shares: Array
    contributions: Array
    value: float
    baseline: float
    width: float
    is_out_of_domain: bool


@dataclass(frozen=True)
class Subject:
    """What is explained: the target at `place` in a model and, if it has classes, one of them."""

    model: Predictor
    place: int
    of_class: int = -1

    @property
    def target(self) -> Target:
        """The model's record of the target."""
        return self.model.targets[self.place]

    @property
    def stated(self) -> Property:
        """The label, the unit and the basis of the number that is explained."""
        own = self.model.property_of(self.target)
        if own.classes:
            return Property(
                f"the probability that {own.label} is {own.classes[self.of_class]}", "", own.basis
            )
        if own.logarithmic:
            return Property(f"log10 of {own.label}", "", own.basis)
        return Property(own.label, own.unit, own.basis)

    def deviations(self, inputs: Inputs) -> Array:
        """Predict how far each row is from the training mean, per heavy atom if it is per unit."""
        if self.target.classes:
            found = self.model.predict(inputs, PredictOptions()).probabilities
            own = found[:, self.place, : len(self.target.classes)]
            return np.asarray((own - self.target.shares)[:, self.of_class])
        output = self.model.outputs[self.place].start
        return np.asarray(self.model.estimate(inputs).values[:, output] * self.target.scale)


def decompose(
    subject: Subject, polymer: Polymer, conditions: Mapping[str, Any] | None = None
) -> Decomposition:
    """Divide the prediction of a `subject` among the groups of a polymer."""
    model, target = subject.model, subject.target
    if cause := unsupported_reason(model.homopolymers_only, polymer):
        raise PolymerError(cause)
    canonical = Polymer(polymer.canonical)
    if (count := canonical.chain.size) > MAX_ATOMS + 2 * len(canonical.chain.units):
        raise PolymerError(f"an explanation takes up to {MAX_ATOMS} atoms, and this has {count:,}")
    units = [DividedUnit.of(text) for text in canonical.structure.unit_texts]
    inputs = inputs_of(polymer, model.conditions, conditions or {}, model.names)
    whole = model.predict(inputs, PredictOptions())[0, subject.place]
    size = inputs.unit_sizes([target.per_unit])[0]
    if target.classes:
        baseline, width = target.shares[subject.of_class], 0.1
        value = whole.probabilities[: len(target.classes)][subject.of_class]
    else:
        given = np.r_[whole.values, whole.low, whole.high, target.in_units(0 * size, size)]
        value, low, high, baseline = target.transform.forward(given)
        width = high - low

    weighted = list(zip(units, canonical.chain.fractions, strict=True))
    atoms = np.array([part * u.heavy_atoms(g.atoms) for u, part in weighted for g in u.groups])
    own = [part * _group_totals(subject, unit, inputs.condition_values) for unit, part in weighted]
    found = np.concatenate(own) / atoms.sum() * (1 if target.logarithmic else size)
    shares = atoms / atoms.sum()
    found += shares * (value - baseline - found.sum())
    numbers = float(value), float(baseline), float(width)
    return Decomposition(canonical, units, shares, found, *numbers, bool(whole.in_domain == 0))


def _group_totals(subject: Subject, unit: DividedUnit, given: Arrays) -> Array:
    """Return each group's contribution, summed over its atoms.

    Side groups that hang from the same group act together, as the methyl and the ester do in PMMA.
    So each is removed once with the others present and once with them gone, and gets the mean.
    """
    steps = []
    for number, group in enumerate(unit.groups):
        own = frozenset([number])
        others = unit.borne(group.bearer) - own
        steps.append([(frozenset[int](), own), (others, others | own)])
    needed = [*dict.fromkeys(gone for each in steps for step in each for gone in step)]
    totals = dict(zip(needed, _extensive_values(subject, unit, needed, given), strict=True))
    branches = np.array([np.mean([totals[a] - totals[b] for a, b in each], 0) for each in steps])
    borne = [branches[sorted(unit.borne(n))].sum(axis=0) for n in range(len(branches))]
    return np.asarray(branches - borne)


def _extensive_values(
    subject: Subject, unit: DividedUnit, needed: list[frozenset[int]], given: Arrays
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
    values = subject.deviations(Inputs(PolymerBatch(polymers), repeated))
    size = sum(unit.heavy_atoms(group.atoms) for group in unit.groups)
    lost = [sum(unit.heavy_atoms(unit.branch(number)) for number in gone) for gone in needed]
    return np.asarray(values * ((copies + 1) * size - np.array(lost)))
