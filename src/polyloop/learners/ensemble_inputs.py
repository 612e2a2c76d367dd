"""The inputs of a network that takes the periodic columns beside its graphs."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic.table import Periodic
from polyloop.learners.mpnn.batch import GraphBatch


@dataclass(frozen=True)
class EnsembleInputs:
    """The periodic features and the graphs of some polymers."""

    periodic: Periodic
    graphs: GraphBatch

    # The columns join a network's readout, but scaled down, or the graph would go unused.
    column_scale: ClassVar[float] = 0.3
    farthest: ClassVar[float] = 5  # standard deviations

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(self.periodic[rows], self.graphs[rows])

    def for_network(self, conditions: Array, scaling: Array) -> tuple[GraphBatch, Array]:
        """Return the graphs, and the conditions with the standardised columns behind them."""
        columns = self.periodic.standardised(scaling, self.farthest)
        return self.graphs, np.hstack([conditions, self.column_scale * columns])
