"""Calibrated probabilities of classes, from a learner's outputs.

The logit of a class is an intercept, plus a slope times the class's output. The slope falls as a
row's novelty grows. This is Platt's scaling (1999) for any number of classes, and it is fitted to
held-out estimates.
"""

from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize
lazy from scipy.special import log_softmax, softmax

from polyloop.arrays import Array
from polyloop.data.targets import Target

_PRIOR_SPREADS = 3.0, 2.0, 1.0  # of the slope, of its fall with novelty, and of each intercept


@dataclass(frozen=True)
class Calibration:
    """How one class target's outputs become probabilities."""

    parameters: Array  # the slope, its fall with novelty, then an intercept for each class

    @classmethod
    def fit(
        cls, target: Target, outputs: Array, novelty: Array, places: Array, weights: Array
    ) -> Calibration:
        """Fit it to held-out `outputs`, and the true classes' `places` among the target's.

        The prior says that the outputs are worth nothing, so a few rows never give certainty.
        """
        classes = len(target.classes)
        usual = np.r_[0, 0, np.log(target.shares)]
        spreads = np.repeat(_PRIOR_SPREADS, [1, 1, classes])
        # Platt's correction: as if one more row of each class had been wrong.
        doubt = classes / (classes**2 + weights.sum())
        truth = (1 - doubt) * (places[:, None] == np.arange(classes)) + doubt / classes

        def loss(parameters: Array) -> float:
            logs = log_softmax(cls(parameters)._logits(outputs, novelty), axis=1)
            prior = (parameters - usual) / spreads
            return float(prior @ prior / 2 - weights @ (truth * logs).sum(axis=1))

        bounds = [(0, None)] * 2 + [(None, None)] * classes
        return cls(minimize(loss, usual + np.eye(len(usual))[0], bounds=bounds).x)

    def probabilities(self, outputs: Array, novelty: Array) -> Array:
        """Return each class's probability, from (rows, the target's outputs): (rows, classes)."""
        return np.asarray(softmax(self._logits(outputs, novelty), axis=1).round(6))

    def _logits(self, outputs: Array, novelty: Array) -> Array:
        slope, fall, *intercepts = self.parameters
        each = np.hstack([-outputs, outputs]) if outputs.shape[1] == 1 else outputs
        return np.asarray(intercepts + each * slope / (1 + abs(fall) * novelty[:, None] ** 2))
