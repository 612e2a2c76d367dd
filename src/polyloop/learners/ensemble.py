"""The default method: a Gaussian process, boosted trees and networks, which err differently."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from typing import Any, Self

import numpy as np

from polyloop.arrays import Array, StateDict, inside, shaped, within
from polyloop.data.folds import Fold
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import SparseCounts, look_up
from polyloop.learners.ensemble_inputs import EnsembleInputs
from polyloop.learners.gp.kernels import GPSettings
from polyloop.learners.gp.learner import GaussianProcess
from polyloop.learners.learner import (
    Estimate,
    HeldOut,
    Learner,
    TrainingData,
    TrainOptions,
    fit_all,
)
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.trees.boosting import BoostedTrees, BoostingSettings
from polyloop.runtime.progress import log

USUAL_WEIGHTS = np.array([0.5, 0.2, 0.3])  # the process, the trees, the networks
_PRIOR_PRECISION = 100.0  # of those weights: one over their variance from table to table
_FAR_VARIANCE = 0.04  # what a new environment adds to each member's squared error
_FAR_SHARE = 0.02  # of a polymer's environments: with so many unseen, it is wholly far
_GROWS_FROM, _GROWS_TO = 8_000, 30_000  # polymers
_SHARING_PRECISION = 30.0  # of one target's weight in the prediction of another


@dataclass(frozen=True)
class EnsembleSettings(NetworkSettings, GPSettings, BoostingSettings):
    """The settings of all members. With 0, a network's size and training follow the table."""

    width: int = field(default=0, metadata={"range": (0, 4096)})
    epochs: int = field(default=0, metadata={"range": (0, 100_000)})
    batch_size: int = field(default=0, metadata={"range": (0, 100_000)})
    learning_rate: float = field(default=0.0, metadata={"range": (0.0, 1.0)})

    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> EnsembleInputs:
        return EnsembleInputs(GPSettings.inputs(self, polymers, n_jobs), super().inputs(polymers))

    def for_table(self, rows: int, polymers: int) -> "EnsembleSettings":
        """Fill in the networks' settings for a table of so many rows and different polymers.

        A few thousand polymers need only small networks. Many more repay wider ones, trained for
        longer in smaller steps; past that, the number of steps stays the same.
        """
        epochs, batch_size = min(80 * (500 / rows) ** 0.3, 80), np.clip(1.2 * rows**0.5, 32, 256)
        small = np.array([128, epochs, batch_size, 3e-3])
        large = np.array([192, max(min(2e6 / rows, 60), epochs), 64, 1e-3])
        grown = np.interp(np.log(polymers), np.log([_GROWS_FROM, _GROWS_TO]), [0, 1])
        *sizes, rate = small * (large / small) ** grown
        usual = dict(zip(("width", "epochs", "batch_size"), map(round, sizes), strict=True))
        usual["learning_rate"] = round(rate, 5)
        return replace(self, **{name: vars(self)[name] or each for name, each in usual.items()})


