"""Choosing which properties are predicted."""

import pandas as pd
import pytest

import polyloop

POLYMERS = ["PS", "no polymer", "70% PS + 30% PAN"]


def test_chosen_targets_come_in_their_order_with_their_usual_values(model):
    models = ["builtin", model, "builtin"]
    every = polyloop.predict(POLYMERS, models, reasons=True)
    some = polyloop.predict(POLYMERS, models, reasons=True, target=["Density_2", "tg", "Tg (K)"])
    assert list(some.filter(like="_pred")) == ["density_2_pred", "tg_pred", "Tg (K)_pred"]
    pd.testing.assert_frame_equal(some, every[some.columns])


def test_a_model_that_is_not_asked_needs_no_conditions(family):
    table = family[:30].assign(Mn=range(30), test=["pass", "fail"] * 15)
    lab = polyloop.train(table, ["y", "test"], "gp", feature_column="Mn")
    assert polyloop.predict("PS", [lab, "builtin"], target="tg").error[0] == ""
    every = polyloop.predict(POLYMERS, lab, conditions={"Mn": 3})
    for target in ("y", "test"):
        some = polyloop.predict(POLYMERS, lab, conditions={"Mn": 3}, target=target)
        pd.testing.assert_frame_equal(some, every.filter(regex=f"^(polymer|{target}_|error)"))


def test_the_command_takes_targets_and_names_an_unknown_one(run):
    header = run("predict", "PS", "--target", "density", "tg", "density")[1].splitlines()[0]
    assert [title for title in header.split(",") if "_pred" in title] == ["density_pred", "tg_pred"]
    with pytest.raises(polyloop.PolyloopError, match="Did you mean 'density'"):
        polyloop.predict("PS", target="densty")
