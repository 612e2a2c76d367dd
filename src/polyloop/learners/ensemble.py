"""The default method: a Gaussian process, boosted trees and networks, which err differently."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from typing import Any, Self

import numpy as np

from polyloop.arrays import Array, StateDict, inside, shaped, within
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.ensemble_inputs import EnsembleInputs
from polyloop.learners.gp.kernels import GPSettings
from polyloop.learners.gp.learner import GaussianProcess
from polyloop.learners.learner import Estimate, Learner, TrainingData, TrainOptions, fit_all
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.trees.boosting import BoostedTrees, BoostingSettings
from polyloop.runtime.progress import log

USUAL_WEIGHTS = np.array([0.5, 0.2, 0.3])  # the process, the trees, the networks
_PRIOR_PRECISION = 100.0  # of those weights: one over their variance from table to table
_SHARING_PRECISION = 30.0  # of one target's weight in the prediction of another


@dataclass(frozen=True)
class EnsembleSettings(NetworkSettings, GPSettings, BoostingSettings):
    """The settings of all members. With 0, the epochs and the batch size follow the table."""

    width: int = field(default=128, metadata={"range": (1, 4096)})
    epochs: int = field(default=0, metadata={"range": (0, 100_000)})
    batch_size: int = field(default=0, metadata={"range": (0, 100_000)})
    learning_rate: float = field(default=3e-3, metadata={"range": (1e-6, 1.0)})

    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> EnsembleInputs:
        return EnsembleInputs(GPSettings.inputs(self, polymers, n_jobs), super().inputs(polymers))

    def for_rows(self, rows: int) -> "EnsembleSettings":
        """Fill in the epochs and the batch size for a table of so many rows."""
        epochs = self.epochs or round(min(80 * (500 / rows) ** 0.3, 80))
        batch_size = self.batch_size or round(np.clip(1.2 * rows**0.5, 32, 256))
        return replace(self, epochs=epochs, batch_size=batch_size)


@dataclass(frozen=True)
class Ensemble(Learner[EnsembleSettings]):
    """A weighted mean of a Gaussian process, boosted trees and networks.

    The weights are fitted on the members' held-out predictions. Where there are several targets,
    each is then corrected by the others, which helps those with few values.
    """

    settings: EnsembleSettings
    process: GaussianProcess
    trees: BoostedTrees
    networks: Sequence[Network]  # each has not seen one fold
    weights: Array  # (targets, members)
    sharing: Array  # (targets, targets): the final values are the weighted means times this

    settings_type = EnsembleSettings
    chunk_chars = 10_000
    n_uncertainty_terms = 2
    holds_rows = True

    @classmethod
    def learn(
        cls, data: TrainingData, settings: EnsembleSettings, options: TrainOptions
    ) -> tuple[Self, Estimate]:
        settings, folds = settings.for_rows(len(data.values)), data.held_out()
        periodic = replace(data, inputs=data.inputs.periodic)
        batch, given = data.inputs.for_network(data.conditions, periodic.inputs.scaling())
        graphs = replace(data, inputs=batch, conditions=given)
        tree_tasks = BoostedTrees.fold_tasks(periodic, settings, [None, *folds])
        network_tasks = Network.fold_tasks(graphs, settings, folds or [None])
        if find_spec("torch") is None:
            log.warning("PyTorch is not installed, so auto goes without its networks.")
            network_tasks = []
        seconds = len(network_tasks) * Network.seconds(graphs, settings)
        seconds += len(tree_tasks) * BoostedTrees.seconds(periodic, settings)
        tasks: list[Any] = [partial(GaussianProcess.learn, periodic, settings), *network_tasks]
        (process, by_process), *fitted = fit_all(tasks + tree_tasks, seconds, options)
        networks = fitted[: len(network_tasks)]
        (trees, _), *fold_trees = fitted[len(network_tasks) :]

        members = [by_process]
        for each in [fold_trees, networks][: 1 + bool(networks)]:
            estimates = [estimate for _, estimate in each if estimate]
            members.append(Estimate.gathered(estimates, folds, data.values.shape))
        held_out = np.stack([member.values for member in members], axis=2)
        # Scaling a row's values and estimates alike weighs it in both least-squares fits.
        roots = np.sqrt(data.weights)[:, None]
        held_out, values = held_out * roots[..., None], data.values * roots
        weights = np.array(list(map(_weigh, held_out.swapaxes(0, 1), values.T)))
        sharing = _share((held_out * weights).sum(axis=2), values)
        ensemble = cls(settings, process, trees, [each for each, _ in networks], weights, sharing)
        return ensemble, ensemble._combine(members)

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
        return self._combine(members)

    def _combine(self, members: Sequence[Estimate]) -> Estimate:
        values = np.stack([member.values for member in members], axis=2)
        terms = np.dstack([members[0].uncertainty_terms, values.var(axis=2)])
        return Estimate((values * self.weights).sum(axis=2) @ self.sharing, terms)

    def state_dict(self) -> StateDict:
        state = inside("gp", self.process.state_dict())
        state |= inside("boosting", self.trees.state_dict())
        for number, network in enumerate(self.networks):
            state |= inside(f"network-{number}", network.state_dict())
        return state | {"weights": self.weights, "sharing": self.sharing}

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
            shaped(state, "weights", targets, 2 + bool(networks)),
            shaped(state, "sharing", targets, targets),
        )


def _weigh(held_out: Array, values: Array) -> Array:
    """Fit the members' weights for one target by least squares, drawn towards the usual ones."""
    from scipy.optimize import nnls

    usual = USUAL_WEIGHTS[: held_out.shape[1]] / USUAL_WEIGHTS[: held_out.shape[1]].sum()
    errors = held_out - values[:, None]
    errors = errors[np.isfinite(errors).all(axis=1)]
    errors = errors / np.sqrt((((errors @ usual) ** 2).sum() + 1e-9) / (len(errors) + 1))
    # The last equation makes them add up to 1.
    prior = _PRIOR_PRECISION**0.5 * np.eye(len(usual))
    terms = np.vstack([errors, prior, np.full(len(usual), 1e4)])
    weights = nnls(terms, np.r_[np.zeros(len(errors)), prior @ usual, 1e4])[0]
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
