"""A server of the page's API, for timing."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import httpx


@contextmanager
def served() -> Iterator[httpx.Client]:
    """Yield a client of a new server, whose workspace is empty."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "polyloop", "serve", "--port=0", f"--workspace={folder}"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http://\S+", server.stderr.readline())[0]
                with httpx.Client(base_url=address, timeout=900, trust_env=False) as client:
                    yield client
            finally:
                server.terminate()


def run_job(client: httpx.Client, name: str, options: dict, **tables: str) -> None:
    """Run a job to its end, on tables that are given as CSV."""
    sent = {field: (f"{field}.csv", text) for field, text in tables.items()}
    answer = client.post(
        f"/api/jobs/{name}", files={"options": (None, json.dumps(options)), **sent}
    )
    assert "result" in json.loads(answer.text.splitlines()[-1]), answer.text[-500:]
