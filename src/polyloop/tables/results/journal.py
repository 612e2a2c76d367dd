"""The results of a long run so far, kept beside its output so that it can be resumed.

A record is one chunk's outcome, sealed with a hash of the job, the chunk and itself. So a changed
model, option or input, and a record cut short, all end the replay at the right place.
"""

import hashlib
import io
import json
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from polyloop.errors import PolyloopError
from polyloop.runtime.files import PathLike
from polyloop.runtime.progress import log
from polyloop.tables.results.annotate import Chunk, Mapper, Outcome

_SEAL, _LENGTH = 32, 8  # bytes
_WORTH_KEEPING = 4  # chunks


@contextmanager
def journaled(spread: Mapper, output: PathLike, resume: bool) -> Iterator[Mapper]:
    """`spread` with a journal, which is removed once the block has ended without an error."""
    target = Path(output).resolve()
    if target.exists() and not target.is_file():
        yield spread
        return
    path = target.with_name(f".{target.name[:100]}.journal")
    if not resume:
        path.unlink(missing_ok=True)
    start = time.monotonic()
    try:
        with ExitStack() as runs:  # each closes the journal, which Windows cannot remove while open
            yield lambda *work: runs.enter_context(closing(_through(spread, path, *work)))
    except BaseException as error:
        if isinstance(error, PolyloopError) and not resume and time.monotonic() - start < 30:
            path.unlink(missing_ok=True)  # a mistake that showed early has cost little
        if path.exists():
            log.warning("Stopped before %s was written. Add --resume to go on from here.", output)
        raise
    path.unlink(missing_ok=True)


def _through(
    spread: Mapper, path: Path, function: Callable[[Chunk], Outcome], chunks: Iterable[Chunk]
) -> Generator[Outcome, None, None]:
    chunks = iter(chunks)
    first = list(islice(chunks, _WORTH_KEEPING))
    if len(first) < _WORTH_KEEPING:
        yield from spread(function, first)
        return
    import joblib

    job, chunks = joblib.hash(function).encode(), chain(first, chunks)
    keys: deque[bytes] = deque()

    def keyed(some: Iterable[Chunk]) -> Iterator[Chunk]:
        for chunk in some:
            keys.append(_key(job, chunk))
            yield chunk

    try:
        with open(path, "a+b") as journal:
            journal.seek(0)
            done = 0
            for chunk in chunks:
                if (outcome := _replay(journal, _key(job, chunk))) is None:
                    chunks = chain([chunk], chunks)
                    break
                done += len(chunk.texts)
                yield outcome
            if done:
                log.info("Took %s rows from the interrupted run.", f"{done:,}")
            for outcome in spread(function, keyed(chunks)):
                _record(journal, keys.popleft(), outcome)
                yield outcome
    except OSError as error:
        raise PolyloopError(f"Cannot write {path}: {error.strerror}.") from None


def _key(job: bytes, chunk: Chunk) -> bytes:
    given = json.dumps([chunk.texts, chunk.causes]).encode() + chunk.levels.tobytes()
    return hashlib.sha256(job + given).digest()


def _record(journal: BinaryIO, key: bytes, outcome: Outcome) -> None:
    values, errors = outcome
    has_text, body = values.dtype == object, io.BytesIO()
    body.write(json.dumps([errors, values.tolist() if has_text else None]).encode() + b"\n")
    if not has_text:
        np.save(body, values)
    content = body.getvalue()
    journal.write(hashlib.sha256(key + content).digest() + len(content).to_bytes(_LENGTH) + content)
    journal.flush()


def _replay(journal: BinaryIO, key: bytes) -> Outcome | None:
    """The next record if it is this chunk's; otherwise the journal is cut off here."""
    start, seal = journal.tell(), journal.read(_SEAL)
    content = journal.read(min(int.from_bytes(journal.read(_LENGTH)), 2**30))
    if hashlib.sha256(key + content).digest() != seal:
        journal.truncate(start)
        return None
    body = io.BytesIO(content)
    errors, cells = json.loads(body.readline())
    return np.load(body) if cells is None else np.array(cells, object), errors
