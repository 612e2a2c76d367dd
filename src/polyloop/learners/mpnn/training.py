"""Gradient descent on the network: the only use of PyTorch."""

from collections.abc import Iterator
from math import ceil

import numpy as np
import torch
from torch.optim.adam import adam

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.learners.learner import TrainingData, TrainOptions
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.learners.mpnn.network import forward, initial_weights, weight_shapes
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.mpnn.torch_backend import TORCH, choose_device, limited_threads

WARM_UP = 0.04  # of the steps: two epochs in fifty


def train_epochs(
    data: TrainingData, settings: NetworkSettings, options: TrainOptions
) -> Iterator[dict[str, Array]]:
    """Yield the weights after each epoch of Adam on the squared error of the known values."""
    table, conditions, values = data.inputs, data.conditions, data.values
    device = choose_device(options.device)
    random = np.random.default_rng(options.seed)
    rows, targets = values.shape
    shapes = weight_shapes(settings, conditions.shape[1], targets)
    start = initial_weights(shapes, random)
    _silence_unseen(start, table, conditions)
    weights = {
        name: torch.tensor(array, device=device, requires_grad=True)
        for name, array in start.items()
    }
    optimiser = _Adam(list(weights.values()))
    weight = data.weights.reshape(rows, -1)
    given, wanted, known = (
        torch.tensor(array, dtype=torch.float32, device=device)
        for array in (conditions, np.nan_to_num(values), ~np.isnan(values) * np.sqrt(weight))
    )
    batches = ceil(rows / settings.batch_size)
    steps, peak = settings.epochs * batches, settings.learning_rate
    rates = iter(_learning_rates(peak, steps, settings.last_rate_is_zero))
    for _ in range(settings.epochs):
        with limited_threads(options.n_jobs):
            for chosen in np.array_split(random.permutation(rows), batches):
                at = torch.from_numpy(chosen).to(device)
                predicted = forward(weights, table[chosen].layers, given[at], TORCH)
                errors = (predicted - wanted[at]) * known[at]
                optimiser.step(errors.square().sum() / known[at].sum().clamp(min=1), next(rates))
        reached = {name: tensor.detach().cpu().numpy().copy() for name, tensor in weights.items()}
        if not np.isfinite(reached["output"]).all():
            raise PolyloopError("Training diverged; use a lower learning rate.")
        yield reached


def _silence_unseen(weights: dict[str, Array], table: GraphBatch, conditions: Array) -> None:
    """Zero the weights of features that no training row has. They would stay random noise."""
    for name, layer in (("edge_input", table.layers[0]), ("atom_input", table.layers[-2])):
        weights[name] *= np.isin(np.arange(len(weights[name])), layer.indices)[:, None]
    weights["hidden_0"][len(weights["atom_message"]) :] *= conditions.T.any(axis=1, keepdims=True)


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
    """PyTorch's fused Adam, without the class, whose first use imports a compiler (1.3 s)."""

    def __init__(self, weights: list[torch.Tensor]) -> None:
        self.weights = weights
        self.means = [torch.zeros_like(tensor) for tensor in weights]
        self.squares = [torch.zeros_like(tensor) for tensor in weights]
        self.steps = [torch.zeros((), device=tensor.device) for tensor in weights]

    def step(self, loss: torch.Tensor, rate: float) -> None:
        gradients = list(torch.autograd.grad(loss, self.weights, materialize_grads=True))
        with torch.no_grad():
            adam(
                *(self.weights, gradients, self.means, self.squares, [], self.steps),
                fused=True,
                lr=rate,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                weight_decay=0.0,
                amsgrad=False,
                maximize=False,
            )
