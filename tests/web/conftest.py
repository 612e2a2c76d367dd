import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

import polyloop


@contextmanager
def serving(*models):
    command = [sys.executable, "-m", "polyloop", "serve", "--port", "0"]
    command += [f"--model={each}" for each in models]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture(scope="package")
def address():
    with serving("builtin") as found:
        yield found


@pytest.fixture(scope="package")
def own_address(family, tmp_path_factory):
    """A user's model, with a condition, and with markup for a target's name."""
    path = tmp_path_factory.mktemp("own") / "own.polyloop"
    table = family[:60].assign(T=lambda rows: 300.0 + rows.index)
    name = "<img src=x onerror=alert(1)>"
    polyloop.train(table.rename(columns={"y": name}), name, "gp", feature_column="T").save(path)
    with serving(path) as found:
        yield found


@pytest.fixture(scope="package")
def lab_address(family, tmp_path_factory):
    """A user's model of a class and of a number that spans decades, each in a solvent."""
    path = tmp_path_factory.mktemp("lab") / "lab.polyloop"
    table = family[:120].assign(solvent=["THF", "water", "hexane", "ethanol"] * 30)
    y = table.y - 100 * (table.solvent == "water")
    table = table.assign(
        soluble=(y > 40).map({True: "yes", False: "no"}), uptake=10 ** (y / 50 - 3)
    )
    polyloop.train(table, ["soluble", "uptake"], "gp", molecule_column="solvent").save(path)
    with serving(path) as found:
        yield found


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as opened:
        yield opened
