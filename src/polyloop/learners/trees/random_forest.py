"""A random forest as plain arrays, so that it is saved without pickle."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
lazy from sklearn.ensemble import RandomForestRegressor

from polyloop.arrays import Array, StateDict, fields_only
from polyloop.learners.learner import TrainingData, TrainOptions
from polyloop.learners.trees.nodes import Nodes

TREES = 500


@dataclass(frozen=True)
class RandomForest:
    """The nodes of all trees in one list. A left child follows its parent."""

    roots: Array  # (targets, trees)
    feature: Array  # -1 at a leaf
    number: Array  # the threshold of a branch, or the value of a leaf
    right: Array  # how far on the right child is

    __getstate__ = fields_only

    @classmethod
    def fit(cls, data: TrainingData, options: TrainOptions) -> RandomForest:
        """Fit a forest with scikit-learn's defaults for each target, on the rows that have it."""
        trees = []
        for rows in data.by_target():
            forest = RandomForestRegressor(TREES, random_state=options.seed, n_jobs=options.n_jobs)
            trees += [t.tree_ for t in forest.fit(rows.inputs, rows.values, rows.sample_weight)]
        sizes = np.array([tree.node_count for tree in trees])
        feature = np.concatenate([tree.feature for tree in trees]).clip(min=-1)
        threshold = np.concatenate([tree.threshold for tree in trees])
        # Features are 32-bit, so a threshold rounded down sends each of them the same way.
        rounded = threshold.astype(np.float32)
        rounded = np.where(rounded > threshold, np.nextafter(rounded, -np.inf), rounded)
        value = np.concatenate([tree.value[:, 0, 0] for tree in trees])
        right = np.concatenate([t.children_right - np.arange(t.node_count) for t in trees])
        return cls(
            roots=(np.cumsum(sizes) - sizes).reshape(-1, TREES),
            feature=feature.astype(np.int16),
            number=np.where(feature < 0, value, rounded).astype(np.float32),
            right=right.clip(min=0).astype(np.int32),
        )

    def predict(self, features: Array) -> Array:
        """Average the trees' predictions: (rows, targets)."""
        return self._nodes.totals(features, len(self.roots)) / TREES

    @cached_property
    def _nodes(self) -> Nodes:
        places = np.arange(len(self.right))
        children = np.column_stack([places + 1, places + self.right])
        return Nodes(self.roots.ravel(), self.feature, self.number, children)

    def state_dict(self) -> StateDict:
        """Return its arrays for saving."""
        return {f"trees_{name}": array for name, array in fields_only(self).items()}

    @classmethod
    def from_state_dict(cls, state: StateDict, features: int, targets: int) -> RandomForest:
        """Rebuild a saved forest, and check that no branch leads outside it."""
        trees = cls(*(np.asarray(state[f"trees_{each.name}"]) for each in fields(cls)))
        if trees.roots.shape != (targets, TREES):
            raise ValueError("the trees do not fit their targets")
        trees._nodes.check(features)
        return trees
