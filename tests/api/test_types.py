"""What an editor and a type checker see of the public interface."""

import inspect
import re
import subprocess
import sys
from dataclasses import fields
from typing import get_type_hints

import pytest
from mypy import api as mypy

import polyloop
from polyloop.api.keywords import ReadKeywords
from polyloop.evaluation.splitting import SplitOptions
from polyloop.learners.learner import TrainOptions
from polyloop.models.predictor import PredictOptions
from polyloop.screening.criteria import ScreenOptions
from polyloop.tables.measurements import SelectOptions
from polyloop.tables.reading import ReadOptions

PUBLIC = {name: getattr(polyloop, name) for name in polyloop.__all__}
FUNCTIONS = {name: each for name, each in PUBLIC.items() if inspect.isfunction(each)}

SCRIPT = """
from pathlib import Path
from typing import Any, assert_type

from numpy.typing import NDArray

import polyloop
from polyloop import Model, Polymer


def show(stage: str, done: int, total: int | None) -> None:
    print(stage, done, total)


table = {"polymer": ["PE", "PS"], "Tg": [195, 373]}
model = polyloop.train(table, "Tg", "gp", decimal="comma", seed=1, progress=show)
assert_type(model, Model)
assert_type(model.predict([Polymer("PVC"), "PET"]), NDArray[Any])
assert_type(model.units["Tg"], str)
assert_type(polyloop.load(Path("tg.polyloop")).targets[0].name, str)
assert_type(polyloop.distill(model, epochs=2), Model)
assert_type(polyloop.explain("PS", model).value, float)
assert_type(polyloop.evaluate("radonpy", split="cluster"), polyloop.Evaluation)
assert_type(polyloop.inspect_table("t.csv", sheet="a").header_rows, tuple[int, ...])
assert_type(Polymer.copolymer({"PS": 70, "PAN": 30}).canonical, str)
assert_type(polyloop.MPNNRegressor(epochs=2).fit(["PE"], [1]).predict(["PS"]), NDArray[Any])
polyloop.predict_to_file(["PS"], "out.csv", [model, "builtin"], conditions={"Mn": 5e4})
polyloop.screen(Path("library.csv"), where=["tg > 450"], top=10, polymer_column="smiles")
"""
MISTAKES = {
    'polyloop.trian("t.csv")': 'no attribute "trian"',
    'polyloop.train("t.csv", "Tg", epocs=3)': 'Unexpected keyword argument "epocs"',
    'polyloop.predict("t.csv", polymer_colum="a")': 'Unexpected keyword argument "polymer_colum"',
    'polyloop.predict("t.csv", decimal="dot")': 'Argument "decimal"',
    'polyloop.screen("t.csv", top="5")': 'Argument "top"',
    "polyloop.MPNNRegressor(widht=3)": 'Unexpected keyword argument "widht"',
    'polyloop.load("builtin").learner': 'no attribute "learner"',
}


def test_a_users_script_passes_strict_mypy_and_each_mistake_fails_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "right.py").write_text(SCRIPT)
    (tmp_path / "wrong.py").write_text("\n".join(["import polyloop", *MISTAKES]))
    report = mypy.run(["--strict", "--config-file=", "--no-error-summary", "right.py", "wrong.py"])
    errors = [line for line in report[0].splitlines() if ": error:" in line]
    assert len(errors) == len(MISTAKES), report
    for line, (error, expected) in enumerate(zip(errors, MISTAKES.values(), strict=True), 2):
        assert error.startswith(f"wrong.py:{line}:")
        assert expected in error


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_documents_each_parameter(name):
    thing = PUBLIC[name]
    documented = [thing]
    if inspect.isclass(thing):
        members = inspect.getmembers(thing, inspect.isroutine)
        documented += [m for n, m in members if n[0] != "_" and callable(m) and is_ours(m)]
    for each in documented:
        text = inspect.getdoc(each)
        assert text, each
        is_made_by_users = each is not thing or "Parameters" in text or name in FUNCTIONS
        for parameter in inspect.signature(each).parameters if is_made_by_users else ():
            assert parameter == "self" or re.search(rf"\b{parameter}\b", text), (each, parameter)


def is_ours(member):
    return (getattr(member, "__module__", None) or "").startswith("polyloop")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_shows_its_options_with_the_defaults_that_commands_have(name):
    parameters = inspect.signature(FUNCTIONS[name]).parameters
    assert all(each.kind != each.VAR_KEYWORD for each in parameters.values())
    kinds = (
        TrainOptions,
        PredictOptions,
        ScreenOptions,
        SelectOptions,
        SplitOptions,
    )
    for field in (field for kind in kinds for field in fields(kind) if field.name in parameters):
        if (name, field.name) != ("rank_descriptors", "top"):
            assert parameters[field.name].default == field.default, field.name


def test_the_typed_keywords_for_reading_are_the_options_for_reading():
    assert set(get_type_hints(ReadKeywords)) == {field.name for field in fields(ReadOptions)}


def test_a_misspelt_option_is_refused_with_the_nearest():
    with pytest.raises(polyloop.PolyloopError, match="Did you mean 'header_row'"):
        polyloop.canonicalize(["PS"], headr_row=1)


def test_importing_and_predicting_load_no_heavy_library():
    script = (
        "import sys, polyloop; print('numpy' in sys.modules);"
        "polyloop.load('builtin').predict('PS');"
        "print({'torch', 'sklearn', 'lightgbm', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False", b"set()"]
