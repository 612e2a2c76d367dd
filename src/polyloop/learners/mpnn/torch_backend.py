"""What the network needs from PyTorch, which trains it on a GPU."""

from functools import partial

import torch
from scipy.sparse import sparray

from polyloop.learners.mpnn.network import Backend


def torch_backend(device: str) -> Backend:
    """Return the backend whose tensors are on `device`."""
    to_device = partial(torch.as_tensor, device=device)
    return Backend(torch, to_device, lambda tensor: tensor.cpu().numpy(), _product, torch.relu_)


def count_gpus() -> int:
    """Count the CUDA devices that PyTorch can use."""
    return torch.cuda.device_count() * torch.cuda.is_available()


def _product(matrix: sparray, dense: torch.Tensor) -> torch.Tensor:
    """Multiply sparse by dense as a bag of embeddings, which sums in one order on any device."""
    by_row = matrix.tocsr()
    indices, offsets, values = (
        torch.from_numpy(array).to(dense.device, non_blocking=True)
        for array in (by_row.indices, by_row.indptr, by_row.data)
    )
    return torch.nn.functional.embedding_bag(
        indices,
        dense.contiguous(),
        offsets,
        mode="sum",
        per_sample_weights=values.to(dense.dtype),
        include_last_offset=True,
    )
