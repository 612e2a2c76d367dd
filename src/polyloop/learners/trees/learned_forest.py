"""A random forest on the network's learned descriptors, both fitted on the same rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from polyloop.arrays import Array, StateDict
from polyloop.features.statements import TACTICITY
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Estimate, Refitted, TrainingData, TrainOptions
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.trees.random_forest import RandomForest


@dataclass(frozen=True)
class LearnedForest(Refitted[NetworkSettings]):
    settings: NetworkSettings
    network: Network
    trees: RandomForest

    settings_type = NetworkSettings
    blind_to = TACTICITY
    chunk_chars = Network.chunk_chars

    @classmethod
    def homopolymers_only(cls, settings: NetworkSettings) -> bool:
        return Network.homopolymers_only(settings)

    @classmethod
    def inputs(
        cls, polymers: PolymerBatch, settings: NetworkSettings, n_jobs: int | None = 1
    ) -> GraphBatch:
        return Network.inputs(polymers, settings, n_jobs)

    @classmethod
    def fit(cls, data: TrainingData, settings: NetworkSettings, options: TrainOptions) -> Self:
        network = Network.fit(data, settings, options)
        described = replace(data, inputs=_exact(network, data.inputs, data.conditions))
        return cls(settings, network, RandomForest.fit(described, options))

    @classmethod
    def seconds(cls, data: TrainingData, settings: NetworkSettings) -> float:
        return 2 * Network.seconds(data, settings)

    def estimate(self, inputs: GraphBatch, conditions: Array) -> Estimate:
        return Estimate.plain(self.trees.predict(_exact(self.network, inputs, conditions)))

    def learned_descriptors(self, inputs: GraphBatch, conditions: Array) -> Array:
        return self.network.learned_descriptors(inputs, conditions)

    @property
    def descriptor_weights(self) -> Array:
        return self.network.descriptor_weights

    def state_dict(self) -> StateDict:
        return {**self.network.state_dict(), **self.trees.state_dict()}

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: NetworkSettings, conditions: int, targets: int
    ) -> Self:
        network = Network.from_state_dict(state, settings, conditions, targets)
        return cls(settings, network, RandomForest.from_state_dict(state, settings.width, targets))


def _exact(network: Network, inputs: GraphBatch, conditions: Array) -> Array:
    """Descriptors from 64-bit sums: rounding noise at a threshold would move a prediction."""
    weights = {name: array.astype(np.float64) for name, array in network.weights.items()}
    return Network(network.settings, weights).learned_descriptors(inputs, conditions)
