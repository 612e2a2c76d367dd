"""Find each group's contribution to a prediction, as a partial molar quantity.

A property times the number of heavy atoms is extensive. What the groups of one role contribute is
what that product loses when all of them are taken out. That compares two whole polymers, so it
stays within the property's scale however large the unit is. If the property is additive, the
contributions add up to the whole; any remainder is shared out in proportion to the groups' atoms.
Only predictions are needed, so this works for every method.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conversion import convert
from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Prediction
from polyloop.data.targets import Target
from polyloop.errors import PolymerError
from polyloop.explaining.neighbours import comparisons
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.batch import PolymerBatch
from polyloop.models.card import Property
from polyloop.models.predictor import PredictOptions, Predictor
from polyloop.polymer.depiction.groups import DividedUnit
from polyloop.polymer.polymer import Polymer
from polyloop.tables.conditions import inputs_of

MAX_ATOMS = 300  # counted over all units
_FARTHEST = 3  # standard deviations of the training values; evenly spread ones span 3.5
_UNCOMPARED = 20  # times as much of the remainder goes to a group that had no comparison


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
    inputs : Inputs
        The polymer as it was given, with its conditions.
    """

    polymer: Polymer
    units: list[DividedUnit]
    shares: Array
    contributions: Array
    value: float
    baseline: float
    width: float
    is_out_of_domain: bool
    inputs: Inputs


@dataclass(frozen=True)
class Subject:
    """What is explained: the target at `place` in a model and, if it has classes, one of them."""

    model: Predictor
    place: int
    of_class: int = -1
    degrees: str = ""  # such as °C, if the target is a temperature in K that is shown otherwise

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
        return Property(own.label, self.degrees or own.unit, own.basis)

    @property
    def spread(self) -> float:
        """The standard deviation of the training values, as they are shown."""
        return self.target.scale * (convert(1, "K", self.degrees, is_difference=True) or 1)

    def shown(self, values: Array) -> Array:
        """Put a numeric target's values on the scale on which it is explained."""
        if self.degrees:
            return np.array([convert(each, "K", self.degrees) for each in values])
        return self.target.transform.forward(values)

    def predict(self, inputs: Inputs) -> tuple[Array, Prediction]:
        """Predict the number that is explained, and also return the target's whole prediction."""
        found = self.model.predict(inputs, PredictOptions())[:, self.place]
        if classes := self.target.classes:
            return found.probabilities[:, : len(classes)][:, self.of_class], found
        return self.shown(found.values), found

    def deviations(self, inputs: Inputs) -> Array:
        """Predict how far each row is from the training mean, per heavy atom if it is per unit."""
        if self.target.classes:
            return self.predict(inputs)[0] - self.target.shares[self.of_class]
        output = self.model.outputs[self.place].start
        return np.asarray(self.model.estimate(inputs).values[:, output] * self.spread)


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
    (value,), whole = subject.predict(inputs)
    size = inputs.unit_sizes([target.per_unit])[0]
    if target.classes:
        baseline, width = target.shares[subject.of_class], 0.1
    else:
        given = np.r_[whole.low, whole.high, target.in_units(0 * size, size)]
        low, high, baseline = subject.shown(given)
        width = high - low

    weighted = list(zip(units, canonical.chain.fractions, strict=True))
    atoms = np.array([part * u.heavy_atoms(g.atoms) for u, part in weighted for g in u.groups])
    worth, is_compared = np.hstack([_per_atom(subject, unit, inputs) for unit in units])
    shares, factor = atoms / atoms.sum(), 1 if target.logarithmic else size.item()
    found, takes = shares * worth * factor, shares * np.where(is_compared, 1, _UNCOMPARED)
    found += takes / takes.sum() * (value - baseline - found.sum())
    roles = np.unique([g.role for unit in units for g in unit.groups], return_inverse=True)[1]
    limit = 1 if target.classes else _FARTHEST * subject.spread * factor
    found = _held_within(limit, found, shares * found.sum(), roles)
    numbers = float(value), float(baseline), float(width)
    is_outside = bool(whole.in_domain[0] == 0)
    return Decomposition(canonical, units, shares, found, *numbers, is_outside, inputs)


def _per_atom(subject: Subject, unit: DividedUnit, inputs: Inputs) -> tuple[Array, Array]:
    """Return what one atom of each group is worth, and whether a comparison has shown that.

    A group with no sound comparison is worth as much as the unit's mean atom.
    """
    roles, found = unit.roles, comparisons(unit)
    polymers = [found.whole, *(p for each in found.by_role.values() for p in each.polymers)]
    values = subject.deviations(with_polymers(inputs, polymers))
    totals = (values * [each.structure.heavy_atoms for each in polymers])[1:].reshape(-1, 2)
    lost, changes = np.eye(max(roles) + 1), np.full(max(roles) + 1, values[0])
    for (role, each), (larger, smaller) in zip(found.by_role.items(), totals, strict=True):
        lost[role], changes[role] = each.lost, larger - smaller
    # A group may take others with it, so the roles are solved for together.
    return np.linalg.lstsq(lost, changes)[0][roles], np.isin(roles, list(found.by_role))


def _held_within(limit: float, found: Array, even: Array, roles: Array) -> Array:
    """Draw contributions towards `even` ones with the same sum, until no role's passes `limit`.

    The limit gives way if an even share is larger, as it can be for a prediction far out of range.
    """
    own, spread = np.bincount(roles, even), np.bincount(roles, found - even)
    limit = max(limit, np.abs(own).max())
    room = (limit - own * np.sign(spread) + 1e-9) / (np.abs(spread) + 1e-9)
    return np.asarray(even + min(room.min(), 1) * (found - even))


def with_polymers(inputs: Inputs, polymers: Sequence[Polymer]) -> Inputs:
    """Return other polymers under the conditions of one row."""
    repeated = {name: each.repeat(len(polymers)) for name, each in inputs.condition_values.items()}
    return Inputs(PolymerBatch(polymers), repeated)
