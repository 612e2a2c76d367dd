"""Searching a space of recipes for the best few that are not near copies of each other.

A small space is listed whole. In a large one, random recipes are bred: each generation changes the
shares and the monomers of the best that differ, and the last ones only polish their shares.
Where it is quick, all shares of the best monomers are listed at the end.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice, product
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.designing.recipe_models import RecipeModels
from polyloop.designing.space import MAX_GRID, Members, Mixture, RecipeSpace
from polyloop.designing.unused import check_unused
from polyloop.runtime.progress import track

# A row for each recipe, and a column for each way of being good. Higher is better.
Merits = Callable[[Prediction], Array]

MAX_LISTED = 6_000  # recipes in a space that is listed whole
_SEEDS, _CHILDREN, _PARENTS = 1_000, 250, 48
_GENERATIONS, _POLISHINGS = 16, 12
_NEAR, _AROUND_BEST = 30, 200  # other shares that are tried for a good recipe, and for the best
_LEADERS, _PATIENCE = 5, 8  # it stops once so many of the best have stood for so many generations
_QUICK = 50_000  # a learner's `chunk_chars`, as a distilled model has
_MAX_CHOICES = 20_000  # of monomers, past which no listing is tried
_AT_ONCE = 1_000  # recipes in one prediction
_APART = (30, 15, 5)  # mol % by which recipes must differ; the next, if too few do


@dataclass
class Search:
    """The recipes that were tried, with their predictions."""

    models: RecipeModels
    seed: int = 0
    mixtures: list[Mixture] = field(default_factory=list)
    is_complete: bool = False  # whether they are all that there are
    _parts: list[Prediction] = field(default_factory=list)
    _tried: set[Mixture] = field(default_factory=set)
    _units: dict[Any, int] = field(default_factory=dict)  # a number for what each monomer leaves
    _makeups: list[Array] = field(default_factory=list)  # those with their shares, for each part
    _has_trace: list[bool] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._random, space = random.Random(self.seed), self.space
        listed = []
        if space.choices_at_most <= _MAX_CHOICES and space.grid_at_most(1) <= MAX_GRID:
            listed = list(islice(space.mixtures(space.choices(), 1), MAX_LISTED + 1))
            self.is_complete = len(listed) <= MAX_LISTED
        self._try(listed if self.is_complete else self._seeds())
        check_unused(space, {member for each in self.mixtures for member in each.members})

    @property
    def space(self) -> RecipeSpace:
        """The recipes that it may try."""
        return self.models.space

    @property
    def prediction(self) -> Prediction:
        """The prediction for each of the `mixtures`."""
        self._parts = [Prediction.join(self._parts)] if len(self._parts) > 1 else self._parts
        return self._parts[0]

    def improve(self, merits: Merits, effort: float = 1) -> None:
        """Try further recipes, in search of higher `merits`. A quick model gets more of them."""
        if self.is_complete:
            return
        is_quick = all(m.learner.chunk_chars >= _QUICK for m in self.models.models.models)
        generations, leaders = round(effort * _GENERATIONS * (1 + is_quick)), []
        for _ in track(range(generations), "Searching", generations):
            leaders.append((parents := self._best(merits, _PARENTS))[:_LEADERS])
            if leaders.count(leaders[-1]) > _PATIENCE:
                break
            children = (self._child(parents) for _ in range(4 * _CHILDREN))
            new = (each for each in children if each and each not in self._tried)
            self._try([*self._near(parents[0], _NEAR), *islice(new, _CHILDREN)])
        for _ in range(_POLISHINGS):
            best, *others = self._best(merits, _LEADERS)
            near = (x for each in others for x in self._near(each, _NEAR))
            if not self._try([*self._near(best, _AROUND_BEST), *near]):
                break
        if is_quick and effort == 1 and self.space.grid_at_most(1) <= MAX_LISTED:
            # Along a rule's limit, many shares are nearly as good, and far from each other.
            rows = ranked(merits(self.prediction))[:_PARENTS]
            members = max((self.mixtures[row].members for row in rows), key=len)
            self._try(self.space.mixtures([members], 1))

    def _best(self, merits: Merits, count: int) -> list[Mixture]:
        return [self.mixtures[n] for n in self.varied(ranked(merits(self.prediction)), count)]

    def varied(self, order: Array, count: int, with_best: bool = True) -> list[int]:
        """Choose up to `count` rows, in `order`, so that no two are near copies.

        A recipe with a needless trace of a monomer is a last resort, unless it is the best.
        """
        units, shares = np.concatenate(self._makeups)[order].T
        apart, chosen = np.where(np.array(self._has_trace)[order], _APART[-1], 100), list[int]()
        apart[: int(with_best)] = 100
        for least in _APART:
            while len(chosen) < count and (apart >= least).any():
                chosen.append(place := int((apart >= least).argmax()))
                same = units[:, None] == units[:, place, None]
                common = np.minimum(shares[:, None], shares[:, place, None]) * same
                apart = np.minimum(apart, 100 - common.sum(axis=(0, 1)))
        return [int(order[place]) for place in sorted(chosen)]

    def _try(self, mixtures: Iterable[Mixture]) -> int:
        """Predict for those of `mixtures` that are new, and count them."""
        new = [each for each in dict.fromkeys(mixtures) if each not in self._tried]
        self._tried.update(new)
        for start in track(starts := range(0, len(new), _AT_ONCE), "Predicting", len(starts)):
            taken, _, found = self.models.predict(new[start : start + _AT_ONCE])
            self.mixtures += taken
            self._parts.append(found)
            makeups = np.array(list(map(self._makeup, taken)), int)
            self._makeups.append(makeups.reshape(len(taken), self.space.max_monomers, 2))
            self._has_trace += map(self.space.has_trace, taken)
        return len(new)

    def _makeup(self, mixture: Mixture) -> list[tuple[int, int]]:
        """List a mixture's units with their shares. A diacid and its ester give the same one."""
        residues = self.space.chemistry(mixture.members).recipe.residues
        units = [self._units.setdefault(frozenset(x), len(self._units)) for x in residues]
        spare = [(-1, 0)] * (self.space.max_monomers - len(units))
        return [*zip(units, mixture.shares, strict=True), *spare]

    def _seeds(self) -> Iterator[Mixture]:
        """Yield each monomer's simplest recipe, and then random ones, with each monomer in turn."""
        space, usable = self.space, []
        for member in space.optional:
            if simplest := self._grown({*space.required, member}, 0):
                usable.append(member)
                yield from filter(None, [space.nearest(dict.fromkeys(simplest, 1))])
        for number in range(_SEEDS if usable or space.required else 0):
            start = {*space.required, *usable[number % max(len(usable), 1) :][:1]}
            start = start if len(start) <= space.max_monomers else {*space.required}
            members = self._grown(start, self._random.randint(2, max(space.max_monomers, 2)))
            wish = {member: self._random.expovariate() for member in members}
            yield from filter(None, [space.nearest(wish)])

    def _grown(self, start: set[int], size: int) -> Members:
        """Add random monomers until there are `size` that polymerize; or return () if none do."""
        space, members = self.space, tuple(sorted(start))
        while len(members) < space.max_monomers and (
            len(members) < size or not space.can_make(members)
        ):
            others = [other for other in space.partners(members) if other not in members]
            first = self._random.randrange(len(others) or 1)
            larger = (tuple(sorted((*members, other))) for other in others[first:] + others[:first])
            if not (found := next(filter(space.can_make, larger), None)):
                break
            members = found
        return members if space.can_make(members) else ()

    def _near(self, parent: Mixture, count: int) -> Iterator[Mixture]:
        """Yield the `count` nearest mixtures of the same monomers, or of fewer."""
        for change in _changes(len(parent.members))[:count]:
            shares = zip(parent.members, np.add(parent.shares, change).tolist(), strict=True)
            yield from filter(None, [self.space.nearest({n: x for n, x in shares if x > 0})])

    def _child(self, parents: Sequence[Mixture]) -> Mixture | None:
        """Change one of the `parents` at random. The better ones are chosen more often."""
        luck, space = self._random, self.space
        one, other = (parents[int(len(parents) * luck.random() ** 2)] for _ in range(2))
        wish: dict[int, float] = {**one.by_member}
        move = luck.choice(("shares", "shares", "swap", "swap", "add", "add", "blend"))
        if move == "blend":
            part = luck.random()
            for member, share in other.by_member.items():
                wish[member] = wish.get(member, 0) + share * part / (1 - part)
        elif move == "shares" or not space.optional:
            size = luck.choice((2, 5, 15))
            wish = {member: share + luck.gauss(0, size) for member, share in wish.items()}
        elif (new := luck.choice(space.optional)) not in wish:
            giver = luck.choice(one.members)
            wish[new] = wish[giver] * (1 if move == "swap" else luck.random() ** 2)
            wish[giver] -= wish[new]
            wish[new] = max(wish[new], 1)
        kept = sorted(wish, key=lambda n: (n not in space.required, -wish[n] * luck.random()))
        kept = [n for n in kept if wish[n] >= 0.5 or n in space.required][: space.max_monomers]
        return space.nearest({member: wish[member] for member in kept})


@cache
def _changes(monomers: int) -> Array:
    """List small changes of so many shares that add up to 0, the smallest first."""
    reach = 10 if monomers < 5 else 2
    free = np.array(list(product(range(-reach, reach + 1), repeat=monomers - 1)), int)
    changes = np.column_stack([free, -free.sum(axis=1)])
    return np.asarray(changes[np.argsort((changes**2).sum(axis=1), kind="stable")][1:])


def ranked(merits: Array) -> Array:
    """Order rows by the best rank that they have in any column, and then by that column."""
    ranks = np.argsort(np.argsort(-merits, axis=0, kind="stable"), axis=0)
    return np.argsort((ranks * merits.shape[1] + np.arange(merits.shape[1])).min(axis=1))
