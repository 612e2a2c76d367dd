"""The shortlist of a design, and the reason if no recipe meets the specification."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.designing.recipe_models import PRICE, RecipeModels
from polyloop.designing.search import Search, ranked
from polyloop.designing.space import Mixture
from polyloop.errors import PolyloopError, shorten
from polyloop.models.predictor import PredictOptions
from polyloop.models.wording import value_and_interval
from polyloop.options import pick
from polyloop.screening.criteria import Bound, Criteria, ScreenOptions
from polyloop.screening.report import ShortlistReport
from polyloop.screening.specification import Specification, directions
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import WRITTEN, prediction_job
from polyloop.tables.table import Column, Table

DEFAULT_TOP, MAX_TOP = 10, 1_000
_DIRECTIONS = 24  # in which several goals are weighed
_FAILS = -1e6  # the merit of a recipe that just misses the specification
_FOR_ONE_RULE = 0.15  # of a search's effort, to find how far one rule alone can be met


def design_recipes(
    every: RecipeModels, options: Mapping[str, Any]
) -> tuple[Annotated, dict[str, str]]:
    """Search for recipes. Return the shortlist, and the units of the targets asked about."""
    asked = every.criteria(wishes := pick(ScreenOptions, options))
    if not asked.quantities:
        raise PolyloopError("Say what is wanted with `where`, `maximize` or `minimize`.")
    if (top := wishes.top or DEFAULT_TOP) > MAX_TOP:
        raise PolyloopError(f"`top` may be up to {MAX_TOP:,}; a library lists every recipe.")
    job = prediction_job(every.models, pick(PredictOptions, options)).also(WRITTEN)
    whole = Specification(asked, every.models)
    report = ShortlistReport.begin("Design", asked, options.get("report"))

    models = every.only(asked.named)
    specification = Specification(replace(asked, targets=models.targets), models.models)
    search = Search(models, options.get("seed", 0))
    search.improve(partial(merits, specification))
    if not (is_met := specification.criteria.passes(search.prediction).any()):
        obstacle = _obstacle(search, specification)
        is_met = specification.criteria.passes(search.prediction).any()
    order, passes = (
        ranked(merits(specification, search.prediction)),
        specification.criteria.passes(search.prediction),
    )
    chosen = [search.mixtures[row] for row in search.varied(order[passes[order] == is_met], top)]
    tried = f"{'all ' * search.is_complete}{len(search.mixtures):,} recipes"
    if is_met:
        report.say(
            f"Tried {tried}"
            + f", of which {passes.sum():,} meet the rules" * bool(asked.bounds)
            + "."
        )
    else:
        report.say(
            f"Tried {tried}, and none meets the specification. {obstacle} The nearest are listed.",
            True,
        )

    table, found = recipe_table(every, chosen), every.predict(chosen)[2]
    texts = Table.of({"polymer": table["polymer"]})
    page = replace(annotate(texts, ReadOptions(), job, 1, every.conditions), source=table)
    page = page.with_columns(p_success=whole.chance(found).round(4), unmet=unmet(asked, found))
    if report.path:
        sample = np.random.default_rng(0).permutation(len(search.mixtures))[:1_000]
        report.consider(every.predict([search.mixtures[row] for row in sample])[2])
    page = Annotated.join(report.listing([replace(page, reading=None)]))
    report.save(found)
    return page, asked.units


def recipe_table(models: RecipeModels, mixtures: Sequence[Mixture]) -> Table:
    """Lay out recipes: as polymers, by mole and by weight, and with any prices."""
    space, columns = models.space, dict[str, Column]()
    columns["polymer"] = list(map(space.written, mixtures))
    columns["by_mole"] = [space.in_words(each, False) for each in mixtures]
    columns["by_weight"] = [space.in_words(each, True) for each in mixtures]
    if models.has_price:
        columns[PRICE] = np.array([float(f"{space.price(each):.5g}") for each in mixtures])
    return Table.of(columns, "the recipes")


def merits(specification: Specification, found: Prediction) -> Array:
    """Score recipes: by the goals, or else by their chance, if they pass; or by how near they are.

    Several goals give a column for each weighting of them, whose best is on the Pareto front.
    """
    criteria = specification.criteria
    passes = criteria.passes(found)
    missed = np.sum(
        [np.zeros(len(passes)), *(specification.shortfall(found, b) for b in criteria.bounds)],
        axis=0,
    )
    if criteria.options.in_domain:
        missed += ~criteria.is_inside(found)
    if not passes.any():
        return np.asarray(-missed[:, None])
    if not criteria.goals:
        return np.where(passes, specification.chance(found), _FAILS - missed)[:, None]
    values = np.column_stack(
        [
            goal.direction * specification.standard(goal.quantity, goal.direction * each)
            for goal, each in zip(criteria.goals, criteria.objectives(found).T, strict=True)
        ]
    ).clip(-1e12, 1e12)
    corners = values[passes][values[passes].argmax(axis=0)]  # the best recipe for each goal
    behind = (corners.max(axis=0) - values) / np.maximum(np.ptp(corners, axis=0), 1e-3)
    weights = directions(len(criteria.goals), _DIRECTIONS)
    # Chebyshev's weighting reaches all of a front. The sum decides between ties.
    scores = -(behind[:, None] * weights).max(axis=2) - 1e-4 * behind.sum(axis=1, keepdims=True)
    return np.where(passes[:, None], -np.log1p(np.abs(scores)), _FAILS - missed[:, None])


def unmet(criteria: Criteria, found: Prediction) -> Array:
    """Write the rules that each row misses, or ""."""
    met = {bound.rule.text: criteria.meets(found, bound) for bound in criteria.bounds}
    if criteria.options.in_domain:
        met["the domain"] = criteria.is_inside(found)
    rows = range(len(found.values))
    return np.array(["; ".join(t for t, each in met.items() if not each[n]) for n in rows], object)


def _obstacle(search: Search, specification: Specification) -> str:
    """Say which rule cannot be met at all, or else which ones cannot be met together."""
    criteria, sentences = specification.criteria, []
    for bound in criteria.bounds:
        alone = replace(specification, criteria=replace(criteria, bounds=[bound], goals=[]))
        if len(criteria.bounds) > 1 and not criteria.meets(search.prediction, bound).any():
            search.improve(partial(merits, alone), _FOR_ONE_RULE)
        if not criteria.meets(search.prediction, bound).any():
            row = int(specification.shortfall(search.prediction, bound).argmin())
            reached = _reached(search, criteria, bound, row)
            sentences.append(f"{shorten(bound.rule.text)} stands in the way: {reached}.")
    if sentences:
        return " ".join(sentences)
    row = int(merits(specification, search.prediction)[:, 0].argmax())
    missed = unmet(criteria, search.prediction[row : row + 1])[0]
    return f"Each rule can be met, but not with the others: the nearest recipe misses {missed}."


def _reached(search: Search, criteria: Criteria, bound: Bound, row: int) -> str:
    """Describe the recipe that comes nearest to one rule."""
    found, stated = criteria.shown(search.prediction[row : row + 1], bound.quantity.target)
    value, interval = value_and_interval(found[0], stated)
    words = f"the nearest is {search.space.in_words(search.mixtures[row], False)}, with {value}"
    words += f" {stated.unit}" * bool(stated.unit) + f" ({interval})" * bool(
        found.low[0] != found.high[0]
    )
    trusting = replace(criteria, is_wary=False, options=replace(criteria.options, safe=False))
    if count := trusting.meets(search.prediction, bound).sum():
        why = "" if criteria.options.safe else ", and they are out of the model's domain"
        words += f". Of {count:,} recipes the value meets it, but the interval does not{why}"
    return words
