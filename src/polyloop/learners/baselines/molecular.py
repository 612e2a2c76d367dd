"""What the methods that were made for small molecules share."""

from dataclasses import dataclass, field
from typing import ClassVar

from polyloop.arrays import Array
from polyloop.features.molecules import REPRESENTATIONS, FeatureSet
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Settings


@dataclass(frozen=True)
class MolecularSettings(Settings):
    """The settings of a method that takes a finite molecule in place of the chain.

    The papers take the unit "as-written", so their results depend on its spelling.
    """

    representation: str = field(default="canonical", metadata={"choices": REPRESENTATIONS})

    features: ClassVar[FeatureSet]

    @property
    def homopolymers_only(self) -> bool:
        return True

    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> Array:
        return polymers.features(self.features.compute, self.representation, n_jobs=n_jobs)
