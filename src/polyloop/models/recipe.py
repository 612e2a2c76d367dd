"""From measurements to a model."""

from collections.abc import Sequence
from dataclasses import dataclass

from polyloop.arrays import Array
from polyloop.models.learner import Run, Settings
from polyloop.models.methods import learner_type
from polyloop.models.model import Model, Samples
from polyloop.models.scales import ScaledCondition, Target, encode_conditions
from polyloop.tables.conditions import Condition
from polyloop.tables.measurements import Measurements, unit_sizes


@dataclass(frozen=True)
class Recipe:
    """All that training needs besides rows."""

    method: str
    settings: Settings
    targets: Sequence[str]
    per_unit: Array
    conditions: Sequence[Condition]

    @classmethod
    def of(cls, method: str, settings: Settings, data: Measurements) -> "Recipe":
        return cls(method, settings, data.targets, data.per_unit, data.conditions)

    def samples(self, data: Measurements, n_jobs: int | None) -> Samples:
        inputs = learner_type(self.method).inputs(data.polymers, self.settings, n_jobs)
        return Samples(inputs, data.levels, unit_sizes(data.polymers, self.per_unit))

    def fit(self, samples: Samples, values: Array, run: Run) -> Model:
        values = values / samples.sizes
        targets = tuple(map(Target.of, self.targets, values.T, self.per_unit.tolist()))
        conditions = tuple(map(ScaledCondition.fit, self.conditions, samples.levels.T))
        standard = (values - [t.mean for t in targets]) / [t.scale for t in targets]
        given = encode_conditions(conditions, samples.levels)
        learner = learner_type(self.method).fit(samples.inputs, given, standard, self.settings, run)
        return Model(self.method, learner, targets, conditions, {"seed": int(run.seed)})
