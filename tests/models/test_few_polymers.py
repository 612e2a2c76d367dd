"""Small tables: one polymer under many conditions, a few families, and the joint posterior."""

import logging

import golden
import numpy as np
import pandas as pd
import pytest

import polyloop
from polyloop import PolyloopError


def sweep(offsets, seed, rows=40):
    """Each polymer at random temperatures, with a noise of 0.1."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"polymer": np.repeat(list(offsets), rows)})
    table["T"] = random.uniform(20, 120, len(table))
    noise = random.normal(0, 0.1, len(table))
    return table.assign(y=table.polymer.map(offsets) - 300 / (table["T"] + 30) + noise)


@pytest.mark.parametrize("offsets", [{"PEO": 0}, {"PEO": 0, "PS": -4, "PMMA": -1}])
def test_few_polymers_get_an_error_and_intervals(offsets, caplog):
    caplog.set_level(logging.INFO)
    model = polyloop.train(sweep(offsets, 0), "y", "gp", feature_column="T")
    assert model.scores["y"]["rmse"] == pytest.approx(0.11, abs=0.03)
    assert "that is for known polymers under new conditions" in caplog.text
    found = polyloop.predict(sweep(offsets, 1, 200), model)
    assert 0.82 < found.y.between(found.y_low, found.y_high).mean() < 0.98
    other = polyloop.predict(["PEO", "PP"], model, conditions={"T": 60})
    assert other.y_in_domain.tolist() == [True, False]
    assert (other.y_high - other.y_low)[1] > 4 * (other.y_high - other.y_low)[0]


@pytest.mark.parametrize("method", ["gp", "lgb-stack"])
def test_few_polymers_are_evaluated_on_held_out_conditions(method, caplog):
    caplog.set_level(logging.INFO)
    table = pd.concat([sweep({"PEO": 0}, 0)] * 2)
    result = polyloop.evaluate(table, "y", method, feature_column="T", n_jobs=1)
    assert "Conditions are held out" in caplog.text
    assert result.summary()["targets"]["y"]["r2"] > 0.7
    assert (result.predictions.groupby("T").split.nunique() == 1).all()
    assert polyloop.PolymerSplit().get_n_splits() == len(
        [*polyloop.PolymerSplit().split(table[["polymer", "T"]])]
    )


def test_conditions_can_be_held_out_of_many_polymers(family):
    table = sweep(dict(zip(family.smiles[:8], range(8), strict=True)), 0, 10)
    how = {"feature_column": "T", "folds": 2, "n_jobs": 1}
    new, known = (
        polyloop.evaluate(table, "y", "gp", split=s, **how) for s in ("random", "conditions")
    )
    assert known.scores.rmse[0] < new.scores.rmse[0] / 3
    with pytest.raises(PolyloopError, match="No polymer is under several conditions"):
        polyloop.evaluate(family, "y", "gp", split="conditions")


def test_a_row_that_lacks_a_condition_is_kept():
    table = sweep({"PEO": 0, "PS": -4}, 0).assign(form=["film", "melt", "", "film"] * 20)
    table["Mw"] = ["1e4", "", "10000-30000", ">1e5", "n/a"] * 16
    model = polyloop.train(table, "y", "gp", feature_column=["T", "Mw", "form"])
    assert (model.provenance["rows"], [each.gaps for each in model.conditions]) == (80, [0, 32, 20])
    found = polyloop.predict(table, model)
    assert found.y_in_domain.all()
    assert np.abs(found.y_pred - found.y).max() < 0.4
    with pytest.raises(PolyloopError, match=r"No usable row .* has a value of 'Mw'"):
        polyloop.train(table.assign(Mw=""), "y", "gp", feature_column="Mw")


def test_a_gap_that_training_hardly_had_is_out_of_the_domain():
    table = sweep({"PEO": 0}, 0)
    table.loc[0, "T"] = np.nan
    found = polyloop.predict(
        table[:2], polyloop.train(table, "y", "gp", feature_column="T"), reasons=True
    )
    assert found.y_reason.tolist() == ["T is not given", ""]


def test_one_stated_length_does_not_cost_the_other_rows(family):
    table = pd.concat([family[:30], pd.DataFrame({"smiles": ["PE~50"], "y": [0]})])
    model = polyloop.train(table, "y", "gp")
    assert model.provenance["rows"] == 31
    assert model.predict(family.smiles[:30]) == pytest.approx(family.y[:30], abs=8)


def test_intervals_from_a_few_families_hold_for_others(family):
    covered = [
        polyloop.evaluate(
            family.sample(45, random_state=seed), "y", "gp", split="cluster", n_jobs=1
        ).scores.coverage[0]
        for seed in range(4)
    ]
    assert 0.84 < np.mean(covered) < 0.98


@pytest.fixture(scope="module")
def process(family):
    return polyloop.train(family[:40], "y", "gp")


def test_the_posterior_is_joint(process, family):
    asked = [family.smiles[0], "*CC(*)CCCCCC", "*C(CCCCCC)C*", "*CC(*)CCCCCCC", "*O[Si](*)(C)C"]
    found = process.posterior(asked)
    assert found.mean == pytest.approx(process.predict(asked), abs=1e-3)
    assert np.linalg.eigvalsh(found.covariance).min() > -1e-6
    spreads = np.sqrt(found.covariance.diagonal())
    alike = found.covariance[1] / spreads / spreads[1]
    assert alike[2] == pytest.approx(1)
    assert alike[3] > 0.8 > abs(alike[4])
    assert spreads[0] ** 2 < found.noise[0] < spreads[4] ** 2


def test_the_posterior_is_about_as_wide_as_the_errors(process, family):
    found = process.posterior(family.smiles[40:])
    scaled = (found.mean - family.y[40:]) / np.sqrt(found.covariance.diagonal() + found.noise)
    assert 0.5 < scaled.std() < 1.5


def test_the_posterior_is_on_the_scale_of_learning_and_takes_conditions(tmp_path):
    table = sweep({"PEO": 0, "PS": -4}, 0).assign(sigma=lambda rows: 10**rows.y)
    polyloop.train(table, "sigma", feature_column="T", epochs=2, n_jobs=1).save(tmp_path / "m")
    model = polyloop.load(tmp_path / "m")
    found = model.posterior(table[:5], "sigma")
    assert found.mean == pytest.approx(np.log10(model.predict(table[:5])), abs=1e-4)
    assert found.noise == pytest.approx(0.01, abs=0.008)


def test_a_model_without_a_posterior_says_so(model):
    with pytest.raises(PolyloopError, match="auto or gp"):
        model.posterior("PS")
    with pytest.raises(PolyloopError, match="train it again"):
        polyloop.load(golden.FOLDER / "5-gp.polyloop").posterior("PS")
