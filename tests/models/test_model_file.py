import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import polyloop
from polyloop import ModelFileError

KEPT = Path(__file__).parent / "saved"


def rewritten(source, path, change):
    with zipfile.ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return path


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(format_version=99), "newer polyloop.*Upgrade"),
        (lambda manifest, _: manifest.update(method="oracle"), "newer polyloop"),
        (lambda manifest, _: manifest.update(format="other"), "not a polyloop model"),
        (lambda manifest, _: manifest.pop("targets"), "lacks 'targets'"),
        (lambda manifest, _: manifest["targets"][0].update(scale="wide"), "damaged"),
        (lambda manifest, _: manifest["settings"].update(width=7), "do not fit"),
        (lambda manifest, _: manifest["targets"][0].update(mean=1.0), "has been changed"),
        (lambda _, members: members.pop("sha256.json"), "lacks 'sha256.json'"),
        (lambda _, members: members.pop("output.npy"), "lacks 'output'"),
        (lambda _, members: members.update({"output.npy": npy(np.array([print]))}), "damaged"),
    ],
)
def test_an_altered_file_gets_a_clear_message(change, message, model_path, tmp_path):
    with pytest.raises(ModelFileError, match=message):
        polyloop.load(rewritten(model_path, tmp_path / "altered", change))


@pytest.mark.parametrize("edit", [(b"\n", b"\r\n"), (b"leaf_value=0.", b"leaf_value=10.")])
@pytest.mark.parametrize("name", ["1-lgb-stack", "2-auto", "3-auto"])
def test_edited_trees_never_reach_lightgbm(name, edit, tmp_path):
    def change(_, members):
        members.update({n: text.replace(*edit) for n, text in members.items() if b"Tree=" in text})

    with pytest.raises(ModelFileError, match="been changed"):
        polyloop.load(rewritten(KEPT / f"{name}.polyloop", tmp_path / "edited", change))


def test_one_changed_digit_is_found(tmp_path):
    def change(_, members):
        name = "boosting/trees-0.txt"
        members[name] = members[name].replace(b"leaf_value=0.", b"leaf_value=1.", 1)

    with pytest.raises(ModelFileError, match=r"trees-0\.txt' has been changed"):
        polyloop.load(rewritten(KEPT / "3-auto.polyloop", tmp_path / "edited", change))


def test_a_model_that_holds_a_text_refused_today_opens_whole(tmp_path):
    def change(_, members):
        name = "training_set/polymers.txt"
        members[name] = members[name].replace(b"*CC*", b"50% *OCCO* + 50% *OCCCO*", 1)

    model = polyloop.load(rewritten(KEPT / "2-auto.polyloop", tmp_path / "old", change))
    found = polyloop.predict("*CC(*)CCCC", model, nearest=1, conditions={"Mn": 9e3, "form": "FILM"})
    assert (found.a_near_1[0], found.a_near_1_value[0]) == (
        "*CC(*)CCCC",
        model._core.training_set.values[1, 0],
    )


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
def test_a_truncated_file(share, model_path, tmp_path):
    content = model_path.read_bytes()
    (tmp_path / "cut").write_bytes(content[: int(share * len(content))])
    with pytest.raises(ModelFileError, match="truncated"):
        polyloop.load(tmp_path / "cut")


def test_foreign_and_absent_files(tmp_path):
    (tmp_path / "pickle").write_bytes(pickle.dumps({"weights": 1}))
    np.savez(tmp_path / "arrays.npz", weights=[1])
    for name in ("pickle", "arrays.npz"):
        with pytest.raises(ModelFileError, match="not a polyloop model"):
            polyloop.load(tmp_path / name)
    with pytest.raises(ModelFileError, match="No such file"):
        polyloop.load(tmp_path / "absent")


def test_a_failed_save_leaves_the_old_file(model, tmp_path, monkeypatch):
    (path := tmp_path / "model").write_text("old")

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(polyloop.PolyloopError, match="No space left"):
        model.save(path)
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_opening_and_saving_gives_the_same_bytes(model_path, tmp_path):
    polyloop.load(model_path).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == model_path.read_bytes()


@pytest.mark.parametrize("path", sorted(KEPT.glob("*.polyloop")), ids=lambda path: path.stem)
def test_a_model_of_a_released_format_predicts_as_it_did(path):
    expected = json.loads(path.with_suffix(".json").read_text())
    predicted = polyloop.load(path).predict(expected["input"])
    assert np.allclose(predicted, expected["predicted"], rtol=1e-5)
    found = polyloop.predict(expected["input"], path)
    for title, column in expected.get("columns", {}).items():
        assert found[title].tolist() == pytest.approx(column, rel=1e-4)
    assert found.filter(like="_low").isna().all(axis=None) == path.name.startswith("1-")
