"""The network as a learning method."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from polyloop.arrays import Array, StateDict, shaped
from polyloop.features.statements import TACTICITY
from polyloop.learners.learner import Estimate, Refitted, TrainingData, TrainOptions
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.learners.mpnn.network import describe, forward, weight_shapes
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.mpnn.training import train_epochs
from polyloop.runtime.progress import track

_ROWS_AT_ONCE = 5_000


@dataclass(frozen=True)
class Network(Refitted[NetworkSettings]):
    """A trained network. Its weights are NumPy arrays, wherever it was trained."""

    settings: NetworkSettings
    weights: dict[str, Array]

    settings_type = NetworkSettings
    blind_to = TACTICITY
    chunk_chars = 70_000

    @classmethod
    def epochs(
        cls, data: TrainingData, settings: NetworkSettings, options: TrainOptions
    ) -> Iterator[Self]:
        """Train, and yield the network after each epoch."""
        return (cls(settings, weights) for weights in train_epochs(data, settings, options))

    @classmethod
    def fit(cls, data: TrainingData, settings: NetworkSettings, options: TrainOptions) -> Self:
        for network in track(cls.epochs(data, settings, options), "Training", settings.epochs):
            last = network
        return last

    @classmethod
    def seconds(cls, data: TrainingData, settings: NetworkSettings) -> float:
        return len(data.values) * settings.epochs * settings.width * 4e-7

    def with_conditions_times(self, factors: Array) -> Self:
        """Return the network that first multiplies each column of conditions by its factor."""
        hidden = self.weights["hidden_0"].copy()
        hidden[self.settings.width :] *= factors[:, None]
        return type(self)(self.settings, self.weights | {"hidden_0": hidden})

    def estimate(self, inputs: GraphBatch, conditions: Array) -> Estimate:
        return Estimate.plain(self._in_parts(forward, inputs, conditions))

    def learned_descriptors(self, inputs: GraphBatch, conditions: Array) -> Array:
        return self._in_parts(describe, inputs, conditions)

    @property
    def descriptor_weights(self) -> Array:
        return self.weights["output"]

    def _in_parts(
        self, function: Callable[..., Array], inputs: GraphBatch, conditions: Array
    ) -> Array:
        """Take a large table in parts, so that the hidden states do not grow with it."""
        given = conditions.astype(np.float32)
        if len(given) <= _ROWS_AT_ONCE:
            return function(self.weights, inputs, given)
        parts = np.array_split(np.arange(len(given)), len(given) // _ROWS_AT_ONCE + 1)
        return np.vstack([function(self.weights, inputs[n], given[n]) for n in parts])

    def state_dict(self) -> StateDict:
        return self.weights

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: NetworkSettings, conditions: int, targets: int
    ) -> Self:
        shapes = weight_shapes(settings, conditions, targets)
        weights = {name: shaped(state, name, *shapes[name]).astype(np.float32) for name in shapes}
        return cls(settings, weights)
