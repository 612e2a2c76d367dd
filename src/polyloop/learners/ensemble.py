"""The default method: a Gaussian process, boosted trees and networks, which err differently."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import Any, Self

import numpy as np

from polyloop.arrays import Array, StateDict, inside, shaped, within
from polyloop.data.conditions import ColumnKind
from polyloop.data.folds import Fold
from polyloop.features.periodic.table import Periodic
from polyloop.graph.batch import PolymerBatch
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
from polyloop.learners.member_weights import far_molecules, far_polymers, fit_weights
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.trees.boosting import BoostedTrees, BoostingSettings

# Of the process, the trees and the networks: in a small table, and in a large one.
_USUAL_WEIGHTS = np.array([[0.5, 0.2, 0.3], [0.35, 0.0, 0.65]])
_GROWS_FROM, _GROWS_TO = 8_000, 30_000  # polymers
_MOLECULE_DAMPING = 0.3  # a small molecule's descriptors are many, as a polymer's are


@dataclass(frozen=True)
class EnsembleSettings(NetworkSettings, GPSettings, BoostingSettings):
    """The settings of all members. With 0, a network's size and training follow the table."""

    depth: int = field(default=0, metadata={"range": (0, 16)})
    width: int = field(default=0, metadata={"range": (0, 4096)})
    hidden_layers: int = field(default=0, metadata={"range": (0, 8)})
    epochs: int = field(default=0, metadata={"range": (0, 100_000)})
    batch_size: int = field(default=0, metadata={"range": (0, 100_000)})
    learning_rate: float = field(default=0.0, metadata={"range": (0.0, 1.0)})

    last_rate_is_zero = True

    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> EnsembleInputs:
        periodic = GPSettings.inputs(self, polymers, n_jobs)
        sized = self if self.depth else self.for_table(len(polymers), _different(periodic))
        return EnsembleInputs(periodic, NetworkSettings.inputs(sized, polymers))

    def for_table(self, rows: int, polymers: int) -> EnsembleSettings:
        """Fill in the networks' settings for a table of so many rows and different polymers.

        A few thousand polymers need only small networks. Many more repay wider ones that see
        further, trained for longer; past that, the number of steps stays the same. One hidden layer
        is then enough, and carries over better to a new monomer than two.
        """
        epochs, batch_size = min(80 * (500 / rows) ** 0.3, 80), np.clip(1.2 * rows**0.5, 32, 256)
        small = np.array([3, 128, 2, epochs, batch_size, 3e-3])
        large = np.array([4, 224, 1, max(min(1.6e6 / rows, 40), epochs), 128, 3e-3])
        *sizes, rate = small * (large / small) ** _grown(polymers)
        names = "depth", "width", "hidden_layers", "epochs", "batch_size"
        usual = dict(zip(names, map(round, sizes), strict=True))
        usual["learning_rate"] = round(rate, 5)
        return replace(self, **{name: vars(self)[name] or each for name, each in usual.items()})


