"""A random forest on the network's learned descriptors, both fitted on the same rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from polyloop.arrays import Array, StateDict
from polyloop.learners.learner import Estimate, TrainingData, TrainOptions
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.trees.random_forest import RandomForest


@dataclass(frozen=True)
class LearnedForest(Network):
    """A network whose output layer is replaced by a random forest."""

    trees: RandomForest

    @classmethod
    def fit(cls, data: TrainingData, settings: NetworkSettings, options: TrainOptions) -> Self:
        network = Network.fit(data, settings, options)
        described = replace(data, inputs=_exact(network, data.inputs, data.conditions))
        return cls(settings, network.weights, RandomForest.fit(described, options))

    @classmethod
    def seconds(cls, data: TrainingData, settings: NetworkSettings) -> float:
        return 2 * super().seconds(data, settings)

    def estimate(self, inputs: GraphBatch, conditions: Array) -> Estimate:
        return Estimate.plain(self.trees.predict(_exact(self, inputs, conditions)))

    def state_dict(self) -> StateDict:
        return {**self.weights, **self.trees.state_dict()}

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: NetworkSettings, conditions: int, targets: int
    ) -> Self:
        weights = Network.from_state_dict(state, settings, conditions, targets).weights
        return cls(settings, weights, RandomForest.from_state_dict(state, settings.width, targets))


def _exact(network: Network, inputs: GraphBatch, conditions: Array) -> Array:
    """Compute the descriptors in 64 bits, since rounding at a threshold would move a prediction."""
    weights = {name: array.astype(np.float64) for name, array in network.weights.items()}
    return Network(network.settings, weights).learned_descriptors(inputs, conditions)
