import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from polyloop import Polymer
from polyloop.designing.stock import shipped_sets
from polyloop.polymer.naming.compounds import monomers, solvents
from polyloop.polymer.naming.polymers import listed

ROOT = Path(__file__).parents[1]


def test_the_python_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S
    ):
        exec(block, names)
    assert len(names["scores"]) == 2


def test_the_tutorial_runs(run, tmp_path):
    shutil.copytree(ROOT / "docs/tutorial", tmp_path, dirs_exist_ok=True)
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    results = [run(*shlex.split(line)) for line in re.findall(r"^polyloop (.*)", page, re.M)]
    assert [status for status, _, _ in results] == [0] * 10
    assert "Left out 1 of" in results[0][2]
    assert "kelvin among °C" in results[0][2]
    assert "unseen element Si" in results[3][1]
    shortlist = pd.read_excel("shortlist.xlsx", engine="openpyxl")
    assert shortlist["Tg (°C)_pred"].min() > 100
    assert shortlist.density_pred.is_monotonic_increasing
    assert len(shortlist) == 5
    recipes = pd.read_excel("recipes.xlsx", engine="openpyxl")
    assert recipes["Tg (°C)_pred"].between(40, 60).all()
    assert recipes.price.is_monotonic_increasing
    assert "Pending: 3." in results[8][2]


def test_the_copolymers_on_the_polymer_page():
    page = (ROOT / "docs/polymers.md").read_text("utf-8")
    examples = re.findall(r"^\| `(.* \+ .*?)` \|", page, re.M)
    assert len(set(map(Polymer, examples))) == len(examples) - 1 > 4


def test_the_recipes_on_the_monomer_page():
    page = (ROOT / "docs/monomers.md").read_text("utf-8")
    examples = re.findall(r"^\| `(.*)` \| `(.*)` \|$", page, re.M)
    assert len(examples) > 8
    assert [recipe for recipe, same in examples if Polymer(recipe) != Polymer(same)] == []


def test_the_design_page_lists_the_shipped_sets():
    page = (ROOT / "docs/design.md").read_text("utf-8")
    assert [name for name in shipped_sets() if f"`{name}`" not in page] == []


def test_the_examples_and_the_counts_on_the_page_of_names():
    page = (ROOT / "docs/names.md").read_text("utf-8")
    kinds = page[page.index("| Kind") : page.index("A random or block")]
    assert len(set(map(Polymer, re.findall(r"`(.*?)`", kinds)))) > 20
    assert f"the {len(listed()['polymers'])} named" in page
    assert f"{len(monomers())} monomers" in page
    assert f"{len(solvents())} solvents" in page


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text):
        assert (page.parent / target).exists()
