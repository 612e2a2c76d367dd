import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import polyloop

MESSY = 'ID,smiles,note,error\n007,*CC*,=1+1,0.1\n1e3,*CC,"a, ""b""",\n003,PS,http://x.example,2\n'


def frame_of(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def test_from_a_table_to_predictions(run, made_up):
    pd.concat([made_up, pd.DataFrame({"smiles": ["CCO"], "oxygen": [1]})]).to_csv("t.csv")
    status, out, messages = run(
        "train", "t.csv", "--target", "tg (k)", "oxygen", "--epochs", 1, "-o", "m"
    )
    assert (status, out) == (0, "")
    assert f"row {len(made_up) + 2} ('CCO'): no ends are marked" in messages
    assert f"Left out 1 of {len(made_up) + 1} rows: no ends are marked (1)" in messages
    result = frame_of(run("predict", "*CC*", "--model", "m", "PS")[1])
    added = [f"{t}_{x}" for t in ("Tg (K)", "oxygen") for x in ("pred", "low", "high", "in_domain")]
    assert list(result) == ["polymer", *added, "error"]
    assert "for predicting the mean" in messages
    assert (
        result.oxygen_pred.astype(float).tolist()
        == polyloop.predict(["PE", "PS"], "m").oxygen_pred.tolist()
    )
    assert "Tg (K): " in run("info", "m")[1]
    assert json.loads(run("info", "m", "--json")[1])["provenance"]["left_out"] == 1


def test_evaluate_prints_only_json_and_saves_what_it_is_asked_to(run, made_up):
    made_up.rename(columns={"oxygen": r"$\frac$"}).to_csv("t.csv")
    options = [
        "--folds",
        "2",
        "--epochs",
        "1",
        "--jobs",
        "1",
        "--predictions",
        "p.csv",
        "--plot",
        "p.svg",
    ]
    status, out, _ = run("evaluate", "t.csv", "--target", r"$\frac$", "--json", *options)
    assert status == 0
    assert {"n", "rmse", "mae", "r2"} <= set(json.loads(out)["targets"][r"$\frac$"])
    assert len(pd.read_csv("p.csv")) == len(made_up)
    assert "<svg" in Path("p.svg").read_text()
    assert "RMSE" in run("evaluate", "t.csv", "--target", "Tg (K)", *options)[1]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.csv.gz", "out.xlsx", "out.parquet"])
def test_the_inputs_columns_reach_the_output_as_they_were(name, run, model_path):
    Path("in.csv").write_text(MESSY)
    status, _, messages = run("predict", "in.csv", "--model", model_path, "-o", name)
    assert status == 0
    assert "row 3 ('*CC'): only one end" in messages
    result = frame_of(run("canonicalize", name)[1])
    as_text = frame_of(MESSY.replace("=1+1", "'=1+1"))
    assert result.iloc[:, :4].to_numpy().tolist() == as_text.to_numpy().tolist()
    assert (
        (result["Tg (K)_pred"] == "").tolist()
        == (result.error != "").tolist()
        == [False, True, False]
    )


def test_text_stays_text_in_a_workbook(run):
    Path("in.csv").write_text(MESSY.replace("note", "=A1"))
    run("canonicalize", "in.csv", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("C1", "C2", "A2")] == [
        ("=A1", "s"),
        ("=1+1", "s"),
        ("007", "s"),
    ]
    assert sheet["C4"].hyperlink is None


def test_a_frame_keeps_its_index_and_types(model):
    given = pd.DataFrame({"smiles": ["PE", None], 7: [1, 2]}, index=["a", "a"])
    result = polyloop.predict(given, model)
    pd.testing.assert_frame_equal(result.iloc[:, :2], given)
    assert result.error.tolist() == ["", "no polymer is given"]
    assert polyloop.predict([], model).empty


def test_exit_status(run):
    assert run("canonicalize", "*CC*", "CCO")[0] == 0
    assert run("canonicalize", "CCO")[0] == 1
    Path("old.csv").write_text("kept")
    status, _, messages = run("canonicalize", "*CC*", "CCO", "--strict", "-o", "old.csv")
    assert (status, Path("old.csv").read_text()) == (1, "kept")
    assert "row 2" in messages


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("canonicalize in.csv -o ./in.csv", "overwrite an input"),
        ("canonicalize in.csv -o link.csv", "overwrite an input"),
        ("train in.csv -t error -o in.csv", "overwrite an input"),
        ("evaluate in.csv -t error -o in.csv", "overwrite an input"),
        ("canonicalize in.csv -o nowhere/out.csv", "no folder"),
        ("canonicalize in.csv -o out.docx", "name it .csv"),
        ("canonicalize absent.csv", "No such file"),
        ("canonicalize in.csv PE", "one table"),
        ("predict PE -m bultin", "Did you mean 'builtin'"),
        ("predict PE --resume", "name it with --output"),
        ("predict PE -m in.csv", "not a polyloop model"),
        ("train in.csv -o m", "Name a target"),
        ("train in.csv -t eror -o m", "Did you mean 'error'"),
        ("featurize PE", "--features"),
    ],
)
def test_a_mistake_gets_one_clear_line(command, message, run):
    Path("in.csv").write_text(MESSY)
    os.link("in.csv", "link.csv")
    status, _, messages = run(*command.split())
    assert (status, messages.count("\n"), Path("in.csv").read_text()) == (1, 1, MESSY)
    assert message in messages


