"""Rules with units and tolerances, their chances, and the report of a shortlist."""

import base64
import logging
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm

import polyloop
from polyloop.data.conversion import convert
from polyloop.models.card import Predicted
from polyloop.screening.robeson import gas_pairs
from polyloop.tables.rules import Rule
from polyloop.tables.table import Table
from polyloop.tables.where import meets
from polyloop.uncertainty.chances import error_correlations, joint_chance

SOME = ["PE", "PS", "PMMA", "PET", "PC", "PDMS", "PAN", "PVC", "nylon 6", "PVA"]
INF = np.inf


@pytest.mark.parametrize(
    ("rule", "unit", "low", "high"),
    [
        ("tg=380±10", "K", 370, 390),
        ("tg = 380 +- 10 K", "K", 370, 390),
        ("tg=100°C +/- 5", "K", 368.15, 378.15),
        ("tg = -20 ± 5 degC", "°C", -25, -15),
        ("tg = 212 ± 9 °F", "°C", 95, 105),
        ("tg = 400 ± 5%", "K", 380, 420),
        ("tg = 100 °C ± 10%", "K", 363.15, 383.15),
        ("tg ≥ 150C", "K", 423.15, INF),
        ("ΔTg > 10 °C", "K", 10, INF),
        ("elongation = 40 ± 5%", "%", 35, 45),
        ("E > 2,5 GPa", "MPa", 2500, INF),
        ("Mn <= 1e2 kDa", "g/mol", -INF, 1e5),
        ("d < 1100 kg m⁻³", "g/cm³", -INF, 1.1),
        ("k > 0.3 W/(m·K)", "W/(m K)", 0.3, INF),
        ("P < 0.01 barrer", "log10 Barrer", -INF, -2),
        ("P = 55 ± 45 Barrer", "log10 Barrer", 1, 2),
        ("P = 5 ± 5 Barrer", "log10 Barrer", -INF, 1),
        ("P > 2 log10 Barrer", "log10 Barrer", 2, INF),
        ("P > 2 log10 Barrer", "Barrer", 100, INF),
        ("P < -1", "log10 Barrer", -INF, -1),
        ("σ > 0.1 mS/cm", "log10 S/cm", -4, INF),
    ],
)
def test_a_rule_is_put_into_its_columns_unit(rule, unit, low, high):
    limits = Rule.read(rule).limits(unit)
    assert (limits.low, limits.high) == pytest.approx((low, high))


@pytest.mark.parametrize(
    ("rule", "unit", "message"),
    [
        ("P < 0.05", "log10 Barrer", "'P < 0.05 Barrer' or 'P < 0.05 log10 Barrer'"),
        ("P < 0 Barrer", "log10 Barrer", "above 0"),
        ("tg > 3 MPa", "K", "is in MPa, but tg is in K"),
        ("E > 3 mPa", "MPa", "is in mPa"),
        ("tg > 100 °C", "", "no unit is known"),
        ("tg = 380 ± a bit", "K", "bad tolerance"),
        ("tg = 100 °C ± 5 MPa", "K", "bad tolerance"),
        ("tg > 380 ± 5", "K", "needs a number"),
    ],
)
def test_a_rule_that_could_be_misread_is_refused(rule, unit, message):
    with pytest.raises(polyloop.TableError, match=message):
        Rule.read(rule).limits(unit)


def test_a_conversion_and_its_reverse_cancel():
    for one, other in [("°F", "K"), ("psi", "GPa"), ("S/m", "log10 S/cm"), ("cP", "Pa s")]:
        assert convert(convert(7.5, one, other), other, one) == pytest.approx(7.5)


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("Tg = 373 ± 6 K", [1, 1, 0, 0, 0]),
        ("Tg != 100 ± 6", [0, 0, 1, 1, 1]),
        ("tg > 300", [0, 0, 0, 1, 0]),
        ("Tg = 373.15 K", [1, 0, 0, 0, 0]),
        ("batch = 3a", [1, 0, 0, 0, 0]),
        ("batch = 3", [0, 1, 0, 0, 0]),
    ],
)
def test_rules_on_columns_take_units_and_tolerances(rule, rows):
    cells = {"Tg (°C)": ["100", "96-104", "120", ">300", ""], "batch": ["3a", "3", "3b", "4", ""]}
    assert meets(Table.of(cells), Rule.read(rule)).tolist() == rows


