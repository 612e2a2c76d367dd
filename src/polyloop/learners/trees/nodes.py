"""Decision trees as plain arrays, which predict without the library that fitted them."""

import re
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array, blocks

_PATHS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Nodes:
    """The nodes of some trees in one list. A child comes after its parent."""

    roots: Array  # (trees,)
    feature: Array  # -1 at a leaf
    number: Array  # the threshold of a branch, or the value of a leaf
    children: Array  # (nodes, 2): for a feature up to the threshold, and above it

    @classmethod
    def of_lightgbm(cls, model: str) -> Nodes:
        """Read LightGBM's text of a model, whose features are numbers with no gaps."""

        def column(key: str, kind: type) -> Array:
            return np.array(" ".join(re.findall(rf"\n{key}=(.*)", model)).split(), kind)

        leaves, feature = column("num_leaves", int), column("split_feature", int)
        first_branch, first_leaf = np.cumsum(leaves - 1) - leaves + 1, np.cumsum(leaves) - leaves
        first_leaf += len(feature)  # the leaves of all trees follow the branches of all
        tree = np.repeat(np.arange(len(leaves)), leaves - 1)[:, None]
        child = np.column_stack([column("left_child", int), column("right_child", int)])
        children = np.where(child < 0, first_leaf[tree] + ~child, first_branch[tree] + child)
        return cls(
            np.where(leaves > 1, first_branch, first_leaf),
            np.r_[feature, np.full(leaves.sum(), -1)],
            np.r_[column("threshold", float), column("leaf_value", float)],
            np.vstack([children, np.zeros((leaves.sum(), 2), int)]),
        )

    def check(self, features: int) -> None:
        """Raise ValueError unless every path ends at a leaf, and asks only for so many features."""
        size, branches = len(self.feature), np.flatnonzero(self.feature >= 0)[:, None]
        if not (
            (self.number.shape, self.children.shape) == ((size,), (size, 2))
            and 0 <= self.roots.min() <= self.roots.max() < size
            and self.feature.max() < features
            and ((reached := self.children[branches[:, 0]]) > branches).all()
            and (reached < size).all()
        ):
            raise ValueError("the trees do not fit together")

    def totals(self, features: Array, groups: int = 1) -> Array:
        """Add up the trees' values, in so many equal `groups` of trees: (rows, groups)."""
        parts = blocks(features.astype(np.float32), _PATHS_AT_ONCE // len(self.roots) + 1)
        shape = groups, len(self.roots) // groups, -1
        return np.vstack([self._values(each).reshape(shape).sum(1, float).T for each in parts])

    def _values(self, features: Array) -> Array:
        """Follow each tree for each row, to its leaf's value: (trees × rows,)."""
        nodes = np.repeat(self.roots, len(features))
        starts = np.tile(np.arange(len(features)) * features.shape[1], len(self.roots))
        moving, at, asked = np.arange(len(nodes)), nodes, self.feature.take(nodes)
        while len(going := np.flatnonzero(asked >= 0)):
            moving, at = moving.take(going), at.take(going)
            is_above = features.take(starts.take(moving) + asked.take(going)) > self.number.take(at)
            nodes[moving] = at = self.children.take(2 * at + is_above)
            asked = self.feature.take(at)
        return self.number.take(nodes)
