"""A random forest on the network's learned descriptors, both fitted on the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from polyloop.arrays import Array, Parts
from polyloop.features.periodic.statements import TACTICITY
from polyloop.models.learner import Estimate, Lesson, Refitted, Run
from polyloop.models.mpnn.batch import Batch
from polyloop.models.mpnn.learner import Network
from polyloop.models.mpnn.settings import NetworkSettings
from polyloop.models.trees import Trees
from polyloop.polymer.polymer import Polymer


@dataclass(frozen=True)
class LearnedForest(Refitted[NetworkSettings]):
    settings: NetworkSettings
    network: Network
    trees: Trees

    settings_type = NetworkSettings
    blind_to = TACTICITY
    characters = Network.characters

    @classmethod
    def needs_one_unit(cls, settings: NetworkSettings) -> bool:
        return Network.needs_one_unit(settings)

    @classmethod
    def inputs(
        cls, polymers: Sequence[Polymer], settings: NetworkSettings, n_jobs: int | None = 1
    ) -> Batch:
        return Network.inputs(polymers, settings, n_jobs)

    @classmethod
    def fit(
        cls, inputs: Batch, conditions: Array, values: Array, settings: NetworkSettings, run: Run
    ) -> Self:
        network = Network.fit(inputs, conditions, values, settings, run)
        return cls(settings, network, Trees.fit(_exact(network, inputs, conditions), values, run))

    @classmethod
    def seconds(cls, lesson: Lesson, settings: NetworkSettings) -> float:
        return 2 * Network.seconds(lesson, settings)

    def estimate(self, inputs: Batch, conditions: Array) -> Estimate:
        return Estimate.plain(self.trees.predict(_exact(self.network, inputs, conditions)))

    def parts(self) -> Parts:
        return {**self.network.parts(), **self.trees.parts()}

    @classmethod
    def from_parts(
        cls, parts: Parts, settings: NetworkSettings, conditions: int, targets: int
    ) -> Self:
        network = Network.from_parts(parts, settings, conditions, targets)
        return cls(settings, network, Trees.from_parts(parts, settings.width, targets))


def _exact(network: Network, inputs: Batch, conditions: Array) -> Array:
    """Descriptors from 64-bit sums: rounding noise at a threshold would move a prediction."""
    weights = {name: array.astype(np.float64) for name, array in network.weights.items()}
    return Network(network.settings, weights).describe(inputs, conditions)
