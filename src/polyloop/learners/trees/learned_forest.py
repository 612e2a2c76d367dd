"""A random forest on the network's learned descriptors, both fitted on the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from polyloop.arrays import Array, StateDict
from polyloop.features.statements import TACTICITY
from polyloop.learners.learner import Estimate, Refitted, TrainingData, TrainOptions
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.trees.random_forest import RandomForest
from polyloop.polymer.polymer import Polymer


@dataclass(frozen=True)
class LearnedForest(Refitted[NetworkSettings]):
    settings: NetworkSettings
    network: Network
    trees: RandomForest

    settings_type = NetworkSettings
    blind_to = TACTICITY
    chunk_chars = Network.chunk_chars

    @classmethod
    def needs_one_unit(cls, settings: NetworkSettings) -> bool:
        return Network.needs_one_unit(settings)

    @classmethod
    def inputs(
        cls, polymers: Sequence[Polymer], settings: NetworkSettings, n_jobs: int | None = 1
    ) -> GraphBatch:
        return Network.inputs(polymers, settings, n_jobs)

    @classmethod
    def fit(
        cls,
        inputs: GraphBatch,
        conditions: Array,
        values: Array,
        settings: NetworkSettings,
        run: TrainOptions,
    ) -> Self:
        network = Network.fit(inputs, conditions, values, settings, run)
        return cls(
            settings, network, RandomForest.fit(_exact(network, inputs, conditions), values, run)
        )

    @classmethod
    def seconds(cls, lesson: TrainingData, settings: NetworkSettings) -> float:
        return 2 * Network.seconds(lesson, settings)

    def estimate(self, inputs: GraphBatch, conditions: Array) -> Estimate:
        return Estimate.plain(self.trees.predict(_exact(self.network, inputs, conditions)))

    def state_dict(self) -> StateDict:
        return {**self.network.state_dict(), **self.trees.state_dict()}

    @classmethod
    def from_state_dict(
        cls, parts: StateDict, settings: NetworkSettings, conditions: int, targets: int
    ) -> Self:
        network = Network.from_state_dict(parts, settings, conditions, targets)
        return cls(settings, network, RandomForest.from_state_dict(parts, settings.width, targets))


def _exact(network: Network, inputs: GraphBatch, conditions: Array) -> Array:
    """Descriptors from 64-bit sums: rounding noise at a threshold would move a prediction."""
    weights = {name: array.astype(np.float64) for name, array in network.weights.items()}
    return Network(network.settings, weights).describe(inputs, conditions)
