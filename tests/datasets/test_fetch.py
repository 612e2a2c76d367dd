import hashlib
import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import polyloop
from polyloop import TableError
from polyloop.datasets.catalogue import catalogue
from polyloop.datasets.fetch import fetch
from polyloop.datasets.resolve import with_conditions

CONTENT = b"psmiles,value\n*CC*,1\n*CO*,2\n*CN*,3\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(403 if self.path == "/refused" else 200)
        self.end_headers()
        self.wfile.write(CONTENT[:-3] if self.path == "/corrupt" else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("POLYLOOP_DATA", raising=False)
    monkeypatch.setenv("POLYLOOP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = 0
        server.dataset = lambda path: replace(
            polyloop.dataset("khazana-egc"),
            url=f"http://127.0.0.1:{server.server_port}/{path}",
            sha256=hashlib.sha256(CONTENT).hexdigest(),
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_is_cached_and_mended(server):
    path = fetch(server.dataset("good"))
    assert fetch(server.dataset("good")).read_bytes() == CONTENT
    assert server.requests == 1
    path.write_text("spoiled")
    assert fetch(server.dataset("good")).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("path", "message"), [("corrupt", "wrong hash"), ("refused", "answered 403")]
)
def test_a_failed_download_leaves_nothing(path, message, server, tmp_path):
    with pytest.raises(TableError, match=message):
        fetch(server.dataset(path))
    assert not [each for each in tmp_path.rglob("*") if each.is_file()]


def test_a_local_folder_comes_first_and_is_checked(server, tmp_path, monkeypatch):
    monkeypatch.setenv("POLYLOOP_DATA", str(tmp_path))
    (tmp_path / "khazana").mkdir()
    (local := tmp_path / "khazana" / "Egc.csv").write_bytes(CONTENT)
    assert fetch(server.dataset("good")) == local
    local.write_text("edited")
    with pytest.raises(TableError, match="hash differs"):
        fetch(server.dataset("good"))
    assert server.requests == 0


def test_a_name_serves_as_data(server, run, monkeypatch):
    monkeypatch.setitem(catalogue(), "khazana-egc", server.dataset("good"))
    assert run("train", "khazana-egc", "--epochs", 1, "-o", "model")[0] == 0
    assert run("predict", "khazana-egc", "--model", "model")[1].count("\n") == 4
    assert "Did you mean 'khazana-egc'" in run("train", "khazana_egc", "-o", "model")[2]


def test_a_data_sets_conditions_are_kept_beside_the_users():
    chosen = with_conditions("electrolytes", {"feature_column": "batch"})
    assert chosen["feature_column"] == ["mw", "molality", "temperature", "batch"]
    assert chosen["molecule_column"] == ["salt smiles"]


def test_each_data_set_shows_its_units_source_citation_and_terms(run):
    assert all(
        each["citation"] and each["terms"] for each in json.loads(run("datasets", "--json")[1])
    )
    assert "radonpy" in run("datasets")[1]
    shown = run("datasets", "radonpy")[1]
    assert all(fact in shown for fact in ("g/cm³", "https://", "Hayashi", "BSD"))
