"""Targets that span decades, that have bounds, and whose cells are limits or ranges."""

import logging

import numpy as np
import pandas as pd
import pytest
from scipy.stats import truncnorm

import polyloop
from polyloop import TableError
from polyloop.data.scales import Scale
from polyloop.learners.gp.limits import _within
from polyloop.tables.limits import ranges_in
from polyloop.tables.table import Table

DECADES = np.geomspace(0.01, 1e4, 40)
EVEN = np.linspace(1, 99, 40)


@pytest.fixture(scope="module")
def barrer(family):
    """A permeability from 0.01 to 10,000."""
    return pd.DataFrame({"polymer": family.smiles, "P (Barrer)": 10 ** (family.y / 45 - 1)})


@pytest.mark.parametrize(
    ("title", "unit", "values", "expected"),
    [
        ("P", "Barrer", DECADES, Scale(True)),
        ("sigma", "", DECADES * 1e-12, Scale(True)),
        ("P", "", np.r_[0, 0, DECADES], Scale(True)),
        ("P", "", np.r_[-1, DECADES], Scale()),
        ("log P", "", DECADES, Scale()),
        ("Tg", "", np.geomspace(1, 300, 40), Scale()),
        ("y", "°C", EVEN, Scale()),
        ("Tg", "K", 200 + EVEN, Scale(low=0)),
        ("modulus", "", 10 * EVEN, Scale(low=0)),
        ("EA", "eV", EVEN / 30, Scale()),
        ("crystallinity", "", EVEN / 2, Scale(False, 0, 100)),
        ("conversion", "", EVEN / 200, Scale(False, 0, 1)),
        ("residue (wt%)", "wt%", EVEN / 200, Scale(False, 0, 100)),
        ("y", "", EVEN / 100, Scale(False, 0, 1)),
        ("elongation (%)", "%", EVEN, Scale(low=0)),
        ("yield strength (MPa)", "MPa", EVEN, Scale(low=0)),
    ],
)
def test_the_scale_follows_the_title_the_unit_and_the_values(title, unit, values, expected):
    assert Scale.of(title, unit, values) == expected


def test_what_spans_decades_is_learned_as_its_logarithm(barrer, caplog):
    caplog.set_level(logging.INFO)
    model, test = polyloop.train(barrer[::2], "P (Barrer)", "gp"), barrer.polymer[1::2]
    assert "P (Barrer) spans decades, so it is learned as its logarithm" in caplog.text
    assert "Check" not in caplog.text
    logs = barrer.assign(log=np.log10(barrer["P (Barrer)"]))
    by_hand = polyloop.train(logs[::2], "log", "gp")
    found, expected = (polyloop.predict(test, m).iloc[:, 1:4].to_numpy() for m in (model, by_hand))
    assert found == pytest.approx(10**expected, rel=1e-4)
    assert model.scores["P (Barrer)"]["rmse"] == pytest.approx(by_hand.scores["log"]["rmse"], 1e-4)
    assert model.units == {"P (Barrer)": "Barrer"}


def test_scores_plots_and_explanations_are_on_that_scale(barrer, tmp_path):
    result = polyloop.evaluate(barrer, "P (Barrer)", "gp", folds=2, n_jobs=1)
    scores, rows = result.summary()["targets"]["P (Barrer)"], result.predictions
    errors = np.log10(rows["P (Barrer)_pred"] / rows["P (Barrer)_actual"])
    assert (scores["scale"], scores["mae"]) == ("log10", pytest.approx(errors.abs().mean(), 0.01))
    result.plot(tmp_path / "parity.svg")
    assert "Errors and widths are in log10" in result._repr_html_()
    model = polyloop.train(barrer, "P (Barrer)", "gp")
    found = polyloop.explain("PS", model)
    assert found.value == pytest.approx(np.log10(model.predict("PS")[0]))
    assert found.groups.contribution.sum() == pytest.approx(found.value - found.baseline)
    assert found.summary().startswith("log10 of P (Barrer)")


def test_the_user_may_choose_the_scale(barrer, family, caplog):
    assert (
        not polyloop.train(barrer[:30], "P (Barrer)", "gp", scale="linear").targets[0].logarithmic
    )
    model = polyloop.train(family[:60], "y", "gp", scale="log")
    assert model.targets[0].logarithmic
    assert model.targets[0].count == (family.y[:60] > 0).sum() < 60
    assert "is negative, and has no logarithm" in caplog.text
    with pytest.raises(TableError, match="`scale` must be one of"):
        polyloop.train(family, "y", "gp", scale="ln")


def test_a_wrong_unit_is_found_among_decades(barrer, caplog):
    table = barrer.copy()
    table.loc[5, "P (Barrer)"] *= 1e-4
    polyloop.train(table, "P (Barrer)", "gp")
    (line,) = (line for line in caplog.messages if line.startswith("Check"))
    assert line.startswith("Check row 6 ")
    assert "10,000 times another" in line


