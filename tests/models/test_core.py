"""Training and predicting in memory, with no table."""

from unittest.mock import Mock

import numpy as np
import pytest

import polyloop
from polyloop import Polymer
from polyloop.data.dataset import Dataset, Inputs
from polyloop.data.targets import TargetColumn
from polyloop.graph import cell
from polyloop.graph.batch import PolymerBatch
from polyloop.learners.gp.kernels import GPSettings
from polyloop.learners.learner import TrainOptions
from polyloop.models.predictor import PredictOptions
from polyloop.models.training import Trainer
from polyloop.polymer.notation import reading

UNITS = ["*CC(*)C", "*CC(*)Cl", "*CCO*", "*CC(*)c1ccccc1", "*CC(*)F", "*CC(*)C#N"]


def spy(monkeypatch, module, name):
    monkeypatch.setattr(module, name, found := Mock(wraps=getattr(module, name)))
    return found


def test_the_core_gives_what_a_table_gives(family):
    inputs = Inputs(PolymerBatch(map(Polymer, family.smiles)))
    dataset = Dataset(
        inputs, family[["y"]].to_numpy(), [TargetColumn("y")], [], np.arange(len(inputs))
    )
    result = Trainer("gp", GPSettings(), TrainOptions()).fit(dataset)
    found = result.model.predict(Inputs(PolymerBatch(map(Polymer, UNITS))), PredictOptions())[:, 0]
    frame = polyloop.predict(UNITS, polyloop.train(family, "y", "gp"))
    columns = frame[["y_pred", "y_low", "y_high", "y_in_domain"]].to_numpy(float)
    assert np.array_equal(columns.T, [found.values, found.low, found.high, found.in_domain])
    errors = result.held_out.values[:, 0] - family.y
    assert result.model.scores["y"]["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_the_cell_is_built_once_for_a_training_and_once_for_a_prediction(monkeypatch):
    cell.smallest_cell()
    closed = spy(monkeypatch, cell, "close")
    table = {"polymer": UNITS, "y": range(6)}
    model = polyloop.train(table, "y", from_model="builtin", epochs=1, n_jobs=1)
    assert closed.call_count == 1
    polyloop.predict(UNITS, [model, "builtin"], reasons=True)
    assert closed.call_count == 2


def test_a_polymer_is_not_read_again(model, monkeypatch):
    polymers = list(map(Polymer, UNITS))
    read = spy(monkeypatch, reading, "read_structure")
    model.predict(polymers)
    polyloop.GPRegressor().fit(polymers, range(6)).predict(polymers)
    assert read.call_count == 0
