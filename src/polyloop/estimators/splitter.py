"""polyloop's ways of holding rows out, for scikit-learn's `cv=`."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import pandas as pd

from polyloop.arrays import Array
from polyloop.data.groups import number_groups
from polyloop.estimators.base import as_frame
from polyloop.evaluation.splitting import SplitKind, SplitOptions
from polyloop.graph.batch import PolymerBatch
from polyloop.options import as_list
from polyloop.polymer.polymer import Polymer


@dataclass(frozen=True)
class PolymerSplit:
    """A cross-validator that makes the splits of `polyloop.evaluate`.

    All rows of a polymer, in any spelling, stay on one side of a split. scikit-learn's own splits
    know nothing of spellings.

    Parameters
    ----------
    kind : {"random", "cluster", "extrapolation", "conditions"}, default "random"
        Hold out random polymers, whole clusters of like ones, the highest and the lowest fifth of
        y, or some of the conditions that each polymer was measured under.
    folds : int, optional
        The number of folds; by default 5.
    train_size : float, optional
        Instead of folds, make random splits that train on this share of the polymers.
    repeats : int, optional
        The number of such splits; by default 5.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    random_state : int, default 0
        The `seed` of `evaluate`.

    Examples
    --------
    >>> polymers = ["PEG", "*OCCOCC*", "PS", "PVC"]
    >>> sorted(test.tolist() for _, test in PolymerSplit(folds=3).split(polymers))
    [[0, 1], [2], [3]]
    """

    kind: SplitKind = "random"
    _: KW_ONLY
    folds: int | None = None
    train_size: float | None = None
    repeats: int | None = None
    implicit_ends: bool = False
    random_state: int = 0

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Array, Array]]:
        """Yield the numbers of the training rows and of the test rows of each split.

        Parameters
        ----------
        X : sequence of polymers, or table
            In a table, the first column holds the polymers.
        y : array of shape (rows,), optional
            Needed for extrapolation.
        groups : array of shape (rows,), optional
            Labels of groups, such as families or labs, that random folds then hold out whole.
        """
        frame, column = as_frame(X), None if groups is None else "groups"
        polymers = PolymerBatch(
            Polymer(each, implicit_ends=self.implicit_ends) for each in frame.iloc[:, 0]
        )
        cases = number_groups(zip(polymers.identities, *frame.to_numpy(str).T[1:], strict=True))
        values = pd.DataFrame(y if self.kind == "extrapolation" else None).to_numpy(float)
        how = SplitOptions(
            self.kind, self.folds, None, column, self.train_size, False, self.repeats
        )
        for each in how.splits(polymers, values, as_list(groups), cases, self.random_state):
            yield each.train, each.test

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Count the splits. `X`, `y` and `groups` are as for `split`, and needed with groups."""
        if groups is not None:
            return len(list(self.split(X, y, groups)))
        return 2 if self.kind == "extrapolation" else self.repeats or self.folds or 5
