"""The estimators' parameters. They are apart from scikit-learn's classes, which have no types."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from polyloop.learners.mpnn.settings import NetworkSettings as Defaults


@dataclass(kw_only=True, eq=False, repr=False)
class Parameters:
    """What every estimator and transformer takes."""

    implicit_ends: bool = False
    n_jobs: int | None = -1


@dataclass(kw_only=True, eq=False, repr=False)
class TrainedParameters(Parameters):
    """What every estimator that learns takes."""

    random_state: int | np.random.RandomState | None = 0
    molecule_column: str | Sequence[str] = ()


@dataclass(kw_only=True, eq=False, repr=False)
class RegressorParameters(TrainedParameters):
    """What every estimator that learns numbers takes."""

    scale: Literal["auto", "linear", "log"] = "auto"


@dataclass(kw_only=True, eq=False, repr=False)
class AutoParameters(TrainedParameters):
    """What the default method takes."""

    # Cross-validation cannot know which test polymers a prior has seen, so there is none unasked.
    from_model: Literal["none", "builtin"] = "none"


@dataclass(kw_only=True, eq=False, repr=False)
class AutoRegressorParameters(AutoParameters, RegressorParameters):
    """What the default method takes to learn numbers."""


@dataclass(kw_only=True, eq=False, repr=False)
class MolecularParameters(RegressorParameters):
    """What the methods on RDKit's descriptors and fingerprints take."""

    representation: str = "canonical"


@dataclass(kw_only=True, eq=False, repr=False)
class NetworkParameters(RegressorParameters):
    """What a network takes. The defaults are those of Antoniuk et al."""

    representation: str = Defaults.representation
    depth: int = Defaults.depth
    width: int = Defaults.width
    hidden_layers: int = Defaults.hidden_layers
    epochs: int = Defaults.epochs
    batch_size: int = Defaults.batch_size
    learning_rate: float = Defaults.learning_rate
    device: str = "auto"


@dataclass(eq=False, repr=False)
class PeriodicFeatureParameters(Parameters):
    """What `PeriodicFeatures` takes."""

    features: str = "counts"


@dataclass(eq=False, repr=False)
class MolecularFeatureParameters(Parameters):
    """What `MolecularFeatures` takes."""

    features: str = "descriptors"
    representation: str = field(default="canonical", kw_only=True)
