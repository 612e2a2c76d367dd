import re

import pandas as pd
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def test_a_polymer_is_typed_and_explained_by_keyboard(page, address):
    page.goto(address)
    expect(page.locator("#why")).to_contain_text("ester")
    page.get_by_label("Polymer", exact=True).fill("PDMS")
    page.keyboard.press("Enter")
    modulus = page.get_by_role("row", name="bulk modulus")
    expect(modulus).to_contain_text("unseen element Si")
    expect(modulus).to_contain_text("predicted from molecular dynamics")
    modulus.get_by_role("button").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#why")).to_contain_text("bulk modulus (predicted from molecular dynamics)")
    assert page.locator("#why img").evaluate("async i => (await i.decode(), i.naturalWidth)") > 50
    page.get_by_role("button", name="nylon 6").click()
    expect(page.locator("#why")).to_contain_text("amide")


def test_an_error_stands_beside_its_field(page, address):
    page.goto(address)
    field = page.get_by_label("Polymer", exact=True)
    expect(field).to_have_value("PET")
    field.fill("polystyren")
    field.press("Enter")
    expect(page.locator("#polymer-error")).to_contain_text("did you mean 'polystyrene'")
    expect(field).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#prediction")).to_be_hidden()
    page.get_by_role("link", name="Mix").click()
    page.get_by_label("First unit").fill("CCO")
    page.keyboard.press("Enter")
    expect(page.locator("#first-error")).to_contain_text("No ends are marked")
    expect(page.locator("#second-error")).to_be_empty()


def test_polymers_are_compared(page, address):
    page.goto(f"{address}/#compare")
    expect(page.locator("#comparison thead th")).to_have_count(3)
    page.get_by_label("Polymers, one to a line").fill("PE\n<img src=x onerror=alert(1)>\nPVC")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#comparison thead th")).to_have_text(["PE", "PVC"])
    expect(page.locator("#polymers-error")).to_contain_text("<img src=x")


def test_the_slider_moves_along_the_curve(page, address):
    page.goto(f"{address}/#mix")
    slider, values = page.get_by_role("slider"), []
    for key, share in (("Home", 0), ("ArrowRight", 5), ("End", 100)):
        slider.press(key)
        expect(page.locator("#reading")).to_contain_text(f"At {share} mol %")
        values.append(float(page.locator("#reading b").inner_text().split()[0]))
    assert values[0] > values[1] > values[2] + 100


def test_a_dropped_spreadsheet_is_downloaded_with_predictions(page, address):
    page.goto(f"{address}/#spreadsheet")
    files = page.evaluate_handle(
        """() => { const held = new DataTransfer();
        held.items.add(new File(["id,smiles\\n007,*CC*\\n2,CCO"], "mine.csv")); return held }"""
    )
    expect(page.locator("#drop")).to_be_visible()
    with page.expect_download() as download:
        page.dispatch_event("#drop", "drop", {"dataTransfer": files})
    assert download.value.suggested_filename == "mine-predictions.xlsx"
    found = pd.read_excel(download.value.path(), dtype={"id": str}, engine="openpyxl")
    assert (found.id[0], found.tg_unit[0]) == ("007", "K")
    expect(page.locator("#table-status")).to_contain_text("1 of 2 rows")


def test_a_sheet_gets_the_properties_that_are_ticked(page, address):
    page.goto(f"{address}/#spreadsheet", wait_until="networkidle")
    page.get_by_text("Options", exact=True).click()
    page.get_by_role("checkbox", name="density").check()
    for name in ("one.csv", "two.csv"):
        with page.expect_download() as download:
            sheet = {"name": name, "mimeType": "text/csv", "buffer": b"polymer\nPE\n"}
            page.set_input_files("#file", sheet)
        found = pd.read_excel(download.value.path(), engine="openpyxl")
        assert list(found.filter(like="_pred")) == ["density_pred"]


