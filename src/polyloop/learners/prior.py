"""What a shipped model knows, as a prior for a small table, which decides how much it is worth.

A second Gaussian process starts from those of the model's predictions that explain the table, and
also compares polymers by the model's learned descriptors. The answer is a weighted mean of that
process and the default method, which is trained as if there were no prior.
"""

from dataclasses import dataclass, replace
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import cho_factor, cho_solve
lazy from scipy.special import softmax

from polyloop.arrays import Array, StateDict, inside, shaped, within
from polyloop.data.conditions import ColumnKind
from polyloop.features.periodic.table import Periodic
from polyloop.learners.ensemble_inputs import EnsembleInputs
from polyloop.learners.gp.kernels import GPSettings
from polyloop.learners.gp.learner import MAX_ROWS_TUNED, GaussianProcess, covariance
from polyloop.learners.learner import Estimate, HeldOut, TrainingData, TrainOptions
from polyloop.options import pick

if TYPE_CHECKING:  # it imports LightGBM, which a process alone does not need
    from polyloop.learners.ensemble import Ensemble

MAX_POLYMERS = 2_000  # a larger table learns nothing from a prior that repays its time
_SLOPE_VARIANCE = 0.5  # of a target against a prediction, both in standard deviations
_REMAINDERS = np.geomspace(0.02, 2, 25)  # the shares of a target's variance that may be left
_LEAST_CHANCE = 0.501  # that a target follows some prediction; with no evidence it is a half
_USUAL_WEIGHT, _WEIGHT_PRECISION = 0.85, 25.0  # the second is one over its variance among tables
_LEAST_SPREAD = 1e-3  # of a feature; less may be the rounding of a network's float32
_LEAST_PAIRS = 5  # of values, for a correlation
_FARTHEST = 8  # standard deviations


@dataclass(frozen=True, eq=False)
class Prior:
    """How a table's outputs follow from a model's features: predictions, then descriptors."""

    scaling: Array  # (2, features): the centre and the factor of each
    slopes: Array  # (the model's outputs, outputs): they give the first guess
    process: GaussianProcess  # of what the first guess leaves
    sharing: Array  # (outputs, outputs): the ensemble's, by which one output corrects another
    weights: Array  # (outputs,), from 0 to 1

    @classmethod
    def fit(
        cls,
        features: Array,
        count: int,
        data: TrainingData,
        plain: tuple[Ensemble | GaussianProcess, HeldOut],
        is_seen: Array,
        options: TrainOptions,
    ) -> tuple[Prior | None, HeldOut]:
        """Weigh a model's `features`, of which `count` are predictions, against the table.

        `plain` are the learner and the held-out estimates that lack them. Rows that the model has
        seen, which `is_seen` marks, would overrate it, so they can only lower its weight. Returns
        the prior, or None if no output follows it; and the estimates with its help.
        """
        (learner, held_out), spread = plain, features.std(axis=0)
        if isinstance(learner, GaussianProcess):
            base, sharing = learner, np.eye(data.values.shape[1])
        else:
            base, sharing = learner.process, learner.sharing
        spread[count:] = np.sqrt(np.mean(spread[count:] ** 2))  # an idle unit stays idle
        factors = (spread > _LEAST_SPREAD) / np.maximum(spread, _LEAST_SPREAD)
        scaling = np.array([features.mean(axis=0), factors])
        features, data = (
            _standardised(features, scaling),
            replace(data, inputs=_periodic(data.inputs)),
        )
        slopes, chances = _relations(base, data, features[:, :count], options.seed)
        if not (is_related := chances >= _LEAST_CHANCE).any():
            return None, held_out

        guess = features[:, :count] @ slopes
        kinds = [ColumnKind.PRIOR_VALUE] * count
        kinds += [ColumnKind.PRIOR_DESCRIPTOR] * (features.shape[1] - count)
        kinds += [ColumnKind.PRIOR_GUESS] * len(chances)
        rest = data.less(guess, np.hstack([features, guess]), kinds)
        settings = pick(GPSettings, vars(base.settings))
        process, found = GaussianProcess.learn(rest, list(held_out), settings, options)
        own = {f: (guess[f.held] + each.values) @ sharing for f, each in found.items()}
        errors, changes = np.full((2, *guess.shape), np.nan)
        for fold in (fold for fold in held_out if fold.is_main):
            errors[fold.held] = data.values[fold.held] - held_out[fold].values
            changes[fold.held] = own[fold] - held_out[fold].values
        errors, changes = np.sqrt(data.weights)[:, None] * [errors, changes]
        usual = _USUAL_WEIGHT * (1 - _told_by_others(data.values))
        unseen = _weigh(errors[~is_seen], changes[~is_seen], usual)
        weights = np.minimum(unseen, _weigh(errors, changes, usual))
        prior = cls(scaling, slopes, process, sharing, weights * is_related)
        return prior, {fold: prior._blend(each, own[fold]) for fold, each in held_out.items()}

    def improve(
        self, plain: Estimate, inputs: EnsembleInputs | Periodic, conditions: Array, features: Array
    ) -> Estimate:
        """Mix its own estimate of some rows into a `plain` one."""
        features = _standardised(features, self.scaling)
        guess = features[:, : len(self.slopes)] @ self.slopes
        rest = self.process.predict(_periodic(inputs), np.hstack([conditions, features, guess]))
        return self._blend(plain, (guess + rest) @ self.sharing)

    def _blend(self, plain: Estimate, own: Array) -> Estimate:
        return replace(plain, values=plain.values + self.weights * (own - plain.values))

    def state_dict(self) -> StateDict:
        """Return its arrays for saving."""
        own = {name: vars(self)[name] for name in ("scaling", "slopes", "sharing", "weights")}
        return {**own, **inside("gp", self.process.state_dict())}

    @classmethod
    def from_state_dict(
        cls, state: StateDict, count: int, settings: GPSettings, conditions: int, outputs: int
    ) -> Prior:
        """Rebuild a saved prior on `count` predictions, for so many columns of `conditions`."""
        scaling = shaped(state, "scaling", 2, -1)
        width = conditions + scaling.shape[1] + outputs
        process = GaussianProcess.from_state_dict(within("gp", state), settings, width, outputs)
        slopes, weights = shaped(state, "slopes", count, outputs), shaped(state, "weights", outputs)
        return cls(scaling, slopes, process, shaped(state, "sharing", outputs, outputs), weights)


