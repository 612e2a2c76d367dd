"""Saved models answer as their own release did. `tests/golden.py` makes the models and records.

A failure here means that users' saved models now give other answers. Undo the change, or raise the
format and migrate the earlier ones; a record is never rewritten to fit.
"""

import json

import golden
import pytest

MODELS = sorted(golden.FOLDER.glob("*.polyloop"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_saved_model_answers_as_its_release_did(path):
    golden.check(path)


def test_the_shipped_model_answers_as_it_did():
    """The record goes with `builtin.polyloop`.

    When that model is rebuilt, remove the record and run `python tests/golden.py builtin`.
    """
    golden.check("builtin", golden.FOLDER / "builtin.json")


def test_every_format_has_its_models():
    wanted = {
        f"{version}-{name}"
        for version in range(1, golden.written_format() + 1)
        for name, (since, *_) in golden.MODELS.items()
        if since <= version
    }
    assert wanted <= {path.stem for path in MODELS}, "Run `python tests/golden.py`."


def altered(name, folder, title, change, rows=slice(1), **facts):
    """A model, and a copy of its record in which `change` is applied to some of one column."""
    stated = json.loads((golden.FOLDER / f"{name}.json").read_text()) | facts
    column = (stated["inputs"] + stated["outputs"]).index(title)
    for row in stated["rows"][rows]:
        row[column] = change(row[column], stated["spreads"]["y"])
    (folder / "altered.json").write_text(json.dumps(stated))
    return golden.FOLDER / f"{name}.polyloop", folder / "altered.json"


@pytest.mark.parametrize("title", ["y_pred", "y_low", "y_high"])
def test_a_thousandth_of_the_spread_in_one_answer_is_found(title, tmp_path):
    with pytest.raises(AssertionError, match=f"{title} differs .* for 1 of"):
        golden.check(*altered("3-gp", tmp_path, title, lambda then, spread: then + spread / 1000))


def test_one_changed_domain_flag_is_found(tmp_path):
    with pytest.raises(AssertionError, match=r"y_in_domain differs .* for 1 of"):
        golden.check(*altered("3-gp", tmp_path, "y_in_domain", lambda then, _: 1 - then))


def test_another_rdkit_may_move_a_few_answers_of_a_forest_but_not_all(tmp_path):
    def moved(name, rows):
        return altered(name, tmp_path, "y_pred", lambda y, spread: y + spread / 2, rows, rdkit="0")

    golden.check(*moved("3-forest", slice(2)))
    for name, rows in [("3-forest", slice(None)), ("3-gp", slice(2))]:
        with pytest.raises(AssertionError, match="y_pred differs"):
            golden.check(*moved(name, rows))


def test_a_record_is_never_rewritten(tmp_path, capsys):
    (record := tmp_path / "builtin.json").write_text("old")
    with pytest.raises(SystemExit):
        golden.main(["mpnn", "builtin", "--folder", str(tmp_path)])
    assert "never rewritten" in capsys.readouterr().err
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(record, "old")]
