from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import polyloop
from polyloop.data.conditions import ColumnKind
from polyloop.graph.batch import PolymerBatch
from polyloop.learners import ensemble, member_weights
from polyloop.learners.gp import learner as gp
from polyloop.learners.gp.kernels import KERNELS, kernels, own_kernels
from polyloop.learners.gp.likelihood import maximise, unwarped, warped
from polyloop.models.storage.model_file import save_model


@pytest.fixture(scope="module")
def auto(family):
    return polyloop.train(family[::2], "y", epochs=10, width=32, n_jobs=1)


def test_auto_is_the_default_and_its_weights_add_up(auto):
    assert auto.method == "auto"
    assert len(auto._core.learner.networks) == 5
    assert auto._core.learner.weights.min() >= 0
    assert auto._core.learner.weights.sum(axis=2) == pytest.approx(1)


def test_a_prediction_is_continuous_in_the_composition(auto):
    shares = [0, 1e-6, *np.linspace(0.01, 0.99, 99), 1 - 1e-6, 1]
    found = auto.predict([f"{x:.6f} PS + {1 - x:.6f} PVC" for x in shares])
    steps = np.abs(np.diff(found)) / np.ptp(found)
    assert steps.max() < 0.05
    assert max(steps[0], steps[-1]) < 1e-4


def test_a_model_that_was_saved_without_networks_opens_and_predicts(auto, family, tmp_path):
    learner = auto._core.learner
    bare = replace(learner, networks=[], weights=learner.weights[..., :2])
    save_model(replace(auto._core, learner=bare), tmp_path / "model")
    model = polyloop.load(tmp_path / "model")
    assert np.abs(model.predict(family.smiles) - family.y).mean() < 0.2 * family.y.std()
    with pytest.raises(polyloop.PolyloopError, match="has none"):
        model.featurize("PS")


def test_a_poor_member_gets_little_weight():
    random = np.random.default_rng(0)
    values = random.normal(size=2_000)
    held_out = values[:, None] + random.normal(size=(2_000, 3)) * [1, 0.1, 0.1]
    found = member_weights._weigh(held_out, values, np.array([0.5, 0.2, 0.3]), 0 * values, 1)
    assert found == pytest.approx([0, 0.5, 0.5], abs=0.06)


def test_the_networks_of_a_large_table_go_by_the_graphs_alone(family, auto, monkeypatch):
    monkeypatch.setattr(ensemble, "_GROWS_FROM", 10)
    monkeypatch.setattr(ensemble, "_GROWS_TO", 50)
    large = polyloop.train(family[::2], "y", epochs=10, width=32, batch_size=16, n_jobs=1)
    assert auto._core.learner.networks[0].weights["hidden_0"][32:].any()
    assert not any(each.weights["hidden_0"][32:].any() for each in large._core.learner.networks)
    assert np.abs(large.predict(family.smiles) - family.y)[1::2].mean() < 0.25 * family.y.std()
    both = (each._core.learner.settings for each in (auto, large))
    assert [(each.depth, each.hidden_layers) for each in both] == [(3, 2), (4, 1)]


def test_the_graphs_are_as_deep_as_the_networks_that_they_train(family, monkeypatch):
    monkeypatch.setattr(ensemble, "_GROWS_FROM", 10)
    monkeypatch.setattr(ensemble, "_GROWS_TO", 50)
    for rows, given, depth in ((12, 0, 3), (60, 0, 4), (60, 2, 2)):
        settings = ensemble.EnsembleSettings(depth=given)
        graphs = settings.inputs(PolymerBatch(map(polyloop.Polymer, family.smiles[:rows]))).graphs
        assert len(graphs.layers) == settings.for_table(rows, rows).depth == depth


def test_a_network_keeps_the_scale_that_its_conditions_were_learned_on(auto):
    network, settings = auto._core.learner.networks[0], auto._core.learner.settings
    graphs = settings.inputs(PolymerBatch(map(polyloop.Polymer, ["PS", "PET"]))).graphs
    conditions, factors = np.random.default_rng(0).random((2, 2, len(settings.columns)))
    found = network.with_conditions_times(factors[0]).predict(graphs, conditions)
    assert found == pytest.approx(network.predict(graphs, conditions * factors[0]), abs=1e-5)


def test_a_full_target_helps_a_sparse_one(family):
    table = family.assign(z=family.y.where(family.index % 15 == 0) * 2 + 5)
    train, test = table[table.index % 5 != 1], family[family.index % 5 == 1]

    def error(targets):
        model = polyloop.train(train, targets, epochs=10, width=32, n_jobs=1)
        found = model.predict(test.smiles).reshape(len(test), -1)[:, 0]
        return np.sqrt(np.mean((found - (test.y * 2 + 5)) ** 2))

    assert error(["z", "y"]) < 0.75 * error(["z"])


def test_the_kernels_are_positive_and_know_their_diagonals(auto):
    points = auto._core.learner.process.basis
    kinds = [*ColumnKind] * 2
    points = replace(points, conditions=points.dense[:, : len(kinds)], kinds=kinds)
    found = kernels(KERNELS, points, points)
    assert np.linalg.eigvalsh(found).min() > -1e-6
    assert np.einsum("kii->ki", found) == pytest.approx(own_kernels(KERNELS, points))


def test_the_likelihood_finds_the_kernel_the_noise_and_the_warp():
    random = np.random.default_rng(1)
    places = random.uniform(-3, 3, (2, 400))
    bank = np.exp(-((places[:, :, None] - places[:, None]) ** 2) * 4)
    latent = multivariate_normal(cov=bank[0] + 0.04 * np.eye(400)).rvs(random_state=0)
    values = unwarped(latent, np.array(0.25))
    assert warped(values, 0.25) == pytest.approx(latent)
    (first, second, noise), warp = maximise(
        bank, values, np.ones(400), (values.min(), values.max())
    )
    assert first > 30 * second
    assert noise == pytest.approx(0.04, rel=0.3)
    assert warp == pytest.approx(0.25, abs=0.08)


def test_the_process_keeps_a_bounded_number_of_rows(family, monkeypatch):
    monkeypatch.setattr(gp, "MAX_ROWS", 80)
    model = polyloop.train(family, "y", "gp")
    assert len(model._core.learner.basis) == 80
    assert model.scores["y"]["n"] == len(family)
    assert model.scores["y"]["r2"] > 0.7
