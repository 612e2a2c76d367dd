"""Gradient descent on the network."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.learners.learner import TrainingData, TrainOptions
from polyloop.learners.mpnn.devices import backend_for
from polyloop.learners.mpnn.network import (
    Backend,
    Weights,
    gradients_of,
    initial_weights,
    outputs_of,
    states_of,
    weight_shapes,
)
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.runtime.parallel import limited_threads

WARM_UP = 0.04  # of the steps: two epochs in fifty
_MOST_THREADS = 4  # the matrices are too small to feed more
_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8


def train_epochs(
    data: TrainingData, settings: NetworkSettings, options: TrainOptions
) -> Iterator[dict[str, Array]]:
    """Yield the weights after each epoch of Adam on the squared error of the known values."""
    backend, random = backend_for(options.device), np.random.default_rng(options.seed)
    table, conditions, (rows, targets) = data.inputs, data.conditions, data.values.shape
    start = initial_weights(weight_shapes(settings, conditions.shape[1], targets), random)
    # The weight of a feature that no row has would stay random noise, so it is 0 or left out.
    start["hidden_0"][settings.width :] *= conditions.T.any(axis=1, keepdims=True)
    seen = {"edge_input": table.edges.any(axis=0), "atom_input": table.atoms.any(axis=0)}
    edges, atoms = table.edges[:, seen["edge_input"]], table.atoms[:, seen["atom_input"]]
    table = replace(table, edges=np.ascontiguousarray(edges), atoms=np.ascontiguousarray(atoms))
    optimiser = _Adam(start | {name: start[name][seen[name]] for name in seen}, backend)
    weights, weight = optimiser.weights, ~np.isnan(data.values) * data.weights.reshape(rows, -1)
    given, wanted, weight = (
        each.astype(np.float32) for each in (conditions, np.nan_to_num(data.values), weight)
    )
    batches = ceil(rows / settings.batch_size)
    steps, peak = settings.epochs * batches, settings.learning_rate
    rates = iter(_learning_rates(peak, steps, settings.last_rate_is_zero))
    for _ in range(settings.epochs):
        with limited_threads(options.n_jobs, _MOST_THREADS), np.errstate(all="ignore"):
            for chosen in np.array_split(random.permutation(rows), batches):
                graphs, shares = table[chosen], weight[chosen]
                states = list(states_of(weights, graphs, given[chosen], backend))
                slope = outputs_of(weights, states[-1]) - backend.to_device(wanted[chosen])
                slope *= backend.to_device(2 * shares / np.sqrt(shares).sum().clip(1))
                optimiser.step(gradients_of(weights, graphs, states, slope, backend), next(rates))
        reached = {name: backend.to_numpy(tensor).copy() for name, tensor in weights.items()}
        if not np.isfinite(reached["output"]).all():
            raise PolyloopError("Training diverged; use a lower learning rate.")
        for name, is_seen in seen.items():
            reached[name], trained = np.zeros_like(start[name]), reached[name]
            reached[name][is_seen] = trained
        yield reached


def _learning_rates(peak: float, steps: int, to_zero: bool) -> list[float]:
    """Follow Chemprop's schedule: rise from a tenth of the peak in a line, and then decay."""
    rising = int(WARM_UP * steps)
    up = np.linspace(peak / 10, peak, rising, endpoint=False)
    down = (
        np.linspace(peak, 0, steps - rising, False)
        if to_zero
        else np.geomspace(peak, peak / 10, steps - rising)
    )
    return [*up.tolist(), *down.tolist()]


class _Adam:
    """The optimiser of Kingma and Ba, on one vector of which the `weights` are views."""

    def __init__(self, start: dict[str, Array], backend: Backend) -> None:
        self.xp, self.steps = backend.xp, 0
        self.vector = backend.to_device(np.concatenate([each.ravel() for each in start.values()]))
        ends = np.cumsum([each.size for each in start.values()]).tolist()
        self.weights = {
            name: self.vector[end - each.size : end].reshape(each.shape)
            for (name, each), end in zip(start.items(), ends, strict=True)
        }
        # Decaying sums of the gradients and of their squares, and room to work in.
        self.sums, self.squares, self.work = (self.xp.zeros_like(self.vector) for _ in range(3))

    def step(self, gradients: Weights, rate: float) -> None:
        """Move the weights against their `gradients`."""
        xp, work, self.steps = self.xp, self.work, self.steps + 1
        xp.concat([gradients[name].reshape(-1) for name in self.weights], out=work)
        self.sums *= _MEAN_DECAY
        self.sums += work
        self.squares *= _SQUARE_DECAY
        self.squares += xp.square(work, out=work)
        to_mean, to_square = ((1 - b) / (1 - b**self.steps) for b in (_MEAN_DECAY, _SQUARE_DECAY))
        xp.sqrt(self.squares, out=work)
        work += _EPSILON / to_square**0.5
        xp.divide(self.sums, work, out=work)
        work *= rate * to_mean / to_square**0.5
        self.vector -= work
        if not self.steps % 100:  # an idle weight's sum would turn subnormal, which is slow
            self.sums *= xp.abs(self.sums) > 1e-25
