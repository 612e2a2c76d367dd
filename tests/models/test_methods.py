import numpy as np
import pytest
from lightgbm import LGBMRegressor
from rdkit import Chem
from rdkit.Avalon import pyAvalonTools
from rdkit.Chem import Descriptors
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFE
from spellings_of import same_polymers

import polyloop
from polyloop.learners.baselines import elimination
from polyloop.learners.baselines.lgb_stack import KEEP
from polyloop.learners.learner import TrainingData, TrainOptions
from polyloop.learners.methods import METHODS
from polyloop.learners.trees.boosters import boost
from polyloop.learners.trees.nodes import Nodes
from polyloop.learners.trees.random_forest import RandomForest

TARGETS = ["Tg (K)", "oxygen"]
NETWORKS = ("auto", "mpnn", "mpnn-forest")
AWKWARD = [
    "*O[Sn](CCCC)(CCCC)OC(=O)CCC(*)=O",
    "*CC(*)C(=O)O[Li]",
    "*CC(*)S(=O)(=O)[O-].[Li+]",
    "*=c1ccc(=*)s1",
    "*C([2H])*",
    "*" + "c1ccc(cc1)C(C)(C)c1ccc(cc1)OC(=O)N" * 12 + "C*",
]


@pytest.fixture(scope="module", params=METHODS)
def trained(request, made_up):
    table = made_up[::2].copy()
    table.loc[::10, "oxygen"] = np.nan
    options = (
        {"epochs": 40, "width": 48, "learning_rate": 0.01} if request.param in NETWORKS else {}
    )
    return polyloop.train(table, TARGETS, request.param, n_jobs=1, **options)


@pytest.mark.parametrize("leaves", [2, 63])
@pytest.mark.parametrize("rows", [1, 500])
def test_trees_as_arrays_give_lightgbms_values(rows, leaves):
    random = np.random.default_rng(0)
    old, new = random.integers(-3, 4, (2, 500, 6)).astype(np.float32) / 3
    values, parameters = np.sin(old @ np.arange(6)), {"num_leaves": leaves, "min_data_in_leaf": 2}
    booster = boost(parameters, old[:rows], values[:rows], 0)
    (nodes := Nodes.of_lightgbm(booster.model_to_string())).check(6)
    assert nodes.totals(new)[:, 0] == pytest.approx(booster.predict(new), abs=1e-12)


def test_a_method_learns(trained, made_up):
    unseen = made_up[1::2]
    errors = (trained.predict(unseen.smiles) - unseen[TARGETS]) / unseen[TARGETS].std()
    assert np.sqrt((errors**2).mean()).max() < 0.75


def test_a_saved_model_predicts_the_same(trained, tmp_path):
    trained.save(tmp_path / "model")
    before = polyloop.predict(AWKWARD, trained)
    assert before.notna().all(axis=None)
    assert polyloop.predict(AWKWARD, tmp_path / "model").equals(before)


def test_an_interval_holds_and_widens_for_a_strange_polymer(trained, made_up):
    found = polyloop.predict(made_up[1::2], trained)
    assert found.oxygen.between(found.oxygen_low, found.oxygen_high).mean() > 0.8
    strange = polyloop.predict("*[Ge](*)([Se][Se]I)[Te][As](I)I", trained).iloc[0]
    assert (
        strange.oxygen_high - strange.oxygen_low
        > 1.5 * (found.oxygen_high - found.oxygen_low).median()
    )
    assert not strange.oxygen_in_domain


def test_spelling_does_not_matter_by_default(trained):
    scales = [target.scale for target in trained.targets]
    groups = same_polymers()
    groups["poly(L-lactic acid)"] += groups.pop("poly(D-lactic acid)")
    for spellings in groups.values():
        assert (np.ptp(trained.predict(spellings), axis=0) / scales).max() <= 1e-5


