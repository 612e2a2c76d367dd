"""The network's options."""

from dataclasses import dataclass, field

from polyloop.learners.learner import Settings

# The paper's ablations: open chains of so many units, as written.
OLIGOMERS = {"trimer": 3, "dimer": 2, "monomer": 1}


@dataclass(frozen=True)
class NetworkSettings(Settings):
    """The defaults are those of Antoniuk et al."""

    representation: str = field(default="periodic", metadata={"choices": ("periodic", *OLIGOMERS)})
    depth: int = field(default=3, metadata={"range": (1, 16)})
    width: int = field(default=300, metadata={"range": (1, 4096)})
    hidden_layers: int = field(default=2, metadata={"range": (1, 8)})
    epochs: int = field(default=50, metadata={"range": (1, 100_000)})
    batch_size: int = field(default=50, metadata={"range": (1, 100_000)})
    learning_rate: float = field(default=1e-3, metadata={"range": (1e-6, 1.0)})