@dataclass(frozen=True)
class Ensemble(Learner[EnsembleSettings]):
    """A weighted mean of a Gaussian process, boosted trees and networks.

    The weights are fitted on the members' held-out predictions. The best member on familiar
    chemistry may not be so on new chemistry, so a polymer with unseen environments has weights that
    are more even. Where there are several targets, each is then corrected by the others, which
    helps those with few values.
    """

    settings: EnsembleSettings
    process: GaussianProcess
    trees: BoostedTrees
    networks: Sequence[Network]  # each has not seen one fold
    weights: Array  # (2, targets, members): for a familiar polymer, and for a far one
    seen: Array  # the colours of the training polymers' fine environments, in rising order
    sharing: Array  # (targets, targets): the final values are the weighted means times this

    settings_type = EnsembleSettings
    chunk_chars = 10_000
    n_uncertainty_terms = 2
    holds_rows = True

    @classmethod
    def learn(
        cls,
        data: TrainingData,
        folds: list[Fold],
        settings: EnsembleSettings,
        options: TrainOptions,
    ) -> tuple[Self, HeldOut]:
        """Fit the members. The networks, which cost most, are fitted only for the main folds."""
        periodic, main = replace(data, inputs=data.inputs.periodic), [f for f in folds if f.is_main]
        polymers = len(np.unique(periodic.inputs.values.round(9), axis=0))
        settings = settings.for_table(len(data.values), polymers)
        batch, given = data.inputs.for_network(data.conditions, periodic.inputs.scaling())
        graphs = replace(data, inputs=batch, conditions=given)
        tree_tasks = BoostedTrees.fold_tasks(periodic, settings, [None, *folds])
        network_tasks = Network.fold_tasks(graphs, settings, main or [None])
        if find_spec("torch") is None:
            log.warning("PyTorch is not installed, so auto goes without its networks.")
            network_tasks = []
        seconds = len(network_tasks) * Network.seconds(graphs, settings)
        seconds += len(tree_tasks) * BoostedTrees.seconds(periodic, settings)
        tasks: list[Any] = [
            *network_tasks,
            partial(GaussianProcess.learn, periodic, folds, settings),
        ]
        fitted = fit_all(tasks + tree_tasks, seconds, options)
        networks = fitted[: len(network_tasks)]
        (process, by_process), (trees, _), *fold_trees = fitted[len(network_tasks) :]

        members = {
            f: [by_process[f], found] for f, (_, found) in zip(folds, fold_trees, strict=True)
        }
        for fold, (_, found) in zip(main, networks, strict=False):
            members[fold].append(found)
        fine = periodic.inputs.mixed("fine")
        far = {f: _far(fine[f.held], fine[~f.held].colours) for f in folds}
        # The rows of one polymer err alike, so together they tell less than as many polymers would.
        alike = (1 + len(data.values) / polymers) / 2 if main and main[0].kind == "polymers" else 1
        held_out = {fold: members[fold] for fold in main}
        weights, sharing = _blend(data, held_out, far, 2 + bool(networks), alike)
        kept = [each for each, _ in networks]
        ensemble = cls(settings, process, trees, kept, weights, fine.colours, sharing)
        return ensemble, {fold: ensemble._combine(members[fold], far[fold]) for fold in folds}

    def covariance(
        self, inputs: EnsembleInputs, conditions: Array, target: int
    ) -> tuple[Array, Array]:
        return self.process.covariance(inputs.periodic, conditions, target)

    def learned_descriptors(self, inputs: EnsembleInputs, conditions: Array) -> Array:
        given = inputs.for_network(conditions, self.process.scaling)
        return self.networks[0].learned_descriptors(*given)

    @property
    def descriptor_weights(self) -> Array | None:
        return self.networks[0].descriptor_weights if self.networks else None

    def estimate(self, inputs: EnsembleInputs, conditions: Array) -> Estimate:
        """Predict. The uncertainty terms are the process's, and the variance among members."""
        members = [m.estimate(inputs.periodic, conditions) for m in (self.process, self.trees)]
        given = inputs.for_network(conditions, self.process.scaling)
        if each := [network.predict(*given) for network in self.networks]:
            members.append(Estimate.plain(np.mean(each, axis=0, dtype=float)))
        return self._combine(members, _far(inputs.periodic.mixed("fine"), self.seen))

    def _combine(self, members: Sequence[Estimate], far: Array) -> Estimate:
        """Take the weighted mean of all members, or of the first two."""
        values = np.stack([member.values for member in members], axis=2)
        weights = self.weights[0] + far[:, None, None] * (self.weights[1] - self.weights[0])
        weights = weights[..., : len(members)] + 1e-9
        # This scales the variance of two members to what that of three would be.
        spread = values.var(axis=2, ddof=1) * (1 - 1 / self.weights.shape[2])
        terms = np.dstack([members[0].uncertainty_terms, spread])
        return Estimate(np.average(values, 2, weights) @ self.sharing, terms)

    def state_dict(self) -> StateDict:
        state = inside("gp", self.process.state_dict())
        state |= inside("boosting", self.trees.state_dict())
        for number, network in enumerate(self.networks):
            state |= inside(f"network-{number}", network.state_dict())
        return state | {"weights": self.weights, "seen": self.seen, "sharing": self.sharing}

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: EnsembleSettings, conditions: int, targets: int
    ) -> Self:
        networks = list[Network]()
        while found := within(f"network-{len(networks)}", state):
            width = conditions + len(settings.columns)
            networks.append(Network.from_state_dict(found, settings, width, targets))
        return cls(
            settings,
            GaussianProcess.from_state_dict(within("gp", state), settings, conditions, targets),
            BoostedTrees.from_state_dict(within("boosting", state), settings, conditions, targets),
            networks,
            shaped(state, "weights", 2, targets, 2 + bool(networks)),
            shaped(state, "seen", -1).astype(np.uint64),
            shaped(state, "sharing", targets, targets),
        )