def _periodic(inputs: EnsembleInputs | Periodic) -> Periodic:
    return inputs if isinstance(inputs, Periodic) else inputs.periodic


def _standardised(features: Array, scaling: Array) -> Array:
    return np.asarray((features - scaling[0]) * scaling[1]).clip(-_FARTHEST, _FARTHEST)


def _relations(
    process: GaussianProcess, data: TrainingData, predictions: Array, seed: int
) -> tuple[Array, Array]:
    """Average over the hypotheses that an output follows one of the `predictions`, or none.

    What a line leaves is a share of the plain `process`, so a prediction counts only for what the
    table could not tell by itself. Returns the expected slopes, (predictions, outputs), and each
    output's chance of following any. That chance is a half before the table is seen.
    """
    points = process.points(data.inputs, data.conditions)
    names = process.settings.kernels_for(data.kinds)
    order, found = np.random.default_rng(seed).permutation(len(points)), []
    for weights, noise, column in zip(process.weights, process.noise, data.values.T, strict=True):
        rows = order[~np.isnan(column[order])][:MAX_ROWS_TUNED]
        matrix = covariance(names, weights, points[rows])
        matrix += np.diag(np.median(noise[noise > 0]) / data.weights[rows])
        terms = np.column_stack([column[rows], predictions[rows]])
        products = terms.T @ cho_solve(cho_factor(matrix), terms) / _REMAINDERS[:, None, None]
        precision = products.diagonal(axis1=1, axis2=2)[:, 1:] + 1 / _SLOPE_VARIANCE
        slopes = products[:, 0, 1:] / precision  # (remainders, predictions)
        # Log likelihoods: of no relation, and what each prediction adds to that.
        alone = -(products[:, :1, 0] + len(rows) * np.log(_REMAINDERS)[:, None]) / 2
        gains = (slopes**2 * precision - np.log(precision * _SLOPE_VARIANCE)) / 2
        chances = softmax(np.hstack([alone, alone + gains - np.log(gains.shape[1])]))[:, 1:]
        found.append(((chances * slopes).sum(axis=0), chances.sum()))
    slopes, chances = map(np.array, zip(*found, strict=True))
    return slopes.T, chances


def _told_by_others(values: Array) -> Array:
    """Tell for each output, from 0 to 1, how much a fuller one that goes with it adds to it.

    The ensemble learns that, and a prior's process does not.
    """
    known, found = ~np.isnan(values), np.zeros(values.shape[1])
    for own, other in permutations(range(len(found)), 2):
        both = values[known[:, own] & known[:, other]][:, [own, other]]
        if len(both) >= _LEAST_PAIRS and np.ptp(both, axis=0).all():
            further = 1 - len(both) / known[:, other].sum()
            found[own] = max(found[own], further * np.corrcoef(both.T)[0, 1] ** 2)
    return found


def _weigh(errors: Array, changes: Array, usual: Array) -> Array:
    """Regress each output's held-out `errors` on the prior's `changes`, towards `usual` weights."""
    known = np.isfinite(errors + changes)
    errors, changes = np.where(known, [errors, changes], 0)
    variance = (((errors - usual * changes) ** 2).sum(axis=0) + 1e-9) / (known.sum(axis=0) + 1)
    pull = _WEIGHT_PRECISION * variance
    weights = ((errors * changes).sum(axis=0) + pull * usual) / ((changes**2).sum(axis=0) + pull)
    return np.asarray(weights.clip(0, 1))
