"""The options that say how to hold rows out."""

from collections.abc import Sequence
from dataclasses import dataclass

from polyloop.errors import PolyloopError
from polyloop.evaluation import splits
from polyloop.evaluation.clusters import cluster
from polyloop.options import as_list
from polyloop.tables.measurements import Measurements, unit_sizes

LEARNING_CURVE = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
KINDS = ("random", "cluster", "extrapolation")


@dataclass(frozen=True)
class SplitOptions:
    """With no option, five random folds."""

    split: str = "random"
    folds: int | None = None
    fold_column: str | None = None
    group_column: str | None = None
    train_size: float | Sequence[float] | None = None
    learning_curve: bool = False
    repeats: int | None = None

    def __post_init__(self) -> None:
        if self.split not in KINDS:
            raise PolyloopError(f"split must be one of {', '.join(KINDS)}; it is {self.split!r}.")
        by_user, sampled = self.fold_column is not None, self.is_monte_carlo
        ways = by_user + sampled + (self.group_column is not None) + (self.split != "random")
        has_no_folds = by_user or sampled or self.split == "extrapolation"
        if ways > 1 or (self.folds is not None and has_no_folds):
            raise PolyloopError(
                "Choose one of --folds (alone, or with --split cluster or --group-column), "
                "--fold-column, --split extrapolation and random splits "
                "(--train-size, --repeats, --learning-curve)."
            )

    @property
    def is_monte_carlo(self) -> bool:
        return self.learning_curve or self.train_size is not None or self.repeats is not None

    @property
    def column(self) -> str | None:
        return self.group_column if self.fold_column is None else self.fold_column

    def splits(self, data: Measurements, seed: int) -> list[splits.Split]:
        folds = 5 if self.folds is None else self.folds
        if self.split == "cluster":
            return splits.whole_groups(cluster(data.polymers), folds, seed, "clusters")
        groups = splits.number_groups(data.polymers)
        if self.fold_column is not None:
            return splits.by_column(groups, data.table, self.fold_column)
        if self.group_column is not None:
            return splits.by_group(groups, data.table, self.group_column, self.folds, seed)
        if self.split == "extrapolation":
            if len(data.targets) > 1:
                raise PolyloopError("Extrapolation is in one target; name one with --target.")
            return splits.extremes(
                groups, (data.values / unit_sizes(data.polymers, data.per_unit))[:, 0]
            )
        if not self.is_monte_carlo:
            return splits.k_fold(groups, folds, seed)
        usual = LEARNING_CURVE if self.learning_curve else [0.8]
        sizes = sorted(set(as_list(self.train_size) or usual))
        return splits.monte_carlo(groups, sizes, 5 if self.repeats is None else self.repeats, seed)
