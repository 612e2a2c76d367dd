"""A distilled model: one network that has learned another model's values and uncertainty."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from polyloop.arrays import Array, StateDict, shaped
from polyloop.data.folds import Fold
from polyloop.errors import PolyloopError
from polyloop.features.periodic.bands import EDGES
from polyloop.features.periodic.table import Periodic, descriptor_names
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.ensemble_inputs import EnsembleInputs
from polyloop.learners.learner import (
    Estimate,
    HeldOut,
    Learner,
    TrainingData,
    TrainOptions,
    feature_names,
)
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings

_LOG_SCALE = 0.15  # of the logarithm of a variance among the outputs, where a value's is 1


@dataclass(frozen=True)
class StudentSettings(NetworkSettings):
    """A deeper, narrower network than the paper's, with the columns that cost little."""

    representation: str = field(default="periodic", metadata={"choices": ("periodic", "dyads")})
    depth: int = field(default=4, metadata={"range": (1, 16)})
    width: int = field(default=192, metadata={"range": (1, 4096)})
    epochs: int = field(default=36, metadata={"range": (1, 100_000)})
    batch_size: int = field(default=192, metadata={"range": (1, 100_000)})
    learning_rate: float = field(default=2e-3, metadata={"range": (1e-6, 1.0)})
    columns: tuple[str, ...] = feature_names(lambda: (*descriptor_names(), *EDGES))

    last_rate_is_zero = True  # a teacher's values have no noise to overfit

    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> StudentInputs:
        periodic = polymers.features(Periodic.of, self.columns)
        return StudentInputs(periodic, super().inputs(polymers))


class StudentInputs(EnsembleInputs):
    """The inputs of an ensemble's networks, with more weight on the columns."""

    column_scale, farthest = 0.5, 8


@dataclass(frozen=True)
class Student(Learner[StudentSettings]):
    """One network that imitates a teacher's values and the variance that the teacher expects."""

    settings: StudentSettings
    network: Network  # gives each target's value, then the logarithm of each one's variance
    scaling: Array  # of the columns
    usual_variances: Array  # (targets,)

    settings_type = StudentSettings
    chunk_chars = 70_000
    n_uncertainty_terms = 1

    @classmethod
    def learn(
        cls, data: TrainingData, folds: list[Fold], settings: StudentSettings, options: TrainOptions
    ) -> tuple[Self, HeldOut]:
        raise PolyloopError("A distilled model is made from another, with `polyloop.distill`.")

    @classmethod
    def imitate(
        cls, data: TrainingData, variances: Array, settings: StudentSettings, options: TrainOptions
    ) -> Self:
        """Learn a teacher's values and `variances`. `data` has a sample weight for each value."""
        scaling, usual = data.inputs.periodic.scaling(), np.median(variances, axis=0) + 1e-12
        logs = _LOG_SCALE * np.log(variances / usual + 0.05)
        weight = np.hstack([data.weights, np.ones_like(logs)])
        graphs, given = data.inputs.for_network(data.conditions, scaling)
        taught = TrainingData(graphs, given, np.hstack([data.values, logs]), weight)
        return cls(settings, Network.fit(taught, settings, options), scaling, usual)

    def estimate(self, inputs: StudentInputs, conditions: Array) -> Estimate:
        outputs = self.network.predict(*inputs.for_network(conditions, self.scaling))
        values, logs = np.hsplit(outputs.astype(float), 2)
        variances = self.usual_variances * np.exp(np.minimum(logs / _LOG_SCALE, 8))
        return Estimate(values, variances[..., None])

    def learned_descriptors(self, inputs: StudentInputs, conditions: Array) -> Array:
        return self.network.learned_descriptors(*inputs.for_network(conditions, self.scaling))

    @property
    def descriptor_weights(self) -> Array:
        return self.network.descriptor_weights

    def state_dict(self) -> StateDict:
        own = {"scaling": self.scaling, "usual_variances": self.usual_variances}
        return {**self.network.state_dict(), **own}

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: StudentSettings, conditions: int, targets: int
    ) -> Self:
        columns = len(settings.columns)
        network = Network.from_state_dict(state, settings, conditions + columns, 2 * targets)
        scaling = shaped(state, "scaling", 2, columns)
        return cls(settings, network, scaling, shaped(state, "usual_variances", targets))
