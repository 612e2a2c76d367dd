"""The baseline of Antoniuk et al.: a random forest on RDKit's descriptors."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from polyloop.arrays import Array, StateDict
from polyloop.features.descriptors import DESCRIPTORS
from polyloop.features.statements import STEREO
from polyloop.learners.baselines.molecular import MolecularSettings
from polyloop.learners.learner import Estimate, Refitted, TrainingData, TrainOptions
from polyloop.learners.trees.random_forest import RandomForest


class ForestSettings(MolecularSettings):
    """The forest takes RDKit's descriptors."""

    features = DESCRIPTORS


@dataclass(frozen=True)
class Forest(Refitted[MolecularSettings]):
    """A random forest on those of RDKit's descriptors that vary among the training rows."""

    settings: MolecularSettings
    names: list[str]  # of the descriptors that vary among the training rows
    medians: Array  # stand in for those that cannot be computed
    trees: RandomForest

    settings_type = ForestSettings
    blind_to = STEREO
    chunk_chars = 4 * DESCRIPTORS.chunk_chars  # the trees are large to send with each chunk

    @classmethod
    def fit(cls, data: TrainingData, settings: MolecularSettings, options: TrainOptions) -> Self:
        known = np.ma.masked_invalid(data.inputs)
        varies = np.ma.filled(known.max(axis=0) > known.min(axis=0), False)
        varies[DESCRIPTORS.columns.index("MolWt")] |= not varies.any()  # a tree needs a column
        names = [name for name, kept in zip(DESCRIPTORS.columns, varies, strict=True) if kept]
        medians = np.nanmedian(data.inputs[:, varies], axis=0)
        table = replace(data, inputs=_table(data.inputs, data.conditions, names, medians))
        return cls(settings, names, medians, RandomForest.fit(table, options))

    def estimate(self, inputs: Array, conditions: Array) -> Estimate:
        features = _table(inputs, conditions, self.names, self.medians)
        return Estimate.plain(self.trees.predict(features))

    def state_dict(self) -> StateDict:
        return {"names": "\n".join(self.names), "medians": self.medians, **self.trees.state_dict()}

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: MolecularSettings, conditions: int, targets: int
    ) -> Self:
        names = str(state["names"]).split("\n")
        if absent := set(names) - set(DESCRIPTORS.columns):
            raise ValueError(f"it uses the descriptor {absent.pop()}, which this RDKit lacks")
        medians = np.asarray(state["medians"], float).reshape(len(names))
        trees = RandomForest.from_state_dict(state, len(names) + conditions, targets)
        return cls(settings, names, medians, trees)


def _table(inputs: Array, conditions: Array, names: list[str], medians: Array) -> Array:
    chosen = inputs[:, [DESCRIPTORS.columns.index(name) for name in names]]
    return np.hstack([np.where(np.isnan(chosen), medians, chosen), conditions])
