"""What the forward pass needs from PyTorch. The CPU and CUDA run the same code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from scipy.sparse import csc_array, csr_array

from polyloop.errors import PolyloopError, shorten
from polyloop.learners.mpnn.network import Backend


def choose_device(name: str) -> torch.device:
    """Return the device called `name`. "auto" is CUDA where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = name.partition(":")
    if name != "cpu" and (kind != "cuda" or not (number or "0").isdigit()):
        raise PolyloopError(f"There is no device {shorten(name)}; use auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise PolyloopError(f"PyTorch finds no CUDA device '{name}' here; use `device=\"cpu\"`.")
    return torch.device(name)


@contextmanager
def limited_threads(n_jobs: int | None) -> Iterator[None]:
    """Use at most `n_jobs` threads, and at most four: the matrices are too small to feed more."""
    before = torch.get_num_threads()
    torch.set_num_threads(min(before, 4, n_jobs if n_jobs and n_jobs > 0 else before))
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _product(matrix: csr_array | csc_array, dense: torch.Tensor) -> torch.Tensor:
    """Multiply sparse by dense as a bag of embeddings, which sums in one order on any device."""
    indices, offsets, values = (
        torch.from_numpy(array).to(dense.device, non_blocking=True)
        for array in (matrix.indices, matrix.indptr, matrix.data)
    )
    return torch.nn.functional.embedding_bag(
        indices,
        dense.detach().contiguous(),
        offsets,
        mode="sum",
        per_sample_weights=values.to(dense.dtype),
        include_last_offset=True,
    )


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: csr_array, dense: torch.Tensor) -> torch.Tensor:
        ctx.matrix = matrix
        return _product(matrix, dense)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[None, torch.Tensor]:
        # Stored by column, a matrix has the arrays of its transpose stored by row.
        return None, _product(ctx.matrix.tocsc(), gradients[0])


TORCH = Backend(torch, _SparseProduct.apply, torch.relu_)
