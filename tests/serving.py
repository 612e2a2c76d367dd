"""Running `polyloop serve` for a test."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def serving(workspace, *options):
    """Yield the server's process, with its `address`. Ctrl-C must then stop it, with no fault."""
    command = [sys.executable, "-Xfaulthandler", "-m", "polyloop", "serve", "--port=0", *options]
    command += [f"--workspace={workspace}"] if workspace else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = filter(None, (re.search(r"http://[\d.:]+", line) for line in process.stderr))
            process.address = next(found)[0]
            yield process
            process.send_signal(signal.SIGINT)
            messages = process.communicate(timeout=60)[1]
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGABRT)  # which prints where each thread is
            pytest.fail(f"Ctrl-C did not stop the server:\n{process.communicate()[1]}")
        finally:
            process.kill()
        assert "Traceback" not in messages
