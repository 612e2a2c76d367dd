import re

import pandas as pd
from browsing import drop, serious_findings
from playwright.sync_api import expect
from rdkit import Chem

from polyloop import Polymer

expect.set_options(timeout=60_000)


def test_a_polymer_is_typed_and_explained_by_keyboard(page, address):
    page.goto(address)
    expect(page.locator("#why")).to_contain_text("ester")
    page.get_by_label("Polymer", exact=True).fill("PDMS")
    page.keyboard.press("Enter")
    modulus = page.get_by_role("row", name="bulk modulus")
    expect(page.locator("#doubts li", has_text="bulk modulus")).to_contain_text("unseen element Si")
    expect(page.locator("#doubts")).to_contain_text("marked in the drawing")
    expect(page.locator("#dissolves")).to_contain_text(re.compile("Unlikely to dissolve in.*water"))
    expect(modulus).to_contain_text("out of domain")
    expect(modulus).to_contain_text("predicted from molecular dynamics")
    modulus.get_by_role("button").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#why")).to_contain_text("bulk modulus (predicted from molecular dynamics)")
    assert page.locator("#why img").evaluate("async i => (await i.decode(), i.naturalWidth)") > 50
    page.get_by_role("button", name="nylon 6").click()
    expect(page.locator("#why")).to_contain_text("amide")
    page.get_by_role("button", name="ester in place of an amide").click()
    expect(page.locator("#predicted")).to_have_text("*CCCCCOC(*)=O")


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
        values.append(float(page.locator("#reading b").inner_text().split()[0].replace("−", "-")))
    assert values[0] > values[1] > values[2] + 100


def test_a_dropped_spreadsheet_is_downloaded_with_predictions(page, address, tmp_path):
    page.goto(f"{address}/#spreadsheet")
    (path := tmp_path / "mine.csv").write_text("id,smiles\n007,*CC*\n2,CCO")
    with page.expect_download() as download:
        drop(page, page.locator("#table-sheet .drop"), path)
    assert download.value.suggested_filename == "mine-predictions.xlsx"
    found = pd.read_excel(download.value.path(), dtype={"id": str}, engine="openpyxl")
    assert (found.id[0], found.tg_unit[0]) == ("007", "K")
    expect(page.locator("#table-status")).to_contain_text("1 of 2 rows")

    path.write_text("id,smiles\n007,*CC*\n2,*CCO*")
    page.get_by_text("Properties and format").click()
    page.get_by_role("checkbox", name="density").check()
    page.get_by_role("button", name="Predict").click()
    expect(page.locator("#table-job-error")).to_contain_text("mine.csv has changed")
    with page.expect_download() as download:
        page.set_input_files("#file", path)
    found = pd.read_excel(download.value.path(), engine="openpyxl")
    assert (list(found.filter(like="_pred")), found.density_pred.count()) == (["density_pred"], 2)


def choose(page, name, text):
    page.set_input_files("#file", {"name": name, "mimeType": "text/csv", "buffer": text})


def test_a_doubt_about_a_sheet_is_settled_on_the_page_for_that_sheet_alone(page, address):
    page.goto(f"{address}/#spreadsheet")
    choose(page, "one.csv", b"id,matrix,coating\n1,PC,*CC*\n")
    expect(page.locator("#file-error")).to_contain_text("polymer column")
    page.get_by_label("Role of matrix").select_option("polymer")
    expect(page.locator(".sheet img")).to_be_visible()
    page.get_by_role("button", name="Predict").click()
    expect(page.locator("#table-reading")).to_contain_text("polymer in 'matrix'. 'PC' is taken")
    choose(page, "two.csv", b"matrix,polymer\nPS,PE\n")
    expect(page.locator("#table-reading")).to_contain_text("polymer in 'polymer'")


