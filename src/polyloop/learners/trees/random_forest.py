"""A random forest as plain arrays, so that it is saved without pickle."""

from dataclasses import dataclass, fields

import numpy as np
lazy from sklearn.ensemble import RandomForestRegressor

from polyloop.arrays import Array, StateDict, blocks
from polyloop.learners.learner import TrainingData, TrainOptions

TREES = 500
_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class RandomForest:
    """The nodes of all trees in one list. A left child follows its parent."""

    roots: Array  # (targets, trees)
    feature: Array  # -1 at a leaf
    number: Array  # the threshold of a branch, or the value of a leaf
    right: Array  # how far on the right child is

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
        parts = blocks(features.astype(np.float32), _ROWS_AT_ONCE)
        return np.concatenate(list(map(self._descend, parts)))

    def _descend(self, features: Array) -> Array:
        nodes = np.repeat(self.roots.ravel(), len(features))
        moving = np.flatnonzero(self.feature[nodes] >= 0)
        while len(moving):
            at = nodes[moving]
            goes_left = features[moving % len(features), self.feature[at]] <= self.number[at]
            nodes[moving] = at = at + np.where(goes_left, 1, self.right[at])
            moving = moving[self.feature[at] >= 0]
        return np.asarray(self.number[nodes].reshape(*self.roots.shape, -1).mean(1, float).T)

    def state_dict(self) -> StateDict:
        """Return its arrays for saving."""
        return {f"trees_{name}": array for name, array in vars(self).items()}

    @classmethod
    def from_state_dict(cls, state: StateDict, features: int, targets: int) -> RandomForest:
        """Rebuild a saved forest, and check that no branch leads outside it."""
        trees = cls(*(np.asarray(state[f"trees_{each.name}"]) for each in fields(cls)))
        size, branches = len(trees.feature), np.flatnonzero(trees.feature >= 0)
        if not (
            trees.number.shape == trees.right.shape == (size,)
            and trees.roots.shape == (targets, TREES)
            and 0 <= trees.roots.min() <= trees.roots.max() < size
            and trees.feature.max() < features
            and ((trees.right[branches] > 0) & (branches + trees.right[branches] < size)).all()
        ):
            raise ValueError("the trees do not fit together")
        return trees
