"""Uploaded tables are predicted in another process, so that the server keeps answering."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import quote

from joblib.externals.loky import BrokenProcessPool
from starlette.exceptions import HTTPException

from polyloop.datasets.resolve import open_pages
from polyloop.errors import PolyloopError, TableError
from polyloop.models.model_set import ModelSet
from polyloop.options import in_plain_words
from polyloop.runtime.parallel import worker_pool
from polyloop.screening.library import predicting
from polyloop.tables.files.write import write_pages
from polyloop.tables.results.annotated import Annotated, RowCount
from polyloop.tables.table import Table

MAX_BYTES = 50 * 10**6
MAX_ROWS = 200_000
MAX_WAITING = 4

Headers = dict[str, str]


class Uploads:
    """`Uploads` queues uploaded tables for one worker process.

    Attributes
    ----------
    waiting : int
        The number of tables that are being received, queued or predicted.
    pool : executor or None
        The worker process, which starts with the first upload.
    """

    def __init__(self) -> None:
        self.waiting = 0
        self.pool: Any = None

    async def predict(
        self, models: ModelSet, body: AsyncIterator[bytes], output: Path, options: Mapping[str, Any]
    ) -> Headers:
        """Write the table in `body` with its predictions to `output`, and return HTTP headers.

        The headers count the rows and say how the table was read. The upload is stored in the
        folder of `output`, and the caller removes both.
        """
        if self.waiting >= MAX_WAITING:
            raise HTTPException(429, f"{MAX_WAITING} tables are waiting already; try again soon.")
        self.waiting += 1
        try:
            with open(upload := output.with_name("upload"), "wb") as stream:
                async for piece in body:
                    stream.write(piece)
            self.pool = self.pool or worker_pool(1)
            work = self.pool.submit(_predict, models, upload, output, options)
            headers: Headers = await asyncio.wrap_future(work)
            return headers
        except BrokenProcessPool:
            self.pool = None
            raise PolyloopError("The table took more memory than there is.") from None
        except OSError as error:
            raise PolyloopError(f"The server cannot keep the table: {error.strerror}.") from None
        finally:
            self.waiting -= 1

    @asynccontextmanager
    async def lifespan(self, _: Any) -> AsyncIterator[None]:
        """Stop the worker process when the server shuts down."""
        yield
        if self.pool:
            self.pool.shutdown(kill_workers=True)


def _predict(models: ModelSet, upload: Path, output: Path, options: Mapping[str, Any]) -> Headers:
    """Do the work of `Uploads.predict` in the worker process."""
    logging.disable(logging.WARNING)  # bad rows are explained in the result
    count, reading = RowCount(), ""

    def tables(pages: Iterable[Annotated]) -> Iterator[Table]:
        """Yield each page as a table, and note its row counts and how it was read."""
        nonlocal reading
        for page in count.of(pages):
            if page.reading:
                reading = " ".join([str(replace(page.reading, source="the file")), *page.assumed])
            yield page.respelled(in_plain_words).table()

    try:
        if any(n > MAX_ROWS for n in accumulate(map(len, open_pages(upload, options)[0]))):
            raise TableError(f"The limit here is {MAX_ROWS:,} rows; use `polyloop predict`.")
        with predicting(upload, models, None, {**options, "n_jobs": 1}) as pages:
            write_pages(tables(pages), output)
    except PolyloopError as error:
        message = str(error).replace(str(upload), "the file")
        message = re.sub(r", or for all rows .*", ".", message)  # an upload has only its columns
        raise PolyloopError(message[0].upper() + message[1:]) from None
    return {
        "X-Rows": str(count.rows),
        "X-Good-Rows": str(count.good),
        "X-Reading": quote(reading[:1_000]),
    }
