"""The forward and backward passes, written once for NumPy and PyTorch.

With x the features of an atom, e those of a bond, and w the weights of a port's partners:

    h0(u→v) = relu(Wi [x(u), e(uv)])
    ht(u→v) = relu(Wi [x(u), e(uv)] + Wh Σ w h(t-1)(k→u))     k by any port of u but that to v
    h(v)    = relu(Wo [x(v), Σ w h(k→v)])
    y       = head([mean of h(v), conditions])

This is the network of Yang et al., J. Chem. Inf. Model. 59, 3370 (2019). Sums are linear, so Wh
is applied before them, once for each distinct environment.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from operator import iadd, matmul
from typing import Any, NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.learners.mpnn.settings import NetworkSettings

Tensor = Any  # a NumPy array or a PyTorch tensor
Weights = Mapping[str, Tensor]


class Backend(NamedTuple):
    """An array namespace on one device, with the operations that the array API lacks."""

    xp: Any
    to_device: Callable[[Array], Tensor]
    to_numpy: Callable[[Tensor], Array]
    sparse_product: Callable[[Any, Tensor], Tensor]  # of a SciPy matrix and a tensor
    relu: Callable[[Tensor], Tensor]  # overwrites its argument


NUMPY = Backend(np, np.asarray, np.asarray, matmul, lambda x: np.maximum(x, 0, out=x))


def weight_shapes(
    settings: NetworkSettings, conditions: int, targets: int
) -> dict[str, tuple[int, ...]]:
    """Return the shape of each weight. Matrices are (inputs, outputs)."""
    (atom_columns, edge_columns), width = settings.encoding.widths(), settings.width
    shapes: dict[str, tuple[int, ...]] = {
        "edge_input": (edge_columns, width),
        "edge_message": (width, width),
        "atom_input": (atom_columns, width),
        "atom_message": (width, width),
    }
    for layer in range(settings.hidden_layers):
        inputs = width + conditions if layer == 0 else width
        shapes |= {f"hidden_{layer}": (inputs, width), f"hidden_{layer}_bias": (width,)}
    return shapes | {"output": (width, targets), "output_bias": (targets,)}


def initial_weights(
    shapes: Mapping[str, tuple[int, ...]], random: np.random.Generator
) -> dict[str, Array]:
    """Draw Glorot-normal matrices, and set the biases to zero."""
    return {
        name: random.standard_normal(shape, np.float32) * (len(shape) > 1) * (2 / sum(shape)) ** 0.5
        for name, shape in shapes.items()
    }


def states_of(
    weights: Weights, graphs: GraphBatch, conditions: Array, backend: Backend = NUMPY
) -> Iterator[Tensor]:
    """Yield the states of the edges at each depth, of the atoms, and of each layer of the head."""
    xp, to_device, _, product, relu = backend
    edges = to_device(graphs.edges) @ weights["edge_input"]  # (kinds, width)
    atoms = to_device(graphs.atoms) @ weights["atom_input"]
    yield (state := relu(xp.asarray(edges, copy=True)))
    for layer in graphs.layers:
        own, name = (atoms, "atom") if layer is graphs.layers[-1] else (edges, "edge")
        terms = xp.empty((layer.shape[1], own.shape[1]), dtype=own.dtype, device=own.device)
        terms[: len(own)] = own
        xp.matmul(state, weights[f"{name}_message"], out=terms[len(own) :])
        yield (state := relu(product(layer, terms)))
    yield (state := xp.concat([product(graphs.readout, state), to_device(conditions)], axis=1))
    for name in _head(weights)[:-1]:
        yield (state := relu(state @ weights[name] + weights[f"{name}_bias"]))


def describe(weights: Weights, graphs: GraphBatch, conditions: Array) -> Tensor:
    """Compute the last hidden layer: (polymers, width)."""
    return deque(states_of(weights, graphs, conditions), maxlen=1).pop()


def outputs_of(weights: Weights, hidden: Tensor) -> Tensor:
    """Compute the standardised predictions from the last hidden layer: (polymers, targets)."""
    return hidden @ weights["output"] + weights["output_bias"]


def forward(weights: Weights, graphs: GraphBatch, conditions: Array) -> Tensor:
    """Compute the standardised predictions: (polymers, targets)."""
    return outputs_of(weights, describe(weights, graphs, conditions))


def gradients_of(
    weights: Weights, graphs: GraphBatch, states: list[Tensor], slope: Tensor, backend: Backend
) -> dict[str, Tensor]:
    """Carry a loss's `slope` by the outputs back through the `states`, to each weight."""
    found, product, states = {}, backend.sparse_product, list(states)
    for name in reversed(_head(weights)):
        below = states.pop()
        found[name], found[f"{name}_bias"] = below.T @ slope, slope.sum(0)
        slope = slope @ weights[name].T
        if name != "hidden_0":
            slope *= below > 0
    slope = product(graphs.readout.T, slope[:, : len(weights["atom_message"])])
    parts = defaultdict[str, list[Tensor]](list)  # those of an input are by kind of edge or atom
    for layer in reversed(graphs.layers):
        name = "atom" if layer is graphs.layers[-1] else "edge"
        slope *= states.pop() > 0
        terms = product(layer.T, slope)
        own, sent = terms[: (kinds := len(terms) - len(states[-1]))], terms[kinds:]
        parts[f"{name}_input"].append(own)
        parts[f"{name}_message"].append(states[-1].T @ sent)
        slope = sent @ weights[f"{name}_message"].T
    parts["edge_input"].append(slope * (states.pop() > 0))
    found |= {name: reduce(iadd, each) for name, each in parts.items()}
    for name, features in (("edge_input", graphs.edges), ("atom_input", graphs.atoms)):
        found[name] = backend.to_device(features).T @ found[name]
    if len(graphs.layers) == 1:  # no edge hears another
        found["edge_message"] = 0 * weights["edge_message"]
    return found


def _head(weights: Weights) -> list[str]:
    """Name the layers that follow the mean over the atoms."""
    hidden = sum(name.endswith("_bias") for name in weights) - 1
    return [*(f"hidden_{n}" for n in range(hidden)), "output"]
