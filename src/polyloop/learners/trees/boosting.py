"""Gradient-boosted extra trees on the periodic features.

The trees predict for cycles, and a copolymer gets the mixture of its cycles' values. So its
prediction is continuous in the composition, which trees on mixed features would not be.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array, StateDict
from polyloop.features.periodic.table import Periodic, dense_names
from polyloop.graph.colours import colour_of, distinct
from polyloop.learners.learner import Estimate, Refitted, Settings, TrainingData, TrainOptions
from polyloop.polymer.polymer import Polymer

if TYPE_CHECKING:
    import lightgbm

COLUMNS = {"near": 300, "homo": 100, "lumo": 100, "spacing": 60}  # the commonest of each tally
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
class BoostedTrees(Refitted[Settings]):
    settings: Settings
    colours: dict[str, Array]
    boosters: "list[lightgbm.Booster]"

    settings_type = Settings
    chunk_chars = 15_000
    residuals_wanted = 10_000

    @classmethod
    def inputs(
        cls, polymers: Sequence[Polymer], settings: Settings, n_jobs: int | None = 1
    ) -> Periodic:
        return Periodic.of(polymers, n_jobs)

    @classmethod
    def seconds(cls, lesson: TrainingData, settings: Settings) -> float:
        return float(np.isfinite(lesson.values).sum() / 2_000)

    @classmethod
    def fit(
        cls,
        inputs: Periodic,
        conditions: Array,
        values: Array,
        settings: Settings,
        run: TrainOptions,
    ) -> Self:
        colours = {}
        for name, most in COLUMNS.items():
            tally = inputs.tallies[name]
            uses = np.bincount(tally.amounts.indices, minlength=len(tally.colours))
            common = np.argsort(-uses, kind="stable")[:most]
            colours[name] = np.sort(tally.colours[common[uses[common] > 1]])
        boosters = []
        for column in values.T:
            known = np.flatnonzero(~np.isnan(column))
            mixture, features = _cases(inputs[known], conditions[known], colours)
            boosters.append(_boost(mixture, features, column[known], run.seed))
        return cls(settings, colours, boosters)

    def estimate(self, inputs: Periodic, conditions: Array) -> Estimate:
        mixture, features = _cases(inputs, conditions, self.colours)
        each = [booster.predict(features, num_threads=1) for booster in self.boosters]
        return Estimate.plain(mixture @ np.column_stack(each))

    def state_dict(self) -> StateDict:
        trees = {f"trees-{n}": each.model_to_string() for n, each in enumerate(self.boosters)}
        return {**self.colours, **trees}

    @classmethod
    def from_state_dict(
        cls, parts: StateDict, settings: Settings, conditions: int, targets: int
    ) -> Self:
        from polyloop.learners.trees.boosters import read_booster

        colours = {name: np.asarray(parts[name], np.uint64).ravel() for name in COLUMNS}
        width = len(dense_names()) + sum(map(len, colours.values())) + conditions
        boosters = [read_booster(parts, f"trees-{n}", width) for n in range(targets)]
        return cls(settings, colours, boosters)


def _cases(
    inputs: Periodic, conditions: Array, colours: dict[str, Array]
) -> tuple[csr_array, Array]:
    """Each distinct cycle under each of its conditions: the rows' shares in them, and features."""
    entries = inputs.mixture.tocoo()
    rows, cycles = entries.row, entries.col
    examples, numbers = distinct(colour_of(cycles, *conditions[rows].T))
    counts = [inputs.tallies[name].on(known).toarray() for name, known in colours.items()]
    # Rounded, or the noise of another spelling's sums could cross a threshold.
    features = np.hstack([inputs.dense, *counts]).round(8).astype(np.float32)[cycles[examples]]
    given = conditions[rows[examples]].astype(np.float32)
    mixture = csr_array((entries.data, (rows, numbers)), (entries.shape[0], len(examples)))
    return mixture, np.hstack([features, given])


def _boost(mixture: csr_array, features: Array, values: Array, seed: int) -> "lightgbm.Booster":
    from polyloop.learners.trees.boosters import boost

    shares, back = mixture.sum(axis=0), mixture.T.tocsr()

    def squared_error(each: Array, _: Any) -> tuple[Array, Array]:
        return back @ (mixture @ each - values), shares

    if not np.ptp(features, axis=0).any():  # one case: LightGBM has nothing to split
        return boost({"num_iterations": 1}, features, np.full(len(features), values.mean()), seed)
    size = {
        "num_leaves": int(np.clip(len(values) ** 0.5 / 2, 8, 63)),
        "min_data_in_leaf": 2 if len(values) < 2_000 else 4,
    }
    parameters = PARAMETERS | size | {"objective": squared_error, "force_col_wise": True}
    return boost(parameters, features, np.zeros(len(features)), seed)
