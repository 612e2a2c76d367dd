"""Predicting for an uploaded table in another process, so that the server goes on answering."""

import asyncio
import logging
import os
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor
from starlette.exceptions import HTTPException

from polyloop.api.predict import predicting
from polyloop.datasets.resolve import open_pages
from polyloop.errors import PolyloopError, TableError
from polyloop.models.predictor import Model
from polyloop.runtime.parallel import ONE_THREAD, leave_with
from polyloop.tables.files.write import write_pages
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.table import Table

MAX_BYTES = 50 * 10**6
MAX_ROWS = 200_000
MAX_WAITING = 4
_OPTION = re.compile(r"--([a-z-]+)")
_IDLE = 300  # seconds after which the process is let go


class Summary(NamedTuple):
    rows: int
    good: int
    reading: str  # how the table was read, and what was assumed


class Uploads:
    def __init__(self, models: Sequence[Model]) -> None:
        self.models, self.waiting = models, 0
        self.pool: ProcessPoolExecutor | None = None

    async def predict(
        self, body: AsyncIterator[bytes], output: Path, options: Mapping[str, Any]
    ) -> Summary:
        """Write `output`. The upload is kept beside it."""
        if self.waiting >= MAX_WAITING:
            raise HTTPException(429, f"{MAX_WAITING} tables are waiting already; try again soon.")
        self.waiting += 1
        try:
            with open(upload := output.with_name("upload"), "wb") as stream:
                async for piece in body:
                    stream.write(piece)
            self.pool = self.pool or ProcessPoolExecutor(
                1, timeout=_IDLE, initializer=_begin, initargs=(os.getpid(),), env=ONE_THREAD
            )
            work = self.pool.submit(_predict, self.models, upload, output, options)
            summary: Summary = await asyncio.wrap_future(work)
            return summary
        except BrokenProcessPool:
            self.pool = None
            raise PolyloopError("The table took more memory than there is.") from None
        except OSError as error:
            raise PolyloopError(f"The server cannot keep the table: {error.strerror}.") from None
        finally:
            self.waiting -= 1

    def close(self) -> None:
        if self.pool:
            self.pool.shutdown(kill_workers=True)


def _begin(parent: int) -> None:
    leave_with(parent)
    logging.disable(logging.WARNING)  # bad rows are explained in the result


def _predict(
    models: Sequence[Model], upload: Path, output: Path, options: Mapping[str, Any]
) -> Summary:
    rows = good = 0
    reading = ""

    def counted(pages: Iterable[Annotated]) -> Iterator[Table]:
        nonlocal rows, good, reading
        for page in pages:
            rows, good = rows + len(page.source), good + len(page.good())
            if page.reading:
                reading = " ".join([str(replace(page.reading, source="the file")), *page.assumed])
            yield page.table()

    try:
        if any(n > MAX_ROWS for n in accumulate(map(len, open_pages(upload, options)[0]))):
            raise TableError(f"The limit here is {MAX_ROWS:,} rows; use `polyloop predict`.")
        with predicting(upload, models, None, {**options, "n_jobs": 1}) as pages:
            write_pages(counted(pages), output)
    except PolyloopError as error:
        message = str(error).replace(str(upload), "the file")
        message = _OPTION.sub(lambda flag: f"the option “{flag[1].replace('-', ' ')}”", message)
        raise PolyloopError(message[0].upper() + message[1:]) from None
    return Summary(rows, good, reading)
