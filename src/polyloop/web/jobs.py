"""Running long work in worker processes, so that the server keeps answering.

A job lasts as long as its request. When the client goes, or the server stops, its worker is killed.
"""

import asyncio
import json
import os
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, chdir, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from joblib.externals.loky import BrokenProcessPool
from starlette.exceptions import HTTPException

from polyloop.errors import PolyloopError
from polyloop.runtime.parallel import worker_pool
from polyloop.web.workspace import new_identifier

MAX_JOBS = 4  # at a time
MAX_DOWNLOADS = 30  # files of results that are kept, the newest ones

_MAX_IDLE = 2  # workers; starting one takes seconds
_TICK, _TICKS_TO_REPORT = 0.04, 6  # seconds
_PROGRESS = ".progress"  # the file by which a worker tells how far it is

# It is given the stage, the steps done and their total, and ends the job by raising.
Watcher = Callable[[list[Any]], Awaitable[None]]


class Jobs:
    """`Jobs` holds the worker processes, and the files that finished jobs offer for download."""

    def __init__(self) -> None:
        self._idle: list[Any] = []
        self._running = 0
        self._folder = TemporaryDirectory(prefix="polyloop-", ignore_cleanup_errors=True)
        self._downloads: dict[str, Path] = {}

    @asynccontextmanager
    async def lifespan(self, _: Any) -> AsyncIterator[None]:
        """Stop the workers and remove all files when the server shuts down."""
        with self._folder:
            yield
            for pool in self._idle:
                pool.shutdown(kill_workers=True)

    def folder(self) -> TemporaryDirectory[str]:
        """Make a folder for one job's files."""
        return TemporaryDirectory(dir=self._folder.name, ignore_cleanup_errors=True)

    def check_room(self) -> None:
        """Refuse one more job if too many are running."""
        if self._running >= MAX_JOBS:
            raise HTTPException(429, f"{MAX_JOBS} jobs are running already; try again soon.")

    async def run[R](self, task: Callable[[], R], folder: Path, watcher: Watcher) -> R:
        """Run `task` in a worker whose current folder is `folder`, and report to `watcher`."""
        self.check_room()
        pool, is_sound = self._idle.pop() if self._idle else worker_pool(1), False
        self._running += 1
        try:
            future = pool.submit(_carry_out, task, folder)
            for tick in count():
                if future.done():
                    break
                if not tick % _TICKS_TO_REPORT:
                    await watcher(_stage(folder))
                await asyncio.sleep(_TICK)
            is_sound = isinstance(future.exception(), PolyloopError | None)
            result: R = future.result()
            return result
        except BrokenProcessPool:
            raise PolyloopError("The job was killed, perhaps for want of memory.") from None
        finally:
            self._running -= 1
            if is_sound and len(self._idle) < _MAX_IDLE:
                self._idle.append(pool)
            else:
                pool.shutdown(kill_workers=True)

    def offer(self, path: Path) -> dict[str, str]:
        """Keep a job's file for download, and return its name and its address."""
        (folder := Path(self._folder.name, identifier := new_identifier())).mkdir()
        self._downloads[identifier] = path.rename(folder / path.name)
        for old in list(self._downloads)[:-MAX_DOWNLOADS]:
            shutil.rmtree(self._downloads.pop(old).parent, ignore_errors=True)
        return {"name": path.name, "address": f"/api/downloads/{identifier}"}

    def download(self, identifier: str) -> Path:
        """Return a file that was offered."""
        if identifier not in self._downloads:
            raise HTTPException(404, "The file is no longer kept; run the job again.")
        return self._downloads[identifier]


def _stage(folder: Path) -> list[Any]:
    """Return what a worker has last reported."""
    with suppress(OSError, ValueError, IndexError), open(folder / _PROGRESS, "rb") as stream:
        stream.seek(max(stream.seek(0, os.SEEK_END) - 1_000, 0))
        return list(json.loads(stream.read().split(b"\n")[-2]))
    return ["Starting", 0, None]


def report_progress(stage: str, done: int, total: int | None) -> None:
    """In a worker, tell the server how far the job is."""
    with open(_PROGRESS, "a") as stream:
        stream.write(json.dumps([stage, done, total]) + "\n")


def _carry_out[R](task: Callable[[], R], folder: Path) -> R:
    """In a worker, run a task at a low priority. Messages then name files without their folder."""
    if hasattr(os, "nice"):
        os.nice(max(10 - os.nice(0), 0))
    with chdir(folder):
        report_progress("Reading", 0, None)
        return task()
