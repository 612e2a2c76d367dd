"""Where a network is trained: by NumPy on the CPU, or by PyTorch on a GPU."""

import shutil
from importlib.util import find_spec

from polyloop.errors import PolyloopError, shorten
from polyloop.learners.mpnn.network import NUMPY, Backend
lazy from polyloop.learners.mpnn.torch_backend import count_gpus, torch_backend


def backend_for(device: str) -> Backend:
    """Return the backend of the device of this name. "auto" is CUDA where there is one."""
    if device == "auto":
        # Importing PyTorch takes longer than a small training, so the driver is looked for first.
        has_gpu = shutil.which("nvidia-smi") and find_spec("torch") and count_gpus()
        device = "cuda" if has_gpu else "cpu"
    if device == "cpu":
        return NUMPY
    kind, _, number = device.partition(":")
    if kind != "cuda" or not (number or "0").isdecimal():
        raise PolyloopError(f"There is no device {shorten(device)}; use auto, cpu, cuda or cuda:N.")
    if find_spec("torch") is None:
        raise PolyloopError(
            "Training on a GPU needs PyTorch: pip install torch, or install polyloop's train extra."
        )
    if int(number or 0) >= count_gpus():
        raise PolyloopError(f"PyTorch finds no CUDA device '{device}' here; use `device=\"cpu\"`.")
    return torch_backend(device)
