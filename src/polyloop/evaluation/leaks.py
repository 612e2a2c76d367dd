"""Keep the training polymers of a source model (`from_model`) out of the scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from polyloop.errors import PolyloopError
from polyloop.evaluation.splits import Split
from polyloop.graph.batch import PolymerBatch
from polyloop.models.predictor import Predictor
from polyloop.runtime.progress import log


def without_seen(
    splits: Sequence[Split], polymers: PolymerBatch, source: Predictor
) -> tuple[list[Split], int]:
    """Move each test row whose polymer `source` may have been trained on to the training set.

    Returns the splits that still have test rows, and the number of rows with such a polymer.
    """
    seen, is_certain = np.zeros(len(polymers), bool), True
    for model in source.lineage:
        if model.training_set:
            seen |= np.isin(polymers.identities, model.training_set.polymers.identities)
        else:  # without its structures, any polymer with no unseen environment may be one of them
            unseen = model.domain.polymers.scores(polymers.environments).unseen
            seen, is_certain = seen | (unseen == 0).any(axis=1), False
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