def test_a_long_sheet_shows_its_progress_and_can_be_cancelled(page, address):
    page.goto(f"{address}/#spreadsheet")
    rows = (f"*{'C' * (n % 99 + 1)}O{'C' * (n // 99 + 1)}N*" for n in range(9_000))
    choose(page, "long.csv", "\n".join(rows).encode())
    expect(page.locator("#table-job")).to_contain_text(re.compile(r"Predicting, [1-9]\d?%"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#table-job")).to_contain_text("Cancelled")
    expect(page.locator("#table-result")).to_be_hidden()


def test_a_sheet_takes_a_condition_for_all_rows(page, own_address):
    page.goto(f"{own_address}/#spreadsheet")
    page.get_by_label("T", exact=True).fill("320")
    choose(page, "one.csv", b"polymer\nPS\n")
    expect(page.locator("#table-status")).to_contain_text("1 of 1 rows")


def test_every_tab_fits_a_phone_and_passes_axe(page, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{address}/#predict?polymer=PDMS")
    expect(page.locator("#why img")).to_be_visible()
    assert page.locator("#structure img").bounding_box()["y"] < 600
    findings = []
    for link in page.get_by_role("navigation").get_by_role("link").all():
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        findings += serious_findings(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not findings


def test_a_result_survives_a_reload_and_going_back(page, address):
    page.goto(address)
    for text in ("PMMA", "70%PS+30%PAN"):
        page.get_by_label("Polymer", exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.locator("#predicted")).to_have_text(text)
    page.reload()
    expect(page.locator("#read-as")).to_contain_text("random copolymer of 2 units, with 70 and 30")
    page.go_back()
    expect(page.locator("#predicted")).to_have_text("PMMA")
    page.get_by_label("Units").select_option("model")
    expect(page.locator("#properties b").first).to_have_text(re.compile(r"3\d\d K"))

    page.get_by_role("link", name="Mix").click()
    page.get_by_label("First unit").fill("PVC")
    expect(page.locator("#mixture")).to_have_class(re.compile("stale"))
    page.keyboard.press("Enter")
    expect(page.locator("#mixture")).not_to_have_class(re.compile("stale"))
    page.get_by_role("slider").press("Home")
    before = page.locator("#reading").inner_text()
    page.reload()
    expect(page.locator("#reading")).to_have_text(before, use_inner_text=True)
    expect(page.locator("#curve text").first).to_have_text("glass transition (K)")


def test_a_late_explanation_leaves_the_next_error_and_a_failure_is_named(page, address):
    held = []
    page.route("**/api/explain*", lambda route: held.append(route))
    page.goto(address)
    expect(page.locator("#predicted")).to_have_text("PET")
    page.get_by_label("Polymer", exact=True).fill("polystyren")
    page.keyboard.press("Enter")
    expect(page.locator("#polymer-error")).to_contain_text("did you mean")
    held.pop().continue_()
    page.unroute_all()
    expect(page.locator("#polymer-error")).to_contain_text("did you mean")
    page.route("**/api/explain*", lambda route: route.fulfill(status=500, body="Oops"))
    page.get_by_role("button", name="nylon 6").click()
    expect(page.locator("#why-error")).to_contain_text("status 500")
    expect(page.locator("#why")).to_be_empty()


def test_a_molfile_is_pasted_and_a_monomers_drawing_dropped(page, address, tmp_path):
    page.goto(address)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    field, molfile = page.get_by_label("Polymer", exact=True), Chem.MolFromSmiles("*CC(*)Cl")
    page.evaluate("text => navigator.clipboard.writeText(text)", Chem.MolToMolBlock(molfile))
    expect(page.locator("#predicted")).to_have_text("PET")
    field.press("Control+v")
    expect(page.locator("#why")).to_contain_text("chlorine")
    assert Polymer(field.input_value()) == Polymer("PVC")

    Chem.MolToMolFile(Chem.MolFromSmiles("C=CC#N"), path := tmp_path / "monomer.mol")
    drop(page, page.locator("#predict-form"), path)
    expect(page.locator("#polymer-error")).to_contain_text("the option “monomers”")
    page.get_by_role("checkbox", name="Monomers").check()
    drop(page, page.locator("#predict-form"), path)
    expect(page.locator("#why")).to_contain_text("nitrile")


def test_a_monomers_stated_length_reaches_its_explanation_and_its_solvents(page, address):
    page.goto(address)
    expect(page.locator("#predicted")).to_have_text("PET")
    page.get_by_role("checkbox", name="Monomers").check()
    page.get_by_label("Polymer", exact=True).fill("C=Cc1ccccc1~20")
    with page.expect_request(lambda r: "/explain" in r.url and "PET" not in r.post_data) as why:
        page.keyboard.press("Enter")
    assert why.value.post_data_json["polymer"] == "*CC(*)c1ccccc1~20"
    link = page.get_by_role("link", name="χ and other solvents")
    expect(link).to_have_attribute("href", re.compile("%7E20&solvents="))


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
    expect(page.locator("#read-as")).to_contain_text("51.2 and 48.8 mol % (converted from")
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
    page.get_by_role("link", name="terms").click()
    card = page.locator("#cards [data-name=solubility]")
    expect(card.get_by_text("commercial use is allowed")).to_be_in_viewport()
