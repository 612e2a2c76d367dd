"""Running a stream of tasks on the workers of a Dask scheduler.

All that is sent is bytes and functions of Python's own. So the scheduler needs no polyloop, and
Dask does not search a task's strings for the names of others.
"""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

from threadpoolctl import threadpool_limits

from polyloop.errors import PolyloopError, shorten
from polyloop.runtime.progress import log
from polyloop.version import __version__

_PATIENCE = 10  # seconds to reach the scheduler


def on_cluster[T, R](function: Callable[[T], R], tasks: Iterable[T], address: str) -> Iterator[R]:
    """Yield `function` of each task, in order. The tasks of a worker that dies go to the others."""
    with _connected(address) as client:
        # Made by a task, and not scattered, so that it is made again if its worker dies.
        shared = client.submit(pickle.loads, _packed(partial(_carry_out, function)))
        pending = deque[Any]()
        for number, task in enumerate(tasks):
            pending.append(client.submit(call, shared, pickle.dumps(task), pure=False))
            if not number % 100:
                threads = sum(client.nthreads().values())
            while len(pending) > 4 * threads + 4:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def on_each_worker[T, R](function: Callable[[T], R], task: T, address: str) -> list[R]:
    """Return `function` of one task from every worker that there is now."""
    with _connected(address) as client:
        return list(client.run(pickle.loads, _packed(_Call(function, (task,)))).values())


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """Yield a client of a cluster that has a worker, and put the cluster's failures into words."""
    try:
        from distributed import CancelledError, Client, KilledWorker
    except ImportError:
        raise PolyloopError("`scheduler` needs Dask: install polyloop's cluster extra.") from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except OSError, ValueError:
        raise PolyloopError(f"No Dask scheduler answers at {shorten(address)}.") from None
    with client:
        try:
            if not client.nthreads():
                log.info("Waiting for workers.")
                client.wait_for_workers(1)
            yield client
        except ImportError as error:
            raise PolyloopError(
                f"A worker at {address} lacks a package ({error}); install polyloop "
                f"{__version__} on each."
            ) from None
        except (KilledWorker, CancelledError, OSError) as error:
            raise PolyloopError(f"The cluster at {address} failed: {error}") from None


@dataclass(frozen=True)
class _Call:
    """Unpickling this calls a function, and gives its result."""

    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self.function, self.arguments


def _packed(content: object) -> bytes:
    """Pickle something so that only this version of polyloop opens it."""
    return pickle.dumps(_Call(_unpacked, (__version__, pickle.dumps(content))))


def _unpacked(version: str, packed: bytes) -> object:
    if version != __version__:
        raise PolyloopError(f"A worker has polyloop {__version__}, and this machine {version}.")
    return pickle.loads(packed)


def _carry_out[T, R](function: Callable[[T], R], task: bytes) -> R:
    threadpool_limits(1)  # as in a local run; never put back, since other tasks may be running
    return function(pickle.loads(task))
