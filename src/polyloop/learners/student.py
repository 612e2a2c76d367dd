"""A distilled model: one network that has learned another model's values and doubts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from polyloop.arrays import Array, StateDict, shaped
from polyloop.errors import PolyloopError
from polyloop.features.periodic.quick import quick_features, quick_width
from polyloop.graph.batch import once
from polyloop.learners.learner import Estimate, Learner, TrainingData, TrainOptions
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.polymer.polymer import Polymer

_DOUBT_SCALE = 0.15  # of the logarithm of a doubt among the outputs, where a value's is 1


@dataclass(frozen=True)
class StudentSettings(NetworkSettings):
    representation: str = field(default="periodic", metadata={"choices": ("periodic",)})
    depth: int = field(default=4, metadata={"range": (1, 16)})
    width: int = field(default=192, metadata={"range": (1, 4096)})
    epochs: int = field(default=36, metadata={"range": (1, 100_000)})
    batch_size: int = field(default=192, metadata={"range": (1, 100_000)})
    learning_rate: float = field(default=2e-3, metadata={"range": (1e-6, 1.0)})


@dataclass(frozen=True)
class StudentInputs:
    graphs: GraphBatch
    features: Array

    @classmethod
    def of(cls, polymers: Sequence[Polymer], depth: int) -> "StudentInputs":
        return cls(GraphBatch.of_cycles(polymers, depth), once(quick_features, polymers))

    def __getitem__(self, rows: Array) -> "StudentInputs":
        return StudentInputs(self.graphs[rows], self.features[rows])

    def for_network(self, conditions: Array, scaling: Array) -> tuple[GraphBatch, Array]:
        standard = ((self.features - scaling[0]) * scaling[1]).clip(-8, 8)
        return self.graphs, np.hstack([conditions, 0.5 * standard])


@dataclass(frozen=True)
class Student(Learner[StudentSettings]):
    settings: StudentSettings
    network: Network  # gives each target's value, then the logarithm of each one's doubt
    scaling: Array  # (2, features): the mean, and one over the spread
    usual_doubts: Array  # (targets,)

    settings_type = StudentSettings
    chunk_chars = 70_000
    doubts = 1

    @classmethod
    def inputs(
        cls, polymers: Sequence[Polymer], settings: StudentSettings, n_jobs: int | None = 1
    ) -> StudentInputs:
        return once(StudentInputs.of, polymers, settings.depth)

    @classmethod
    def learn(
        cls, lesson: TrainingData, settings: StudentSettings, run: TrainOptions
    ) -> tuple[Self, Estimate]:
        raise PolyloopError("A distilled model is made from another, with `polyloop distill`.")

    @classmethod
    def imitate(
        cls,
        inputs: StudentInputs,
        conditions: Array,
        taught: Estimate,
        emphasis: Array,
        settings: StudentSettings,
        run: TrainOptions,
    ) -> Self:
        """Learn estimates with one kind of doubt. `emphasis` scales each value's error."""
        spread = inputs.features.std(axis=0)
        scaling = np.array([inputs.features.mean(axis=0), (spread > 1e-6) / (spread + 1e-9)])
        usual = np.median(taught.doubts[..., 0], axis=0) + 1e-12
        logs = _DOUBT_SCALE * np.log(taught.doubts[..., 0] / usual + 0.05)
        wanted, emphasis = np.hstack([taught.values, logs]), np.hstack([emphasis, logs * 0 + 1])
        given = inputs.for_network(conditions, scaling)
        return cls(settings, Network.fit(*given, wanted, settings, run, emphasis), scaling, usual)

    def for_network(self, inputs: StudentInputs, conditions: Array) -> tuple[GraphBatch, Array]:
        return inputs.for_network(conditions, self.scaling)

    def estimate(self, inputs: StudentInputs, conditions: Array) -> Estimate:
        outputs = self.network.predict(*self.for_network(inputs, conditions)).astype(float)
        values, logs = np.hsplit(outputs, 2)
        doubts = self.usual_doubts * np.exp(np.minimum(logs / _DOUBT_SCALE, 8))
        return Estimate(values, doubts[..., None])

    def state_dict(self) -> StateDict:
        return {
            **self.network.state_dict(),
            "scaling": self.scaling,
            "usual_doubts": self.usual_doubts,
        }

    @classmethod
    def from_state_dict(
        cls, parts: StateDict, settings: StudentSettings, conditions: int, targets: int
    ) -> Self:
        network = Network.from_state_dict(parts, settings, conditions + quick_width(), 2 * targets)
        scaling = shaped(parts, "scaling", 2, quick_width())
        return cls(settings, network, scaling, shaped(parts, "usual_doubts", targets))
