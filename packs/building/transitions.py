"""Tg and Tm, by Gaussian processes that are built to carry over to another lab's polymers.

Trees and networks follow the families that they were trained on, and lose to a plain process on a
new source. These processes add Van Krevelen's idea to it: each group gives a fixed part of Tg.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from polyloop.features.periodic.counts import count_colours, fine_colours
from polyloop.features.periodic.table import TACTICITY_COLUMNS
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import SparseCounts, overlaps
from polyloop.learners.gp.kernels import GPSettings, Points, kernels, own_kernels
from polyloop.learners.gp.learner import MAX_ROWS_TUNED
from polyloop.learners.gp.likelihood import maximise, unwarped, warped
from polyloop.polymer.elements import MASS

_ADDITIVE = ("near", "fine", "spacing", "linear_counts")
_SMOOTH = (*_ADDITIVE, "descriptors", "linear_columns")
_DEGREES, _ROUNDS = 3, 3  # of the noise's Student distribution, and of fitting it


def _groups(polymers: PolymerBatch) -> list[SparseCounts]:
    """Count the groups per mass, along the backbone, at its rotatable bonds, and in side chains."""
    cell, colours = polymers.cell, fine_colours(polymers.cell, 2)
    backbone = cell.backbone > 0
    along = backbone[cell.source] & backbone[cell.target]
    joints = cell.into_atoms(along & (cell.order == 1) & (cell.in_ring == 0))

    def per(values: np.ndarray) -> np.ndarray:
        totals = np.bincount(cell.polymer, cell.share * values)
        return cell.share / (totals[cell.polymer] + 1e-3)

    found = (
        count_colours(cell, colours[:2], per(MASS[cell.element] + cell.hydrogens)),
        count_colours(cell, colours, backbone * per(backbone)),
        count_colours(cell, colours, joints * per(joints)),
        count_colours(cell, colours[:2], ~backbone * cell.share),
    )
    return [SparseCounts(each.colours, polymers.mixture @ each.amounts) for each in found]


@dataclass(frozen=True)
class _Chains:
    """Polymers as the kernels take them."""

    points: Points
    groups: Sequence[SparseCounts]
    dyads: np.ndarray  # (polymers, TACTICITY_COLUMNS)

    @classmethod
    def of(cls, polymers: PolymerBatch, scaling: np.ndarray) -> _Chains:
        periodic = (settings := GPSettings()).inputs(polymers)
        points = Points.of(periodic, np.zeros((len(polymers), 0)), (), scaling, settings)
        dyads = periodic.values[:, np.isin(periodic.columns, TACTICITY_COLUMNS)]
        return cls(points, _groups(polymers), dyads)

    def kernels(self, names: Sequence[str], old: _Chains) -> np.ndarray:
        """Stack the named kernels, those of the groups, and that of tacticity in like chains."""
        named = kernels(names, self.points, old.points)
        additive = [
            overlaps(new.on(known.colours), known.amounts) / known.squares().mean()
            for new, known in zip(self.groups, old.groups, strict=True)
        ]
        tactic = self.dyads @ old.dyads.T / old.usual_dyads * named[names.index("near")]
        return np.array([*named, *additive, tactic])

    def own_kernels(self, names: Sequence[str], old: _Chains) -> np.ndarray:
        """Compute the same kernels of each polymer with itself."""
        pairs = zip(self.groups, old.groups, strict=True)
        additive = [new.squares() / known.squares().mean() for new, known in pairs]
        tactic = (self.dyads**2).sum(axis=1) / old.usual_dyads
        return np.array([*own_kernels(names, self.points), *additive, tactic])

    @property
    def usual_dyads(self) -> float:
        squares = (self.dyads**2).sum(axis=1)
        return float(np.median(squares[squares > 0])) if squares.any() else 1.0


@dataclass(frozen=True)
class _Process:
    """A Gaussian process whose noise has heavy tails, since some published values are wrong."""

    names: Sequence[str]
    scaling: np.ndarray
    basis: _Chains
    weights: np.ndarray
    warp: float
    mean: float
    spread: float
    factor: np.ndarray  # Cholesky's, of the training rows' covariance
    whitened: np.ndarray  # their values, divided by that factor

    @classmethod
    def fit(cls, names: Sequence[str], polymers: PolymerBatch, values: np.ndarray) -> _Process:
        """Tune on the first rows, and condition on all."""
        scaling, mean, spread = GPSettings().inputs(polymers).scaling(), values.mean(), values.std()
        basis, values = _Chains.of(polymers, scaling), (values - mean) / spread
        among, some = basis.kernels(names, basis), slice(MAX_ROWS_TUNED)
        limits, ones = (values.min(), values.max()), np.ones(len(values))
        found, warp = maximise(among[:, some, some], values[some], ones[some], limits)
        matrix, latent = np.tensordot(found[:-1], among, 1) + 1, warped(values, warp)
        noise = found[-1] * ones
        for _ in range(_ROUNDS):
            inverse = np.linalg.inv(matrix + np.diag(noise))
            squares = (noise * (inverse @ latent)) ** 2 + noise - noise**2 * inverse.diagonal()
            noise = (_DEGREES * found[-1] + squares) / (_DEGREES + 1)
        factor = np.linalg.cholesky(matrix + np.diag(noise))
        whitened = solve_triangular(factor, latent, lower=True)
        return cls(names, scaling, basis, found[:-1], warp, mean, spread, factor, whitened)

    def predict(self, polymers: PolymerBatch) -> tuple[np.ndarray, np.ndarray]:
        """Return the posterior's mean, and its variance before the warp."""
        new = _Chains.of(polymers, self.scaling)
        across = np.tensordot(self.weights, new.kernels(self.names, self.basis), 1) + 1
        explained = solve_triangular(self.factor, across.T, lower=True)
        own = self.weights @ new.own_kernels(self.names, self.basis) + 1
        values = unwarped(self.whitened @ explained, np.array(self.warp))
        variance = np.maximum(own - (explained**2).sum(axis=0), 0)
        return self.mean + self.spread * values, self.spread**2 * variance


