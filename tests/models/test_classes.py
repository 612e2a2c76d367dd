"""Targets that are classes, from a table to probabilities, scores and screens."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.model_selection import cross_val_score

import polyloop
from polyloop import PolyloopError, TableError
from polyloop.models.scores import class_scores


@pytest.fixture(scope="module")
def table(family):
    noisy = family.y + np.random.default_rng(1).normal(0, 20, len(family))
    kinds = pd.cut(family.y, [-np.inf, 30, 95, np.inf], labels=["rubber", "leather", "glass"])
    return family.assign(test=np.where(noisy > 60, "Pass", "Fail"), kind=kinds.astype(str))


@pytest.fixture(scope="module")
def model(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("classes") / "model"
    polyloop.train(table[::2], ["kind", "y", "test"], "gp").save(path)
    return polyloop.load(path)


def test_classes_and_numbers_are_learned_side_by_side(model, table):
    found = polyloop.predict(table[1::2], [model, "builtin"])
    assert list(found.filter(regex="^(test|kind)_")) == [
        *("kind_pred", "kind_p_glass", "kind_p_leather", "kind_p_rubber", "kind_in_domain"),
        *("test_pred", "test_p_Fail", "test_p_Pass", "test_in_domain"),
    ]
    assert found.filter(like="kind_p_").sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-5)
    assert (found.kind_pred == found.kind).mean() > 0.75
    assert ((found.test_p_Pass > 0.5) == (found.test_pred == "Pass")).all()
    assert metrics.roc_auc_score(found.test, found.test_p_Pass) > 0.85
    assert np.abs(found.y_pred - found.y).mean() < 6
    assert model.predict("PS").tolist() == [["glass", pytest.approx(130, abs=15), "Pass"]]


def test_a_strange_polymer_is_out_of_the_domain_and_a_bad_row_has_no_class(model):
    found = polyloop.predict(["*O[Si](C)(C)*", "*CC(*)C", "CCO"], model, reasons=True, nearest=1)
    assert found.test_in_domain.tolist() == [False, True, pd.NA]
    assert (found.test_reason[0], found.test_pred[2]) == ("unseen element Si", "")
    assert found.kind_near_1_value[1] == "rubber"


def test_probabilities_hold_on_unseen_rows(family):
    random = np.random.default_rng(0)
    rows = family.sample(700, replace=True, random_state=0)
    chance = 1 / (1 + np.exp((60 - rows.y) / 25))
    rows = rows.assign(ok=(random.random(len(rows)) < chance).astype(int))
    found = polyloop.evaluate(rows, "ok", "gp", folds=3, n_jobs=1).predictions
    assert np.abs(found.ok_p_1 - 1 / (1 + np.exp((60 - found.y) / 25))).mean() < 0.09


def test_noise_gives_the_shares_of_the_classes(family, caplog):
    labels = np.random.default_rng(0).random(100) < 0.25
    model = polyloop.train(family[:100].assign(ok=labels), "ok", "boosting")
    found = polyloop.predict(family.smiles[100:], model)
    assert found.ok_p_True.between(0.08, 0.45).all()
    assert found.ok_pred.dtype == bool


def test_the_scores_are_those_of_scikit_learn():
    random = np.random.default_rng(0)
    given, actual = random.dirichlet([1, 1, 1], 200).round(1) + 0.01, random.integers(3, size=200)
    given /= given.sum(axis=1, keepdims=True)
    found = class_scores(actual.astype(float), given, (0.2, 0.3, 0.5))
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(actual, given, multi_class="ovr"))
    assert found["log_loss"] == pytest.approx(metrics.log_loss(actual, given))
    assert found["accuracy"] == metrics.accuracy_score(actual, given.argmax(axis=1))


def test_evaluate_gives_the_auc_and_a_confusion_table(table, run, tmp_path):
    table.to_csv("data.csv", index=False)
    given = "evaluate", "data.csv", "-t", "test", "y", "--method", "gp", "--folds", 2, "-j", 1
    status, out, _ = run(*given, "--report", "r.html", "--plot", "p.png", "-o", "rows.csv")
    assert status == 0
    assert all(word in out for word in ("AUC", "RMSE", "predicted Pass", "is Fail"))
    assert "Do the probabilities hold?" in (tmp_path / "r.html").read_text()
    scores, rows = json.loads(run(*given, "--json")[1])["targets"]["test"], pd.read_csv("rows.csv")
    assert scores["confusion"] == pd.crosstab(rows.test_actual, rows.test_pred).to_dict("index")


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["pass", "Pass. ", "pass", "FAIL", "", "n/a"], ("FAIL", "pass")),
        (["+", "-", "++", "−", "+", "+-"], ("+", "++", "+-", "-")),
        (["none", "mild", "none", "mild", "#DIV/0!", "mild"], ("mild", "none")),
        (["V-0", "V-1", "V-2", "V-0", "HB", "V-0"], ("HB", "V-0", "V-1", "V-2")),
        ([0, 1, "1", 0.0, None, 1], ("0", "1")),
        ([1, 2, 3, 1, 2, 3], ()),
        (["amorphous", "amorphous", "amorphous", 130, 165, 60], ()),
    ],
)
def test_what_is_taken_for_classes(cells, classes, family):
    rows = {"polymer": list(family.smiles[:6]), "y": cells}
    assert polyloop.train(rows, "y", "gp").targets[0].classes == classes


def test_the_user_may_say_whether_numbers_are_classes(family):
    rows = family[:12].assign(grade=[1, 2, 10] * 4, flag=[0, 1] * 6)
    assert polyloop.train(rows, "grade", "gp", scale="classes").predict("PS")[0] in (1, 2, 10)
    assert not polyloop.train(rows, "flag", "gp", scale="linear").targets[0].classes
    assert not polyloop.GPRegressor().fit(rows.smiles, rows.flag).model_.targets[0].classes
    with pytest.raises(TableError, match="from 2 to 20 classes"):
        polyloop.train(family.assign(word="same"), "word", "gp")


def test_a_class_of_left_out_rows_alone_is_none(table):
    rows = table[:20].assign(kind=["b", "c"] * 9 + ["a"] * 2, smiles=[*table.smiles[:18], "", ""])
    model = polyloop.train(rows, "kind", "gp", polymer_column="smiles")
    assert (model.targets[0].classes, model.targets[0].shares) == (("b", "c"), (0.5, 0.5))
    with pytest.raises(TableError, match="is 'b' in every usable row"):
        polyloop.train(rows, "kind", "gp", where="kind != c")


def test_a_mistyped_class_and_replicates_that_differ_are_named(table, caplog):
    rows = pd.concat([table[:60], table[:1].assign(kind="glas")])
    polyloop.train(rows, "kind", "gp")
    assert "kind is 'glas' in only 1 row, too few to learn. Did you mean 'glass'?" in caplog.text
    assert "Check row 61 " in caplog.text


def test_a_screen_takes_rules_on_classes(model, table):
    library = table.smiles[1::2].tolist()
    every = polyloop.predict(library, model)

    def kept(**how):
        return polyloop.screen(library, model, **how).polymer.tolist()

    assert kept(where="test = pass") == every.polymer[every.test_pred == "Pass"].tolist()
    assert kept(where="kind != glass") == every.polymer[every.kind_pred != "glass"].tolist()
    sure = every.polymer[every.test_p_Pass >= 0.9].tolist()
    assert kept(where="test_p_pass >= 0.9") == kept(where="test=Pass", safe=True) == sure
    best = every.nlargest(3, "kind_p_leather").polymer.tolist()
    assert kept(maximize="kind_p_leather", top=3) == kept(where="kind = leather", top=3) == best
    for wrong in ({"where": "test = passed"}, {"where": "test > 0.5"}, {"maximize": "test"}):
        with pytest.raises(PolyloopError, match="which are Fail, Pass"):
            kept(**wrong)


def test_an_explanation_is_of_one_class(model):
    passes, fails = (polyloop.explain("PS", model, name) for name in ("test", "test_p_Fail"))
    assert passes.value == polyloop.predict("PS", model).test_p_Pass[0]
    assert passes.groups.contribution.tolist() == pytest.approx(
        -fails.groups.contribution, abs=1e-4
    )
    assert passes.summary().startswith("the probability that test is Pass")


def test_a_model_of_classes_can_be_distilled_and_started_from(model, table):
    student = polyloop.distill(model, examples=300, epochs=15, width=32, batch_size=16, n_jobs=1)
    assert (student.predict(table)[:, 0] == table.kind).mean() > 0.6
    assert "estimated accuracy" in student._repr_html_()
    assert polyloop.train(table[:30], "y", "gp", from_model=model).scores["y"]["r2"] > 0.8


def test_the_classifier_follows_scikit_learn(table):
    labels = table.kind.map({"rubber": 10, "leather": -1, "glass": 2})
    fitted = polyloop.GPClassifier().fit(table.smiles[::2], labels[::2])
    assert fitted.classes_.tolist() == [-1, 2, 10]
    assert fitted.score(table.smiles[1::2], labels[1::2]) > 0.75
    how = {"cv": polyloop.PolymerSplit(folds=2), "scoring": "roc_auc"}
    assert cross_val_score(polyloop.GPClassifier(), table.smiles, table.test, **how).min() > 0.8
    with pytest.raises(ValueError, match="continuous"):
        polyloop.GPClassifier().fit(table.smiles, table.y)
