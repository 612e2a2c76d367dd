"""Bringing the manifest and the parts of a file of format 1 or 2 up to the present format."""

import re
from typing import Any

import numpy as np

from polyloop.arrays import StateDict, inside, shaped, within
from polyloop.features.periodic.quick import quick_width
from polyloop.features.periodic.table import dense_names
from polyloop.features.statements import TACTICITY, statements_of
from polyloop.graph.atom_environments import AtomEnvironments
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.methods import learner_type
from polyloop.models.transfer import MAX_DEPTH
from polyloop.polymer.polymer import Polymer
from polyloop.tables.conditions import LENGTH
from polyloop.uncertainty.learned_statements import LearnedStatements
from polyloop.uncertainty.training_set import TrainingSet

_ROWS_READ = 1_000  # of a training set, to find what they state
_MAY_STATE = re.compile(r"@|\||block|^[^*]*$", re.IGNORECASE)


def migrate(stated: Any, parts: StateDict, depth: int = 1) -> tuple[Any, StateDict]:
    """These formats have lower-cased categories, no hashes, and no record of statements."""
    for name, part in parts.items():
        if isinstance(part, str) and part.startswith("tree") and not _has_its_sizes(part):
            raise ValueError(f"the trees '{name}' have been changed, perhaps in their line ends")
    stated = stated | {"conditions": [c | {"ignores_case": True} for c in stated["conditions"]]}
    if within("domain", parts):
        parts = {**parts, **inside("domain/statements", _learned(stated, parts).state_dict())}
    if stated.get("source") and depth < MAX_DEPTH:
        stated["source"], inner = migrate(stated["source"], within("source", parts), depth + 1)
        parts = {**parts, **inside("source", inner)}
    return stated, parts


def _has_its_sizes(trees: str) -> bool:
    """LightGBM finds each tree by its stated size, and aborts the process if one is wrong."""
    sizes = re.search(r"^tree_sizes=([\d ]*)$", trees, re.MULTILINE)
    starts = [found.start() for found in re.finditer(r"\n(?=Tree=\d|end of trees)", trees)]
    return sizes is not None and np.diff(starts).tolist() == list(map(int, sizes[1].split()))


def _learned(stated: Any, parts: StateDict) -> LearnedStatements:
    """What the training rows state, as far as the file shows it."""
    targets, conditions = len(stated["targets"]), stated["conditions"]
    # The first row stands for all that state nothing.
    polymers, has_value = [Polymer("*C*")], np.ones((1, targets), bool)
    if kept := within("training_set", parts):
        whole = TrainingSet.from_state_dict(kept, targets, len(conditions))
        rows = [row for row, text in enumerate(whole.texts) if _MAY_STATE.search(text)]
        rows = rows[:: len(rows) // _ROWS_READ + 1]
        some = TrainingSet([whole.texts[n] for n in rows], whole.values[rows], whole.levels[rows])
        polymers += some.polymers
        has_value = np.vstack([has_value, ~np.isnan(some.values[some.rows])])
    seen, blind_to = PolymerBatch(polymers), learner_type(stated["method"]).blind_to
    knows_length = any(each["name"] == LENGTH for each in conditions)
    found = LearnedStatements.fit(
        AtomEnvironments.of(seen), statements_of(seen), has_value, blind_to, knows_length
    )
    if stated["method"] == "distilled":  # a feature that its examples lacked has a scale of 0
        dyads = [dense_names().index(name) for name in ("meso", "racemo")]
        found.general[list(TACTICITY)] = (
            shaped(parts, "scaling", 2, quick_width())[1, dyads, None] > 0
        )
    return found
