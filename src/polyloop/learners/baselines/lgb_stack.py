"""LGB-Stack (Goh et al.): a LightGBM on the outputs of four, one for each fingerprint."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from polyloop.arrays import Array, StateDict
from polyloop.data.folds import FOLDS, Fold
from polyloop.data.groups import number_groups, shuffled
from polyloop.features.fingerprints import BITS, KINDS, fingerprints
from polyloop.features.statements import STEREO
from polyloop.learners.baselines.elimination import eliminate
from polyloop.learners.baselines.molecular import MolecularSettings
from polyloop.learners.learner import Estimate, HeldOut, Learner, TrainingData, TrainOptions
from polyloop.learners.trees.boosters import Booster, boost, read_booster
from polyloop.runtime.parallel import count_workers
from polyloop.runtime.progress import track

KEEP = {"avalon": 256, "avalon-count": 256, "layered": 512, "rdkit": 512}

# The paper gives no settings; docs/methods.md gives the reasons for these.
LEVEL_1 = {
    "num_iterations": 200,
    "learning_rate": 0.1,
    "feature_fraction": 0.2,
    "min_data_in_leaf": 10,
}
LEVEL_2 = {"num_iterations": 60, "learning_rate": 0.05, "num_leaves": 4, "min_data_in_leaf": 40}


def block(inputs: Array, kind: str) -> Array:
    """Return one fingerprint's columns."""
    start = list(KINDS).index(kind) * BITS
    return inputs[:, start : start + BITS]


@dataclass(frozen=True)
class Level1:
    """One fingerprint's surviving bits and the model on them."""

    bits: Array
    model: Booster

    def predict(self, features: Array, conditions: Array) -> Array:
        """Predict from one fingerprint's columns and the conditions."""
        return _predict(self.model, np.hstack([features[:, self.bits], conditions]))


@dataclass(frozen=True)
class Tower:
    """The two levels of the stack for one target."""

    first: Mapping[str, Level1]
    second: Booster

    @classmethod
    def on(
        cls, first: Mapping[str, Level1], outputs: Array, data: TrainingData, seed: int
    ) -> Tower:
        """Fit level 2. It starts from level 1's mean, which trees could only approach in steps."""
        given = {"init_score": outputs.mean(axis=1), "weight": data.sample_weight}
        return cls(first, boost(LEVEL_2, outputs, data.values, seed, **given))

    def predict(self, inputs: Array, conditions: Array) -> Array:
        """Predict from the four fingerprints and the conditions."""
        outputs = [self.first[kind].predict(block(inputs, kind), conditions) for kind in KEEP]
        return self.combine(np.column_stack(outputs))

    def combine(self, outputs: Array) -> Array:
        """Apply level 2 to the outputs of level 1."""
        return np.asarray(outputs.mean(axis=1) + _predict(self.second, outputs))


def _predict(model: Booster, features: Array) -> Array:
    return np.asarray(model.predict(features.astype(np.float32), num_threads=1))


def _fit_tower(data: TrainingData, folds: Array, options: TrainOptions) -> tuple[Tower, Array]:
    """Fit both levels for one target, and return them with their predictions of each row's fold."""
    inputs, values, weight, seed = data.inputs, data.values, data.sample_weight, options.seed

    def branch(kind: str) -> tuple[Level1, Array]:
        bits = eliminate(block(inputs, kind), values, KEEP[kind], seed, weight)
        features = np.hstack([block(inputs, kind).take(bits, axis=1), data.conditions])
        held_out = np.full(len(values), values.mean())
        for fold in np.unique(folds) if np.ptp(folds) else ():
            test = folds == fold
            some = None if weight is None else weight[~test]
            model = boost(LEVEL_1, features[~test], values[~test], seed, weight=some)
            held_out[test] = _predict(model, features[test])
        return Level1(bits, boost(LEVEL_1, features, values, seed, weight=weight)), held_out

    with ThreadPoolExecutor(count_workers(options.n_jobs)) as pool:  # LightGBM frees the GIL
        branches = list(track(pool.map(branch, reversed(KEEP)), "Training", len(KEEP)))[::-1]
    first = {kind: level for kind, (level, _) in zip(KEEP, branches, strict=True)}
    outputs = np.column_stack([out for _, out in branches])
    tower = Tower.on(first, outputs, data, seed)
    return tower, tower.combine(outputs)


class StackSettings(MolecularSettings):
    """The stack takes the four fingerprints, one after the other."""

    features = fingerprints(*KINDS)


@dataclass(frozen=True)
class Stack(Learner[MolecularSettings]):
    """LGB-Stack, with a `Tower` for each target."""

    settings: MolecularSettings
    towers: list[Tower]

    settings_type = StackSettings
    blind_to = STEREO
    chunk_chars = 10 * StackSettings.features.chunk_chars  # the trees are large to send

    @classmethod
    def learn(
        cls,
        data: TrainingData,
        folds: list[Fold],
        settings: MolecularSettings,
        options: TrainOptions,
    ) -> tuple[Self, HeldOut]:
        """Fit all rows. Level 2 needs level 1's held-out values, so those cost nothing more."""
        towers, held_out = [], np.full(data.values.shape, np.nan)
        main = [fold for fold in folds if fold.is_main]
        for target, rows in enumerate(data.by_target()):
            known = ~np.isnan(data.values[:, target])
            # Rows with one fingerprint share a fold, or level 2 would learn from replicates.
            numbers = shuffled(number_groups(row.tobytes() for row in rows.inputs), options.seed)
            if main and main[0].kind == "conditions":
                numbers = np.argmax([fold.held[known] for fold in main], axis=0)
            tower, held_out[known, target] = _fit_tower(rows, numbers % FOLDS, options)
            towers.append(tower)
        return cls(settings, towers), {fold: Estimate.plain(held_out[fold.held]) for fold in main}

    def estimate(self, inputs: Array, conditions: Array) -> Estimate:
        each = [tower.predict(inputs, conditions) for tower in self.towers]
        return Estimate.plain(np.column_stack(each))

    def state_dict(self) -> StateDict:
        state: dict[str, Array | str] = {}
        for target, tower in enumerate(self.towers):
            state[f"{target}/level-2"] = tower.second.model_to_string()
            for kind, level in tower.first.items():
                state[f"{target}/{kind}"] = level.model.model_to_string()
                state[f"{target}/{kind}-bits"] = level.bits
        return state

    @classmethod
    def from_state_dict(
        cls, state: StateDict, settings: MolecularSettings, conditions: int, targets: int
    ) -> Self:
        model = partial(read_booster, state)

        def level(name: str) -> Level1:
            bits = np.asarray(state[f"{name}-bits"], int)
            if not np.isin(bits, range(BITS)).all():
                raise ValueError(f"the bits of '{name}' are out of range")
            return Level1(bits, model(name, len(bits) + conditions))

        towers = [
            Tower({kind: level(f"{n}/{kind}") for kind in KEEP}, model(f"{n}/level-2", len(KEEP)))
            for n in range(targets)
        ]
        return cls(settings, towers)
