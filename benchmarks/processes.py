"""Timing whole processes."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the resident memory of the process and its children together


def _family(process: subprocess.Popen) -> list[psutil.Process]:
    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    return []


def _memory(process: subprocess.Popen) -> int:
    with suppress(psutil.Error):
        return sum(member.memory_info().rss for member in _family(process))
    return 0


def in_turns(commands: list[list], folder: Path) -> list[Cost]:
    """Run commands a second at a time, each while the others are suspended.

    A shared machine's speed drifts by more than long runs differ, and so all meet the same drift.
    """
    running, costs = {}, [Cost(0, 0)] * len(commands)
    with open(folder / "last.log", "w") as log:
        while len(running) < len(commands) or any(p.poll() is None for p in running.values()):
            for number, command in enumerate(commands):
                if number not in running:
                    running[number] = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
                if (process := running[number]).poll() is None:
                    start = time.perf_counter()
                    _tell(process, psutil.Process.resume)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(1)
                    _tell(process, psutil.Process.suspend)
                    seconds = costs[number].seconds + time.perf_counter() - start
                    peak = max(costs[number].megabytes, _memory(process) / 1e6)
                    costs[number] = Cost(seconds, peak)
    if any(process.returncode for process in running.values()):
        raise SystemExit(f"One of {commands} failed; see {folder / 'last.log'}")
    return costs


def _tell(process: subprocess.Popen, action: Callable[[psutil.Process], None]) -> None:
    for member in _family(process):
        with suppress(psutil.Error):
            action(member)


def measure(command: list, folder: Path) -> Cost:
    """Run `command` in `folder`; its output goes to `last.log` there."""
    with open(folder / "last.log", "w") as log:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, _memory(process))
            with suppress(subprocess.TimeoutExpired):  # look often at first, for short commands
                process.wait(min(0.02 + (time.perf_counter() - start) / 20, 0.25))
        seconds = time.perf_counter() - start
    if process.returncode:
        raise SystemExit(f"{command} failed; see {folder / 'last.log'}")
    return Cost(seconds, peak / 1e6)


def median_cost(command: list, folder: Path, runs: int) -> Cost:
    costs = [measure(command, folder) for _ in range(runs)]
    return sorted(costs, key=lambda cost: cost.seconds)[runs // 2]
