"""A release that adds features and kernels opens the files of those before it."""

import json
import zipfile

import golden
import numpy as np
import pytest

import polyloop
from polyloop.features.periodic import intensive, table
from polyloop.learners.gp import kernels
from polyloop.learners.mpnn import encoding
from polyloop.learners.trees import boosting
from polyloop.models.storage import features

ROWS = {"polymer": ["PE", "PP", "PS", "PVC", "PET", "PDMS"], "y": [195, 263, 373, 354, 345, 150]}
OLD = sorted(golden.FOLDER.glob("*.polyloop"))


@pytest.fixture
def later_release(monkeypatch):
    """Put one more of each kind of feature before the others. Returns a function that undoes it."""
    describe = intensive.describe

    def with_one_more(cell):
        return {
            "heaviness": np.bincount(cell.polymer, cell.share * cell.element**2),
            **describe(cell),
        }

    def undo():
        monkeypatch.undo()
        table.descriptor_names.cache_clear()

    monkeypatch.setattr(intensive, "describe", with_one_more)
    monkeypatch.setattr(kernels, "KERNELS", ("spacing*homo", *kernels.KERNELS))
    monkeypatch.setattr(boosting, "COLUMNS", {"fine": 20, **boosting.COLUMNS})
    monkeypatch.setitem(encoding.ATOM_FEATURES, "number", lambda cell, at: cell.element[at])
    monkeypatch.setitem(encoding.BOND_FEATURES, "weight", lambda cell, at: cell.weight[at])
    table.descriptor_names.cache_clear()
    yield undo
    undo()


@pytest.mark.parametrize("path", OLD, ids=lambda path: path.stem)
def test_an_old_file_answers_as_it_did(path, later_release):
    golden.check(path)


def test_a_new_model_takes_the_new_features_and_an_earlier_release_says_so(later_release, tmp_path):
    model = polyloop.train(ROWS, "y", epochs=1, n_jobs=1)
    model.save(path := tmp_path / "new.polyloop")
    record = json.loads(zipfile.ZipFile(path).read("manifest.json"))["features"]
    names = {name for each in record.values() for name in each["names"]}
    assert {"heaviness", "spacing*homo", "number", "weight"} <= names
    assert polyloop.load(path).predict("PMMA") == model.predict("PMMA")
    later_release()
    with pytest.raises(polyloop.ModelFileError, match=r"newer polyloop: it has '.*' among its"):
        polyloop.load(path)


def test_another_version_of_a_feature_is_never_used_in_silence(model_path, monkeypatch):
    monkeypatch.setitem(features.VERSIONS, "atom_features", 0)
    with pytest.raises(polyloop.ModelFileError, match="version 1 of its atom_features"):
        polyloop.load(model_path)
