"""The built-in model as the default method's prior. The targets are made from its predictions."""

import logging

import numpy as np
import pandas as pd
import pytest

import polyloop
from polyloop.api.model import core_of
from polyloop.graph.batch import PolymerBatch
from polyloop.models import training

QUICK = {"epochs": 2, "width": 8, "n_jobs": 1}


@pytest.fixture(scope="module")
def table(family):
    """Polymers that it cannot have seen and ones that it may have, with y linear in its Tm."""
    polymers = family.smiles.sample(frac=1, random_state=0).tolist()
    seen = core_of("builtin").may_have_seen(PolymerBatch(map(polyloop.Polymer, polymers)))
    tm = polyloop.predict(polymers, "builtin", n_jobs=1).tm_pred
    return pd.DataFrame({"polymer": polymers, "y": 7 - tm / 10, "seen": seen})


@pytest.fixture(scope="module")
def new(table):
    return table[~table.seen]


@pytest.fixture(scope="module")
def helped(new):
    return polyloop.train(new[:25], "y", **QUICK)


def test_it_knows_that_it_has_seen_common_polymers_in_any_form():
    texts = ["PS", "iPP", "PMMA~50", "*CC(*)[Ge](C)(C)CC[Te]C"]
    seen = core_of("builtin").may_have_seen(PolymerBatch(map(polyloop.Polymer, texts)))
    assert seen.tolist() == [True, True, True, False]


def test_it_helps_a_related_table_whatever_its_unit(new, helped):
    alone, test = polyloop.train(new[:25], "y", from_model="none", **QUICK), new[25:]
    errors = [np.mean((each.predict(test.polymer) - test.y) ** 2) for each in (alone, helped)]
    assert errors[1] < 0.3 * errors[0]
    assert helped.scores["y"]["rmse"] < 0.6 * alone.scores["y"]["rmse"]


def test_it_is_saved_with_the_model(new, helped, run):
    helped.save("model")
    assert polyloop.predict(new, "model").equals(polyloop.predict(new, helped))
    assert "follows its tm most" in run("info", "model")[1]


def test_an_unrelated_target_goes_without_it(new):
    rows = new[:30].assign(noise=np.random.default_rng(0).normal(size=30))
    default, alone = (
        polyloop.train(rows, "noise", from_model=start, **QUICK) for start in (None, "none")
    )
    assert core_of(default).prior is None
    assert default.predict(new.polymer).tolist() == alone.predict(new.polymer).tolist()
    weights = core_of(polyloop.train(rows, ["y", "noise"], **QUICK)).prior.weights
    assert weights[0] > 0.5
    assert weights[1] == 0


def test_one_polymer_in_many_spellings_is_no_evidence():
    rows = {"polymer": ["*CC(*)Cl", "*C(Cl)C*", "*CC(Cl)CC(*)Cl"], "y": [1.0, 2.0, 4.0]}
    assert core_of(polyloop.train(rows, "y", **QUICK)).prior is None


def test_a_large_table_goes_without_it(new, monkeypatch):
    monkeypatch.setattr(training, "MAX_POLYMERS", 20)
    assert core_of(polyloop.train(new[:25], "y", **QUICK)).prior is None


def test_polymers_that_it_has_seen_do_not_flatter_the_stated_error(table):
    default, alone = (
        polyloop.train(table[table.seen][:25], "y", from_model=start, **QUICK)
        for start in (None, "none")
    )
    assert core_of(default).prior.weights[0] > 0.5
    assert default.scores == alone.scores


def test_evaluate_scores_polymers_that_it_has_seen_without_it(table, caplog):
    caplog.set_level(logging.INFO, "polyloop")
    rows = table.groupby("seen").head(25)
    default, alone = (
        polyloop.evaluate(rows, "y", folds=2, from_model=start, **QUICK).predictions
        for start in (None, "none")
    )
    is_same = (default.y_pred == alone.y_pred).to_numpy()
    assert is_same.tolist() == rows.seen.to_numpy()[default.row - 1].tolist()
    assert caplog.text.count("may have seen the polymers of 25 of the rows") == 1


def test_the_command_line_says_how_to_turn_it_off(new, run):
    new[:25].to_csv("data.csv", index=False)
    command = "train", "data.csv", "-t", "y", "--epochs", 2, "--width", 8, "-j", 1, "-o", "model"
    assert "--from none" in run(*command)[2].replace('"', "")
    assert "prior" not in run(*command, "--from", "none")[2]
    assert core_of("model").prior is None


def test_an_estimator_takes_it_only_if_asked(new):
    rows = new[:20]
    plain, asked = (
        polyloop.AutoRegressor(n_jobs=1, **given).fit(rows.polymer, rows.y).model_
        for given in ({}, {"from_model": "builtin"})
    )
    assert (core_of(plain).prior is None, core_of(asked).prior is None) == (True, False)
