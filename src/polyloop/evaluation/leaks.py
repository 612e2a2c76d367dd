"""Keep what a source model (`from_model`) or a prior has seen from flattering the scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from polyloop.data.dataset import Inputs
from polyloop.data.prediction import Prediction
from polyloop.errors import PolyloopError
from polyloop.evaluation.splits import Split
from polyloop.graph.batch import PolymerBatch
from polyloop.models.predictor import PredictOptions, Predictor
from polyloop.runtime.progress import log


def without_seen(
    splits: Sequence[Split], polymers: PolymerBatch, source: Predictor
) -> tuple[list[Split], int]:
    """Move each test row whose polymer `source` may have been trained on to the training set.

    Returns the splits that still have test rows, and the number of rows with such a polymer.
    """
    seen = source.may_have_seen(polymers)
    is_certain = all(model.training_set and not model.prior for model in source.lineage)
    if seen.any():
        log.warning(
            "The source model %s seen the polymers of %s rows. They are never scored.",
            "has" if is_certain else "may have",
            f"{seen.sum():,}",
        )
    moved = (
        replace(s, train=np.union1d(s.train, s.test[seen[s.test]]), test=s.test[~seen[s.test]])
        for s in splits
    )
    if not (kept := [split for split in moved if len(split.test)]):
        raise PolyloopError(
            "The source model may have seen every held-out polymer; none can be scored."
        )
    return kept, int(seen.sum())


def say_seen_by_prior(polymers: PolymerBatch, model: Predictor) -> None:
    """Log how many rows `predict_as_new` will predict without a prior of `model`."""
    if count := model.may_have_seen(polymers).sum():
        log.info(
            "The built-in model may have seen the polymers of %s of the rows. "
            "Those are scored without it as a prior.",
            f"{count:,}",
        )


def predict_as_new(model: Predictor, inputs: Inputs, options: PredictOptions) -> Prediction:
    """Predict test rows, with no help from the model's prior where that may have seen them."""
    found = model.predict(inputs, options)
    if model.prior_model and (is_seen := model.prior_model.may_have_seen(inputs.polymers)).any():
        plain = replace(model, prior=None).predict(inputs[np.flatnonzero(is_seen)], options)
        for name, part in plain.arrays().items():
            found.arrays()[name][is_seen] = part
    return found
