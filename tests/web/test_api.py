import asyncio
import io
import mimetypes
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import httpx
import openpyxl
import pandas as pd
import pytest

import polyloop
from polyloop.models.installed import built_in_model
from polyloop.polymer.naming.lab_names import NO_NAMES
from polyloop.web.app import make_app
from polyloop.web.served import Served
from polyloop.web.workspace import Workspace


def test_the_api_gives_what_python_does(client):
    good, bad = client.post("/api/predict", json={"polymers": ["PDMS", "CCO"]}).json()["results"]
    expected = polyloop.predict("PDMS", "builtin").iloc[0]
    assert good["properties"]["tg"]["low"] == pytest.approx(expected.tg_low)
    assert good["properties"]["bulk_modulus"]["reason"] == "unseen element Si"
    assert (bad["error"].startswith("no ends"), bad["properties"]) == (True, {})
    found = client.post("/api/explain", json={"polymer": "PET", "property": "density"}).json()
    parts = sum(group["contribution"] for group in found["groups"])
    assert parts == pytest.approx(found["value"] - found["baseline"])
    mixed = client.post("/api/mix", json={"first": "PDMS", "second": "PS"}).json()
    assert mixed["results"][0]["properties"]["tg"]["value"] == pytest.approx(
        expected.tg_pred, abs=0.01
    )


@pytest.mark.parametrize(
    ("route", "question", "field"),
    [
        ("predict", {"polymers": ["PS"], "model": "/etc/hostname"}, "model"),
        ("predict", {"polymers": ["PS"] * 1_001}, "polymers"),
        ("predict", {"polymers": ["PS"], "conditions": {"T": 3}}, "conditions"),
        ("explain", {"polymer": "PS", "property": "colour"}, "property"),
        ("explain", {"polymer": "CCO"}, "polymer"),
        ("solubility", {"polymer": "PS", "solvents": ["tolune"]}, "solvents"),
        ("solubility", {"polymer": "PS", "solvents": []}, "solvents"),
        ("mix", {"first": "PIM-1", "second": "PS"}, "first"),
    ],
)
def test_a_refusal_names_the_field(route, question, field, client):
    response = client.post(f"/api/{route}", json=question)
    assert (response.status_code, response.json()["field"]) == (422, field)


def test_a_path_in_a_request_is_only_a_bad_polymer(client, tmp_path):
    (path := tmp_path / "secret.csv").write_text("smiles\n*CC*\n")
    results = client.post("/api/predict", json={"polymers": [str(path)]}).json()["results"]
    assert [bool(each["error"]) for each in results] == [True]
    assert client.post("/api/explain", json={"polymer": str(path)}).status_code == 422
    response = client.post("/api/table?format=csv", content=str(path))
    assert "*CC*" not in response.text


def test_large_and_foreign_requests_are_refused(client):
    assert client.post("/api/predict", content=b" " * 250_001).status_code == 413
    assert client.post("/api/predict", content=iter([b" " * 200_000] * 2)).status_code == 413
    assert "200,000 rows" in client.post("/api/table", content=b"*CC*\n" * 200_001).text
    assert client.get("/", headers={"Host": "elsewhere.test"}).status_code == 403
    assert client.post("/api/table", headers={"Origin": "http://elsewhere.test"}).status_code == 403


def test_an_upload_comes_back_with_its_text_as_text(client):
    response = client.post("/api/table", content="smiles;note\n*CC*;=1+1\nCCO;é\n".encode("cp1252"))
    assert (response.headers["x-rows"], response.headers["x-good-rows"]) == ("2", "1")
    sheet = openpyxl.load_workbook(io.BytesIO(response.content)).active
    assert (sheet["B2"].data_type, sheet["B3"].value, sheet["C1"].value) == ("s", "é", "tg_pred")
    detail = client.post("/api/table", content="a,b\n1,2\n").json()["detail"]
    assert detail.startswith("No column of the file holds polymers; name one with the option")


def test_no_option_of_an_upload_is_ignored(client):
    table = "m1,m2,x1\nPS,PE,0.5\n"
    response = client.post("/api/table?format=csv&weight_fractions=true", content=table)
    found = pd.read_csv(io.BytesIO(response.content)).tg_pred[0]
    assert found == pytest.approx(polyloop.predict("50wt% PS + PE").tg_pred[0], abs=0.01)
    assert client.post("/api/table?by_weight=true", content=table).json()["field"] == "by_weight"


def test_an_upload_takes_the_options_for_reading_and_says_how_it_was_read(client):
    query = "polymer_column=é&polymer_column=b&fraction_column=p&shares=percent&header_row=2"
    response = client.post(f"/api/table?format=csv&{query}", content="x\né,b,p\nPS,PE,1\n")
    assert "share of 'é' in 'p'; shares are percent" in unquote(response.headers["x-reading"])
    found = pd.read_csv(io.BytesIO(response.content)).tg_pred[0]
    assert found == pytest.approx(polyloop.predict("1% PS + PE").tg_pred[0], abs=0.01)


