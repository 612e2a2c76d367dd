"""The baseline of Antoniuk et al.: a random forest on RDKit's descriptors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from polyloop.arrays import Array, Parts
from polyloop.features.descriptors import DESCRIPTORS
from polyloop.features.periodic.statements import STEREO
from polyloop.models.learner import Estimate, Refitted, Run
from polyloop.models.molecular import MolecularLearner, MolecularSettings
from polyloop.models.trees import Trees


@dataclass(frozen=True)
class Forest(MolecularLearner, Refitted[MolecularSettings]):
    settings: MolecularSettings
    names: list[str]  # of the descriptors that vary among the training rows
    medians: Array  # stand in for those that cannot be computed
    trees: Trees

    features = DESCRIPTORS
    blind_to = STEREO
    characters = 4 * DESCRIPTORS.characters  # the trees are large to send with each chunk

    @classmethod
    def fit(
        cls, inputs: Array, conditions: Array, values: Array, settings: MolecularSettings, run: Run
    ) -> Self:
        known = np.ma.masked_invalid(inputs)
        varies = np.ma.filled(known.max(axis=0) > known.min(axis=0), False)
        varies[DESCRIPTORS.columns.index("MolWt")] |= not varies.any()  # a tree needs a column
        names = [name for name, kept in zip(DESCRIPTORS.columns, varies, strict=True) if kept]
        medians = np.nanmedian(inputs[:, varies], axis=0)
        trees = Trees.fit(_table(inputs, conditions, names, medians), values, run)
        return cls(settings, names, medians, trees)

    def estimate(self, inputs: Array, conditions: Array) -> Estimate:
        features = _table(inputs, conditions, self.names, self.medians)
        return Estimate.plain(self.trees.predict(features))

    def parts(self) -> Parts:
        return {"names": "\n".join(self.names), "medians": self.medians, **self.trees.parts()}

    @classmethod
    def from_parts(
        cls, parts: Parts, settings: MolecularSettings, conditions: int, targets: int
    ) -> Self:
        names = str(parts["names"]).split("\n")
        if absent := set(names) - set(DESCRIPTORS.columns):
            raise ValueError(f"it uses the descriptor {absent.pop()}, which this RDKit lacks")
        medians = np.asarray(parts["medians"], float).reshape(len(names))
        return cls(
            settings, names, medians, Trees.from_parts(parts, len(names) + conditions, targets)
        )


def _table(inputs: Array, conditions: Array, names: list[str], medians: Array) -> Array:
    chosen = inputs[:, [DESCRIPTORS.columns.index(name) for name in names]]
    return np.hstack([np.where(np.isnan(chosen), medians, chosen), conditions])
