"""Cutting work into chunks and spreading it over the cores."""

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, lru_cache, partial
from itertools import chain, islice
from typing import Any

from threadpoolctl import ThreadpoolController
lazy import joblib
lazy from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from polyloop.errors import PolyloopError
from polyloop.runtime.own_process import is_ours
from polyloop.runtime.progress import heartbeat, keep_silent, track

_THREAD_LIMITS = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS"
_IDLE = 300  # seconds after which a worker with nothing to do ends


def chunks(sizes: Iterable[int], budget: int) -> list[slice]:
    """Cut items into consecutive runs whose sizes add up to about `budget`."""
    runs, start, stop, load = [], 0, 0, 0
    for stop, size in enumerate(sizes, 1):
        load += size
        if load >= budget:
            runs.append(slice(start, stop))
            start, load = stop, 0
    return [*runs, slice(start, stop)] if stop > start else runs


def parallel_map[T, R](
    function: Callable[[T], R], tasks: Sequence[T], n_jobs: int | None, description: str
) -> Iterator[R]:
    """Yield `function` of each long task, in order, from `n_jobs` processes (-1: one a core)."""
    workers = min(count_workers(n_jobs), len(tasks))
    results = _in_pool(function, tasks, workers, False) if workers > 1 else map(function, tasks)
    return track(results, description, len(tasks))


def thread_map[T, R](
    function: Callable[[T], R], tasks: Sequence[T], n_jobs: int | None, description: str
) -> Iterator[R]:
    """Like `parallel_map` on threads, for tasks of a second or two in code that frees the GIL."""
    with limited_threads(1, 1):
        pool = ThreadPoolExecutor(count_workers(n_jobs), initializer=keep_silent)
        try:
            yield from track(pool.map(function, tasks), description, len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)


def parallel_imap[T, R](
    function: Callable[[T], R], tasks: Iterable[T], n_jobs: int | None
) -> Iterator[R]:
    """Yield `function` of each brief task, in order, with only a few in memory at a time.

    Starting a process costs as much as three tasks, so that many are simply run here.
    """
    function, tasks = partial(_on_one_thread, function), iter(tasks)
    first = list(islice(tasks, 4))
    workers = count_workers(n_jobs) if len(first) > 3 or n_jobs == 0 else 1
    first += islice(tasks, 2 * workers)
    workers, tasks = min(workers, len(first) // 2), chain(first, tasks)
    yield from _in_pool(function, tasks, workers - 1, True) if workers > 1 else map(function, tasks)


def collect_rarely() -> None:
    """Look for garbage less often in this process, since each task keeps many objects alive."""
    gc.set_threshold(50_000)


def count_workers(n_jobs: int | None) -> int:
    """Return the number of processes that `n_jobs` asks for, by scikit-learn's convention."""
    if n_jobs == 0:
        raise PolyloopError("The number of jobs cannot be 0; give 1 or more, or -1 for all cores.")
    return int(joblib.effective_n_jobs(n_jobs))


def worker_pool(workers: int, function: Callable[[Any], Any] | None = None) -> Any:
    """Start a pool of one-thread processes that end when this one does.

    `function` is sent to each worker once, since it may hold a large model.
    """
    limits, given = dict.fromkeys(_THREAD_LIMITS.split(), "1"), (function, os.getpid())
    return ProcessPoolExecutor(
        workers, timeout=_IDLE, initializer=_start_worker, initargs=given, env=limits
    )


@cache
def _kept_pool(workers: int, owner: int) -> Any:
    """Return the pool that `owner`'s long tasks share, since starting one takes seconds."""
    return worker_pool(workers)


def _in_pool[T, R](
    function: Callable[[T], R], tasks: Iterable[T], workers: int, is_brief: bool
) -> Iterator[R]:
    """Run tasks on workers. This process takes brief ones too, which saves starting one more."""
    pool = worker_pool(workers, function) if is_brief else _kept_pool(workers, os.getpid())
    pending: deque[Future[R]] = deque()
    try:
        for task in tasks:
            # Each worker has two more waiting, for while this process reads and writes.
            if is_brief and sum(not future.done() for future in pending) >= 3 * workers:
                pending.append(Future())
                pending[-1].set_result(function(task))
            else:
                pending.append(pool.submit(_carry_out if is_brief else function, task))
            while pending and (pending[0].done() or len(pending) > 16 * workers):
                yield _next_result(pending)
        while pending:
            yield _next_result(pending)
    except BaseException as error:
        _kept_pool.cache_clear()
        pool.shutdown(kill_workers=True)
        if isinstance(error, BrokenProcessPool):
            raise PolyloopError(
                "A worker process was killed, perhaps for want of memory."
            ) from None
        raise
    if is_brief:
        pool.shutdown(kill_workers=True)


def _next_result[R](pending: deque[Future[R]]) -> R:
    while not wait([pending[0]], timeout=0.5).done:
        heartbeat()
    return pending.popleft().result()


def limited_threads(n_jobs: int | None, most: int) -> Any:
    """Let matrix products inside the block use at most `n_jobs` threads, and at `most` so many."""
    pools = _thread_pools().select(user_api="blas")
    now = min((each["num_threads"] for each in pools.info()), default=1)
    return pools.limit(limits=min(now, most, n_jobs if n_jobs and n_jobs > 0 else now))


def _on_one_thread[T, R](function: Callable[[T], R], task: T) -> R:
    """Run one task on one thread: the last digits of a matrix product depend on their number."""
    with _thread_pools().limit(limits=1):
        return function(task)


def _thread_pools() -> Any:
    return _pools_among(len(sys.modules))


@lru_cache(maxsize=1)
def _pools_among(modules: int) -> Any:
    """Find the libraries with threads. That takes milliseconds, and only an import adds one."""
    return ThreadpoolController()


_function: list[Any] = []  # in a worker: the function of its brief tasks


def _start_worker(function: Any, parent: int) -> None:
    """Let a worker end when `parent` does, and not before: it would otherwise wait for ever."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    _function.append(function)
    is_ours.set()
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _carry_out(task: Any) -> Any:
    return _function[0](task)
