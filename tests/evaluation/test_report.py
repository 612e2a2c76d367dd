from pathlib import Path

import pandas as pd
import pytest

import polyloop

TRAP = '</script><img src=x onerror="alert(1)">'


@pytest.mark.parametrize("command", [["train", "-o", "m"], ["evaluate", "--folds", 2, "-j", 1]])
def test_a_report_shows_the_rows_and_keeps_their_text_as_text(command, run, family, page):
    table = pd.concat([family[:60], pd.DataFrame({"smiles": [TRAP], "y": [1]})])
    table.iloc[5, 1] += 273
    table.rename(columns={"y": TRAP}).to_csv("data.csv", index=False)
    assert run(*command, "data.csv", "--method", "gp", "--report", "r.html", "-t", TRAP)[0] == 0
    page.goto(Path("r.html").resolve().as_uri())
    assert page.locator("h2").first.inner_text() == TRAP
    assert page.locator("svg").first.locator("circle").count() == 60
    assert page.locator(".worst figcaption").first.inner_text().startswith("Row 7: ")
    assert page.get_by_text("predicting the training mean").is_visible()
    assert TRAP in page.locator("tr").last.inner_text()
    page.locator('circle[data-polymer="5"]').first.hover()
    assert family.smiles[5] in page.locator("#tip").inner_text()
    assert page.locator("#tip img").evaluate("async i => (await i.decode(), i.naturalWidth)") > 50


def test_a_report_accounts_for_every_row(tmp_path):
    table = {
        "polymer": ["PE", "*C*", "PP", "PS", "PVC", "PET"],
        "y": [1, 2, 3, "melts", 5, 6],
        "z": [1, 2, 3, None, 5, "high"],
    }
    options = {"where": "polymer != PVC", "replicates": "median", "report": tmp_path / "r.html"}
    assert polyloop.train(table, ["y", "z"], "gp", **options).provenance["left_out"] == 3
    text = (tmp_path / "r.html").read_text()
    for words in ("3 rows used and 3 left out", "meet the rule", "replicate in row 1", "high"):
        assert words in text


def test_the_smallest_tables_have_reports_too(tmp_path):
    table = {"polymer": ["PE", "PP", "PS", "*C*"], "y": [1, 1, 1, 1], "z": [None, 2, 3, 5]}
    polyloop.train({"polymer": ["PE", "*C*"], "y": [1, 2]}, "y", "gp", report=tmp_path / "r.html")
    assert "0 were predicted" in (tmp_path / "r.html").read_text()
    result = polyloop.evaluate(table, ["y", "z"], ["gp", "boosting"], folds=3, n_jobs=1)
    assert result._repr_html_().count("The worst predicted") == 2
    with pytest.raises(polyloop.PolyloopError, match=r"name a report \.html"):
        polyloop.train(table, "y", report=tmp_path / "r.csv")
