"""The models that a server has, and those with which one request is answered."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request

from polyloop.data.prediction import Prediction
from polyloop.models.card import Predicted
from polyloop.models.installed import SOLUBILITY, solubility_model
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import Predictor
from polyloop.models.wording import everyday_unit, in_unit
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.web.requests import MODEL_PATTERN
from polyloop.web.workspace import Workspace

Units = Literal["model", "everyday", "us"]

_US_UNITS = {"°C": "°F", "MPa": "psi"}
# The headings of the shipped properties, with the beginnings of their names.
_GROUPS = {
    "Thermal": ("tg", "tm", "thermal_"),
    "Mechanical": ("tensile_", "elongation", "bulk_modulus"),
    "Bulk and optical": ("density", "refractive_index"),
    "Gas transport": ("perm_", "sel_"),
    "Electronic": ("bandgap", "electron_", "ionization_", "atomization_"),
}


@dataclass(frozen=True)
class Served:
    """The models that the server was started with, by title; a lab's names; and the workspace."""

    named: Mapping[str, Predictor]
    names: LabNames
    workspace: Workspace

    @cached_property
    def models(self) -> ModelSet:
        """The `named` models, side by side."""
        return ModelSet(list(self.named.values()), self.names)


@dataclass(frozen=True)
class Choice:
    """What answers a request: perhaps a model of the workspace, and then the served ones."""

    served: Served
    identifier: str = ""
    units: Units = "model"

    @cached_property
    def own(self) -> list[Predictor]:
        """The model of the workspace, if one is chosen."""
        return [self.served.workspace.open(self.identifier)] if self.identifier else []

    @cached_property
    def models(self) -> ModelSet:
        """All the models that answer."""
        served = self.served.models
        return ModelSet([*self.own, *served.models], served.own_names) if self.own else served

    @cached_property
    def solubility(self) -> ModelSet:
        """The models that answer for solvents: the chosen one too, if it takes one molecule."""
        own = [m for m in self.own if sum(each.is_molecule for each in m.conditions) == 1]
        return ModelSet(own or [solubility_model()], self.models.names)

    @property
    def cards(self) -> dict[str, Predictor]:
        """Every model that may answer, by title."""
        found = {**self.served.named, SOLUBILITY: solubility_model()}
        for model in self.own:
            name = self.served.workspace.about(self.identifier).name
            found = {f"{name} (yours)" if name in found else name: model} | found
        return found

    def unit_of(self, stated: Predicted) -> str:
        """Return the unit in which a property is shown. A lab's own stays in its table's."""
        if self.units == "model" or not stated.basis:
            return stated.unit
        unit = everyday_unit(stated)
        return _US_UNITS.get(unit, unit) if self.units == "us" else unit

    def properties(self, models: ModelSet) -> dict[str, Any]:
        """Describe each target of some models as it is shown, in the form of `PropertyInfo`."""
        found, nothing = {}, Prediction.empty(0, 1, 0)
        for name, stated in models.targets.items():
            model, place, _ = models.choose(name)
            headings = (
                h for h, own in _GROUPS.items() if model.targets[place].name.startswith(own)
            )
            group = next(headings, "Other") if stated.basis else "Your properties"
            shown = in_unit(nothing, stated, self.unit_of(stated))[1]
            found[name] = vars(shown) | {"origin": stated.origin, "group": group}
        return found


async def _choice(
    request: Request,
    model: Annotated[str, Query(pattern=MODEL_PATTERN, description="of the workspace")] = "",
    units: Annotated[Units, Query(description="K, °C or °F, and their like")] = "model",
) -> Choice:
    return Choice(request.app.state.served, model, units)


Chosen = Annotated[Choice, Depends(_choice)]
