"""Choosing the next batch of experiments from a stream of candidates, or from monomers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import cycle
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.dataset import Dataset, Inputs
from polyloop.data.prediction import Prediction
from polyloop.designing.design import recipe_table
from polyloop.designing.recipe_models import RecipeModels
from polyloop.designing.search import Search, ranked
from polyloop.errors import PolyloopError
from polyloop.graph.batch import PolymerBatch
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions, Predictor
from polyloop.polymer.polymer import Polymer
from polyloop.screening.criteria import Criteria
from polyloop.screening.library import predicting
from polyloop.screening.report import ShortlistReport
from polyloop.screening.screen import eligible
from polyloop.screening.specification import Specification
from polyloop.suggesting.acquisition import Acquisition, choose_batch
from polyloop.suggesting.reasons import reasons_for
from polyloop.tables.conditions import fixed_values
from polyloop.tables.results.annotated import Annotated, RowCount
from polyloop.tables.results.jobs import WRITTEN, Further
from polyloop.tables.table import Table

MAX_BATCH = 1_000
_SPARE = 100  # more candidates than a batch has, from which it is chosen for variety
_MAX_PENDING = 200  # of the latest, that a batch is kept apart from; none is ever repeated
_SEARCH_EFFORT = 0.25  # of a design's; a batch needs a good region, and not its best point


@dataclass(frozen=True)
class Campaign:
    """What is known before a batch: a model of the measured rows, and all rows that were begun."""

    models: ModelSet  # that model is the first
    criteria: Criteria
    dataset: Dataset
    begun: Inputs  # the rows of the user's tables, with values or without
    count: int  # of the experiments in a batch

    @property
    def model(self) -> Predictor:
        """The model of the measurements."""
        return self.models.models[0]

    @cached_property
    def _cases(self) -> dict[str, int | None]:
        """All that is measured or pending. A pending case has its row among those `begun`."""
        begun = {case: row for row, case in enumerate(_cases_of(self.begun))}
        return begun | dict.fromkeys(_cases_of(self.dataset.inputs))

    @cached_property
    def pending(self) -> Inputs:
        """The rows that were begun and have no value yet."""
        return self.begun[np.array([row for row in self._cases.values() if row is not None], int)]

    @cached_property
    def acquisition(self) -> Acquisition:
        """What each experiment is worth."""
        inputs, values = self.dataset.inputs, self.dataset.values
        typical = {c.name: np.full(len(inputs), c.typical) for c in self.models.conditions}
        inputs = replace(inputs, condition_values={**typical, **inputs.condition_values})
        measured = self.models.predict(inputs, PredictOptions())
        own = measured.values[:, : values.shape[1]]
        own[:] = np.where(np.isnan(values), own, values)
        return Acquisition.of(Specification(self.criteria, self.models), measured, self.count)

    def recipes(self, models: RecipeModels, seed: int) -> Table:
        """Search the recipes of some monomers, and return varied ones as candidates."""
        priced = models.criteria(self.criteria.options)

        def merits(found: Prediction) -> Array:
            exact = [b for b in priced.bounds if b.quantity.target not in self.models.targets]
            fails = ~replace(priced, bounds=exact).passes(found)
            return np.asarray(self.acquisition.worth(found) - 1e6 * fails[:, None])

        search = Search(models, seed)
        search.improve(merits, _SEARCH_EFFORT)
        count = self.count + _SPARE + min(len(self._cases), MAX_BATCH)
        rows = search.varied(ranked(merits(search.prediction)), count, with_best=False)
        return recipe_table(models, [search.mixtures[row] for row in rows])

    def next_batch(
        self, candidates: Any, options: Mapping[str, Any], report: ShortlistReport
    ) -> Annotated:
        """Predict for the `candidates`, as `predicting` does, and choose a batch of them."""
        seen = RowCount()
        with predicting(candidates, self.models, None, options, self._further) as pages:
            page = self._most_promising(eligible(seen.of(pages), self.criteria, report))
        if seen.rows:
            seen.check()
        if not len(page.source):
            raise PolyloopError(
                "No candidate is left: each is measured or pending, or fails a rule on its columns."
            )
        report.say(
            f"Measured rows: {len(self.dataset):,}. Pending: {len(self.pending):,}. "
            f"Candidates: {seen.good:,}."
        )
        if len(page.source) < self.count:
            report.say(f"There are too few new candidates for a batch of {self.count:,}.", True)
        worth = self.acquisition.worth(page.prediction)
        rows = choose_batch(worth, self._correlations(page), self.count)
        is_for_variety = [  # a row that is worth more by itself was passed over
            own[row] < np.delete(own, rows[:n]).max()
            for n, (row, own) in enumerate(zip(rows, cycle(worth.T), strict=False))
        ]
        page = page.take(rows)
        found, criteria = page.prediction, self.criteria
        chance = self.acquisition.specification.chance(found)
        if criteria.goals and not criteria.bounds:
            chance = self.acquisition.chance_to_beat(found)
        why = reasons_for(self.acquisition, found, np.array(is_for_variety))
        fixed = fixed_values(self.models.conditions, options.get("conditions") or {})
        source = _to_fill_in(page.source, fixed, self.dataset.targets)
        return replace(page, source=source).with_columns(p_success=chance.round(4), why=why)

    def _most_promising(self, pages: Iterable[Annotated]) -> Annotated:
        """Keep the distinct rows that are worth most, of those neither measured nor pending."""
        kept, case_of = list[Annotated](), lru_cache(10_000)(_case_of_text)
        for page in pages:
            page, rows = Annotated.join([*kept, page]), dict[str, int]()
            for row in ranked(self.acquisition.worth(page.prediction)).tolist():
                given = (page.results[name][row] for name in self._further)
                if (case := case_of(*given)) not in self._cases:
                    rows.setdefault(case, row)
                if len(rows) == self.count + _SPARE:
                    break
            kept = [page.take(list(rows.values()))]
        return kept[0]

    @cached_property
    def _further(self) -> Further:
        """What gives a candidate back as inputs: its text, and then its conditions."""
        names = (each.name for each in self.model.conditions)
        return {**WRITTEN, **{f"at {name}": partial(_condition_values, name) for name in names}}

    def _correlations(self, page: Annotated) -> Array:
        """Tell how the true values of a page's rows and the pending ones go together."""
        pending = self.pending[np.arange(len(self.pending))[-_MAX_PENDING:]]
        polymers = PolymerBatch([*map(Polymer, page.results["written"]), *pending.polymers])
        values = {
            name: np.append(page.results[f"at {name}"].astype(each.dtype), each)
            for name, each in pending.condition_values.items()
        }
        names = [target.name for target in self.model.targets]
        places = [n for n, name in enumerate(names) if name in self.criteria.named] or [0]
        return np.array([self.model.correlations(Inputs(polymers, values), n) for n in places])


def _case_of(polymer: Polymer, *conditions: Any) -> str:
    """Write a text that the rows of one chain under the same conditions share."""
    return "\t".join([polymer.canonical, *map(str, conditions)])


def _case_of_text(text: str, *conditions: Any) -> str:
    return _case_of(Polymer(text), *conditions)


def _cases_of(inputs: Inputs) -> Iterator[str]:
    return map(_case_of, inputs.polymers, *inputs.condition_values.values(), strict=True)


def _condition_values(name: str, inputs: Inputs) -> Array:
    return inputs.condition_values[name]


def _to_fill_in(table: Table, fixed: Mapping[str, Any], targets: Sequence[str]) -> Table:
    """Add a column for each fixed condition, and an empty one for each target that has none."""
    for title, value in fixed.items():
        table = table.with_column(title, [value] * len(table))
    for title in (title for title in targets if not table.matches(title)):
        table = table.with_column(title, np.full(len(table), np.nan))
    return table
