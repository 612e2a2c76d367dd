"""RDKit's molecules, Jupyter, progress and messages, as Python's users meet them."""

import multiprocessing
import re
from pathlib import Path

import pandas as pd
import pytest
from rdkit import Chem

import polyloop
from polyloop import Polymer, PolymerError

TEXTS = ["*CC(*)c1ccccc1", "*C[C@H](*)C", r"*C/C=C\C*", "*CC(*)C(=O)[O-].[Na+]"]


def test_a_molecule_serves_wherever_its_text_does(model):
    molecules = list(map(Chem.MolFromSmiles, TEXTS))
    expected = model.predict(TEXTS)
    for given in (molecules, map(Chem.AddHs, molecules), pd.DataFrame({"ROMol": molecules})):
        assert polyloop.predict(given, model)["Tg (K)_pred"].tolist() == pytest.approx(expected)
    assert polyloop.explain(molecules[0], model).value == pytest.approx(expected[0])
    assert Polymer.copolymer({molecules[0]: 70, "PAN": 30}) == Polymer("70% PS + 30% PAN")
    fitted, plain = (polyloop.GPRegressor().fit(X, [1, 2, 3, 4]) for X in (molecules, TEXTS))
    assert fitted.predict(molecules) == pytest.approx(plain.predict(TEXTS))


def test_a_molecule_without_ends_or_a_failed_one_is_a_bad_row():
    found = polyloop.predict([Chem.MolFromSmiles("CCO"), None, Chem.MolFromSmiles("*CC*")])
    assert found.error.astype(bool).tolist() == [True, True, False]
    with pytest.raises(PolymerError, match="must have stars"):
        Polymer(Chem.MolFromSmiles("CCO"))


def test_a_frame_draws_the_rows_that_it_shows_and_keeps_text_as_text():
    frame = polyloop.predict({"polymer": ["<b>no</b>", *["PS", "PET"] * 50], "note": ["<i>"] * 101})
    page = frame._repr_html_()
    assert page.count("<img") == pd.get_option("display.min_rows") - 1
    assert not re.search("<[bi]>", page)
    best = frame.sort_values("tg_pred")[["polymer", "tg_pred"]].head(3)
    assert best._repr_html_().count("<img") == 3
    assert frame.polymer[1] == "PS"


def test_a_model_shows_what_users_need(model):
    assert {name for name in dir(model) if name[0] != "_"} == {
        *("predict", "posterior", "featurize", "save", "method", "targets", "units", "conditions"),
        *("scores", "card", "provenance", "names", "holds_structures"),
    }
    assert "held-out RMSE" in model._repr_html_()


def test_progress_is_reported_to_the_end(made_up):
    calls = []
    polyloop.train(made_up, "oxygen", "boosting", n_jobs=1, progress=lambda *c: calls.append(c))
    assert [call[1:] for call in calls if call[0] == "Training"][-1] == (11, 11)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_exception_in_the_callback_cancels_the_work(n_jobs, made_up):
    def cancel(stage, done, total):
        if stage == "Evaluating" and done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        polyloop.evaluate(made_up, "oxygen", "gp", folds=20, n_jobs=n_jobs, progress=cancel)
    assert n_jobs == 1 or not multiprocessing.active_children()
    assert (
        polyloop.evaluate(made_up, "oxygen", "gp", folds=2, n_jobs=n_jobs).summary()["splits"] == 2
    )


def test_no_message_outside_the_command_line_names_a_flag():
    source = Path(polyloop.__file__).parent
    files = [path for kind in ("py", "html") for path in source.rglob(f"*.{kind}")]
    for path in (path for path in files if path.parent.name != "cli"):
        assert not re.findall(r"""[\s"'`]--[a-z][a-z-]+[\s.,"'`]""", path.read_text("utf-8")), path
