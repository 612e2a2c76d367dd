import httpx
import pytest
from serving import serving

import polyloop


@pytest.fixture(scope="package")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("workspace"), "--model=builtin") as server:
        yield server.address


@pytest.fixture(scope="package")
def own_address(family, tmp_path_factory):
    """A user's model, with a condition, and with markup for a target's name."""
    path = tmp_path_factory.mktemp("own") / "own.polyloop"
    table = family[:60].assign(T=lambda rows: 300.0 + rows.index)
    name = "<img src=x onerror=alert(1)>"
    polyloop.train(table.rename(columns={"y": name}), name, "gp", feature_column="T").save(path)
    with serving(path.parent, f"--model={path}") as server:
        yield server.address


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
    with serving(path.parent, f"--model={path}") as server:
        yield server.address


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as opened:
        yield opened
