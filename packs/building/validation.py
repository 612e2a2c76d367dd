"""Hold out whole families and whole sources, to calibrate a teacher and to state its errors."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from building.teacher import SEED, Teacher, by_polymer, inputs_of
from polyloop import Polymer
from polyloop.data.groups import balanced_folds, shuffled
from polyloop.data.targets import Target
from polyloop.graph.clusters import cluster
from polyloop.learners.learner import Estimate
from polyloop.models.scores import Scores, score, with_error_correlations
from polyloop.polymer.sequence import without_stereo
from polyloop.uncertainty.intervals import CONFIDENCE, Intervals

FOLDS = 5
_SIMULATIONS = "radonpy"
_LEAST_SHARED = 30  # values of a target in other sources, without which a source is not held out


@dataclass(frozen=True)
class Split:
    """Values that are held out, and those that are left to learn from."""

    kind: str  # families, sources or polymers
    name: str
    train: pd.DataFrame
    test: pd.DataFrame


@dataclass(frozen=True)
class HeldOut:
    """What the teachers of all splits said of their held-out polymers, in standard deviations."""

    rows: pd.DataFrame  # with each one's polymer, and its split's kind and name
    actual: np.ndarray  # (rows, targets)
    estimate: Estimate
    novelty: np.ndarray

    @classmethod
    def join(cls, parts: Sequence[HeldOut]) -> HeldOut:
        """Join the rows of several splits."""
        rows = pd.concat([each.rows for each in parts], ignore_index=True)
        actual, novelty = (np.vstack([vars(p)[n] for p in parts]) for n in ("actual", "novelty"))
        return cls(rows, actual, Estimate.join([each.estimate for each in parts]), novelty)

    @property
    def is_homopolymer(self) -> np.ndarray:
        """Marks the rows with one unit."""
        return ~self.rows.polymer.str.contains(" ").to_numpy(bool)

    def intervals(self, used: np.ndarray | bool = True) -> Intervals:
        """Fit intervals to the homopolymers among the `used` rows. Copolymers are too easy."""
        rows = np.flatnonzero(used & self.is_homopolymer)
        is_main, familiar = (self.rows.kind == "families").to_numpy(), np.ones(self.actual.shape[1])
        given = self.estimate[rows], self.novelty[rows], self.actual[rows], is_main[rows]
        return Intervals.fit(*given, familiar)

    def covered(self) -> np.ndarray:
        """Mark the values inside intervals that were fitted without their split and polymers."""
        found = np.zeros(self.actual.shape, bool)
        for rows in self.rows.groupby(["kind", "name"]).indices.values():
            intervals = self.intervals(~self.rows.polymer.isin(self.rows.polymer[rows]).to_numpy())
            estimate, novelty = self.estimate[rows], self.novelty[rows]
            widths = intervals.half_widths(intervals.scales(estimate, novelty), CONFIDENCE)
            widths = np.hypot(widths, intervals.unreached(novelty, CONFIDENCE))
            found[rows] = np.abs(estimate.values - self.actual[rows]) <= widths
        return found

    def scores(self, targets: Sequence[Target]) -> dict[str, Scores]:
        """Score homopolymers of new families; and `also` of new sources, and new copolymers."""
        covered, found = self.covered(), {}
        is_family, is_plain = (self.rows.kind == "families").to_numpy(), self.is_homopolymer
        kinds = {"sources": ~is_family & is_plain, "copolymers": is_family & ~is_plain}

        def scored(place: int, rows: np.ndarray) -> Scores:
            rows = rows & ~np.isnan(self.actual[:, place])
            both = self.actual[rows, place], self.estimate.values[rows, place]
            actual, predicted = (targets[place].scale * each for each in both)
            own = score(actual, predicted) | {"baseline_rmse": score(actual, 0 * actual)["rmse"]}
            own["coverage"] = float(covered[rows, place].mean()) if rows.any() else np.nan
            return {name: None if np.isnan(each) else each for name, each in own.items()}

        for place, target in enumerate(targets):
            also = {kind: scored(place, rows) for kind, rows in kinds.items()}
            found[target.name] = scored(place, is_family & is_plain)
            found[target.name] |= {"held_out": "families", "also": also}
        errors = (self.actual - self.estimate.values)[is_family & is_plain]
        return with_error_correlations(found, targets, errors)


@cache
def units_of(polymer: str) -> frozenset[str]:
    """Return the canonical forms of a polymer's units, without their stereochemistry."""
    texts = Polymer(polymer).structure.unit_texts
    return frozenset(Polymer(without_stereo(text)).canonical for text in texts)


def units_in(rows: pd.DataFrame) -> set[str]:
    """Return the `units_of` all of a table's polymers."""
    return set().union(*map(units_of, rows.polymer))


def without(rows: pd.DataFrame, units: set[str]) -> pd.DataFrame:
    """Leave out every polymer that has one of `units`, in any tacticity or copolymer."""
    return rows[[units.isdisjoint(units_of(text)) for text in rows.polymer]]


def family_splits(rows: pd.DataFrame) -> list[Split]:
    """Deal clusters of like units into folds."""
    units = sorted(units_in(rows))
    numbers = balanced_folds(cluster(inputs_of(units).polymers), FOLDS, SEED)
    return _splits("families", rows, pd.Series(numbers, units))


def polymer_splits(rows: pd.DataFrame) -> list[Split]:
    """Deal single units into folds, at random."""
    units = sorted(units_in(rows))
    return _splits(
        "polymers", rows, pd.Series(shuffled(np.arange(len(units)), SEED) % FOLDS, units)
    )


def _splits(kind: str, rows: pd.DataFrame, fold_of: pd.Series) -> list[Split]:
    """Split by each unit's fold. A copolymer is tested with the first of its units."""
    tested_in = rows.polymer.map(lambda text: fold_of[min(units_of(text))])
    return [
        Split(kind, str(n), without(rows, {*fold_of.index[fold_of == n]}), test)
        for n, test in rows.groupby(tested_in)
    ]


def source_splits(rows: pd.DataFrame) -> list[Split]:
    """Hold out each source's values of the targets that others have too, with all its polymers.

    Their simulations go as well where a density is held out, since those tell much of it.
    """
    found = []
    for source, own in rows.groupby("source"):
        elsewhere = rows[rows.source != source].target.value_counts()
        if len(test := own[own.target.map(elsewhere) >= _LEAST_SHARED]):
            train = without(rows, units_in(test))
            train = train[train.source != source]
            if "density" not in set(test.target):
                train = pd.concat([train, rows[rows.source == _SIMULATIONS]]).drop_duplicates()
            found.append(Split("sources", str(source), train, test))
    return found


def hold_out(targets: Sequence[Target], cache: Path, split: Split) -> HeldOut:
    """Train a teacher on one split, and predict its held-out polymers."""
    logging.disable(logging.WARNING)
    table = by_polymer(split.test).reindex(columns=[each.name for each in targets])
    table = table.dropna(how="all")
    teacher = Teacher.fit(split.train, targets, cache, set(split.test.target))
    inputs = inputs_of(table.index)
    actual = (table - [each.mean for each in targets]) / [each.scale for each in targets]
    novelty = teacher.domain.novelty(inputs).overall(np.ones(len(targets)))
    rows = pd.DataFrame({"polymer": table.index, "kind": split.kind, "name": split.name})
    return HeldOut(rows, actual.to_numpy(), teacher.estimate(inputs), novelty)
