import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

import polyloop
from polyloop import PolyloopError

TINY = {"epochs": 2, "width": 16, "n_jobs": 1}


@pytest.fixture(scope="module")
def twice(made_up):
    """Each polymer in two spellings."""
    other = made_up.assign(smiles=[polyloop.Polymer(text).canonical for text in made_up.smiles])
    return pd.concat([made_up, other]).rename_axis("which").reset_index()


@pytest.mark.parametrize("options", [{"folds": 3}, {"train_size": 0.7, "repeats": 2}])
def test_all_spellings_of_a_polymer_are_held_out_together(options, twice):
    rows = polyloop.evaluate(twice, "oxygen", **options, **TINY).predictions
    assert set(rows.groupby(["split", "which"]).size()) == {2}


def test_scores_are_scikit_learns_averaged_over_the_folds(made_up):
    result = polyloop.evaluate(
        made_up.assign(part=made_up.index % 3), "oxygen", fold_column="part", **TINY
    )
    rows, scores = result.predictions, result.summary()["targets"]["oxygen"]
    assert rows.smiles.tolist() == made_up.smiles.tolist()
    assert (rows.split == rows.part.astype(str)).all()
    assert scores["n"] == len(made_up)
    for name, score in {
        "rmse": root_mean_squared_error,
        "mae": mean_absolute_error,
        "r2": r2_score,
    }.items():
        expected = [score(fold.oxygen, fold.oxygen_pred) for _, fold in rows.groupby("split")]
        assert scores[name] == pytest.approx(np.mean(expected))


@pytest.mark.parametrize("method", ["mpnn", "mpnn-forest", "lgb-stack", "forest"])
def test_test_values_have_no_say_in_their_predictions(method, made_up):
    table = made_up[::3].assign(fold=lambda rows: np.where(rows.index % 4 == 0, "test", ""))
    changed = table.assign(oxygen=table.oxygen + 100 * (table.fold == "test"))
    options = TINY if "mpnn" in method else {}
    first, second = (
        polyloop.evaluate(rows, "oxygen", method, fold_column="fold", **options).predictions
        for rows in (table, changed)
    )
    assert first.oxygen_pred.tolist() == second.oxygen_pred.tolist()


def test_scores_do_not_depend_on_the_number_of_jobs(made_up):
    one, two = (polyloop.evaluate(made_up, "oxygen", folds=2, epochs=2, n_jobs=n) for n in (1, 2))
    assert one.summary() == two.summary()


def test_methods_meet_the_same_splits_on_a_learning_curve(made_up, tmp_path):
    options = {"train_size": [0.8, 0.1], "repeats": 2, **TINY}
    result = polyloop.evaluate(made_up, "Tg (K)", ["lgb-stack", "mpnn"], **options)
    tests = [
        [t.split.test.tolist() for t in result.trials if t.method == m] for m in result.methods
    ]
    assert tests[0] == tests[1]
    identities = result.data.dataset.polymers.identities
    shares = [len(set(identities[test])) / len(set(identities)) for test in tests[0]]
    assert shares == pytest.approx([0.9, 0.9, 0.2, 0.2], abs=0.005)
    small, large = result.summary()["methods"]["lgb-stack"]["learning_curve"]
    assert large["targets"]["Tg (K)"]["rmse"] < small["targets"]["Tg (K)"]["rmse"]
    result.plot(tmp_path / "curve.png")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "Cannot make 1 folds"),
        ({"folds": 500}, "Cannot make 500 folds"),
        ({"train_size": 80}, "between 0 and 1"),
        ({"folds": 3, "repeats": 2}, "Choose one"),
        ({"method": "forrest"}, "Did you mean 'forest'"),
        ({"method": "forest", "epochs": 3}, "`epochs` is no option of forest"),
        ({"method": "mpnn", "epochs": 0}, "`epochs` must be a whole number from 1"),
        ({"representation": "as-written"}, "periodic, trimer, dimer, monomer"),
        ({"feature_column": "oxygen"}, "both a target and a feature"),
    ],
)
def test_a_bad_option_names_its_remedy(options, message, made_up):
    with pytest.raises(PolyloopError, match=message):
        polyloop.evaluate(made_up, "oxygen", **options)
