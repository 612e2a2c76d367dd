"""How likely predictions are to meet the rules, and by how much they miss them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.models.model_set import ModelSet
from polyloop.screening.criteria import Bound, Criteria, Quantity, check_intervals
from polyloop.uncertainty.chances import ErrorDistribution, joint_chance

_LEAST_SHORTFALL = 1e-6  # of a value that lies on a strict limit


@dataclass(frozen=True)
class Specification:
    """`Criteria`, with what the models know of their own errors.

    A target that no model predicts, such as a recipe's price, is exact.
    """

    criteria: Criteria
    models: ModelSet

    @property
    def errors(self) -> Mapping[str, ErrorDistribution]:
        """The distribution of each numeric target's errors."""
        return self.models.errors

    def chance(self, found: Prediction) -> Array:
        """Return each row's chance that its true values meet all rules on predictions."""
        criteria, chance = self.criteria, np.ones(len(found.values))
        limits, allowed = dict[str, tuple[float, float]](), dict[str, set[int]]()
        for bound in criteria.bounds:
            name, place = bound.quantity
            if place is not None:  # a rule on a class's probability asks for that class too
                every = set(range(len(criteria.targets[name].classes)))
                own = {place} if bound.goal.direction > 0 else every - {place}
                allowed[name] = allowed.get(name, every) & own
            elif bound.limits and name in self.errors:
                low, high = limits.get(name, (-np.inf, np.inf))
                limits[name] = max(low, bound.limits.low), min(high, bound.limits.high)
            else:
                chance *= criteria.meets(found, bound)
        for name, places in allowed.items():
            chance *= criteria.column(found, name).probabilities[:, list(places)].sum(axis=1)
        below = np.zeros((2, len(chance), len(limits)))
        for place, (name, ends) in enumerate(limits.items()):
            check_intervals((column := criteria.column(found, name)).low)
            for side, end in enumerate(ends):
                below[side, :, place] = self.errors[name].below(end, column, self.confidence)
        correlations = self.models.error_correlations(list(limits))
        return np.asarray(chance.clip(max=1) * joint_chance(below[0], below[1], correlations))

    @property
    def confidence(self) -> float:
        """That of the predictions' intervals."""
        return self.criteria.options.confidence

    def standard(self, quantity: Quantity, values: Array | float) -> Array:
        """Put a quantity's values on its own scale, in units of its spread if it has one."""
        errors = self.errors.get(quantity.target)
        return errors.standard(values) if errors else np.asarray(values)

    def shortfall(self, found: Prediction, bound: Bound) -> Array:
        """Measure by how much each row misses one rule, in `standard` units: 0 if it meets it."""
        low, high = (
            self.standard(bound.quantity, each)
            for each in self.criteria.judged(found, bound.quantity)
        )
        if bound.limits:
            least, most = self.standard(bound.quantity, np.r_[bound.limits.low, bound.limits.high])
            with np.errstate(invalid="ignore"):  # an unknown price is infinite
                gap = np.fmax(least - low, high - most)
        else:
            gap = 1 - low if bound.goal.direction > 0 else low
        return np.asarray(~self.criteria.meets(found, bound) * gap.clip(_LEAST_SHORTFALL, 1e3))


def directions(goals: int, count: int) -> Array:
    """Return up to `count` weightings of some goals, each far from those before: (count, goals).

    The first weighs all goals alike.
    """
    drawn = np.random.default_rng(0).dirichlet(np.ones(goals), 500)
    weights = np.vstack([np.full(goals, 1 / goals), np.eye(goals), drawn])
    chosen, apart = [0], np.full(len(weights), np.inf)
    while len(chosen) < count and goals > 1:
        apart = np.minimum(apart, np.linalg.norm(weights - weights[chosen[-1]], axis=1))
        chosen.append(int(apart.argmax()))
    return weights[chosen]
