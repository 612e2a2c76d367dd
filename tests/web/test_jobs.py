import io
import json
import socket
import sys
import time
from contextlib import ExitStack

import httpx
import pandas as pd
import pytest
from serving import serving

import polyloop
from polyloop.web.workspace import MODEL, REPORT, Workspace, default_folder

SHEET = b"polymer,Tg (K)\nPE,195\nPP,263\nPS,373\nPVC,354\nPMMA,378\nPEO,215\nPET,345\n"
LONG = "\n".join(f"*{'C' * (n % 90 + 1)}O{'C' * (n // 90 % 90 + 1)}N*" for n in range(150_000))


def job(client, route, options, **files):
    """Run a job, and return its last line."""
    sent = {"options": (None, json.dumps(options)), **files}
    response = client.post(f"/api/jobs/{route}", files=sent)
    return json.loads(response.text.splitlines()[-1])


def roles(found):
    return {each["title"]: each["role"] for each in found["result"]["columns"] if each["role"]}


def started(client, stack):
    """Begin a long job. It runs until `stack` is closed."""
    sent = {"options": (None, "{}"), "file": ("long.csv", LONG)}
    return stack.enter_context(client.stream("POST", "/api/jobs/predict", files=sent))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no,SMILES,Mn,Tg,Tg error\n1,*CC*,3,4,1\n2,*CCO*,4,5,1", {"Tg": "target"}),
        ("no,SMILES,haze\n1,*CC*,3\n2,*CCO*,4", {"haze": "target"}),
        ("SMILES,haze,gloss\n*CC*,3,4\n*CCO*,4,5", {}),
    ],
)
def test_only_likely_columns_are_offered_as_targets(text, expected, client):
    found = job(client, "read", {"guess_targets": True}, file=("a.csv", text))
    assert roles(found) == {"SMILES": "polymer", **expected}


def test_a_workbook_offers_its_sheets(client):
    with pd.ExcelWriter(stream := io.BytesIO()) as book:
        for name in ("old", "new"):
            pd.DataFrame({"polymer": ["PS", "PE"]}).to_excel(book, sheet_name=name, index=False)
    file = "a.xlsx", stream.getvalue()
    assert job(client, "read", {}, file=file)["result"]["sheets"] == ["old", "new"]
    assert roles(job(client, "read", {"sheet": "new"}, file=file)) == {"polymer": "polymer"}


def test_no_request_names_a_path(client, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("monomer\nstyrene\n")
    found = job(client, "design", {"stock": [str(secret)], "maximize": ["tg"]})
    assert "is no monomer" in found["error"]["detail"]
    found = job(client, "read", {}, file=(f"{tmp_path}/../made.csv", SHEET))
    assert "/" not in found["result"]["reading"]
    assert client.get("/api/models", params={"model": str(secret)}).status_code == 422
    assert client.get("/api/models", params={"model": "0" * 16}).status_code == 404
    assert client.delete("/api/workspace/%2E%2E").status_code == 404


def test_a_design_is_what_python_gives(client):
    monomers, where = ["MMA", "butyl acrylate"], ["tg = 20 ± 10 °C"]
    downloads = job(client, "design", {"stock": monomers, "where": where})["result"]["downloads"]
    (address,) = (each["address"] for each in downloads if each["name"] == "recipes.csv")
    found = pd.read_csv(io.BytesIO(client.get(address).content))
    assert list(found.polymer) == list(polyloop.design(monomers, "builtin", where=where).polymer)


def test_clients_that_leave_or_stall_block_nobody_and_ctrl_c_stops_the_server(tmp_path):
    with ExitStack() as until_the_end, serving(tmp_path, "--model=builtin") as server:
        client = until_the_end.enter_context(
            httpx.Client(base_url=server.address, timeout=120, trust_env=False)
        )
        for _ in range(5):
            stalled = socket.create_connection((client.base_url.host, client.base_url.port))
            until_the_end.enter_context(stalled).sendall(
                b"POST /api/table HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nPS"
            )
        with ExitStack() as left:
            lines = [started(client, left).iter_lines() for _ in range(4)]
            assert all("progress" in next(each) for each in lines)
            assert client.post("/api/table", content="PS").status_code == 429
        for _ in range(50):
            if (status := client.post("/api/table", content="PS").status_code) != 429:
                break
            time.sleep(0.1)
        assert status == 200
        running = started(client, until_the_end).iter_lines()
        assert "progress" in next(running)


@pytest.mark.skipif(sys.platform != "linux", reason="127.0.0.2 stands in for an outer address")
def test_other_machines_get_only_what_the_owner_allows(family, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    model = polyloop.train(family[:8], "y", "gp", report=tmp_path / REPORT, n_jobs=1)
    model.save(tmp_path / MODEL)
    kept = Workspace(workspace := default_folder(), True).add(tmp_path, "../mine", [])
    path, query, expected = f"/api/workspace/{kept.id}", {"model": kept.id}, model.predict("PVC")[0]

    def statuses(folder, *options):
        with (
            serving(folder, "--host=127.0.0.2", "--model=builtin", *options) as server,
            httpx.Client(base_url=server.address, timeout=120, trust_env=False) as other,
        ):
            found = other.post("/api/predict", params=query, json={"polymers": ["PVC"]})
            for result in found.json().get("results", ()):
                assert result["properties"]["y"]["value"] == pytest.approx(expected)
            sent = {"options": (None, "{}"), "file": ("a.csv", b"")}
            asked = [other.post(f"/api/jobs/{each}", files=sent) for each in ("train", "suggest")]
            asked += [other.get(f"{path}/{each}") for each in ("model", "report")]
            asked += [other.put(f"{path}/name", json={"name": "x"}), other.delete(path)]
            return [each.status_code for each in (found, *asked)]

    assert statuses(None) == [404, *[403] * 6]
    assert statuses(workspace) == [200, *[403] * 6]
    assert statuses(None, "--allow-training") == [200, 200, 422, 200, 200, 200, 204]
    assert not (workspace / kept.id).exists()