def test_featurize(run, model_path):
    assert frame_of(run("featurize", "PE", "-m", model_path)[1]).shape == (1, 66)
    run("featurize", "PS", "PIM-1", "--features", "layered", "-o", "bits.parquet")
    bits = pd.read_parquet("bits.parquet")
    assert list(bits)[-2:] == ["layered_4095", "error"]
    assert "cannot take a ladder" in bits.error[1]
    assert len(frame_of(run("featurize", "PE", "PS", "PET", "-m", model_path, "--rank", 2)[1])) == 4


def test_ranking_reports_on_its_table_once(run, model_path):
    Path("in.csv").write_text("smiles,note\nPE,a\nCCO,b\nPS,c\nPIM-1,d\nPET,e\n")
    status, out, messages = run("featurize", "in.csv", "-m", model_path, "--rank", 2)
    assert (status, len(frame_of(out))) == (0, 4)
    for words in ("Reading in.csv", "row 3 ('CCO')", "row 5 ('PIM-1')"):
        assert messages.count(words) == 1


def test_a_terminal_gets_a_table_in_which_text_stays_text(run, monkeypatch):
    Path("in.csv").write_text("smiles,note\n*CC*,[bold]\x1b[2J\n")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = run("canonicalize", "in.csv")[1]
    assert "[bold]" in out
    assert "\x1b[2J" not in out
    assert "," not in out


def test_many_rows_come_back_in_order_from_several_processes(model, made_up):
    texts = [*made_up.smiles, "*CC"] * 120
    apart, together = (polyloop.predict(texts, model, n_jobs=n) for n in (2, 1))
    assert apart.error.tolist() == together.error.tolist()
    np.testing.assert_allclose(apart["Tg (K)_pred"], together["Tg (K)_pred"], atol=1e-3)


def test_prediction_from_standard_input_imports_nothing_heavy(model_path):
    program = (
        "import sys; from polyloop.cli.main import main; main(sys.argv[1:]);"
        "assert not {'torch', 'sklearn', 'pandas', 'lightgbm'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", program, "predict", "-", "--model", model_path]
    done = subprocess.run(
        command, input="*CC*\n*CCO*\n", capture_output=True, text=True, check=True
    )
    assert frame_of(done.stdout).polymer.tolist() == ["*CC*", "*CCO*"]


def test_the_default_model_trains_without_pytorch_and_answers_without_lightgbm(made_up, tmp_path):
    made_up[:20].to_csv(tmp_path / "t.csv")
    for unused, command in (
        ({"torch", "sklearn", "pandas"}, "train t.csv -t oxygen --device cpu -o m"),
        ({"torch", "lightgbm", "sklearn", "pandas"}, "predict PET --model m"),
    ):
        program = (
            "import sys; from polyloop.cli.main import main; assert main() == 0;"
            f"assert not {unused} & set(sys.modules)"
        )
        subprocess.run([sys.executable, "-c", program, *command.split()], cwd=tmp_path, check=True)