def test_a_method_that_cannot_take_a_polymer_says_so_by_name(trained):
    errors = polyloop.predict(["30% PS + 70% PE", "PIM-1", "alternating: PE + PP"], trained).error
    if trained.method not in ("forest", "lgb-stack"):
        assert not any(errors)
    else:
        assert errors.str.startswith(trained.method).tolist() == [True, True, False]
        assert "cannot take a copolymer" in errors[0]
        assert "cannot take a ladder polymer" in errors[1]


@pytest.mark.parametrize("method", METHODS)
def test_two_rows_of_one_polymer_are_enough(method):
    model = polyloop.train({"smiles": ["*C*", "*CC*"], "y": [3, 3]}, "y", method, n_jobs=1)
    assert model.predict("*CCC*") == pytest.approx([3], abs=0.05)


def test_as_written_features_are_rdkits_own():
    def features(name, text):
        frame = polyloop.featurize(text, features=name, representation="as-written")
        return frame.iloc[0, 1:-1].astype(float)

    mol = Chem.MolFromSmiles("*CC(*)c1ccccc1")
    expected = {
        "avalon": pyAvalonTools.GetAvalonFP(mol, 4096),
        "avalon-count": pyAvalonTools.GetAvalonCountFP(mol, 4096).ToList(),
        "layered": Chem.LayeredFingerprint(mol, fpSize=4096),
        "rdkit": Chem.RDKFingerprint(mol, fpSize=4096),
    }
    for name, vector in expected.items():
        assert features(name, "PS").tolist() == list(vector)
    ethanol = Descriptors.CalcMolDescriptors(Chem.MolFromSmiles("CCO"))
    assert features("descriptors", "*CCO*").to_dict() == pytest.approx(ethanol, nan_ok=True)


def test_the_stack_keeps_the_papers_numbers_of_bits_and_the_forest_no_constant(made_up):
    (tower,) = polyloop.train(made_up, "oxygen", "lgb-stack")._core.learner.towers
    assert all(0 < len(level.bits) <= KEEP[kind] for kind, level in tower.first.items())
    assert len(tower.first["rdkit"].bits) == 512
    names = polyloop.train(made_up[:30], "oxygen", "forest")._core.learner.names
    assert "MolWt" in names
    assert "fr_azide" not in names


def test_elimination_keeps_what_scikit_learn_keeps(monkeypatch):
    monkeypatch.setattr(elimination, "STEP", 10)
    random = np.random.default_rng(0)
    features = random.integers(0, 2, (400, 80))
    features[:, 30:] *= random.random((400, 50)) < 0.02  # too rare to split on
    values = features[:, :10] @ np.arange(5, 15) + random.normal(0, 0.1, 400)
    plain = RFE(LGBMRegressor(verbose=-1, n_jobs=1), n_features_to_select=10, step=10)
    expected = plain.fit(features, values).get_support(indices=True)
    assert elimination.eliminate(features, values, 10, 0).tolist() == expected.tolist()


def test_trees_as_arrays_predict_as_scikit_learns():
    random = np.random.default_rng(0)
    features, values = random.normal(size=(700, 5)), random.normal(size=(700, 1))
    forest = RandomForestRegressor(500, random_state=0).fit(features[:60], values[:60, 0])
    data = TrainingData(features[:60], np.empty((60, 0)), values[:60])
    trees = RandomForest.fit(data, TrainOptions(n_jobs=1))
    assert np.allclose(trees.predict(features)[:, 0], forest.predict(features), atol=1e-6)


def test_the_weightiest_learned_descriptors_recover_a_known_cause(model, made_up):
    ranked = polyloop.rank_descriptors(made_up, model, top=3, n_jobs=1)
    assert ranked.weight.abs().is_monotonic_decreasing
    assert {"FractionCSP3", "NumAromaticRings", "fr_benzene", "SMR_VSA7", "VSA_EState6"} & set(
        ranked.descriptor
    )
