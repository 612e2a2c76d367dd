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
lazy import joblib

from polyloop.arrays import Arrays
from polyloop.errors import PolyloopError
from polyloop.runtime.files import PathLike
from polyloop.runtime.progress import log
from polyloop.tables.results.annotate import Mapper
from polyloop.tables.results.chunks import Chunk

_SEAL, _LENGTH = 32, 8  # bytes
_WORTH_KEEPING = 4  # chunks


@contextmanager
def journaled(mapper: Mapper, output: PathLike, resume: bool) -> Iterator[Mapper]:
    """Give `mapper` a journal, which is removed once the block has ended without an error."""
    target = Path(output).resolve()
    if target.exists() and not target.is_file():
        yield mapper
        return
    path = target.with_name(f".{target.name[:100]}.journal")
    if not resume:
        path.unlink(missing_ok=True)
    start = time.monotonic()
    try:
        with ExitStack() as runs:  # each closes the journal, which Windows cannot remove while open
            yield lambda *work: runs.enter_context(closing(_through(mapper, path, *work)))
    except BaseException as error:
        if isinstance(error, PolyloopError) and not resume and time.monotonic() - start < 30:
            path.unlink(missing_ok=True)  # a mistake that showed early has cost little
        if path.exists():
            log.warning(
                "Stopped before %s was written. Add `resume=True` to go on from here.", output
            )
        raise
    path.unlink(missing_ok=True)


def _through(
    mapper: Mapper, path: Path, function: Callable[[Chunk], Arrays], chunks: Iterable[Chunk]
) -> Generator[Arrays]:
    """Yield the journal's outcomes for as long as they fit, then compute and record the rest."""
    chunks = iter(chunks)
    first = list(islice(chunks, _WORTH_KEEPING))
    if len(first) < _WORTH_KEEPING:
        yield from mapper(function, first)
        return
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
            for outcome in mapper(function, keyed(chunks)):
                _record(journal, keys.popleft(), outcome)
                yield outcome
    except OSError as error:
        raise PolyloopError(f"Cannot write {path}: {error.strerror}.") from None


def _key(job: bytes, chunk: Chunk) -> bytes:
    return hashlib.sha256(job + json.dumps(list(chunk.keys())).encode()).digest()


def _record(journal: BinaryIO, key: bytes, outcome: Arrays) -> None:
    """Append a line of JSON with the arrays of text, and then each array of numbers."""
    texts = {
        name: each.tolist() if each.dtype == object else None for name, each in outcome.items()
    }
    body = io.BytesIO()
    body.write(json.dumps(texts).encode() + b"\n")
    for name in (name for name in texts if texts[name] is None):
        np.save(body, outcome[name])
    content = body.getvalue()
    journal.write(hashlib.sha256(key + content).digest() + len(content).to_bytes(_LENGTH) + content)
    journal.flush()


def _replay(journal: BinaryIO, key: bytes) -> Arrays | None:
    """Return the next record if it is this chunk's. Otherwise cut the journal off here."""
    start, seal = journal.tell(), journal.read(_SEAL)
    content = journal.read(min(int.from_bytes(journal.read(_LENGTH)), 2**30))
    if hashlib.sha256(key + content).digest() != seal:
        journal.truncate(start)
        return None
    body = io.BytesIO(content)
    texts = json.loads(body.readline()).items()
    return {name: np.load(body) if each is None else np.array(each, object) for name, each in texts}