def test_a_screen_says_its_rules_and_keeps_to_them(caplog):
    caplog.set_level(logging.INFO, "polyloop")
    everything = polyloop.predict(SOME, "builtin")
    found = polyloop.screen(SOME, "builtin", where=["perm_O2 < 0.05 Barrer", "tg > 30 °C"])
    wanted = everything[(10**everything.perm_O2_pred < 0.05) & (everything.tg_pred > 303.15)]
    assert found.polymer.tolist() == wanted.polymer.tolist() != []
    assert "O2 permeability is below -1.30103 log10 Barrer (0.05 Barrer)" in caplog.text
    assert "glass transition is above 303.15 K (30 °C)" in caplog.text
    sure = polyloop.screen(SOME, "builtin", where="perm_O2_high < 0.5 Barrer").polymer.tolist()
    assert sure == everything.polymer[10**everything.perm_O2_high < 0.5].tolist() != []
    nearest = polyloop.screen(SOME, "builtin", where="tg = 360 ± 40", top=3)
    assert nearest.tg_pred.tolist() == sorted(everything.tg_pred, key=lambda x: abs(x - 360))[:3]


@pytest.mark.parametrize("correlation", [-0.6, 0, 0.9])
def test_a_joint_chance_is_that_of_the_normal_distribution(correlation):
    matrix = np.array([[1, correlation, 0.2], [correlation, 1, 0], [0.2, 0, 1]])
    low, high = np.array([[0.2, -INF, -1], [-1, -0.5, -INF]]), np.array([[INF, 0.7, 2], [1, 1, 0]])
    exact = [
        multivariate_normal(cov=matrix).cdf(b, lower_limit=a)
        for a, b in zip(low, high, strict=True)
    ]
    assert joint_chance(norm.cdf(low), norm.cdf(high), matrix) == pytest.approx(exact, abs=0.01)


def test_errors_correlate_by_their_ranks_in_the_rows_that_they_share():
    errors = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 600)
    errors[:100, 0], errors[-1] = np.nan, (1e6, -1e6)
    assert error_correlations(errors)[0, 1] == pytest.approx(0.8, abs=0.05)


def test_a_pair_of_gases_is_found_by_its_selectivity_or_both_permeabilities():
    targets = {name: Predicted(unit="Barrer") for name in ("P(CO₂)", "P(N2)", "P(H2O)", "P(O2)")}
    targets["α O2/N2"] = Predicted()
    assert list(map(str, gas_pairs(["P(N2)", "P(CO₂)", "P(H2O)"], targets))) == ["CO2/N2"]
    (pair,) = gas_pairs(["α O2/N2"], targets)
    assert pair.permeability == "P(O2)"
    assert pair.upper_bound(np.array(100)) == pytest.approx(5.39, abs=0.01)


def test_a_report_draws_the_rows_and_the_plots_and_keeps_text_as_text(run, page, tmp_path):
    pd.DataFrame({"polymer": SOME, "note": "<script>alert(1)</script> $x$"}).to_csv("a.csv")
    asked = "--maximize", "perm_CO2", "sel_CO2_CH4", "--where", "tg > 0 °C", "--top", 4
    assert run("screen", "a.csv", "-m", "builtin", *asked, "--report", "r.html")[0] == 0
    page.goto((tmp_path / "r.html").as_uri())
    titles = page.locator("h2").all_inner_texts()
    assert titles == ["Robeson plot of CO2/CH4", *["Trade-off"] * 3, "1", "2", "3", "4"]
    assert page.evaluate("[...document.images].filter(each => each.naturalWidth).length") == 8
    assert page.inner_text("main").count("<script>alert(1)</script>") == 4
    plot = re.search(r"base64,([^\"]+)", page.content())[1]
    assert "2008 upper bound" in base64.b64decode(plot).decode()


def test_a_report_of_no_rows_says_so_and_a_bad_name_is_refused_first(tmp_path):
    polyloop.screen(SOME, "builtin", where="tg > 900", report=tmp_path / "r.html")
    assert "0 passed" in (tmp_path / "r.html").read_text("utf-8")
    with pytest.raises(polyloop.PolyloopError, match=r"name a report \.html"):
        polyloop.screen(SOME, "builtin", report=tmp_path / "r.pdf")
