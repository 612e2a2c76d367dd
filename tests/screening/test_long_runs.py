"""Real processes, which are killed."""

import itertools
import json
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest

import polyloop
from polyloop.tables.results import annotate

POLYLOOP = [sys.executable, "-m", "polyloop"]
JOURNAL = Path(".out.csv.journal")


@pytest.fixture(scope="module")
def library(family, model_path, tmp_path_factory):
    """A folder of parts, and what an undisturbed local run makes of it."""
    folder = tmp_path_factory.mktemp("library")
    pairs = itertools.islice(itertools.product(family.smiles, repeat=2), 24_000)
    rows = pd.DataFrame({"smiles": [a[:-1] + b[1:] + "*" * (a == b) for a, b in pairs]})
    (folder / "parts").mkdir()
    for n in range(3):
        rows[n::3].to_parquet(folder / f"parts/{n}.parquet", index=False)
    polyloop.predict_to_file(folder / "parts", folder / "whole.csv", model_path)
    return folder / "parts", (folder / "whole.csv").read_bytes()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_begun():
    return JOURNAL.exists() and JOURNAL.stat().st_size > 100_000


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_run_leaves_no_result_and_resumes_to_the_same(stop, run, library, model_path):
    command = ["predict", str(library[0]), "-m", str(model_path), "-o", "out.csv"]
    with subprocess.Popen([*POLYLOOP, *command], stderr=subprocess.PIPE) as process:
        wait_for(has_begun)
        process.send_signal(stop)
        messages = process.communicate(timeout=60)[1]  # ends only once the helpers have gone too
    assert not list(Path().glob("[!.]*"))
    assert stop == signal.SIGKILL or b"--resume" in messages
    JOURNAL.write_bytes(JOURNAL.read_bytes() + b"a record cut short")
    assert "from the interrupted run" in run(*command, "--resume")[2]
    assert Path("out.csv").read_bytes() == library[1]
    assert [path.name for path in Path().iterdir()] == ["out.csv"]


def test_the_number_of_processes_changes_no_digit(run, library, model_path):
    assert run("predict", library[0], "-m", model_path, "-j", 1)[1].encode() == library[1]


def test_a_journal_of_other_options_is_not_used(run, library, model_path, monkeypatch):
    command = "screen", library[0] / "0.parquet", "-m", model_path, "-j", 1, "--maximize", "tg"
    with monkeypatch.context() as patch:
        patch.setattr(annotate, "report", Mock(side_effect=KeyboardInterrupt))
        assert run(*command, "-o", "out.csv")[0] == 130
    assert has_begun()
    assert "interrupted" not in run(*command, "-o", "out.csv", "--resume", "--confidence", 0.5)[2]
    assert Path("out.csv").read_text() == run(*command, "--confidence", 0.5)[1]


def test_a_cluster_that_loses_a_worker_gives_the_local_output(run, library, model_path):
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(list(map(str, command))))
            stack.callback(process.kill)
            return process

        dask = [sys.executable, "-m", "dask"]
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        start(*dask, "scheduler", *local, "--port", 0, "--scheduler-file", "at.json")
        wait_for(lambda: Path("at.json").exists() and Path("at.json").read_text().endswith("}"))
        address = json.loads(Path("at.json").read_text())["address"]
        workers = [
            start(*dask, "worker", address, *local, "--no-nanny", "--nthreads", 1) for _ in "ab"
        ]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        command = "predict", library[0], "-m", model_path, "-o", "out.csv", "--scheduler", address
        process = start(*POLYLOOP, *command)
        wait_for(has_begun)
        workers[0].kill()
        assert not Path("out.csv").exists()
        assert process.wait(120) == 0
    assert Path("out.csv").read_bytes() == library[1]
