"""The shortlist of a design: the best recipes that meet a specification, or else the nearest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.designing.obstacles import obstacle_in_words
from polyloop.designing.recipe_models import PRICE, RecipeModels
from polyloop.designing.search import Merits, Search, ranked
from polyloop.designing.space import Mixture
from polyloop.errors import PolyloopError
from polyloop.models.predictor import PredictOptions
from polyloop.options import pick
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.screening.report import ShortlistReport
from polyloop.screening.specification import Specification, directions
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import WRITTEN, prediction_job
from polyloop.tables.table import Column, Layout, NumberStyle, Table

DEFAULT_TOP, MAX_TOP = 10, 1_000
_DIRECTIONS = 24  # in which several goals are weighed
_FAILS = -1e6  # the merit of a recipe that just misses the specification
_FOR_ANY_MISS = 0.1  # spreads; of two recipes as far off, one that misses fewer rules is nearer
_PLOTTED = 1_000  # of the recipes that were tried
_FOR_ONE_RULE = 0.15  # of a search's effort, to find how far one rule alone can be met


def design_recipes(
    every: RecipeModels, options: Mapping[str, Any]
) -> tuple[Annotated, dict[str, str]]:
    """Search for recipes. Return the shortlist, and the units of the targets asked about."""
    asked = every.criteria(pick(ScreenOptions, options))
    if not asked.quantities:
        raise PolyloopError("Say what is wanted with `where`, `maximize` or `minimize`.")
    if (top := asked.options.top or DEFAULT_TOP) > MAX_TOP:
        raise PolyloopError(f"`top` may be up to {MAX_TOP:,}; a library lists every recipe.")
    job = prediction_job(every.models, pick(PredictOptions, options)).also(WRITTEN)
    report = ShortlistReport.begin("Design", asked, options.get("report"))
    search = Search(every.only(asked.named), options.get("seed", 0))
    chosen = _shortlist(search, replace(asked, targets=search.models.targets), top, report)

    # The texts are read back, so each row holds just what `predict` says of it.
    table, found = recipe_table(every, chosen), every.predict(chosen)[2]
    page = annotate(
        Table.of({"polymer": table["polymer"]}), ReadOptions(), job, 1, every.conditions
    )
    chance = Specification(asked, every.models).chance(found).round(4)
    page = replace(page, source=table, reading=None)
    page = page.with_columns(p_success=chance, unmet=unmet(asked, found))
    if report.path:
        sample = np.random.default_rng(0).permutation(len(search.mixtures))[:_PLOTTED]
        report.consider(every.predict([search.mixtures[row] for row in sample])[2])
    (page,) = report.listing([page])
    report.save(found)
    return page, asked.units


def _shortlist(
    search: Search, criteria: Criteria, top: int, report: ShortlistReport
) -> list[Mixture]:
    """Find up to `top` varied recipes that pass or, if none does, that come nearest."""
    specification = Specification(criteria, search.models.models)
    search.improve(scores := merits_of(specification))
    for bound in criteria.bounds if len(criteria.bounds) > 1 else ():
        if not criteria.meets(search.prediction, bound).any():  # to see how far it can be met
            alone = replace(specification, criteria=replace(criteria, bounds=[bound], goals=[]))
            search.improve(merits_of(alone), _FOR_ONE_RULE)
    passes = criteria.passes(search.prediction)
    order = ranked(scores(search.prediction))
    tried = f"Tried {'all ' * search.is_complete}{len(passes):,} recipes"
    if passes.any():
        order = order[passes[order]]
        met = f", of which {len(order):,} meet the rules" * bool(criteria.bounds)
        report.say(f"{tried}{met}.")
        if doubted := replace(criteria, is_wary=False).passes(search.prediction).sum() - len(order):
            report.say(
                f"Left out as out of the domain, with too wide an interval: {doubted:,} more."
            )
    else:
        obstacle = obstacle_in_words(search, specification)
        report.say(f"{tried}, and none meets the specification. {obstacle}", is_warning=True)
    return [search.mixtures[row] for row in search.varied(order, top)]


def recipe_table(models: RecipeModels, mixtures: Sequence[Mixture]) -> Table:
    """Lay out recipes: as polymers, by mole and by weight, and with any prices."""
    space, columns = models.space, dict[str, Column]()
    columns["polymer"] = list(map(space.written, mixtures))
    columns["by_mole"] = [space.in_words(each, False) for each in mixtures]
    columns["by_weight"] = [space.in_words(each, True) for each in mixtures]
    styles = {}
    if models.has_price:
        styles[len(columns)] = NumberStyle("point", space.stock.price_unit or "")
        columns[PRICE] = np.array([float(f"{space.price(each):.5g}") for each in mixtures])
    return replace(Table.of(columns, "the recipes"), styles=styles, layout=Layout(is_ours=True))


def merits_of(specification: Specification) -> Merits:
    """Make the function that scores a search's recipes, whose list only ever grows."""
    known = np.zeros(0)

    def chance(found: Prediction) -> Array:
        """Compute the chance only of the recipes that are new, since that is slow."""
        nonlocal known
        known = np.append(known, specification.chance(found[len(known) :]))
        return known

    return partial(_merits, specification, chance)


def _merits(specification: Specification, chance: Merits, found: Prediction) -> Array:
    """Score recipes: by the goals, or else by their chance, if they pass; or by how near they are.

    Several goals give a column for each weighting of them, whose best is on the Pareto front.
    """
    criteria = specification.criteria
    passes = criteria.passes(found)
    missed = np.zeros(len(passes))
    for bound in criteria.bounds:
        shortfall = specification.shortfall(found, bound)
        missed += shortfall + _FOR_ANY_MISS * (shortfall > 0)
    if criteria.options.in_domain:
        missed += ~criteria.is_inside(found)
    if not passes.any():
        return np.asarray(-missed[:, None])
    if not criteria.goals:
        return np.where(passes, chance(found), _FAILS - missed)[:, None]
    values = np.column_stack(
        [
            goal.direction * specification.standard(goal.quantity, goal.direction * each)
            for goal, each in zip(criteria.goals, criteria.objectives(found).T, strict=True)
        ]
    )
    if (is_priced := passes & np.isfinite(values).all(axis=1)).any():
        passes = is_priced
    values = values.clip(-1e12, 1e12)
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
