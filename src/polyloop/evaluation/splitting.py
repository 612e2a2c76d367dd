"""Check the options for holding rows out, and make the splits that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from polyloop.arrays import Array
from polyloop.data.groups import number_groups
from polyloop.errors import PolyloopError
from polyloop.evaluation import splits
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.clusters import cluster
from polyloop.options import as_list
from polyloop.runtime.progress import log
from polyloop.tables.table import Column

LEARNING_CURVE = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
SplitKind = Literal["random", "cluster", "extrapolation", "conditions"]
KINDS = get_args(SplitKind)


@dataclass(frozen=True)
class SplitOptions:
    """`SplitOptions` says how to hold rows out. The defaults give five random folds.

    Attributes
    ----------
    split : {"random", "cluster", "extrapolation", "conditions"}
        Whether to hold out random polymers, whole clusters, the highest and lowest values, or some
        of each polymer's conditions.
    folds : int or None
        The number of folds.
    fold_column, group_column : str or None
        A column that gives each row's fold, or one of groups that are held out whole.
    train_size : float, sequence of float, or None
        The shares of the polymers to train on, in random splits that take the place of folds.
    learning_curve : bool
        Whether to make such splits at the sizes in `LEARNING_CURVE`.
    repeats : int or None
        The number of such splits at each size.
    """

    split: str = "random"
    folds: int | None = None
    fold_column: str | None = None
    group_column: str | None = None
    train_size: float | Sequence[float] | None = None
    learning_curve: bool = False
    repeats: int | None = None

    def __post_init__(self) -> None:
        if self.split not in KINDS:
            raise PolyloopError(f"`split` must be one of {', '.join(KINDS)}; it is {self.split!r}.")
        by_user, sampled = self.fold_column is not None, self.is_monte_carlo
        ways = by_user + sampled + (self.group_column is not None) + (self.split != "random")
        has_no_folds = by_user or sampled or self.split == "extrapolation"
        if ways > 1 or (self.folds is not None and has_no_folds):
            raise PolyloopError(
                'Choose one of `folds` (alone, or with `split="cluster"` or `group_column`), '
                '`fold_column`, `split="extrapolation"` and random splits '
                "(`train_size`, `repeats`, `learning_curve`)."
            )

    @property
    def is_monte_carlo(self) -> bool:
        """Return whether the options ask for repeated random splits instead of folds."""
        return self.learning_curve or self.train_size is not None or self.repeats is not None

    @property
    def column(self) -> str | None:
        """Return the name of the column of folds or of groups, if there is one."""
        return self.group_column if self.fold_column is None else self.fold_column

    def splits(
        self, polymers: PolymerBatch, values: Array, labels: Column, cases: Array, seed: int
    ) -> list[splits.Split]:
        """Split the rows. `values` are (rows, targets), and `labels` the cells of `column`.

        `cases` has one number for the rows of the same polymer and conditions.
        """
        folds = 5 if self.folds is None else self.folds
        if self.split == "cluster":
            return splits.whole_groups(cluster(polymers), folds, seed, "clusters")
        groups = number_groups(polymers.identities.tolist())
        has_conditions, is_plain = cases.max() > groups.max(), self.column is None
        if self.split == "conditions" and not has_conditions:
            raise PolyloopError(
                "No polymer is under several conditions; name their columns with `feature_column`."
            )
        if self.split == "conditions" or (has_conditions and is_plain and groups.max() + 1 < folds):
            log.info("Conditions are held out, so the scores are for known polymers only.")
            groups = cases
        if self.fold_column is not None:
            return splits.by_column(groups, labels, self.fold_column)
        if self.group_column is not None:
            return splits.by_group(groups, labels, self.group_column, self.folds, seed)
        if self.split == "extrapolation":
            if values.shape[1] != 1 or np.isnan(values).any():
                raise PolyloopError("Extrapolation is in one target; name one with `target`.")
            return splits.extremes(groups, values[:, 0])
        if not self.is_monte_carlo:
            return splits.k_fold(groups, folds, seed)
        usual = LEARNING_CURVE if self.learning_curve else [0.8]
        sizes = sorted(set(as_list(self.train_size) or usual))
        return splits.monte_carlo(groups, sizes, 5 if self.repeats is None else self.repeats, seed)
