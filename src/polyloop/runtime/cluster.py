"""Running a stream of tasks on the workers of a Dask scheduler."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from threadpoolctl import threadpool_limits

from polyloop.errors import PolyloopError, shorten
from polyloop.runtime.progress import log
from polyloop.version import __version__

_PATIENCE = 10  # seconds to reach the scheduler


def on_cluster[T, R](function: Callable[[T], R], tasks: Iterable[T], address: str) -> Iterator[R]:
    """Yield `function` of each task, in order. The tasks of a worker that dies go to the others."""
    try:
        from distributed import CancelledError, Client, Future, KilledWorker
    except ImportError:
        raise PolyloopError("`scheduler` needs Dask: install polyloop's cluster extra.") from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except OSError, ValueError:
        raise PolyloopError(f"No Dask scheduler answers at {shorten(address)}.") from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            log.info("Waiting for workers.")
        # Made by a task, and not scattered, so that it is made again if its worker dies.
        shared = client.submit(_unpacked, __version__, pickle.dumps(function))
        pending = deque[Future]()
        try:
            for number, task in enumerate(tasks):
                pending.append(client.submit(_carry_out, shared, pickle.dumps(task), pure=False))
                if not number % 100:
                    threads = sum(client.nthreads().values())
                while len(pending) > 4 * threads + 4:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
        except (KilledWorker, CancelledError, OSError, ImportError) as error:
            raise PolyloopError(f"The cluster at {address} failed: {error}") from None


def _unpacked(version: str, packed: bytes) -> object:
    if version != __version__:
        raise PolyloopError(f"A worker has polyloop {__version__}, and this machine {version}.")
    return pickle.loads(packed)


def _carry_out[T, R](function: Callable[[T], R], task: bytes) -> R:
    """Run a task. It travels as bytes, or Dask would search its strings for the names of others."""
    threadpool_limits(1)  # as in a local run; never put back, since other tasks may be running
    return function(pickle.loads(task))