def test_errors_never_name_a_command_line_flag(own_address):
    with httpx.Client(base_url=own_address, timeout=120, trust_env=False) as client:

        def ask(route, **body):
            return client.post(f"/api/{route}", json=body).json()

        def upload(text):
            return client.post("/api/table?format=csv", content=text)

        given = {"conditions": {"T": 300}}
        doubtful_header = "batch,thing\nfirst,lignin\nsecond,PS\nthird,PE\n"
        returned = pd.read_csv(io.BytesIO(upload("smiles,T\nPS,300\nCC(C#N),300\nPE,\n").content))
        errors = [
            ("no ends", ask("predict", polymers=["CC(C#N)"], **given)["results"][0]["error"]),
            ("no ends", ask("explain", polymer="CC(C#N)", **given)["detail"]),
            ("no ends", ask("mix", first="PS", second="CC(C#N)", **given)["detail"]),
            ("'T'", ask("predict", polymers=["PS"])["detail"]),
            ("'T'", ask("explain", polymer="PS")["detail"]),
            ("'T'", ask("mix", first="PS", second="PE")["detail"]),
            ("Give it as a column.", upload("smiles\nPS\n").json()["detail"]),
            ("“header row”", upload(doubtful_header).json()["detail"]),
            ("“decimal”", upload("smiles\tT\nPS\t1,200\nPE\t950\n").json()["detail"]),
            ("no ends", returned.error[1]),
            ("for T, no value", returned.error[2]),
        ]
    for cause, error in errors:
        assert cause in error
        assert not re.search(r"(?<!\w)--?[a-z]|`", error)


def test_many_clients_are_answered_during_an_upload(client, family):
    table = "\n".join(a[:-1] + b[1:] for a in family.smiles for b in family.smiles[:60])

    def ask(text):
        found = client.post("/api/predict", json={"polymers": [text]}).json()
        return found["results"][0]["properties"]["tg"]["value"]

    with ThreadPoolExecutor(17) as pool:
        upload = pool.submit(client.post, "/api/table?format=csv", content=table)
        values = list(pool.map(ask, family.smiles[:32]))
        assert not upload.done()
    assert values == pytest.approx(polyloop.predict(family[:32], "builtin").tg_pred, abs=0.01)
    assert len(pd.read_csv(io.BytesIO(upload.result().content))) == len(family) * 60


def test_the_api_keeps_to_its_schema(address, tmp_path):
    # A text may fit the schema and still be no polymer, and a large body is refused unread.
    statuses = (
        '[checks.positive_data_acceptance]\nexpected-statuses = ["2xx", "404", "413", "422"]\n'
    )
    statuses += "[checks.negative_data_rejection]\nexpected-statuses = [400, 404, 405, 413, 422]\n"
    (tmp_path / "schemathesis.toml").write_text(statuses)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{address}/openapi.json"]
    command += ["--checks", "all", "--max-examples", "25", "--seed", "0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 16" in done.stdout


def test_monomers_are_polymerized_and_their_units_shown(client):
    body = {"polymers": ["TPA + EG", "PET", "GMA"], "pictures": True}
    built, listed, asked = client.post("/api/predict", json=body).json()["results"]
    assert (built["units"], listed["units"]) == ("*OCCOC(=O)c1ccc(C(*)=O)cc1", "")
    assert built["properties"] == listed["properties"]
    assert ("<svg" in built["picture"], '"vinyl:"' in asked["error"]) == (True, True)
    query = "format=csv&monomers=true&mechanism=vinyl"
    table = client.post(f"/api/table?{query}", content=b"smiles\nC=CC(=O)OCC1CO1\n")
    assert "*CC(*)C(=O)OCC1CO1" in table.text


def test_solubility_is_what_python_gives(client):
    solvents = ["THF", "water"]
    found = client.post("/api/solubility", json={"polymer": "PS", "solvents": solvents}).json()
    chances = [each["properties"]["soluble"]["probabilities"]["yes"] for each in found["results"]]
    assert chances == pytest.approx(polyloop.predict("PS", solvent=solvents).soluble_p_yes.tolist())


def test_values_and_their_explanation_come_in_the_chosen_units(client):
    def ask(units):
        query = {"units": units}
        found = client.post("/api/predict", params=query, json={"polymers": ["PMMA"]}).json()
        why = client.post("/api/explain", params=query, json={"polymer": "PMMA"}).json()
        stated = client.get("/api/models", params=query).json()["properties"]
        return found["results"][0]["properties"], why, stated

    (own, why, _), (shown, again, stated) = ask("model"), ask("us")
    assert (stated["tg"]["unit"], stated["perm_O2"]["unit"], again["unit"]) == (
        "°F",
        "Barrer",
        "°F",
    )
    assert shown["tg"]["low"] == pytest.approx(own["tg"]["low"] * 1.8 - 459.67)
    assert shown["perm_O2"]["high"] == pytest.approx(10 ** own["perm_O2"]["high"])
    assert again["value"] == pytest.approx(shown["tg"]["value"])
    for rows, key in (("groups", "contribution"), ("changes", "difference")):
        assert [r[key] for r in again[rows]] == pytest.approx([1.8 * r[key] for r in why[rows]])


def test_a_form_with_one_file_is_that_file(client):
    sent = {"file": ("a.csv", b"smiles\n*CC*\n")}
    response = client.post("/api/table?format=csv", files=sent)
    assert pd.read_csv(io.BytesIO(response.content)).smiles.tolist() == ["*CC*"]
    assert "in the query" in client.post("/api/table", files=sent, data={"format": "csv"}).text


def test_a_table_with_no_good_row_is_refused_with_the_causes(client):
    response = client.post("/api/table", content="polymer\n*CC\n*C(C*\n")
    assert response.status_code == 422
    assert re.match(r"No row got a prediction.\nrow 2 .*\nrow 3 ", response.json()["detail"])


def test_scripts_are_scripts_whatever_the_system_calls_them():
    mimetypes.add_type("text/plain", ".js")
    app = make_app(Served({"builtin": built_in_model()}, NO_NAMES, Workspace(None, False)), ())
    own = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
    with ThreadPoolExecutor(1) as pool:  # the browser's driver may hold this thread's event loop
        response = pool.submit(asyncio.run, own.get("/static/page.js")).result()
    assert response.headers["content-type"].startswith("text/javascript")
