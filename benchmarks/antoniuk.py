"""The tables, published figures and protocols that the periodic-graph experiments share."""

import argparse
import logging
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pooch
import store

from polyloop.data.dataset import Dataset
from polyloop.data.groups import number_groups
from polyloop.datasets.resolve import open_data
from polyloop.evaluation.splits import Split, k_fold
from polyloop.learners.learner import TrainingData, TrainOptions
from polyloop.learners.methods import learner_type
from polyloop.learners.mpnn.learner import Network
from polyloop.tables.measurements import SelectOptions, read_measurements

GRAPHS = ("periodic", "trimer", "dimer", "monomer")
FOLDS = 5


@dataclass(frozen=True)
class Property:
    title: str
    data: str
    target: str
    published: tuple[float, ...]  # RMSE of the forest, then of GRAPHS: Tables 1 and S1
    where: tuple[str, ...] = ()
    replicates: str = "keep"
    fingerprint: str = ""  # of a user's file, so that stored results never outlive it


DFT = [
    Property(
        "Atomization energy (eV/atom)", "khazana-eat", "value", (0.100, 0.038, 0.056, 0.055, 0.057)
    ),
    Property(
        "Crystallization tendency (%)", "khazana-xc", "value", (18.05, 20.18, 21.14, 21.06, 19.85)
    ),
    Property("Band gap, chain (eV)", "khazana-egc", "value", (0.579, 0.449, 0.450, 0.453, 0.528)),
    Property("Band gap, bulk (eV)", "khazana-egb", "value", (0.698, 0.528, 0.527, 0.532, 0.581)),
    Property("Electron affinity (eV)", "khazana-eea", "value", (0.450, 0.289, 0.275, 0.282, 0.306)),
    Property("Ionization energy (eV)", "khazana-ei", "value", (0.456, 0.385, 0.435, 0.435, 0.473)),
    Property("Refractive index", "khazana-nc", "value", (0.104, 0.090, 0.088, 0.088, 0.091)),
    Property("Dielectric constant", "khazana-eps", "value", (0.593, 0.535, 0.520, 0.529, 0.533)),
]
# The paper's two PoLyInfo tables may not be shared; these open ones stand in for them.
TG = Property(
    "Tg (K), open data",
    "copolymer-tg",
    "Tg(K)",
    (41.39, 34.91, 37.00, 34.79, 38.79),
    ("SMILES_1 =",),
    "median",
)
DENSITY = Property(
    "Density (g/cm³), simulated",
    "radonpy",
    "density",
    (0.099, 0.086, 0.088, 0.086, 0.090),
    (),
    "median",
)


def arguments(description: str | None) -> tuple[Path, Property, Property]:
    """The folder of results, and the Tg and density tables."""
    parser = store.parser(description)
    for name in ("tg", "density"):
        parser.add_argument(f"--{name}", nargs=2, metavar=("FILE", "COL"), help="your own table")
    parser.add_argument("--where", action="append", default=[], help="a rule for your tables")
    given = parser.parse_args()
    return given.results, _own(TG, given.tg, given), _own(DENSITY, given.density, given)


def _own(default: Property, table: list[str] | None, given: argparse.Namespace) -> Property:
    if table is None:
        return default
    title = f"{default.title.split(',')[0]}, your table"
    return replace(
        default,
        title=title,
        data=table[0],
        target=table[1],
        where=tuple(given.where),
        fingerprint=pooch.file_hash(table[0]),
    )


@cache
def measurements(prop: Property) -> Dataset:
    logging.getLogger("polyloop").setLevel(logging.ERROR)
    table, reading, target = open_data(prop.data, prop.target, {})
    selection = SelectOptions(where=prop.where, replicates=prop.replicates)
    return read_measurements(table, target, reading, selection).dataset


def folds(prop: Property) -> list[Split]:
    return k_fold(number_groups(measurements(prop).polymers), FOLDS, seed=0)


@cache
def _inputs(prop: Property, method: str, representation: str):
    kind = learner_type(method)
    settings = kind.settings_type(representation=representation)
    return kind, settings, settings.inputs(measurements(prop).polymers)


def trial(prop: Property, method: str, representation: str, split: Split) -> dict[str, float]:
    """Test RMSE under the paper's protocol, which picks the epoch by it, and under a clean one."""
    kind, settings, inputs = _inputs(prop, method, representation)
    values = measurements(prop).values
    mean, scale = values[split.train].mean(), values[split.train].std()
    none = np.empty((len(values), 0))
    data = TrainingData(inputs, none, (values - mean) / scale)
    given = data[split.train], settings
    run, test = TrainOptions(n_jobs=1), inputs[split.test]
    stages = Network.epochs(*given, run) if kind is Network else [kind.fit(*given, run)]
    errors = [
        float(
            np.sqrt(
                np.mean(
                    (stage.predict(test, none[split.test]) * scale + mean - values[split.test]) ** 2
                )
            )
        )
        for stage in stages
    ]
    return {"paper": min(errors), "clean": errors[-1]}


def fold_trial(prop: Property, method: str, representation: str, fold: int) -> dict[str, float]:
    return trial(prop, method, representation, folds(prop)[fold])


def cross_validate(folder: Path, cases: list[tuple[Property, str, str]]) -> dict[str, np.ndarray]:
    """For each protocol, (cases,): the mean RMSE over the folds."""
    results = store.run_all(
        folder, fold_trial, [(*case, n) for case in cases for n in range(FOLDS)]
    )
    return {
        protocol: np.reshape([result[protocol] for result in results], (-1, FOLDS)).mean(axis=1)
        for protocol in ("paper", "clean")
    }
