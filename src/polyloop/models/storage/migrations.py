"""Opening the files of earlier formats. No other module knows what they lack."""

import re
import tomllib
from pathlib import Path
from typing import Any

import numpy as np

from polyloop.arrays import Array, StateDict, inside, shaped, within
from polyloop.data.conditions import LENGTH, ColumnKind
from polyloop.features.statements import TACTICITY, Statement
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.methods import learner_type
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.progress import log
from polyloop.uncertainty.domain import Domain, SeenEnvironments
from polyloop.uncertainty.intervals import Intervals
from polyloop.uncertainty.learned_statements import LearnedStatements
from polyloop.uncertainty.training_set import TrainingSet

_RENAMED = {"bends": "warps", "usual_doubts": "usual_variances", "levels": "condition_values"}
_ROWS_READ = 1_000  # of a training set, to find what they state
_MAY_STATE = re.compile(r"@|\||block|^[^*]*$", re.IGNORECASE)


def migrate(stated: Any, state: StateDict, version: int) -> tuple[Any, StateDict]:
    """Bring one model's manifest and state from format `version` to the present one."""
    if version < 8:
        physics = stated.get("physics") and stated["physics"] | {"rubber_ranges": ()}
        stated = stated | {"prior": None, "physics": physics}
    if version < 5:
        stated = stated | {"names": {}}
    if version < 4:
        paths = {name: name.rpartition("/") for name in state}
        state = {a + b + _RENAMED.get(c, c): state[name] for name, (a, b, c) in paths.items()}
        stated = _with_feature_names(stated)
    if version < 3:  # no hashes, lower-cased categories, and no record of statements
        for name, part in state.items():
            if isinstance(part, str) and part.startswith("tree") and not _has_its_sizes(part):
                raise ValueError(
                    f"the trees '{name}' have been changed, perhaps in their line ends"
                )
        stated |= {"conditions": [each | {"ignores_case": True} for each in stated["conditions"]]}
    if version < 6:
        plain: Any = {"transform": {}, "classes": (), "shares": ()}
        stated = stated | {"targets": [each | plain for each in stated["targets"]]}
        state = _with_arrays_of_format_6(stated, state)
    if version == 2 and "domain/colours" in state:
        state = {**state, **inside("domain/statements", _learned(stated, state).state_dict())}
    if version == 1:
        stated |= {"scores": {}, "card": {}, "source": None}
    return stated, state


def _with_arrays_of_format_6(stated: Any, state: StateDict) -> StateDict:
    """Add the arrays that format 6 added, with values that leave every answer as it was."""
    state, ones = dict(state), np.ones(len(stated["targets"]))
    if "intervals/widest" in state:
        state |= {"intervals/reach": ones, "intervals/familiar": ones}
    if "training_set/polymers" in state:
        given = shaped(state, "training_set/condition_values", -1, len(stated["conditions"]))
        state |= {f"training_set/condition-{n}": each for n, each in enumerate(given.T)}
    if (folder := {"gp": "", "auto": "gp/"}.get(stated["method"])) is not None:
        columns = shaped(state, f"{folder}conditions", -1, -1).shape[1]
        state[f"{folder}kinds"] = np.full(columns, ColumnKind.NUMBER)
        state[f"{folder}noise"] = 0 * shaped(state, f"{folder}alpha", -1, -1)
    if stated["method"] == "auto":
        state |= {"weights": np.array([state["weights"]] * 2), "seen": np.zeros(0, np.uint64)}
    return state


class _SeenAll(SeenEnvironments):
    """Stands in where a file has no record of what its model has seen: it may have seen all."""

    def count(self, colours: Array) -> Array:
        return np.ones((len(colours), self.counts.shape[1]))


class _NoDomain(Domain):
    """Stands in for such a model's domain, and is not saved."""

    def state_dict(self) -> StateDict:
        return {}


class _NoIntervals(Intervals):
    """Stands in where a file has no held-out errors: all intervals are NaN."""

    def half_widths(self, scales: Array, confidence: float) -> Array:
        return scales * np.nan

    def state_dict(self) -> StateDict:
        return {}


def without_uncertainty(targets: int) -> tuple[Domain, Intervals]:
    """Return the stand-ins for a model that was first saved in format 1, and warn of them."""
    log.warning("This model has no intervals and no domain; train it again to get them.")
    none, zeros = np.zeros(0, np.uint64), np.zeros((len(Statement), targets))
    domain = _NoDomain(_SeenAll(none, zeros[:0], zeros[:2]), LearnedStatements(zeros == 0, none))
    return domain, _NoIntervals(zeros[:4].T, none, none, zeros[0], zeros[0] + 1, zeros[0] + 1)


def _with_feature_names(stated: Any) -> Any:
    """Add the names of the features that the earlier formats use without naming them."""
    names = tomllib.loads(Path(__file__).with_name("unnamed_features.toml").read_text("utf-8"))
    descriptors, bands, edges = (names.pop(each) for each in ("descriptors", "bands", "edges"))
    names["columns"], settings = descriptors + bands, stated["settings"]
    if stated["method"] == "distilled":
        names["columns"], settings = descriptors + edges, settings | {"representation": "dyads"}
    features = {kind: {"version": 1, "names": each} for kind, each in names.items()}
    return stated | {"settings": settings, "features": features}


def _has_its_sizes(trees: str) -> bool:
    """Check the stated size of each tree, since LightGBM aborts the process if one is wrong."""
    sizes = re.search(r"^tree_sizes=([\d ]*)$", trees, re.MULTILINE)
    starts = [found.start() for found in re.finditer(r"\n(?=Tree=\d|end of trees)", trees)]
    return sizes is not None and np.diff(starts).tolist() == list(map(int, sizes[1].split()))


def _learned(stated: Any, state: StateDict) -> LearnedStatements:
    """Work out what the training rows of a format 2 model state, as far as its file shows."""
    targets, conditions = len(stated["targets"]), stated["conditions"]
    # The first row stands for all that state nothing.
    polymers, has_value = [Polymer("*C*")], np.ones((1, targets), bool)
    if kept := within("training_set", state):
        whole = TrainingSet.from_state_dict(kept, targets, ())
        rows = [row for row, text in enumerate(whole.texts) if _MAY_STATE.search(text)]
        rows = rows[:: len(rows) // _ROWS_READ + 1]
        some = TrainingSet([whole.texts[n] for n in rows], whole.values[rows], {})
        polymers += some.polymers
        has_value = np.vstack([has_value, ~np.isnan(some.values[some.rows])])
    blind_to = learner_type(stated["method"]).blind_to
    knows_length = any(each["name"] == LENGTH for each in conditions)
    found = LearnedStatements.fit(PolymerBatch(polymers), has_value, blind_to, knows_length)
    if stated["method"] == "distilled":  # a feature that its examples lacked has a scale of 0
        columns = stated["features"]["columns"]["names"]
        dyads = [columns.index(name) for name in ("meso", "racemo")]
        found.general[list(TACTICITY)] = (
            shaped(state, "scaling", 2, len(columns))[1, dyads, None] > 0
        )
    return found
