"""What the methods that were made for small molecules share."""

from dataclasses import dataclass, field
from typing import ClassVar

from polyloop.arrays import Array
from polyloop.features.feature_set import FeatureSet
from polyloop.features.molecules import REPRESENTATIONS
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.learner import Learner, Settings


@dataclass(frozen=True)
class MolecularSettings(Settings):
    """The papers take the unit as written, so their results depend on its spelling."""

    representation: str = field(default="canonical", metadata={"choices": REPRESENTATIONS})


class MolecularLearner(Learner[MolecularSettings]):
    settings_type = MolecularSettings
    features: ClassVar[FeatureSet]

    @classmethod
    def homopolymers_only(cls, settings: MolecularSettings) -> bool:
        return True

    @classmethod
    def inputs(
        cls, polymers: PolymerBatch, settings: MolecularSettings, n_jobs: int | None = 1
    ) -> Array:
        return polymers.features(cls.features.compute, settings.representation, n_jobs=n_jobs)