def test_a_doubt_about_a_sheet_is_settled_on_the_page_for_that_sheet_alone(page, address):
    def choose(name, text):
        page.set_input_files("#file", {"name": name, "mimeType": "text/csv", "buffer": text})

    page.goto(f"{address}/#spreadsheet", wait_until="networkidle")
    choose("one.csv", b"id,matrix,coating\n1,PC,*CC*\n")
    expect(page.locator("#file-error")).to_contain_text("polymer column", timeout=60_000)
    page.get_by_label("Polymer column").fill("matrix")
    page.get_by_role("button", name="Predict again").click()
    expect(page.locator("#table-reading")).to_contain_text("polymer in 'matrix'. 'PC' is taken")
    choose("two.csv", b"matrix,polymer\nPS,PE\n")
    expect(page.locator("#table-reading")).to_contain_text("polymer in 'polymer'")


@pytest.mark.parametrize("view", ["predict", "compare", "mix", "spreadsheet", "models"])
def test_a_narrow_screen_needs_no_sideways_scrolling(view, page, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{address}/#{view}", wait_until="networkidle")
    expect(page.locator(f"[data-view={view}]")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_users_model_is_served_with_its_conditions(page, own_address):
    page.goto(own_address)
    expect(page.get_by_label("T", exact=True)).to_be_visible()
    page.get_by_role("button", name="Predict", exact=True).click()
    expect(page.locator("#conditions-error")).to_contain_text("For T, no value is given")
    page.get_by_label("T", exact=True).fill("320")
    page.get_by_role("button", name="Predict", exact=True).click()
    expect(page.locator("#properties button")).to_have_text("<img src=x onerror=alert(1)>")
    expect(page.locator("#why")).to_contain_text("benzene ring")


def test_classes_and_logarithms_are_shown_for_a_solvent(page, lab_address):
    page.goto(lab_address)
    page.get_by_label("Polymer", exact=True).fill("PS")
    page.get_by_label("solvent", exact=True).fill("tetrahydrofurane")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Predict", exact=True).click()
    expect(page.locator("#conditions-error")).to_contain_text("did you mean 'tetrahydrofuran'")
    page.get_by_label("solvent", exact=True).fill("C1CCOC1")
    page.get_by_role("button", name="Predict", exact=True).click()
    expect(page.get_by_role("row", name="soluble")).to_contain_text(re.compile(r"yes \d+%, no"))
    expect(page.get_by_role("row", name="uptake")).to_contain_text(re.compile(r"0\.\d+ to 0\.\d"))
    expect(page.locator("#why")).to_contain_text("the probability that soluble is yes")
    page.get_by_role("link", name="Mix").click()
    page.get_by_label("First unit").press("Enter")
    expect(page.locator("#reading")).to_contain_text(re.compile(r"(yes|no) \d+%"))
    assert "NaN" not in page.locator("#curve").inner_html()


def test_a_recipe_shows_its_units(page, address):
    page.goto(address)
    page.get_by_role("button", name="45wt% MMA + 55wt% BA").click()
    expect(page.locator("#built")).to_contain_text("*CC(*)C(=O)OCCCC")
    expect(page.locator("#assumed")).to_contain_text("n-butyl acrylate")


def test_solvents_are_ranked_and_lead_to_their_models_terms(page, address):
    page.goto(f"{address}/#solvents")
    rows, field = page.locator("#solubility tbody th"), page.get_by_label("Solvents by name")
    expect(rows).to_have_count(12)
    field.fill("water\ntolune")
    page.get_by_role("button", name="Find solvents").click()
    expect(page.locator("#solvents-error")).to_contain_text("did you mean 'toluene'")
    expect(page.locator("#solubility")).to_be_hidden()
    field.fill("water\ntoluene")
    page.get_by_role("button", name="Find solvents").click()
    expect(rows).to_have_text(["toluene", "water"])
    page.get_by_role("link", name="solubility").first.click()
    card = page.locator("#cards [data-name=solubility]")
    expect(card.get_by_role("row", name="commercial use is allowed")).to_be_in_viewport()
