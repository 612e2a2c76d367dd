import re
from pathlib import Path

import pandas as pd
import pytest
from browsing import drop, serious_findings
from playwright.sync_api import expect
from serving import serving

import polyloop

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial"

expect.set_options(timeout=90_000)


def go(page, tab):
    page.get_by_role("navigation").get_by_role("link", name=tab).click()
    expect(page).to_have_title(f"{tab} · polyloop")


def zone(page):
    return page.locator(".drop:visible").first


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link, exact=True).click()
    return download.value.path()


def test_a_messy_sheet_becomes_a_model_a_prediction_and_recipes(page, tmp_path):
    with serving(tmp_path, "--model=builtin") as server:
        page.goto(f"{server.address}/#train")
        drop(page, zone(page), TUTORIAL / "measurements.csv")
        expect(page.get_by_label("Role of Tg (°C)")).to_have_value("target")
        expect(page.locator(".sheet img")).to_have_count(6)
        expect(page.locator(".faults")).to_contain_text("Row 31, CC(C)C(=O)OC: no ends")
        page.get_by_label("Role of source").select_option("condition")
        expect(page.locator("#train-sheet")).to_contain_text("condition in 'source'")

        train = page.get_by_role("button", name="Train")
        train.click()
        expect(page.locator("#train-job .progress")).to_contain_text(re.compile(r"· [1-9] s"))
        page.get_by_role("button", name="Cancel").click()
        page.get_by_label("Name of the model").fill("<b>mine</b>")
        train.click()
        expect(page.locator("#trained")).to_contain_text("held-out RMSE")
        expect(page.frame_locator("iframe").locator("body")).to_contain_text("The worst predicted")
        expect(page.locator("#model option:checked")).to_have_text("<b>mine</b>")
        findings = serious_findings(page)
        report = page.locator("iframe").get_attribute("src")

        go(page, "Predict")
        page.get_by_role("combobox", name="source").select_option("this year")
        page.get_by_label("Polymer", exact=True).fill("PMMA")
        page.keyboard.press("Enter")
        expect(page.locator("#why")).to_contain_text("Tg (°C): ")
        value, shared = page.locator("#properties b").first.inner_text(), page.url

        go(page, "Design")
        drop(page, zone(page), TUTORIAL / "monomers.csv")
        page.get_by_label("Goal", exact=True).select_option("within")
        page.get_by_label("Value").fill("50")
        page.get_by_label("Tolerance").fill("10")
        page.get_by_role("button", name="Add a goal").click()
        page.locator("#design-goals").get_by_label("Property").last.select_option("price")
        page.get_by_label("Goal", exact=True).last.select_option("minimize")
        page.locator("#design-most").fill("2")
        page.get_by_role("button", name="Design").click()
        expect(page.get_by_role("img", name="Trade-off")).to_be_visible()
        recipes = pd.read_csv(downloaded(page, "CSV"))
        assert recipes["Tg (°C)_pred"].between(40, 60).all()
        assert recipes.price.is_monotonic_increasing
        expect(page.locator("#designed .row img")).to_have_count(len(recipes))
        findings += serious_findings(page)
        first = server.address

    with serving(tmp_path, "--model=builtin") as server:
        page.goto(shared.replace(first, server.address))
        expect(page.locator("#properties b").first).to_have_text(value)
        go(page, "Models")
        expect(page.locator("#kept article")).to_have_count(1)  # the cancelled one left nothing
        findings += serious_findings(page)
        model = polyloop.load(downloaded(page, "Download"))
        expected = model.predict("PMMA", {"source": "this year"})[0]
        assert float(value.split()[0]) == pytest.approx(expected, abs=5)
        with page.context.new_page() as other:
            other.goto(server.address + report)
            findings += serious_findings(other)

        page.get_by_role("button", name="Rename").click()
        page.get_by_label("New name").fill("Tg of January")
        page.keyboard.press("Enter")
        expect(page.locator("#model option:checked")).to_have_text("Tg of January")
        page.get_by_role("button", name="Delete").click()
        page.get_by_role("button", name="Delete for good").click()
        expect(page.locator("#kept")).to_contain_text("There is none yet")
        assert not list(tmp_path.iterdir())
        page.goto(shared.replace(first, server.address))
        expect(page.locator("#model-error")).to_contain_text("no such model")
    assert not findings


def test_the_next_experiments_are_chosen_and_given_back(page, address, tmp_path):
    page.goto(f"{address}/#next")
    drop(page, zone(page), TUTORIAL / "measurements.csv")
    expect(page.locator("#next-goals").get_by_label("Property")).to_have_value("Tg (°C)")
    drop(page, page.locator("#next-stock .drop"), TUTORIAL / "candidates.csv")
    page.get_by_label("Experiments in the batch").fill("3")
    page.get_by_role("button", name="Suggest").click()
    expect(page.locator("#suggested .row")).to_have_count(3)
    found = pd.read_excel(downloaded(page, "Excel"), engine="openpyxl")
    given = {"candidates": TUTORIAL / "candidates.csv", "maximize": "Tg (°C)", "n": 3, "n_jobs": 1}
    expected = polyloop.suggest(TUTORIAL / "measurements.csv", "Tg (°C)", **given)
    assert (list(found.id), found["Tg (°C)"].isna().all()) == (list(expected.id), True)

    found.to_csv(path := tmp_path / "round-1.csv", index=False)
    drop(page, page.locator("#next-batches .drop"), path)
    page.get_by_role("button", name="Suggest").click()
    expect(page.locator("#suggested")).to_contain_text("Pending: 3")
    assert set(pd.read_csv(downloaded(page, "CSV")).id).isdisjoint(found.id)
    assert not serious_findings(page)
