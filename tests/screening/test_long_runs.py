"""Real processes, which are killed."""

import itertools
import json
import os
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
from polyloop.learners.student import Student
from polyloop.screening import by_parts
from polyloop.tables.results import annotate

POLYLOOP = [sys.executable, "-m", "polyloop"]
JOURNAL = Path(".out.csv.journal")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("POLYLOOP_CACHE", str(tmp_path_factory.mktemp("cache")))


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


def test_a_run_in_solvents_resumes_only_in_the_same_solvents(run, family, monkeypatch):
    family.to_csv("in.csv", index=False)
    command = "predict", "in.csv", "-j", 1, "--solvent", "water"
    monkeypatch.setattr(Student, "chunk_chars", 1_000)
    for other, is_resumed in (("THF", True), ("hexane", False)):
        with monkeypatch.context() as patch:
            patch.setattr(annotate, "report", Mock(side_effect=KeyboardInterrupt))
            assert run(*command, "THF", "-o", "out.csv")[0] == 130
        messages = run(*command, other, "-o", "out.csv", "--resume")[2]
        assert ("from the interrupted run" in messages) == is_resumed
        assert Path("out.csv").read_text("utf-8") == run(*command, other)[1]


def joined(folder):
    """The parts of an output as one file."""
    header, *_ = (parts := [each.read_bytes() for each in sorted(Path(folder).iterdir())])[0].split(
        b"\n"
    )
    return header + b"\n" + b"".join(part.partition(b"\n")[2] for part in parts)


def test_a_folder_of_results_is_the_one_file_in_parts(run, library, model_path):
    status, _, messages = run("predict", library[0], "-m", model_path, "-o", "out.csv/", "-j", 1)
    assert status == 0
    assert "0.parquet: row 1 (" in messages
    assert "Wrote 24,000 rows, 114 of them with an error, to out.csv/." in messages
    assert sorted(os.listdir("out.csv")) == [f"part-0000{n}.csv" for n in range(3)]
    assert joined("out.csv") == library[1]
    assert os.listdir() == ["out.csv"]
    assert "is there already" in run("predict", library[0], "-o", "out.csv/")[2]
    assert "only if the input is one" in run("predict", "PS", "-o", "new/")[2]
    assert "name a file" in run("screen", library[0], "--maximize", "tg", "-o", "new/")[2]


def test_a_stopped_folder_resumes_with_the_parts_that_have_not_changed(run, family, monkeypatch):
    Path("in").mkdir()
    for n in range(3):
        family[n::3].to_csv(f"in/{n}.csv", index=False)
    command = "screen", Path("in").resolve(), "--where", "tg > 300", "--where", "y < 150", "-j", 1
    with monkeypatch.context() as patch:
        patch.setattr(annotate, "report", Mock(side_effect=[None, None, KeyboardInterrupt]))
        assert run(*command, "-o", "out/")[0] == 130
    assert not Path("out").exists()
    family[:20].to_csv("in/1.csv", index=False)
    messages = run(*command, "-o", "out/", "--resume")[2]
    assert "Took 1 parts" in messages
    _, whole, same = run(*command)
    assert joined("out").decode() == whole
    assert [line for line in messages.splitlines() if "Took" not in line] == same.splitlines()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """The address of a scheduler that cannot import polyloop, and a function that adds a worker."""
    distributed, found = pytest.importorskip("distributed"), tmp_path_factory.mktemp("dask") / "at"
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as stack:

        def start(*command, has_polyloop=True):
            block = "" if has_polyloop else "import sys; sys.modules['polyloop'] = None;"
            dask = sys.executable, "-c", f"{block}from dask.__main__ import main; main()"
            process = stack.enter_context(subprocess.Popen([*dask, *map(str, command), *local]))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", 0, "--scheduler-file", found, has_polyloop=False)
        wait_for(lambda: found.exists() and found.read_text().endswith("}"))
        address = json.loads(found.read_text())["address"]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))

        def add_worker(**how):
            before = set(client.nthreads())
            process = start("worker", address, "--no-nanny", "--nthreads", 1, **how)
            wait_for(lambda: set(client.nthreads()) - before)
            return process

        lacking = add_worker(has_polyloop=False)
        with pytest.raises(polyloop.PolyloopError, match=r"lacks a package .* install polyloop"):
            polyloop.predict("PS", scheduler=address)
        lacking.kill()
        wait_for(lambda: not client.nthreads())
        add_worker()
        yield address, add_worker


@pytest.mark.parametrize("output", ["out.csv", "out.csv/"])
def test_a_cluster_that_loses_a_worker_gives_the_local_output(
    output, run, scheduler, library, model_path
):
    worker, is_folder = scheduler[1](), output.endswith("/")
    command = "predict", library[0], "-m", model_path, "-o", output, "--scheduler", scheduler[0]
    with subprocess.Popen([*POLYLOOP, *map(str, command)], stderr=subprocess.PIPE) as process:
        wait_for((lambda: list(Path().glob(".out.csv.parts/*"))) if is_folder else has_begun)
        worker.kill()
        assert b"reads and writes every row" not in process.communicate(timeout=120)[1]
    assert process.returncode == 0
    assert (joined("out.csv") if is_folder else Path("out.csv").read_bytes()) == library[1]


@pytest.mark.parametrize(
    "wishes",
    [
        ["--where", "tg > 300"],
        ["--maximize", "tg", "--top", 7],
        ["--maximize", "tg", "--minimize", "density", "--where", "y > 0"],
        ["--maximize", "tg", "--minimize", "density", "--top", 30, "--report", "r.html"],
        ["--solvent", "water", "THF", "--minimize", "chi", "--top", 9],
    ],
)
def test_the_workers_shortlists_merge_into_the_local_one(
    wishes, run, scheduler, family, monkeypatch
):
    Path("in").mkdir()
    for n, rows in enumerate(
        [family[::2], family[:0], family[1::2], family[:1].assign(smiles="?")]
    ):
        rows.to_csv(f"in/{n}.csv", index=False)
    _, local, said = run("screen", "in", *wishes)
    monkeypatch.setattr(annotate, "_run", None)  # so no row is predicted here
    status, found, messages = run("screen", "in", *wishes, "--scheduler", scheduler[0])
    assert (status, found) == (0, local)
    assert messages.replace("3.csv: ", "").replace(f"{Path.cwd()}/", "") == said


def test_workers_that_do_not_see_the_files_get_their_rows(run, scheduler, family, monkeypatch):
    Path("in").mkdir()
    for n in range(2):
        family[n::2].to_csv(f"in/{n}.csv", index=False)
    monkeypatch.setattr(by_parts, "on_each_worker", lambda *_: [None])
    assert "every row" in run("predict", "in", "-o", "out/", "--scheduler", scheduler[0])[2]
    assert joined("out").decode() == run("predict", "in")[1]
