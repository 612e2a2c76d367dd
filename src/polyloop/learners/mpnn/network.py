"""The forward pass, written once for NumPy and PyTorch.

With x the features of an atom, e those of a bond, and w the weights of a port's partners:

    h0(u→v) = relu(Wi [x(u), e(uv)])
    ht(u→v) = relu(Wi [x(u), e(uv)] + Wh Σ w h(t-1)(k→u))     k by any port of u but that to v
    h(v)    = relu(Wo [x(v), Σ w h(k→v)])
    y       = head([mean of h(v), conditions])

This is the network of Yang et al., J. Chem. Inf. Model. 59, 3370 (2019). Sums are linear, so Wh
is applied before them, once for each distinct environment.
"""

from collections.abc import Callable, Mapping, Sequence
from operator import matmul
from typing import Any, NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.learners.mpnn.settings import NetworkSettings

Tensor = Any  # a NumPy array or a PyTorch tensor
Weights = Mapping[str, Tensor]


class Backend(NamedTuple):
    """An array namespace, and the two operations that the array API lacks."""

    xp: Any
    sparse_product: Callable[[Any, Tensor], Tensor]
    relu: Callable[[Tensor], Tensor]  # may overwrite its argument


NUMPY = Backend(np, matmul, lambda values: np.maximum(values, 0, out=values))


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


def describe(
    weights: Weights, layers: Sequence[Any], conditions: Tensor, backend: Backend = NUMPY
) -> Tensor:
    """Compute the last hidden layer from the matrices of a `GraphBatch`: (polymers, width)."""
    xp, product, relu = backend
    first, *edge_layers, atom_layer, readout = layers
    state = relu(product(first, weights["edge_input"]))
    for layer in edge_layers:
        messages = state @ weights["edge_message"]
        state = relu(product(layer, xp.concat([weights["edge_input"], messages])))
    messages = state @ weights["atom_message"]
    state = relu(product(atom_layer, xp.concat([weights["atom_input"], messages])))
    state = xp.concat([product(readout, state), conditions], axis=1)
    hidden = 0
    while (name := f"hidden_{hidden}") in weights:
        state = relu(state @ weights[name] + weights[f"{name}_bias"])
        hidden += 1
    return state


def forward(
    weights: Weights, layers: Sequence[Any], conditions: Tensor, backend: Backend = NUMPY
) -> Tensor:
    """Compute the standardised predictions: (polymers, targets)."""
    hidden = describe(weights, layers, conditions, backend)
    return hidden @ weights["output"] + weights["output_bias"]
