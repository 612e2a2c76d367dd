"""`solvent` gives a row for each solvent. Reference values are model-labelled, from memory."""

import io
import sys

import pandas as pd
import pytest

import polyloop
from polyloop import PolyloopError


def test_each_polymer_gets_a_row_for_each_solvent_and_like_dissolves_like():
    found = polyloop.predict(["PS", "polyacrylamide"], solvent=["toluene", "water"])
    assert found.polymer.tolist() == ["PS", "PS", "polyacrylamide", "polyacrylamide"]
    assert found.solvent.tolist() == ["toluene", "water"] * 2
    assert found.soluble_pred.tolist() == ["yes", "no", "no", "yes"]
    assert found.chi_pred[0] == pytest.approx(0.4, abs=0.2)
    assert found.chi_pred[1] > 1
    assert found.filter(like="_pred").shape[1] == 2
    assert set(found.chi_model) == {"solubility"}


@pytest.mark.parametrize(
    ("polymer", "good", "bad"),
    [("PEO", "water", "hexane"), ("nylon 6", "formic acid", "acetone"), ("PAN", "DMF", "THF")],
)
def test_everyday_polymers_dissolve_where_every_chemist_knows(polymer, good, bad):
    assert polyloop.predict(polymer, solvent=[good, bad]).soluble_pred.tolist() == ["yes", "no"]


def test_a_solvent_is_the_same_by_any_name_and_an_unlisted_one_is_predicted():
    found = polyloop.predict("PS", solvent=["THF", "O1CCCC1", "CCCc1ccccc1C", "OCCCCCO"])
    assert found.chi_pred[0] == found.chi_pred[1]
    assert found.soluble_p_yes[2] > 0.5 > found.soluble_p_yes[3]


def test_a_table_keeps_its_columns_its_index_and_its_bad_rows(caplog):
    table = pd.DataFrame({"smiles": ["PS", "CCO"], "lot": [7, 8]}, index=["a", "b"])
    found = polyloop.predict(table, solvent=["THF", "water"], target=["tg", "soluble"])
    assert found.index.tolist() == ["a", "a", "b", "b"]
    assert found.lot.tolist() == [7, 7, 8, 8]
    assert found.tg_pred.iloc[0] == found.tg_pred.iloc[1] > 350
    assert (found.error != "").tolist() == [False, False, True, True]
    assert caplog.text.count("no ends are marked") == 1
    assert "solvent" not in table


def test_a_file_gives_the_same_as_python(run, tmp_path):
    (path := tmp_path / "in.csv").write_text("name;Mn\nPS;1,5\nPMMA;2,5\n")
    out = pd.read_csv(io.StringIO(run("predict", path, "--solvent", "THF", "1,4-dioxane")[1]))
    expected = polyloop.predict(["PS", "PMMA"], solvent=["THF", "1,4-dioxane"])
    assert out.solvent.tolist() == expected.solvent.tolist()
    assert out.chi_pred.tolist() == pytest.approx(expected.chi_pred.tolist(), abs=1e-4)


def test_screen_joins_solubility_with_the_other_properties():
    library = ["PS", "polyacrylamide", "PEO"]
    found = polyloop.screen(library, solvent="water", where=["soluble = yes", "tg > 300"])
    assert found.polymer.tolist() == ["polyacrylamide"]


def test_it_fills_the_molecule_of_a_users_model(family):
    table = family[:40].assign(liquid=["THF", "water"] * 20)
    table = table.assign(y=table.y + 500 * (table.liquid == "water"))
    model = polyloop.train(table, "y", "gp", molecule_column="liquid")
    found = polyloop.predict(table.smiles[0], model, solvent=["THF", "water"])
    assert found.liquid.tolist() == ["THF", "water"]
    assert found.y_pred[1] - found.y_pred[0] > 300
    assert "chi_pred" not in found


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ("PS", {"solvent": "tolune"}, "did you mean 'toluene'"),
        ("PS", {"solvent": ["THF"] * 1001}, "up to 1,000 solvents"),
        ("PS", {"solvent": "THF", "target": "tg"}, "None of the chosen properties"),
        ("PS", {"solvent": "THF", "conditions": {"Solvent": "DMF"}}, "not both"),
        ("PS", {"target": "chi"}, "With `?solvent"),
        ({"polymer": ["PS"], "Solvent": ["DMF"]}, {"solvent": "THF"}, "has a column 'solvent'"),
    ],
)
def test_a_mistake_is_named(given, options, message):
    with pytest.raises(PolyloopError, match=message):
        polyloop.predict(given, **options)


def test_a_terminal_gets_one_line_for_each_solvent(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "160")
    out = run("predict", "PS", "--solvent", "toluene", "methanol")[1]
    (line,) = (line for line in out.splitlines() if "methanol" in line)
    assert all(part in line for part in (" to ", "no (no "))
    assert "polyloop info solubility" in out
