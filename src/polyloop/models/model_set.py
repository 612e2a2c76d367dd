"""Several models that answer as one."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count, permutations, takewhile
from operator import is_not

import numpy as np

from polyloop.arrays import Array
from polyloop.data.conditions import ScaledCondition
from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Prediction
from polyloop.errors import PolyloopError, fold, nearest, shorten
from polyloop.models.card import Predicted
from polyloop.models.predictor import PredictOptions, Predictor
from polyloop.polymer.naming.lab_names import NO_NAMES, LabNames
from polyloop.uncertainty.chances import ErrorDistribution

_UNIT = re.compile(r"[(\[].*[)\]]$")


@dataclass(frozen=True)
class ModelSet:
    """Models whose targets stand side by side, under names that differ."""

    models: Sequence[Predictor]
    own_names: LabNames = NO_NAMES  # come before those that the models remember
    # If only some targets are wanted: their names, and their places among all of the models'.
    chosen: Mapping[str, int] = field(default_factory=dict)

    @cached_property
    def names(self) -> LabNames:
        """The lab's names for monomers and polymers that the models remember, and `own_names`."""
        found: dict[str, str] = {}
        for name, meaning in (entry for model in self.models for entry in model.names.items()):
            if name not in self.own_names and found.setdefault(name, meaning) != meaning:
                raise PolyloopError(f"The models differ in what {shorten(name)} names; use one.")
        return self.own_names.before(found)

    @cached_property
    def targets(self) -> dict[str, Predicted]:
        """Their targets in order, less the replaced ones. A repeated name gets a number."""
        places = self._places.items()
        return {name: model.property_of(model.targets[n]) for name, (model, n) in places}

    @cached_property
    def _places(self) -> dict[str, tuple[Predictor, int]]:
        """The model of each of the `targets`, and its place in that."""
        every = [(model, n) for model in self.models for n in range(len(model.targets))]
        return {name: every[column] for name, column in self._columns.items()}

    @cached_property
    def _columns(self) -> Mapping[str, int]:
        """The place of each of the `targets` among all of the models'."""
        if self.chosen:
            return self.chosen
        every = [(model.card, target.name) for model in self.models for target in model.targets]
        replaced = {(c.replaces, own) for c, own in every if c.replaces not in ("", c.name)}
        found: dict[str, int] = {}
        for column, (card, own) in enumerate(every):
            if (card.name, own) not in replaced or (card.replaces, own) in replaced:
                names = (f"{own}_{n}" if n > 1 else own for n in count(1))
                found[next(name for name in names if name not in found)] = column
        return found

    def only(self, targets: Sequence[str]) -> ModelSet:
        """Keep some targets, in the order given, and the models that predict them; or else all."""
        if not targets:
            return self
        models, chosen = list[Predictor](), {}
        for model, place, name in map(self.choose, targets):
            before = list(takewhile(partial(is_not, model), models))
            models += [model] * (len(before) == len(models))
            chosen[name] = place + sum(len(each.targets) for each in before)
        return ModelSet(models, self.names, chosen)

    @property
    def conditions(self) -> list[ScaledCondition]:
        """The conditions that any of them needs, each once."""
        found: dict[str, ScaledCondition] = {}
        for each in (each for model in self.models for each in model.conditions):
            first = found.setdefault(each.name, each)
            if (first.levels, first.is_molecule) != (each.levels, each.is_molecule):
                raise PolyloopError(f"The models differ in the levels of '{each.name}'; use one.")
        return list(found.values())

    def predict(self, inputs: Inputs, options: PredictOptions) -> Prediction:
        """Predict all `targets`."""
        found = Prediction.join([model.predict(inputs, options) for model in self.models], axis=1)
        classes = max(len(each.classes) for each in self.targets.values())
        return found[:, list(self._columns.values())].for_classes(classes)

    @cached_property
    def errors(self) -> dict[str, ErrorDistribution]:
        """The distribution of each numeric target's errors."""
        return {
            name: ErrorDistribution(target.transform, target.scale, quantiles)
            for name, (model, place) in self._places.items()
            if not (target := model.targets[place]).classes
            for quantiles in [model.intervals.quantiles[model.outputs[place].start]]
        }

    def error_correlations(self, targets: Sequence[str]) -> Array:
        """Tell how some targets' errors go together. Those of different models count as apart."""
        found, places = np.eye(len(targets)), [self._places[name] for name in targets]
        for (row, (model, one)), (column, (same, other)) in permutations(enumerate(places), 2):
            known = model.scores.get(model.targets[one].name, {}).get("error_correlations", {})
            found[row, column] = known.get(same.targets[other].name, 0) * (model is same)
        return found

    def choose(self, target: str | None) -> tuple[Predictor, int, str]:
        """Find a target, by default the first: its model, its place in that, and its full name."""
        names = list(self.targets)
        if (name := names[0] if target is None else find_target(target, names)) is None:
            raise PolyloopError(unknown_target(str(target), names))
        return *self._places[name], name


def find_target(name: str, targets: Collection[str]) -> str | None:
    """Find a target by its name in any letter case, with or without its unit."""
    if name in targets:
        return name
    found = [each for each in targets if fold(name) in (fold(each), fold(_UNIT.sub("", each)))]
    if len(found) > 1:
        raise PolyloopError(f"'{name}' may mean {' or '.join(found)}; write it in full.")
    return found[0] if found else None


def find_probability(name: str, targets: Mapping[str, Predicted]) -> tuple[str, int] | None:
    """Find the target and the place of the class that a title such as "soluble_p_yes" names."""
    titles = {
        f"{target}_p_{each}": (target, place)
        for target, stated in targets.items()
        for place, each in enumerate(stated.classes)
    }
    return titles.get(find_target(name, titles) or "")


def unknown_target(name: str, targets: Collection[str]) -> str:
    """Write the message for a name that is no target."""
    return (
        f"No model here predicts {shorten(name)}.{nearest(name, targets)} "
        f"The properties are {', '.join(targets)}."
    ) + " With `solvent`, there are also chi and soluble." * (fold(name) in ("chi", "soluble"))
