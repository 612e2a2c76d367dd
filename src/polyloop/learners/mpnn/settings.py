"""The network's options."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Settings, feature_names
from polyloop.learners.mpnn.batch import OLIGOMERS, GraphBatch
from polyloop.learners.mpnn.encoding import ATOM_FEATURES, BOND_FEATURES, Encoding


@dataclass(frozen=True)
class NetworkSettings(Settings):
    """A network's size and training. The defaults are those of Antoniuk et al."""

    representation: str = field(default="periodic", metadata={"choices": ("periodic", *OLIGOMERS)})
    depth: int = field(default=3, metadata={"range": (1, 16)})
    width: int = field(default=300, metadata={"range": (1, 4096)})
    hidden_layers: int = field(default=2, metadata={"range": (1, 8)})
    epochs: int = field(default=50, metadata={"range": (1, 100_000)})
    batch_size: int = field(default=50, metadata={"range": (1, 100_000)})
    learning_rate: float = field(default=1e-3, metadata={"range": (1e-6, 1.0)})
    atom_features: tuple[str, ...] = feature_names(lambda: ATOM_FEATURES)
    bond_features: tuple[str, ...] = feature_names(lambda: BOND_FEATURES)

    last_rate_is_zero: ClassVar[bool] = False  # otherwise a tenth of the peak, as in Chemprop

    @property
    def encoding(self) -> Encoding:
        """How atoms and bonds become input vectors."""
        return Encoding(self.atom_features, self.bond_features)

    @property
    def homopolymers_only(self) -> bool:
        return self.representation in OLIGOMERS

    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> Any:
        return polymers.features(GraphBatch.of, self.representation, self.depth, self.encoding)
