"""One split of the LGB-Stack experiments, under the paper's protocol or a clean one."""

import logging
from functools import cache
from pathlib import Path

import numpy as np

from polyloop.data.groups import number_groups
from polyloop.datasets.resolve import open_data
from polyloop.evaluation.splits import Split, monte_carlo
from polyloop.features.fingerprints import BITS
from polyloop.learners.baselines.elimination import eliminate
from polyloop.learners.baselines.lgb_stack import (
    KEEP,
    LEVEL_1,
    Level1,
    Stack,
    StackSettings,
    Tower,
    block,
)
from polyloop.learners.learner import TrainingData, TrainOptions
from polyloop.learners.trees.boosters import boost
from polyloop.models.scores import score
from polyloop.runtime.files import write_atomically
from polyloop.tables.measurements import SelectOptions, read_measurements

REPRESENTATION = {"paper": "as-written", "clean": "canonical"}


@cache
def table(folder: Path, protocol: str) -> dict[str, np.ndarray]:
    """Fingerprints, band gaps and groups; for the paper, also the bits chosen on all rows."""
    path = folder / f"lgb-stack-{protocol}.npz"
    if not path.exists():
        logging.getLogger("polyloop").setLevel(logging.ERROR)
        rows, reading, target = open_data("bandgap-chain", None, {})
        data = read_measurements(rows, target, reading, SelectOptions()).dataset
        inputs = StackSettings(REPRESENTATION[protocol]).inputs(data.polymers, -1)
        gaps = data.values[:, 0]
        found = {"groups": number_groups(data.polymers)}
        if protocol == "paper":
            found = {kind: eliminate(block(inputs, kind), gaps, KEEP[kind], 0) for kind in KEEP}
            found["groups"] = np.arange(len(gaps))
        folder.mkdir(parents=True, exist_ok=True)
        with write_atomically(path) as stream:
            np.savez_compressed(stream, inputs=inputs, gaps=gaps, **found)
    return dict(np.load(path))


def _level_1(data: dict, kind: str, bits: np.ndarray, split: Split, seed: int) -> Level1:
    features = block(data["inputs"], kind)[split.train][:, bits]
    return Level1(bits, boost(LEVEL_1, features, data["gaps"][split.train], seed))


def trial(folder: Path, protocol: str, size: float, seed: int, untrimmed: bool) -> dict:
    """Train and test scores of the stack and its parts; also of the `untrimmed` fingerprints."""
    data = table(folder, protocol)
    inputs, gaps, none = data["inputs"], data["gaps"], np.empty((len(data["gaps"]), 0))
    (split,) = monte_carlo(data["groups"], [size], 1, seed)
    train = split.train

    def outputs(levels: dict[str, Level1]) -> dict[str, np.ndarray]:
        return {kind: level.predict(block(inputs, kind), none) for kind, level in levels.items()}

    if protocol == "paper":
        first = {kind: _level_1(data, kind, data[kind], split, seed) for kind in KEEP}
        predicted = outputs(first)
        given = TrainingData(inputs[train], none[train], gaps[train])
        tower = Tower.on(first, np.column_stack(list(predicted.values()))[train], given, seed)
    else:
        given = TrainingData(inputs[train], none[train], gaps[train, None])
        (tower,) = Stack.learn(given, [], StackSettings(), TrainOptions(seed, n_jobs=1))[0].towers
        predicted = outputs(tower.first)
    predicted["stack"] = tower.combine(np.column_stack(list(predicted.values())))
    if untrimmed:
        whole = outputs({kind: _level_1(data, kind, np.arange(BITS), split, seed) for kind in KEEP})
        predicted |= {f"{kind}, all bits": values for kind, values in whole.items()}
    return {
        name: {
            f"{part} {key}": score(gaps[rows], values[rows])[key]
            for key in ("r2", "rmse")
            for part, rows in (("train", train), ("test", split.test))
        }
        for name, values in predicted.items()
    }