@dataclass(frozen=True)
class Ensemble(Learner[EnsembleSettings]):
    """A weighted mean of a Gaussian process, boosted trees and networks.

    The weights are fitted on the members' held-out predictions. The best member on familiar
    chemistry may not be so on new chemistry, so a polymer with unseen environments has weights that
    are more even. A small molecule unlike all others is left to the process, which alone falls back
    on the mean. Where there are several targets, each is then corrected by the others, which
    helps those with few values.
    """

    settings: EnsembleSettings
    process: GaussianProcess
    trees: BoostedTrees
    networks: Sequence[Network]  # each has not seen one fold; a file may have none
    weights: Array  # (2, targets, members): for a familiar polymer, and for a far one
    seen: Array  # the colours of the training polymers' fine environments, in rising order
    sharing: Array  # (targets, targets): the final values are the weighted means times this

    settings_type = EnsembleSettings
    chunk_chars = 35_000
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
        polymers = _different(periodic.inputs)
        settings = settings.for_table(len(data.values), polymers)
        batch, given = data.inputs.for_network(data.conditions, periodic.inputs.scaling())
        damping = _damping(data.kinds, len(settings.columns), polymers)
        graphs = replace(data, inputs=batch, conditions=given * damping)
        tree_tasks = BoostedTrees.fold_tasks(periodic, settings, [None, *folds])
        network_tasks = Network.fold_tasks(graphs, settings, main or [None])
        seconds = len(network_tasks) * Network.seconds(graphs, settings)
        seconds += len(tree_tasks) * BoostedTrees.seconds(periodic, settings)
        tasks: list[Any] = [
            *network_tasks,
            partial(GaussianProcess.learn, periodic, folds, settings),
        ]
        import_module("scipy.optimize")  # as LightGBM does too, and two threads must not at once
        fitted = fit_all(tasks + tree_tasks, seconds, options)
        networks = fitted[: len(network_tasks)]
        (process, by_process), (trees, _), *fold_trees = fitted[len(network_tasks) :]

        members = {
            f: [by_process[f], found] for f, (_, found) in zip(folds, fold_trees, strict=True)
        }
        for fold, (_, found) in zip(main, networks, strict=False):
            members[fold].append(found)
        fine = periodic.inputs.mixed("fine")
        far = {f: far_polymers(fine[f.held], fine[~f.held].colours) for f in folds}
        # The rows of one polymer err alike, so together they tell less than as many polymers would.
        alike = (1 + len(data.values) / polymers) / 2 if main and main[0].kind == "polymers" else 1
        held_out = {fold: members[fold] for fold in main}
        usual = np.dot([1 - _grown(polymers), _grown(polymers)], _USUAL_WEIGHTS)
        weights, sharing = fit_weights(data, held_out, far, usual, alike)
        kept = [each.with_conditions_times(damping) for each, _ in networks]
        ensemble = cls(settings, process, trees, kept, weights, fine.colours, sharing)
        estimates = {}
        for fold in folds:
            new, old = data.conditions[fold.held], data.conditions[~fold.held]
            strange = far_molecules(new, old, data.kinds)
            estimates[fold] = ensemble._combine(members[fold], far[fold], strange)
        return ensemble, estimates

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
        far, known = far_polymers(inputs.periodic.mixed("fine"), self.seen), self.process.basis
        return self._combine(members, far, far_molecules(conditions, known.conditions, known.kinds))

    def _combine(self, members: Sequence[Estimate], far: Array, strange: Array) -> Estimate:
        """Take the weighted mean of all members, or of the first two.

        `far` tells how new each row's polymer is, and `strange` how new its small molecules are.
        """
        values = np.stack([member.values for member in members], axis=2)
        weights = self.weights[0] + far[:, None, None] * (self.weights[1] - self.weights[0])
        weights = weights[..., : len(members)] + 1e-9
        weights[..., 1:] *= 1 - strange[:, None, None]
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


def _different(periodic: Periodic) -> int:
    """Count the polymers that differ in their columns."""
    return len(np.unique(periodic.values.round(9), axis=0))


def _grown(polymers: int) -> float:
    """Tell how large a table of so many different polymers is, from 0 to 1."""
    return float(np.interp(np.log(polymers), np.log([_GROWS_FROM, _GROWS_TO]), [0, 1]))


def _damping(kinds: Sequence[ColumnKind], columns: int, polymers: int) -> Array:
    """Return factors for the networks' columns of conditions, and for the polymer's `columns`.

    A network extrapolates along a column without bound. A large table teaches it enough from the
    graphs alone, which carry over far better to a new monomer.
    """
    conditions = np.where(np.equal(kinds, ColumnKind.NUMBER), 1, _MOLECULE_DAMPING)
    return np.append(conditions, np.full(columns, 1 - _grown(polymers)))
