import numpy as np
import pandas as pd
import pytest

import polyloop
from polyloop import PolyloopError

FAST = {"epochs": 60, "width": 32, "learning_rate": 0.01, "n_jobs": 1}


@pytest.fixture(scope="module")
def table():
    index = pd.MultiIndex.from_product(
        [["PE", "PS", "PET"], [1e3, 3e3, 1e4, 3e4, 1e5, 1e6], ["none", "Glass", "talc"]],
        names=["polymer", "Mn", "filler"],
    )
    rows = index.to_frame(index=False)
    return rows.assign(y=10 * np.log10(rows.Mn) + 20 * (rows.filler == "Glass"))


@pytest.fixture(scope="module", params=["mpnn", "forest", "lgb-stack"])
def model(request, table, tmp_path_factory):
    options = FAST if request.param == "mpnn" else {}
    path = tmp_path_factory.mktemp("conditions") / "model"
    polyloop.train(table, "y", request.param, feature_column=["mn", "filler"], **options).save(path)
    return polyloop.load(path)


def test_numbers_and_categories_are_learned(model, table):
    assert np.abs(model.predict(table) - table.y).mean() < 2
    fixed = model.predict(["PS"], conditions={"mn": "1e5", "filler": " GLASS"})
    assert fixed == pytest.approx([70], abs=4)


def test_the_model_asks_for_its_conditions(model):
    with pytest.raises(PolyloopError, match=r"needs 'Mn' \(trained on 1000 to 1e\+06\)"):
        model.predict(["PS"])
    rows = {
        "polymer": ["PS"] * 4,
        "Mn": ["1e4, 2e4", "", 0, 1e4],
        "filler": ["none"] * 3 + ["clay"],
    }
    errors = polyloop.predict(rows, model).error
    for error, cause in zip(
        errors, ["single number", "no value", "above 0", "glass, none"], strict=True
    ):
        assert cause in error


def test_a_category_of_left_out_rows_alone_is_not_accepted():
    rows = {
        "polymer": ["PE", "PP", "PS", "*C~C*"],
        "form": ["film", "fibre", "foam", "gel"],
        "y": [1, 2, "", 4],
    }
    model = polyloop.train(rows, "y", feature_column="form", epochs=1)
    assert [each.levels for each in model.conditions] == [("fibre", "film")]


def test_the_degree_of_polymerization_is_a_condition():
    lengths = np.geomspace(2, 2_000, 30).round()
    rows = {"polymer": [f"[*:1]CC[*:2]|1|<1-2:1:1~{n:g}" for n in lengths], "y": np.log(lengths)}
    model = polyloop.train(rows, "y", **FAST)
    assert model.predict(["PE~10", "PE~1000"]) == pytest.approx(np.log([10, 1000]), abs=0.4)
    assert model.predict({"polymer": ["PE"], "Xn": [10]}) == pytest.approx(model.predict("PE~10"))
    with pytest.raises(PolyloopError, match="needs 'Xn'"):
        model.predict("PE")


def test_a_per_unit_target_scales_with_the_unit_as_written(made_up):
    model = polyloop.train(made_up, ["Tg (K)", "oxygen"], per_unit="oxygen", epochs=1, width=16)
    one, two, mixed = model.predict(["*CCO*", "*CCOCCO*", "50% *CCO* + 50% *CCOCCO*"])
    assert two == pytest.approx(one * [1, 2], rel=1e-4)
    assert mixed == pytest.approx(one * [1, 1.5], rel=1e-4)


def fitted_condition(title, cells):
    rows = {"polymer": ["PS"] * len(cells), title: cells, "y": range(len(cells))}
    return polyloop.train(rows, "y", "gp", feature_column=title)


def test_cyclohexane_is_not_benzene():
    model = fitted_condition("solvent", ["c1ccccc1", "C1CCCCC1", "NO", "no", "No"])
    assert model.conditions[0].levels == ("C1CCCCC1", "c1ccccc1", "no")
    rows = {"polymer": ["PS"] * 2, "solvent": ["C1CCCCC1", "c1ccccc1"]}
    assert polyloop.predict(rows, fitted_condition("solvent", ["c1ccccc1", "O"])).error[0]
    assert not polyloop.predict(rows, model).error.any()


@pytest.mark.parametrize(
    ("title", "cells", "logarithmic"),
    [
        ("T (°C)", [1, 5, 25, 200], False),
        ("cure", ["1 °C", "5 °C", "25 °C", "200 °C"], False),
        ("temperature", [1, 5, 25, 200], False),
        ("filler (wt%)", [0.1, 1, 10, 30], False),
        ("oven", [2, 40, 80, 120, 160], False),
        ("Mn", [1e3, 1e4, 1e5, 1e6], True),
    ],
)
def test_only_what_spans_decades_is_taken_as_a_logarithm(title, cells, logarithmic, caplog):
    caplog.set_level("INFO")
    model = fitted_condition(title, cells)
    assert model.conditions[0].logarithmic == logarithmic == ("logarithm" in caplog.text)
    assert bool(polyloop.predict("PS", model, conditions={title: 0}).error[0]) == logarithmic


def test_a_condition_in_another_unit_is_refused():
    model = fitted_condition("T", ["20 °C", "40 °C", "60 °C"])
    assert model.predict("PS", {"T": "40 °C"}) == model.predict("PS", {"T": 40})
    with pytest.raises(PolyloopError, match="takes 'T' in °C, and not in K"):
        model.predict("PS", {"T": "313 K"})
    with pytest.raises(PolyloopError, match=r"as a bare number.*and not in kDa"):
        fitted_condition("Mn", [1e3, 1e4, 1e5]).predict("PS", {"Mn": "20 kDa"})
