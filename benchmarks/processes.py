"""Timing whole processes."""

import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the resident memory of the process and its children together


def measure(command: list, folder: Path) -> Cost:
    """Run `command` in `folder`; its output goes to `last.log` there."""
    with open(folder / "last.log", "w") as log:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):  # look often at first, for short commands
                process.wait(min(0.02 + (time.perf_counter() - start) / 20, 0.25))
        seconds = time.perf_counter() - start
    if process.returncode:
        raise SystemExit(f"{command} failed; see {folder / 'last.log'}")
    return Cost(seconds, peak / 1e6)


def median_cost(command: list, folder: Path, runs: int) -> Cost:
    costs = [measure(command, folder) for _ in range(runs)]
    return sorted(costs, key=lambda cost: cost.seconds)[runs // 2]
