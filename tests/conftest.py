import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import polyloop
from polyloop.cli.main import main
from polyloop.polymer.names import listed

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def made_up():
    """Common polymers with two made-up properties: the share of aromatic atoms, and of oxygen."""
    units = [entry["smiles"] for entry in listed()["polymers"] if "*" in entry["smiles"]]
    letters = np.array([sum(map(str.isalpha, unit)) for unit in units])
    return pd.DataFrame(
        {
            "smiles": units,
            "Tg (K)": 200 + 300 * np.array([unit.count("c") for unit in units]) / letters,
            "oxygen": np.array([unit.count("O") for unit in units]) / letters,
        }
    )


@pytest.fixture(scope="session")
def model(made_up):
    return polyloop.train(made_up, "Tg (K)", epochs=10, width=64, learning_rate=0.005, n_jobs=1)


@pytest.fixture(scope="session")
def model_path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tg.polyloop"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("POLYLOOP_DATA"):
        pytest.skip("POLYLOOP_DATA is not set")
    return Path(os.environ["POLYLOOP_DATA"])


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder; returns its status, its output and its messages."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(list(map(str, arguments))), *capsys.readouterr())
