"""Gradient-boosted extra trees on the periodic features.

The trees predict for sequences, and a copolymer gets the mixture of its sequences' values. So its
prediction is continuous in the composition, which trees on mixed features would not be.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array, StateDict, fields_only
from polyloop.features.periodic.table import Periodic
from polyloop.graph.colours import colour_of, distinct
from polyloop.learners.learner import (
    Estimate,
    PeriodicSettings,
    Refitted,
    TrainingData,
    TrainOptions,
    feature_names,
)
from polyloop.learners.trees.nodes import Nodes
lazy from polyloop.learners.trees.boosters import boost

COLUMNS = {"near": 300, "homo": 100, "lumo": 100, "spacing": 60}  # the commonest of each count
PARAMETERS = {
    "num_iterations": 500,
    "learning_rate": 0.05,
    "extra_trees": True,
    "feature_fraction": 0.2,
    "max_bin": 63,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
}


@dataclass(frozen=True)
class BoostingSettings(PeriodicSettings):
    """The names of the counts whose commonest colours are further columns for the trees."""

    tree_counts: tuple[str, ...] = feature_names(lambda: COLUMNS)


@dataclass(frozen=True)
class BoostedTrees(Refitted[BoostingSettings]):
    """A LightGBM model for each target, and the colours whose counts it takes as columns."""

    settings: BoostingSettings
    colours: dict[str, Array]
    boosters: list[str]  # as LightGBM writes them

    settings_type = BoostingSettings
    chunk_chars = 35_000
    residuals_wanted = 10_000

    __getstate__ = fields_only

    @classmethod
    def seconds(cls, data: TrainingData, settings: BoostingSettings) -> float:
        return float(np.isfinite(data.values).sum() / 2_000 + data.values.shape[1] / 5)

    @classmethod
    def fit(cls, data: TrainingData, settings: BoostingSettings, options: TrainOptions) -> Self:
        colours = {}
        for name in settings.tree_counts:
            counts = data.inputs.counts[name]
            uses = np.bincount(counts.amounts.indices, minlength=len(counts.colours))
            common = np.argsort(-uses, kind="stable")[: COLUMNS[name]]
            shared: Array = common.compress(uses[common] > 1)
            colours[name] = np.sort(counts.colours[shared])
        boosters = [_boost(rows, colours, options.seed) for rows in data.by_target()]
        return cls(settings, colours, boosters)

    def estimate(self, inputs: Periodic, conditions: Array) -> Estimate:
        mixture, features = _cases(inputs, conditions, self.colours)
        return Estimate.plain(mixture @ np.hstack([each.totals(features) for each in self._nodes]))

    @cached_property
    def _nodes(self) -> list[Nodes]:
        """The trees as arrays. Importing LightGBM takes longer than all else in a first answer."""
        return list(map(Nodes.of_lightgbm, self.boosters))

    def state_dict(self) -> StateDict:
        trees = {f"trees-{n}": each for n, each in enumerate(self.boosters)}
        return {**self.colours, **trees}

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: BoostingSettings, conditions: int, targets: int
    ) -> Self:
        colours = {n: np.asarray(state[n], np.uint64).ravel() for n in settings.tree_counts}
        width = len(settings.columns) + sum(map(len, colours.values())) + conditions
        trees = cls(settings, colours, [str(state[f"trees-{n}"]) for n in range(targets)])
        for text, nodes in zip(trees.boosters, trees._nodes, strict=True):
            if f"\nmax_feature_idx={width - 1}\n" not in text:
                raise ValueError("the trees do not fit their features")
            nodes.check(width)
        return trees


def _cases(
    inputs: Periodic, conditions: Array, colours: dict[str, Array]
) -> tuple[csr_array, Array]:
    """List each sequence under each of its conditions: the rows' shares, and the features."""
    entries = inputs.mixture.tocoo()
    rows, sequences = entries.row, entries.col
    examples, numbers = distinct(colour_of(sequences, *conditions[rows].T))
    counts = [inputs.counts[name].on(known).toarray() for name, known in colours.items()]
    # Rounded, or the noise of another spelling's sums could cross a threshold.
    features = np.hstack([inputs.dense, *counts]).round(8).astype(np.float32)[sequences[examples]]
    given = conditions[rows[examples]].astype(np.float32)
    mixture = csr_array((entries.data, (rows, numbers)), (entries.shape[0], len(examples)))
    return mixture, np.hstack([features, given])


def _boost(data: TrainingData, colours: dict[str, Array], seed: int) -> str:
    """Fit one target. The loss is on each row's mixture of its sequences' values."""
    (mixture, features), values = _cases(data.inputs, data.conditions, colours), data.values
    weight = data.weights
    shares, back = mixture.T @ weight, mixture.T.tocsr()

    def squared_error(each: Array, _: Any) -> tuple[Array, Array]:
        return back @ (weight * (mixture @ each - values)), shares

    if not np.ptp(features, axis=0).any():  # one case: LightGBM has nothing to split
        mean = np.full(len(features), np.average(values, weights=weight))
        return boost({"num_iterations": 1}, features, mean, seed).model_to_string()
    size = {
        "num_leaves": int(np.clip(len(values) ** 0.5 / 2, 8, 63)),
        "min_data_in_leaf": 2 if len(values) < 2_000 else 4,
    }
    parameters = PARAMETERS | size | {"objective": squared_error, "force_col_wise": True}
    return boost(parameters, features, np.zeros(len(features)), seed).model_to_string()
