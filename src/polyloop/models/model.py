"""A trained model: a learner, with the meaning of its inputs and outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.files import PathLike
from polyloop.models.learner import Learner
from polyloop.models.methods import objection
from polyloop.models.mpnn.learner import Network
from polyloop.models.scales import ScaledCondition, Target, encode_conditions
from polyloop.polymer.polymer import Polymer
from polyloop.tables.annotate import Annotated, Job, annotate
from polyloop.tables.conditions import LENGTH, fixed_values, lengths, read_conditions
from polyloop.tables.measurements import unit_sizes
from polyloop.tables.read import read_input
from polyloop.tables.reading import Reading
from polyloop.tables.table import Column, Table


@dataclass(frozen=True)
class Samples:
    """Rows as one method sees them. Nothing in here is fitted, so folds share it."""

    inputs: Any
    levels: Array  # (rows, conditions)
    sizes: Array  # (rows, targets), from `unit_sizes`

    def __getitem__(self, rows: Array) -> "Samples":
        return Samples(self.inputs[rows], self.levels[rows], self.sizes[rows])


@dataclass(frozen=True)
class Model:
    """What `polyloop.train` and `polyloop.load` return.

    >>> import polyloop
    >>> table = {"polymer": ["*CC*", "*CC(*)Cl", "*CC(*)F"], "density": [0.85, 1.39, 1.30]}
    >>> model = polyloop.train(table, "density", epochs=2)
    >>> model.predict(["*CC(*)Br", "*CCO*"]).shape
    (2,)
    """

    method: str
    learner: Learner[Any] = field(repr=False)
    targets: tuple[Target, ...]
    conditions: tuple[ScaledCondition, ...]
    provenance: Mapping[str, Any]

    def predict(self, polymers: Any, conditions: Mapping[str, Any] | None = None) -> Array:
        """(polymers,) for one target and (polymers, targets) for several.

        A bad row raises an error; `polyloop.predict` marks it and goes on.
        """
        values = self._on_all(self.prediction(), polymers, conditions)
        return values[:, 0] if len(self.targets) == 1 else values

    def featurize(self, polymers: Any, conditions: Mapping[str, Any] | None = None) -> Array:
        """(polymers, width): the network's learned descriptors."""
        return self._on_all(self.description(), polymers, conditions)

    def save(self, path: PathLike) -> None:
        from polyloop.models.model_file import save

        save(self, path)

    @property
    def network(self) -> Network:
        """The network whose last hidden layer gives the learned descriptors."""
        network = getattr(self.learner, "network", self.learner)
        if not isinstance(network, Network):
            raise PolyloopError(
                f"Learned descriptors come from an mpnn model, and this is a {self.method} model."
            )
        return network

    def predict_samples(self, samples: Samples) -> Array:
        """(rows, targets)"""
        standard = self.learner.predict(
            samples.inputs, encode_conditions(self.conditions, samples.levels)
        )
        scale, mean = np.array([(target.scale, target.mean) for target in self.targets]).T
        return np.asarray((standard * scale + mean) * samples.sizes)

    def prediction(self) -> Job:
        columns = [f"{target.name}_pred" for target in self.targets]
        return Job("Predicting", columns, self._predict, self.learner.characters, self._objection)

    def description(self) -> Job:
        columns = [f"learned_{n}" for n in range(self.network.settings.width)]
        return replace(
            self.prediction(), title="Describing", columns=columns, compute=self._describe
        )

    def apply(
        self,
        job: Job,
        table: Table,
        reading: Reading,
        conditions: Mapping[str, Any] | None,
        n_jobs: int | None,
    ) -> Annotated:
        """Run one of this model's jobs. `conditions` hold for all rows; the rest are columns."""
        fixed = fixed_values(self.conditions, conditions or {})

        def given(texts: list[str]) -> tuple[Array, Mapping[int, str]]:
            columns = [_condition_column(each, table, texts, fixed) for each in self.conditions]
            levels, faults = read_conditions(
                self.conditions, columns, len(table), table.decimal_comma
            )
            for condition, values in zip(self.conditions, levels.T, strict=True):
                faults = condition.objections(values) | faults
            return levels, faults

        return annotate(table, reading, job, n_jobs, given)

    def _on_all(self, job: Job, polymers: Any, conditions: Mapping[str, Any] | None) -> Array:
        result = self.apply(job, read_input(polymers), Reading(strict=True), conditions, -1)
        return result.values()

    def _objection(self, polymer: Polymer) -> str:
        return objection(self.method, self.learner.settings, polymer)

    def _samples(self, polymers: Sequence[Polymer], levels: Array) -> Samples:
        sizes = unit_sizes(polymers, np.array([target.per_unit for target in self.targets]))
        return Samples(self.learner.inputs(polymers, self.learner.settings), levels, sizes)

    def _predict(self, polymers: Sequence[Polymer], levels: Array) -> Array:
        values = self.predict_samples(self._samples(polymers, levels))
        # Digits past a millionth of the spread are the rounding error of 32-bit sums.
        digits = [6 - int(np.floor(np.log10(target.scale))) for target in self.targets]
        return np.column_stack(list(map(np.round, values.T, digits)))

    def _describe(self, polymers: Sequence[Polymer], levels: Array) -> Array:
        inputs = self._samples(polymers, levels).inputs
        described = self.network.describe(inputs, encode_conditions(self.conditions, levels))
        return np.round(described.astype(float), 7)


def _condition_column(
    condition: ScaledCondition, table: Table, texts: list[str], fixed: Mapping[str, Any]
) -> Column:
    if condition.name in fixed:
        return [fixed[condition.name]] * len(table)
    if condition.name == LENGTH and any("~" in text for text in texts):
        return lengths(table, texts)
    if not table.matches(condition.name):
        raise PolyloopError(
            f"The model needs '{condition.name}' (trained on {condition.known}). "
            "Give it as a column, "
            f'or for all rows with --condition "{condition.name}=VALUE".'
        )
    return table[condition.name]
