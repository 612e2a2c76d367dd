import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import polyloop
from polyloop import LearnedDescriptors, MolecularFeatures, MPNNRegressor, PolyloopError

SMALL = {"epochs": 20, "width": 32, "learning_rate": 0.01, "n_jobs": 1}
FOLDS = KFold(2, shuffle=True, random_state=0)


@pytest.mark.parametrize(
    "kind",
    [
        MPNNRegressor,
        polyloop.LGBStackRegressor,
        polyloop.ForestRegressor,
        LearnedDescriptors,
        MolecularFeatures,
    ],
)
def test_scikit_learns_conventions(kind):
    for check in ("no_attributes_set_in_init", "parameters_default_constructible", "set_params"):
        getattr(estimator_checks, f"check_{check}")(kind.__name__, kind())
    assert clone(kind(n_jobs=3)).get_params() == kind(n_jobs=3).get_params()


@pytest.mark.parametrize(
    "steps",
    [
        [MPNNRegressor(**SMALL)],
        [polyloop.LGBStackRegressor()],
        [LearnedDescriptors(**SMALL), RandomForestRegressor(20, random_state=0)],
        [MolecularFeatures("avalon"), Ridge()],
    ],
)
def test_pipelines_cross_validate(steps, made_up):
    scores = cross_val_score(make_pipeline(*steps), made_up.smiles, made_up["Tg (K)"], cv=FOLDS)
    assert scores.min() > 0.6


def test_grid_search(made_up):
    search = GridSearchCV(MPNNRegressor(**SMALL), {"epochs": np.array([1, 20])}, cv=FOLDS)
    assert search.fit(made_up[["smiles"]], made_up.oxygen).best_params_ == {"epochs": 20}


def test_shapes_follow_y_and_a_pickle_predicts_the_same(made_up):
    polymers = list(map(polyloop.Polymer, made_up.smiles))
    for y in (made_up.oxygen.tolist(), made_up[["oxygen"]], made_up.iloc[:, 1:].to_numpy()):
        fitted = MPNNRegressor(epochs=1, width=8).fit(polymers, y)
        assert fitted.predict(polymers).shape == np.shape(y)
    assert (pickle.loads(pickle.dumps(fitted)).predict(["PE"]) == fitted.predict(["PE"])).all()


def test_further_columns_of_x_are_conditions():
    rows = [["PE", heat] for heat in range(20)]
    fitted = MPNNRegressor(**SMALL | {"epochs": 100}).fit(rows, range(20))
    assert fitted.score(rows, range(20)) > 0.9


def test_named_output(made_up):
    learned = LearnedDescriptors(epochs=1, width=4).set_output(transform="pandas")
    assert list(learned.fit_transform(made_up.smiles, made_up.oxygen)) == [
        f"learned_{n}" for n in range(4)
    ]


def test_mistakes_are_errors():
    with pytest.raises(NotFittedError):
        MPNNRegressor().predict(["PE"])
    with pytest.raises(PolyloopError, match=r"row 2 .*only one end"):
        MPNNRegressor().fit(["PE", "*CC", "PP"], [1, 2, 3])
    with pytest.raises(PolyloopError, match="X has 2 rows and y has 3"):
        MPNNRegressor().fit(["PE", "PP"], [1, 2, 3])


def test_a_frames_columns_are_known_by_name():
    X = pd.DataFrame({"smiles": ["PE", "PS", "PP", "PVC"], "a": [1, 2, 3, 4], "b": [4, 1, 3, 2]})
    fitted = polyloop.GPRegressor().fit(X, [1, 2, 3, 5])
    assert fitted.feature_names_in_.tolist() == ["smiles", "a", "b"]
    np.testing.assert_equal(fitted.predict(X), fitted.predict(X.to_numpy()))
    for other in (X.rename(columns={"a": "c"}), X[["smiles", "b", "a"]]):
        with pytest.raises(ValueError, match="feature names in fit were smiles, a, b"):
            fitted.predict(other)
    with pytest.raises(ValueError, match="polymers must come first"):
        fitted.fit(X[["a", "smiles"]], [1, 2, 3, 5])


def test_score_passes_over_gaps(made_up):
    X, y = made_up.smiles[:30], made_up[["Tg (K)", "oxygen"]][:30].copy()
    y.iloc[::3, 0] = y.iloc[1::3, 1] = np.nan
    fitted = polyloop.GPRegressor().fit(X, y)
    predicted = pd.DataFrame(fitted.predict(X), columns=y.columns)
    expected = np.mean([r2_score(y[n].dropna(), predicted[n][y[n].notna()]) for n in y])
    assert fitted.score(X, y) == fitted.score(X, y.iloc[:, ::-1]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "regressor",
    [
        polyloop.AutoRegressor(n_jobs=1),
        polyloop.GPRegressor(),
        polyloop.BoostingRegressor(n_jobs=1),
        MPNNRegressor(**SMALL),
        polyloop.LGBStackRegressor(),
        polyloop.ForestRegressor(),
    ],
    ids=lambda each: each.method,
)
def test_the_heavier_of_two_measurements_wins(regressor, family):
    X, y = family.smiles[:40].tolist(), family.y[:40].to_numpy()
    regressor.fit(X + X, np.r_[y, y + 200], sample_weight=np.repeat([20, 1], 40))
    assert np.mean(regressor.predict(X) - y) == pytest.approx(200 / 21, abs=15)  # unweighted: 100


def test_only_the_weights_ratios_matter_and_a_row_of_none_is_left_out(family):
    X, y = family.smiles[:30], family.y[:30]
    plain = polyloop.GPRegressor().fit(X[:20], y[:20]).predict(X)
    weighted = polyloop.GPRegressor().fit(X, y, sample_weight=np.repeat([7, 7, 0], 10))
    assert weighted.predict(X) == pytest.approx(plain)
    for wrong in ([1] * 29, [-1] + [1] * 29, [np.nan] * 30, [0] * 30):
        with pytest.raises(PolyloopError, match="sample_weight"):
            polyloop.GPRegressor().fit(X, y, sample_weight=wrong)


@pytest.mark.parametrize(
    "options",
    [{}, {"split": "cluster", "folds": 3}, {"split": "extrapolation"}, {"train_size": 0.7}],
    ids=str,
)
def test_polymer_split_gives_the_scores_of_evaluate(options, family):
    rows, kind = family[:60], options.get("split", "random")
    cv = polyloop.PolymerSplit(kind, **{k: v for k, v in options.items() if k != "split"})
    scores = cross_val_score(polyloop.GPRegressor(), rows.smiles, rows.y, cv=cv)
    summary = polyloop.evaluate(rows, "y", "gp", n_jobs=1, **options).summary()
    assert len(scores) == cv.get_n_splits() == summary["splits"]
    assert scores.mean() == pytest.approx(summary["targets"]["y"]["r2"], abs=1e-4)


def test_polymer_split_holds_out_whole_groups_in_a_search(family):
    labs, cv = np.array(list("abc"))[family.index % 3], polyloop.PolymerSplit()
    held_out = [set(labs[test]) for _, test in cv.split(family.smiles, groups=labs)]
    assert sorted(map(sorted, held_out)) == [["a"], ["b"], ["c"]]
    search = GridSearchCV(polyloop.GPRegressor(), {"random_state": [0]}, cv=cv)
    assert search.fit(family.smiles, family.y, groups=labs).n_splits_ == 3
