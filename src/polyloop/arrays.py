"""The type of a NumPy array whose shape and kind a comment gives."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
