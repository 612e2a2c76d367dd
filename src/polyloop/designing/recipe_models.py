"""Predicting for recipes, under fixed conditions and with their prices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from polyloop.arrays import Arrays
from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Prediction
from polyloop.designing.space import Mixture, RecipeSpace
from polyloop.errors import PolyloopError, PolymerError
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.batch import PolymerBatch
from polyloop.models.card import Predicted
from polyloop.models.model_set import ModelSet, find_target, unknown_target
from polyloop.models.predictor import PredictOptions
from polyloop.options import as_list
from polyloop.polymer.polymer import Polymer
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.tables.conditions import fixed_values, inputs_of
from polyloop.tables.solvents import solvent_title

PRICE = "price"


@dataclass(frozen=True)
class RecipeModels:
    """Models, and the recipes that they are asked about. A price is one more target, and exact."""

    space: RecipeSpace
    models: ModelSet
    conditions: Mapping[str, Any]
    options: PredictOptions
    homopolymers_only: str  # the name of a method that takes no others, among all of the user's

    @classmethod
    def of(cls, space: RecipeSpace, models: ModelSet, options: Mapping[str, Any]) -> RecipeModels:
        """Take the `conditions`, the one `solvent` and the `confidence` from a user's options."""
        conditions = fixed_values(models.conditions, options.get("conditions") or {})
        if solvents := as_list(options.get("solvent")):
            title = solvent_title(models.conditions, solvents, models.names)
            if len(solvents) > 1 or title in conditions:
                raise PolyloopError("A recipe is designed for one `solvent` at a time.")
            conditions[title] = solvents[0]
        level = {key: options[key] for key in ["confidence"] if key in options}
        only = max(model.homopolymers_only for model in models.models)
        return cls(space, models, conditions, PredictOptions(**level), only)

    @property
    def has_price(self) -> bool:
        """Whether the stock has prices, and no model predicts one."""
        is_given = self.space.stock.price_unit is not None
        return is_given and find_target(PRICE, self.models.targets) is None

    @property
    def targets(self) -> dict[str, Predicted]:
        """The targets of its predictions, in order."""
        price = Predicted(PRICE, self.space.stock.price_unit or "")
        return self.models.targets | ({PRICE: price} if self.has_price else {})

    def criteria(self, options: ScreenOptions) -> Criteria:
        """Read rules and goals, which must all be about its `targets`."""
        criteria = Criteria.of(options, self.targets)
        for rule in criteria.rules:
            hint = " A price needs a table of monomers that has one." * (PRICE in rule.name.lower())
            raise PolyloopError(unknown_target(rule.name, self.targets) + hint)
        return replace(criteria, is_wary=True)

    def only(self, targets: Sequence[str]) -> RecipeModels:
        """Leave out the other targets, and the models that only they need."""
        models = self.models.only([name for name in targets if name in self.models.targets])
        needed = {each.name for each in models.conditions}
        conditions = {name: each for name, each in self.conditions.items() if name in needed}
        return replace(self, models=models, conditions=conditions)

    @cached_property
    def _condition_values(self) -> Arrays:
        given = self.models.conditions, self.conditions, self.models.names
        return inputs_of(Polymer("*CC*"), *given).condition_values

    def predict(self, mixtures: Sequence[Mixture]) -> tuple[list[Mixture], list[str], Prediction]:
        """Return those of some mixtures that the models take, their texts and their predictions."""
        only, built = self.homopolymers_only, {}
        for mixture in mixtures:
            try:
                if not unsupported_reason(only, polymer := self.space.polymer(mixture)):
                    built[mixture] = polymer
            except PolymerError:  # it is too large, or its ends cannot join
                continue
        values = {name: each.repeat(len(built)) for name, each in self._condition_values.items()}
        classes = max(len(each.classes) for each in self.models.targets.values())
        found = Prediction.empty(0, len(self.models.targets), classes)
        if built:
            found = self.models.predict(Inputs(PolymerBatch(built.values()), values), self.options)
        if self.has_price:
            # An unknown price meets no limit on it.
            prices = np.nan_to_num([[self.space.price(x) for x in built]], nan=np.inf).T
            no_classes = np.empty((*prices.shape, 0))
            exact = Prediction(prices, prices, prices, np.ones_like(prices), no_classes)
            found = Prediction.join([found, exact], axis=1)
        return list(built), [each.written for each in built.values()], found