def _far(fine: SparseCounts, seen: Array) -> Array:
    """Tell how far each polymer is from those that have the environments `seen`, from 0 to 1."""
    unseen = fine.amounts @ ~look_up(seen, fine.colours)[1] / fine.amounts.sum(axis=1)
    return np.asarray(np.minimum(unseen / _FAR_SHARE, 1))


def _blend(
    data: TrainingData,
    members: Mapping[Fold, list[Estimate]],
    far: Mapping[Fold, Array],
    count: int,
    alike: float,
) -> tuple[Array, Array]:
    """Fit the `weights` and the `sharing` to the estimates of the folds' `count` members.

    It takes `alike` rows to count as one.
    """
    held_out, familiar = np.full((*data.values.shape, count), np.nan), np.zeros(len(data.values))
    for fold, found in members.items():
        held_out[fold.held] = np.stack([each.values for each in found], axis=2)
        familiar[fold.held] = 1 - far[fold]
    # Scaling a row's values and estimates alike weighs it in both least-squares fits.
    roots = np.sqrt(data.weights)[:, None]
    held_out, values = held_out * roots[..., None], data.values * roots
    each = list(zip(held_out.swapaxes(0, 1), values.T, strict=True))
    lacking = 0 * familiar, _FAR_VARIANCE * familiar
    weights = np.array([[_weigh(*pair, extra, alike) for pair in each] for extra in lacking])
    return weights, _share((held_out * weights[0]).sum(axis=2), values)


def _weigh(held_out: Array, values: Array, extra: Array, alike: float = 1) -> Array:
    """Fit the members' weights for one target by least squares, drawn towards the usual ones.

    Each row counts as if every member had an `extra` squared error there, which draws them further.
    """
    from scipy.optimize import nnls

    usual = USUAL_WEIGHTS[: held_out.shape[1]] / USUAL_WEIGHTS[: held_out.shape[1]].sum()
    errors = held_out - values[:, None]
    errors = errors[known := np.isfinite(errors).all(axis=1)]
    variance = (((errors @ usual) ** 2).sum() + 1e-9) / (len(errors) + 1)
    prior = (_PRIOR_PRECISION * alike * variance + extra[known].sum()) ** 0.5 * np.eye(len(usual))
    # The last equation makes them add up to 1.
    whole = 1e3 * (prior[0, 0] + np.linalg.norm(errors))
    terms = np.vstack([errors, prior, np.full(len(usual), whole)])
    weights = nnls(terms, np.r_[np.zeros(len(errors)), prior @ usual, whole])[0]
    return np.asarray(weights / weights.sum())


def _share(combined: Array, values: Array) -> Array:
    """Regress each target's held-out errors on the held-out values of all targets, by ridge."""
    sharing = np.eye(values.shape[1])
    for target, errors in enumerate((values - combined).T if len(sharing) > 1 else ()):
        known = np.isfinite(errors)
        given, noise = combined[known], (errors[known] ** 2).sum() / (known.sum() + 1) + 1e-9
        penalty = _SHARING_PRECISION * noise * np.eye(len(sharing))
        sharing[:, target] += np.linalg.solve(given.T @ given + penalty, given.T @ errors[known])
    return sharing
