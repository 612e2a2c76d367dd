"""A trained model: a learner, with the meaning of its inputs and outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conditions import ScaledCondition, Target, encode_conditions
from polyloop.errors import PolyloopError
from polyloop.features.statements import statements_of
from polyloop.graph.atom_environments import AtomEnvironments
from polyloop.graph.batch import once
from polyloop.learners.learner import Estimate, Learner
from polyloop.learners.methods import objection
from polyloop.learners.mpnn.learner import Network
from polyloop.models.card import Card, Property
from polyloop.models.description import describe
from polyloop.models.samples import Samples
from polyloop.models.scores import in_words
from polyloop.models.transfer import Transfer
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.files import PathLike
from polyloop.runtime.progress import log
from polyloop.tables.files.read import read_input
from polyloop.tables.measurements import unit_sizes
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import Job, annotate
from polyloop.uncertainty.domain import Domain
from polyloop.uncertainty.intervals import CONFIDENCE, Intervals
from polyloop.uncertainty.training_set import TrainingSet

_LENT_AT_ONCE = 5_000


class Prediction(NamedTuple):
    """Each is (rows, targets). A model of format 1 gives NaN for all but the values."""

    values: Array
    half_widths: Array
    in_domain: Array  # 1 or 0


@dataclass(frozen=True)
class Model:
    """What `polyloop.train` and `polyloop.load` return.

    >>> import polyloop
    >>> table = {"polymer": ["*CC*", "*CC(*)Cl", "*CC(*)F"], "density": [0.85, 1.39, 1.30]}
    >>> model = polyloop.train(table, "density", "gp")
    >>> model.predict(["*CC(*)Br", "*CCO*"]).shape
    (2,)
    """

    method: str
    learner: Learner[Any] = field(repr=False)
    targets: tuple[Target, ...]
    conditions: tuple[ScaledCondition, ...]
    provenance: Mapping[str, Any]
    domain: Domain | None = field(default=None, repr=False)
    intervals: Intervals | None = field(default=None, repr=False)
    transfer: Transfer | None = field(default=None, repr=False)
    training_set: TrainingSet | None = field(default=None, repr=False)
    scores: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # held out, by target
    card: Card = field(default_factory=Card, repr=False)

    def predict(self, polymers: Any, conditions: Mapping[str, Any] | None = None) -> Array:
        """(polymers,) for one target and (polymers, targets) for several.

        A bad row raises an error; `polyloop.predict` marks it and goes on, and gives intervals.
        """
        values = _on_all(self.prediction(), polymers, conditions)
        return values[:, 0] if len(self.targets) == 1 else values

    def featurize(self, polymers: Any, conditions: Mapping[str, Any] | None = None) -> Array:
        """(polymers, width): the network's learned descriptors."""
        return _on_all(self.description(), polymers, conditions)

    def save(self, path: PathLike) -> None:
        from polyloop.models.storage.model_file import save

        save(self, path)
        if self.holds_structures:
            log.warning(
                "%s holds training structures and their values. "
                "`polyloop distill` makes a model that does not, for sharing.",
                path,
            )

    @property
    def lineage(self) -> list["Model"]:
        """This model, the one that it started from, and so on."""
        return [self, *(self.transfer.source.lineage if self.transfer else ())]

    @property
    def holds_structures(self) -> bool:
        return any(each.training_set or each.learner.holds_rows for each in self.lineage)

    @property
    def has_network(self) -> bool:
        return isinstance(getattr(self.learner, "network", self.learner), Network)

    @property
    def network(self) -> Network:
        """The network whose last hidden layer gives the learned descriptors."""
        network = getattr(self.learner, "network", self.learner)
        if not isinstance(network, Network):
            raise PolyloopError(
                f"Learned descriptors come from a network, and this {self.method} model has none."
            )
        return network

    def property_of(self, target: Target) -> Property:
        """What the card says of a target; failing that, what its name does."""
        stated = self.card.properties.get(target.name, Property())
        return replace(stated, label=stated.label or target.name, unit=stated.unit or target.unit)

    def error_in_words(self, target: Target) -> str:
        return in_words(self.scores[target.name], self.property_of(target).unit)

    @property
    def is_choosy(self) -> bool:
        return any(each.learner.needs_one_unit(each.learner.settings) for each in self.lineage)

    def objection(self, polymer: Polymer) -> str:
        """Why the model cannot take `polymer`, or ""."""
        own = objection(self.method, self.learner.settings, polymer)
        return own or (self.transfer.source.objection(polymer) if self.transfer else "")

    def samples(self, polymers: Sequence[Polymer], levels: Array) -> Samples:
        return Samples(
            self.learner.inputs(polymers, self.learner.settings),
            levels,
            unit_sizes(polymers, np.array([target.per_unit for target in self.targets])),
            self.transfer.source.lend(polymers) if self.transfer else np.empty((len(levels), 0)),
            once(AtomEnvironments.of, polymers),
            once(statements_of, polymers),
        )

    def estimate(self, samples: Samples) -> Estimate:
        """In standard deviations of each target."""
        found = self.learner.estimate(samples.inputs, self._given(samples))
        guess = self.transfer.guess(samples.borrowed) if self.transfer else 0
        return replace(found, values=found.values + guess)

    def lend(self, polymers: Sequence[Polymer]) -> Array:
        """Standardised predictions under typical conditions, for a model that starts from this."""
        levels = np.tile([each.typical for each in self.conditions], (len(polymers), 1))
        runs = [slice(n, n + _LENT_AT_ONCE) for n in range(0, len(polymers), _LENT_AT_ONCE)]
        return np.vstack([self.estimate(self.samples(polymers[n], levels[n])).values for n in runs])

    def assess(self, samples: Samples, confidence: float = CONFIDENCE) -> Prediction:
        estimate = self.estimate(samples)
        scale, mean = np.array([(target.scale, target.mean) for target in self.targets]).T
        values = (estimate.values * scale + mean) * samples.sizes
        if self.domain is None or self.intervals is None:
            return Prediction(values, values * np.nan, values * np.nan)
        strange = self.domain.strangeness(samples.surroundings)
        scales = self.intervals.scales(estimate, strange.novelty)
        widths = self.intervals.half_widths(scales, confidence)
        inside = self.domain.holds(samples, strange, scales > self.intervals.widest)
        for condition, levels in zip(self.conditions, samples.levels.T, strict=True):
            beyond = condition.beyond(levels)[:, None]
            widths, inside = np.hypot(widths, beyond), inside & (beyond == 0)
        return Prediction(values, widths * scale * samples.sizes, inside.astype(float))

    def rounded(self, values: Array) -> Array:
        """Digits past a millionth of the spread are the rounding error of 32-bit sums."""
        digits = [6 - int(np.floor(np.log10(target.scale))) for target in self.targets]
        return np.column_stack(list(map(np.round, values.T, digits)))

    def prediction(self) -> Job:
        """The job of the values alone."""
        columns = [f"{target.name}_pred" for target in self.targets]
        work = self.learner.chunk_chars
        return Job("Predicting", columns, self._predict, work, self.objection, self.conditions)

    def description(self) -> Job:
        columns = [f"learned_{n}" for n in range(self.network.settings.width)]
        return replace(
            self.prediction(), title="Describing", columns=columns, compute=self._describe
        )

    def _repr_html_(self) -> str:
        from polyloop.pages import render

        return render("model.html", lines=describe(self))

    def _given(self, samples: Samples) -> Array:
        return np.hstack([encode_conditions(self.conditions, samples.levels), samples.borrowed])

    def _predict(self, polymers: Sequence[Polymer], levels: Array) -> Array:
        return self.rounded(self.assess(self.samples(polymers, levels)).values)

    def _describe(self, polymers: Sequence[Polymer], levels: Array) -> Array:
        samples = self.samples(polymers, levels)
        described = self.network.describe(
            *self.learner.for_network(samples.inputs, self._given(samples))
        )
        return np.round(described.astype(float), 7)


def _on_all(job: Job, polymers: Any, conditions: Mapping[str, Any] | None) -> Array:
    return annotate(read_input(polymers), ReadOptions(strict=True), job, -1, conditions).values()
