"""Saying what stands in the way when no recipe meets a specification."""

from dataclasses import replace

import numpy as np

from polyloop.arrays import Array
from polyloop.designing.search import Search
from polyloop.errors import shorten
from polyloop.models.wording import value_and_interval
from polyloop.screening.criteria import Bound
from polyloop.screening.specification import Specification


def obstacle_in_words(search: Search, specification: Specification) -> str:
    """Name the rules that no recipe meets or, failing that, none meets along with the others."""
    criteria, found = specification.criteria, search.prediction
    if criteria.options.in_domain:
        anywhere = replace(criteria, options=replace(criteria.options, in_domain=False))
        if anywhere.passes(found).any():
            return "Those that would are out of the domain, which `in_domain=True` rules out."
    met = np.array([criteria.meets(found, bound) for bound in criteria.bounds])
    everyone = np.ones(met.shape[1], bool)
    sentences = [
        _in_the_way(search, specification, bound, everyone)
        for bound, own in zip(criteria.bounds, met, strict=True)
        if not own.any()
    ]
    for place, bound in enumerate(() if sentences else criteria.bounds):
        if (rest := np.delete(met, place, axis=0).all(axis=0)).any():
            words = _in_the_way(search, specification, bound, rest)
            sentences.append(f"With the other rules met, {words}")
    return " ".join(sentences) or "Each rule can be met, but several of them must give way."


def _in_the_way(search: Search, specification: Specification, bound: Bound, among: Array) -> str:
    """Describe the recipe that comes nearest to one rule, `among` those that are marked."""
    criteria = specification.criteria
    row = int(np.where(among, specification.shortfall(search.prediction, bound), np.inf).argmin())
    found, stated = criteria.shown(search.prediction[row : row + 1], bound.quantity.target)
    value, interval = value_and_interval(found[0], stated)
    recipe = search.space.in_words(search.mixtures[row], by_weight=False)
    words = f"{shorten(bound.rule.text)} stands in the way: the nearest is {recipe}, with {value}"
    words += f" {stated.unit}".rstrip()
    words += f" ({interval})" * bool(found.low[0] != found.high[0])
    trusting = replace(criteria, is_wary=False, options=replace(criteria.options, safe=False))
    if count := (among & trusting.meets(search.prediction, bound)).sum():
        why = "" if criteria.options.safe else ", and they are out of the model's domain"
        words += f". In {count:,} recipes the value meets it but the interval does not{why}"
    return words + "."
