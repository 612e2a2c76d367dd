import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from spellings_of import oligomer

import polyloop
from polyloop import PolyloopError, Polymer
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.cell import build_cell
from polyloop.learners.mpnn import devices, training
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.learners.mpnn.network import NUMPY, gradients_of, outputs_of, states_of, weight_shapes
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.mpnn.torch_backend import torch_backend

ENCODING = NetworkSettings().encoding
UNITS = [
    *("*C*", "*CC*", "*C=C*", "*CCO*", "*CC(*)c1ccccc1", "*OCCOC(=O)c1ccc(C(*)=O)cc1"),
    *("*CC(*)C(=O)[O-].[Na+]", r"*C/C=C\C*", "*c1ccc(*)s1", "*N=P(*)(Cl)Cl"),
]


def graphs(texts, depth):
    return GraphBatch.of(PolymerBatch(map(Polymer, texts)), "periodic", depth, ENCODING)


def closed_trimer(smiles):
    """The paper's graph, joined by RDKit, as features of atoms and of directed bonds."""
    cell, (mol, _) = build_cell([Polymer(smiles).chain]), oligomer(smiles, 3, closed=True)
    size = len(cell.element)
    atoms = np.tile(ENCODING.atoms(cell, np.arange(size)).astype(float), (3, 1))
    features = ENCODING.edges(cell, np.arange(len(cell.order))).astype(float)
    is_wrap = np.arange(len(features)) >= len(features) - 2
    edge = {key: n for n, key in enumerate(zip(cell.source, cell.target, is_wrap, strict=True))}
    bonds = {}
    for bond in mol.GetBonds():
        ends = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        for u, v in (ends, ends[::-1]):
            bonds[u, v] = torch.tensor(features[edge[u % size, v % size, u // size != v // size]])
    assert len(bonds) == 3 * len(features)
    return torch.tensor(atoms), bonds


def plain_network(weights, smiles, depth):
    """A state for every directed bond and a loop over its neighbours; nothing is shared."""
    atoms, bonds = closed_trimer(smiles)
    zero = torch.zeros(len(weights["edge_message"]), dtype=torch.float64)
    start = {pair: features @ weights["edge_input"] for pair, features in bonds.items()}
    state = {pair: value.relu() for pair, value in start.items()}
    for _ in range(depth - 1):
        heard = {
            (u, v): sum((h for (k, to), h in state.items() if to == u and k != v), zero)
            for u, v in bonds
        }
        state = {
            pair: (start[pair] + heard[pair] @ weights["edge_message"]).relu() for pair in bonds
        }
    heard = torch.stack(
        [sum((h for (_, to), h in state.items() if to == v), zero) for v in range(len(atoms))]
    )
    hidden = (atoms @ weights["atom_input"] + heard @ weights["atom_message"]).relu().mean(0)
    for layer in range(2):
        hidden = (hidden @ weights[f"hidden_{layer}"] + weights[f"hidden_{layer}_bias"]).relu()
    return hidden @ weights["output"] + weights["output_bias"]


def random_weights():
    random = np.random.default_rng(0)
    shapes = weight_shapes(NetworkSettings(width=16), 0, 2)
    return {
        n: torch.tensor(random.normal(0, 0.3, s), requires_grad=True) for n, s in shapes.items()
    }


@pytest.mark.parametrize("backend", [NUMPY, torch_backend("cpu")], ids=["numpy", "torch"])
@pytest.mark.parametrize("depth", [1, 3, 5])
def test_outputs_and_gradients_are_those_of_a_plain_network_on_the_closed_trimer(depth, backend):
    weights, rows = random_weights(), np.array([7, 0, 1, 2, 3, 4, 5, 6, 8, 9, 4])
    plain = torch.stack([plain_network(weights, UNITS[row], depth) for row in rows])
    wanted = torch.autograd.grad(plain.square().sum(), [*weights.values()], materialize_grads=True)

    batch = graphs([*UNITS, "PMMA", "Kapton"], depth)[rows]
    batch = replace(batch, edges=batch.edges.astype(float), atoms=batch.atoms.astype(float))
    own = {name: backend.to_device(each.detach().numpy()) for name, each in weights.items()}
    states = list(states_of(own, batch, np.empty((len(rows), 0)), backend))
    outputs = outputs_of(own, states[-1])
    assert np.allclose(backend.to_numpy(outputs), plain.detach(), rtol=1e-6, atol=1e-6)
    found = gradients_of(own, batch, states, 2 * outputs, backend)
    for name, gradient in zip(weights, wanted, strict=True):
        assert np.allclose(backend.to_numpy(found[name]), gradient, rtol=1e-5, atol=1e-5), name


def test_adam_takes_the_steps_of_pytorchs():
    random = np.random.default_rng(0)
    start = {"a": random.normal(size=(3, 4)), "b": random.normal(size=5)}
    theirs = {name: torch.tensor(each) for name, each in start.items()}
    ours, optimiser = training._Adam(start, NUMPY), torch.optim.Adam(theirs.values(), lr=0.01)
    for _ in range(120):
        gradients = {name: random.normal(size=each.shape) * 1e-6 for name, each in start.items()}
        for name, each in theirs.items():
            each.grad = torch.tensor(gradients[name])
        ours.step(gradients, 0.01)
        optimiser.step()
    assert all(np.allclose(ours.weights[name], each, atol=1e-12) for name, each in theirs.items())


def test_pytorch_trains_as_numpy_does(made_up, monkeypatch):
    def predictions():
        return polyloop.train(made_up, "oxygen", "mpnn", epochs=2, width=32).predict(UNITS)

    by_numpy = predictions()
    monkeypatch.setattr(training, "backend_for", lambda device: torch_backend("cpu"))
    assert np.allclose(predictions(), by_numpy, atol=1e-4)


def test_every_tensor_follows_the_weights_to_their_device():
    backend, batch = torch_backend("meta"), graphs(["PET"], 3)
    start = {name: each.detach().float().numpy() for name, each in random_weights().items()}
    weights = (optimiser := training._Adam(start, backend)).weights
    states = list(states_of(weights, batch, np.empty((1, 0), np.float32), backend))
    gradients = gradients_of(weights, batch, states, outputs_of(weights, states[-1]), backend)
    optimiser.step(gradients, 0.01)
    assert {each.device.type for each in gradients.values()} == {"meta"}


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_cuda_agrees_with_the_cpu_and_repeats(made_up):
    first, again, cpu = (
        polyloop.train(made_up, "oxygen", epochs=2, device=device).predict(UNITS)
        for device in ("cuda", "cuda", "cpu")
    )
    assert (first == again).all()
    assert np.allclose(first, cpu, atol=1e-3)


def test_cuda_is_chosen_where_there_is_one(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(devices.shutil, "which", lambda program: program)
    assert devices.backend_for("auto").to_device.keywords == {"device": "cuda"}
    with pytest.raises(PolyloopError, match="no CUDA device 'cuda:1'"):
        devices.backend_for("cuda:1")
    with pytest.raises(PolyloopError, match="no device 'gpu'"):
        devices.backend_for("gpu")
    monkeypatch.setitem(sys.modules, "torch", None)
    assert devices.backend_for("auto") is NUMPY
    with pytest.raises(PolyloopError, match="pip install torch"):
        devices.backend_for("cuda")


def test_a_prediction_does_not_depend_on_its_batch(model, made_up):
    texts = [*made_up.smiles, "PIM-1", "30% PS + 70% PAN"]
    alone = [model.predict(text)[0] for text in texts]
    assert np.abs(model.predict(texts) - alone).max() <= 1e-5 * model.targets[0].scale


def test_training_is_repeatable_and_follows_its_seed(made_up):
    first, again, other = (
        polyloop.train(made_up, "oxygen", epochs=2, seed=seed).predict(UNITS) for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_targets_with_gaps_train_together(made_up):
    table = made_up.copy()
    table.loc[::3, "Tg (K)"] = table.loc[1::3, "oxygen"] = np.nan
    names = ["Tg (K)", "oxygen"]
    model = polyloop.train(table, names, "mpnn", epochs=60, width=64, learning_rate=0.005, n_jobs=1)
    errors = (model.predict(table.smiles) - made_up[names]) / made_up[names].std()
    assert np.sqrt((errors**2).mean()).max() < 0.3


def test_open_graphs_have_the_faults_that_the_paper_describes(made_up):
    def spread(representation, *texts):
        options = {"epochs": 1, "width": 32, "representation": representation}
        return np.ptp(polyloop.train(made_up, "Tg (K)", "mpnn", **options).predict(texts))

    assert spread("monomer", "*CCO*", "*CC(*)O", "*C(C)O*") < 1e-4
    for representation in ("dimer", "trimer"):
        assert spread(representation, "*CCO*", "*CC(*)O") > 1e-2
        assert spread(representation, "*CCO*", "*COC*") > 1e-2