def test_ordinary_scatter_among_decades_is_no_wrong_unit(barrer, caplog):
    scatter = 10 ** np.random.default_rng(0).uniform(-0.7, 0.7, len(barrer))
    scatter[5] = 10**2.3
    polyloop.train(barrer.assign(P=barrer["P (Barrer)"] * scatter), "P", "gp")
    assert "Check" not in caplog.text


@pytest.mark.parametrize(("factor", "is_unit"), [(10, True), (0.01, False)])
def test_only_a_value_outside_the_others_is_in_a_wrong_unit(factor, is_unit, family, caplog):
    table = family.sort_values("y", ascending=False, ignore_index=True)
    table.loc[20, "y"] *= factor
    polyloop.train(table, "y", "gp")
    worst = next(line for line in caplog.messages if line.startswith("Check"))
    assert worst.startswith("Check row 21 ")
    assert ("times another" in worst) == is_unit


def test_a_bounded_target_stays_in_its_bounds(family, tmp_path):
    table = family.assign(crystallinity=(family.y - 10).clip(0, 100))
    polyloop.train(table[::2], "crystallinity", "gp").save(tmp_path / "model")
    found = polyloop.predict(table[1::2], tmp_path / "model").filter(regex="_(pred|low|high)$")
    assert (found.min(axis=None), found.max(axis=None)) == (0, 100)


@pytest.mark.parametrize(
    ("cell", "low", "high"),
    [
        (">300", 300, np.inf),
        ("≥ 300 °C", 300, np.inf),
        ("<0.1", -np.inf, 0.1),
        ("below -50", -np.inf, -50),
        ("100-110", 100, 110),
        ("100 °C – 110 °C", 100, 110),
        ("−20 to −10", -20, -10),
        ("-20--10", -20, -10),
        ("1e-5~1e-4", 1e-5, 1e-4),
        ("1e-5", 1e-5, 1e-5),
        *((cell, np.nan, np.nan) for cell in ("10-5", ">300 K", "1-2-3", ">", "100, 110")),
    ],
)
def test_limits_and_ranges_are_read_as_written(cell, low, high):
    found = ranges_in(Table.of({"T (°C)": [cell, "1.5"]}), 0)
    assert (found.low[0], found.high[0]) == pytest.approx((low, high), nan_ok=True)
    assert bool(found.faults) == np.isnan(low)


def test_limits_show_the_decimal_sign_too():
    assert ranges_in(Table.of({"y": ["1,250", "<0,1", "2,5-3,5"]}), 0).values.tolist() == [
        1.25,
        0.1,
        3,
    ]


@pytest.mark.parametrize("method", ["gp", "boosting"])
def test_limits_teach_more_than_leaving_them_out_or_taking_them_as_values(method, family, caplog):
    train, test = family[::2], family[1::2].query("y > 90")
    is_high = train.y > 90
    written = train.y.round(1).astype(str).mask(is_high, ">90")
    errors = [
        np.abs(polyloop.train(train.assign(y=y), "y", method).predict(test) - test.y).mean()
        for y in (train.y.mask(is_high), train.y.clip(upper=90))
    ]
    caplog.clear()
    caplog.set_level(logging.INFO)
    model = polyloop.train(train.assign(y=written), "y", method)
    assert np.abs(model.predict(test) - test.y).mean() < 0.8 * min(errors)
    assert f"y is a limit in {is_high.sum()} rows" in caplog.text
    assert "Check" not in caplog.text
    assert (model.provenance["rows"], model.scores["y"]["n"]) == (len(train), (~is_high).sum())


def test_a_box_cuts_a_normal_distribution_as_sampling_does():
    matrix = np.array([[1, 0.8, 0.3], [0.8, 1, 0.5], [0.3, 0.5, 2]])
    mean, low, high = np.array([[0, 1, -1], [0.5, -np.inf, 0], [np.inf, 2, 1]])
    drawn = np.random.default_rng(0).multivariate_normal(mean, matrix, 400_000)
    drawn = drawn[((low < drawn) & (drawn < high)).all(axis=1)]
    found, spread = _within(mean, matrix, low, high)
    assert found == pytest.approx(drawn.mean(axis=0), abs=0.02)
    assert spread == pytest.approx(drawn.std(axis=0), abs=0.03)
    far = _within(np.zeros(1), np.eye(1), np.array([30.0]), np.array([np.inf]))[0]
    assert far == pytest.approx(truncnorm.mean(30, np.inf), abs=1e-3)


def test_rules_and_replicates_respect_limits():
    table = {
        "polymer": ["PS", "PS", "PE", "PP", "PVC", "PET"],
        "Tg": [">300", 280, "<90", 250, 260, 290],
    }
    assert polyloop.train(table, "Tg", "gp", where="Tg > 255").provenance["rows"] == 4
    merged = polyloop.evaluate(table, "Tg", "gp", folds=2, replicates="median", n_jobs=1)
    assert merged.data.dataset.written(0, 0) == ">290"
    with pytest.raises(TableError, match="Limits alone give no scale"):
        polyloop.train({"polymer": ["PS", "PE", "PP"], "Tg": [">300", "<90", 5]}, "Tg", "gp")
