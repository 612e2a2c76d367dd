import os
import shutil
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import polyloop
from polyloop.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Give each of pytest-xdist's workers one thread, or they gain nothing over one process."""
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def made_up():
    """Common polymers with two made-up properties: the share of aromatic atoms, and of oxygen."""
    units = (Path(__file__).parent / "cases/common_units.txt").read_text().split()
    letters = np.array([sum(map(str.isalpha, unit)) for unit in units])
    return pd.DataFrame(
        {
            "smiles": units,
            "Tg (K)": 200 + 300 * np.array([unit.count("c") for unit in units]) / letters,
            "oxygen": np.array([unit.count("O") for unit in units]) / letters,
        }
    )


@pytest.fixture(scope="session")
def family():
    """Distinct chains of two links, with a noisy property that is additive for each heavy atom."""
    links = {"CC": 0, "CC(C)": 20, "CC(Cl)": 110, "CC(F)": 70, "CC(O)": 120, "CC(C#N)": 140}
    links |= {"CC(c1ccccc1)": 130, "CC(C(=O)OC)": 60, "CC(CCCC)": -20, "CCO": -40, "CCS": -10}
    links |= {"c1ccc(cc1)": 220, "CCC(=O)N": 100, "CCC(=O)O": 10, "CC=CC": -50, "C(F)(F)": 90}
    links |= {"c1ccc(s1)": 170, "CC(OC)": 5, "C1CCC(CC1)": 115, "CC(C)(C)": -5}
    pairs = list(combinations_with_replacement(links, 2))
    sizes = {link: polyloop.Polymer(f"*{link}*").structure.heavy_atoms for link in links}
    values = [np.average([links[n] for n in p], weights=[sizes[n] for n in p]) for p in pairs]
    random = np.random.default_rng(0)
    table = pd.DataFrame({"smiles": [f"*{a}{b}*" for a, b in pairs], "y": values})
    table.y += random.normal(0, 3, len(table))
    table = table[~polyloop.canonicalize(table.smiles).canonical.duplicated()]
    return table.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.fixture(scope="session")
def model(made_up):
    return polyloop.train(
        made_up, "Tg (K)", "mpnn", epochs=10, width=64, learning_rate=0.005, n_jobs=1
    )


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


@pytest.fixture(scope="session")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """A page that must throw no error, and ask nothing of another machine."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        local = ("http://127.0.0.1", "data:", "blob:", "file:")
        page.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
        yield page
    assert not faults