@dataclass(frozen=True)
class Transitions:
    """Tg is the mean of a smooth and an additive process on its logarithm. Tm lies above it."""

    glass: Sequence[_Process]
    above_glass: _Process | None = None

    @classmethod
    def fit(cls, polymers: PolymerBatch, tg: np.ndarray, tm: np.ndarray, seed: int) -> Transitions:
        """Learn from values in K, with NaN for a gap."""
        # A series of copolymers looks free of noise, so homopolymers come first, to be tuned on.
        order = np.random.default_rng(seed).permutation(len(polymers))
        order = np.array(sorted(order, key=lambda n: len(polymers[n].structure.unit_texts) > 1))
        rows = order[~np.isnan(tg[order])]
        given = polymers.take(rows), np.log(tg[rows])
        found = cls([_Process.fit(names, *given) for names in (_SMOOTH, _ADDITIVE)])
        melting = polymers.take(rows := order[~np.isnan(tm[order])])
        gaps = tm[rows] - found.answers(melting)[0]["tg"]
        return cls(found.glass, _Process.fit(_ADDITIVE, melting, gaps))

    def answers(self, polymers: PolymerBatch) -> tuple[dict, dict]:
        """Return the values by target; and the variance of the posterior, and between processes."""
        logs, variances = np.array([each.predict(polymers) for each in self.glass]).swapaxes(0, 1)
        tg = np.exp(logs).mean(axis=0)
        values = {"tg": tg}
        terms = {"tg": np.column_stack([tg**2 * variances.mean(axis=0), np.exp(logs).var(axis=0)])}
        if self.above_glass:
            gap, variance = self.above_glass.predict(polymers)
            values["tm"], terms["tm"] = tg + gap, terms["tg"] + np.outer(variance, [1, 0])
        return values, terms
