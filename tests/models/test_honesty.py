"""Intervals, the domain, the estimate of the error, and rows that look wrong."""

import logging

import numpy as np
import pandas as pd
import pytest

import polyloop
from polyloop.learners.learner import Estimate
from polyloop.uncertainty.intervals import Intervals

STRANGE = ["*O[Si](C)(C)*", "*N=P(*)(Oc1ccccc1)Oc1ccccc1", "*CC(*)N=[N+]=[N-]"]


@pytest.fixture(scope="module")
def gp(family):
    return polyloop.train(family[::2], "y", "gp")


@pytest.mark.parametrize("confidence", [0.5, 0.9, 0.99])
def test_intervals_cover_where_errors_are_large_and_where_they_are_small(confidence):
    random = np.random.default_rng(0)
    doubts, novelty = random.exponential(size=(12_000, 1, 1)), np.zeros((12_000, 1))
    errors = random.normal(size=(12_000, 1)) * np.sqrt(0.01 + doubts[:, 0])
    fitted = Intervals.fit(
        Estimate(novelty, doubts)[:4_000],
        novelty[:4_000],
        errors[:4_000],
        np.full(4_000, True),
        [1],
    )
    scales = fitted.scales(Estimate(novelty, doubts), novelty)
    covered = np.abs(errors) <= fitted.half_widths(scales, confidence)
    for rows in (doubts[4_000:, 0] < 0.3, doubts[4_000:, 0] > 1.5):
        assert covered[4_000:][rows].mean() == pytest.approx(confidence, abs=0.04)


def test_intervals_cover_unseen_rows_and_follow_the_confidence(gp, family):
    unseen = family[1::2]
    narrow, usual, wide = (polyloop.predict(unseen, gp, confidence=c) for c in (0.5, 0.9, 99))
    assert 0.82 < usual.y.between(usual.y_low, usual.y_high).mean() < 0.98
    assert (wide.y_low < usual.y_low).all()
    assert (usual.y_low < narrow.y_low).all()
    assert usual.y_in_domain.mean() > 0.8
    with pytest.raises(polyloop.PolyloopError, match=r"from 0\.01 to 0\.999"):
        polyloop.predict("PS", gp, confidence=1)


def test_an_unlike_polymer_is_marked_with_a_reason(gp):
    found = polyloop.predict([*STRANGE, "*CC(*)C", "CCO"], gp, reasons=True)
    assert found.y_in_domain.tolist() == [False, False, False, True, pd.NA]
    assert found.y_reason[0] == "unseen element Si"
    assert found.y_reason[2].startswith(
        "unseen group (N bonded only to =N; N bonded only to two =N"
    )
    assert found.y_reason[3] == found.y_reason[4] == ""


def test_known_groups_in_a_new_order_are_out_by_distance():
    table = {"polymer": [f"*{'C' * n}O*" for n in range(5, 30)], "y": range(25)}
    found = polyloop.predict("*CCO*", polyloop.train(table, "y", "gp"), reasons=True)
    assert found.y_reason[0].startswith("it is distant from the training polymers")


def test_each_target_has_its_own_domain(family):
    table = family.assign(z=family.y.mask(family.smiles.str.contains("Cl")))
    found = polyloop.predict("PVC", polyloop.train(table, ["y", "z"], "gp"), reasons=True)
    assert (found.y_in_domain[0], found.z_reason[0]) == (True, "unseen element Cl")


def test_a_condition_beyond_training_is_out_of_the_domain(family):
    table = family[::3].assign(T=lambda rows: 300 + rows.index % 50)
    model = polyloop.train(table, "y", "gp", feature_column="T")
    found = polyloop.predict(
        {"polymer": [table.smiles[0]] * 2, "T": [320, 500]}, model, reasons=True
    )
    assert found.y_reason.tolist() == ["", "T is outside 300 to 349"]
    widths = found.y_high - found.y_low
    assert widths[1] > 2 * widths[0]


def test_the_nearest_polymers_come_with_their_values(gp, family):
    found = polyloop.predict(polyloop.Polymer(family.smiles[20]).canonical, gp, nearest=2).iloc[0]
    assert (found.y_near_1, found.y_near_1_value) == (family.smiles[20], family.y[20])
    assert found.y_near_1_similarity == 1 > found.y_near_2_similarity > 0.3


def test_only_a_model_that_says_so_holds_structures(family, run):
    family[::8].to_csv("data.csv", index=False)
    train = "train", "data.csv", "-t", "y", "-o", "m", "--method"
    for options in (["gp"], ["boosting", "--keep-structures"]):
        assert "m holds training structures" in run(*train, *options)[2]
        assert "holds training structures" in run("info", "m")[1]
        assert run("predict", "PS", "-m", "m", "--nearest", 1)[0] == 0
    assert "structures" not in run(*train, "boosting")[2]
    assert "y_in_domain" in run("predict", "PS", "-m", "m")[1]
    assert "--keep-structures" in run("predict", "PS", "-m", "m", "--nearest", 1)[2]


def test_the_estimate_of_the_error_is_honest(gp, family, caplog):
    actual = np.sqrt(np.mean((gp.predict(family.smiles[1::2]) - family.y[1::2]) ** 2))
    assert gp.scores["y"]["rmse"] == pytest.approx(actual, rel=0.4)
    noise = np.random.default_rng(0).normal(size=60)
    table = {"polymer": [*family.smiles[:60]] * 3, "y": [*noise] * 3}
    with caplog.at_level(logging.INFO):
        scores = polyloop.train(table, "y", "boosting").scores["y"]
    assert scores["rmse"] > scores["baseline_rmse"]
    assert "for predicting the mean; the model is no better than that" in caplog.text


@pytest.mark.parametrize("method", ["gp", "boosting"])
def test_rows_that_look_wrong_are_named(method, family, caplog):
    polyloop.train(family, "y", method)
    assert "Check" not in caplog.text
    table = pd.concat([family, family[30:31], family[40:41]], ignore_index=True)
    table.loc[7, "y"] += 273.15
    table.loc[len(family), "y"] += 60
    polyloop.train(table, "y", method)
    first, second = (line for line in caplog.messages if line.startswith("Check"))
    assert first.startswith(f"Check row {len(family) + 1} ")
    assert "the same polymer has" in first
    assert second.startswith("Check row 8 ")
    assert "kelvin among °C?" in second
