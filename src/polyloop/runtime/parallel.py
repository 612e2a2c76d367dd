"""Cutting work into chunks and spreading it over the cores."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from polyloop.errors import PolyloopError
from polyloop.runtime.progress import track

T = TypeVar("T")
R = TypeVar("R")

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def chunks(sizes: Iterable[int], budget: int) -> list[slice]:
    """Runs of consecutive items whose sizes add up to about `budget`."""
    runs, start, stop, load = [], 0, 0, 0
    for stop, size in enumerate(sizes, 1):
        load += size
        if load >= budget:
            runs.append(slice(start, stop))
            start, load = stop, 0
    return [*runs, slice(start, stop)] if stop > start else runs


def parallel_map(
    function: Callable[[T], R],
    tasks: Sequence[T],
    n_jobs: int | None,
    description: str,
    brief: bool = False,
) -> Iterator[R]:
    """`function` of each task, in order, from `n_jobs` one-thread processes (-1: one a core)."""
    if brief:
        return track(parallel_imap(function, tasks, n_jobs), description, len(tasks))
    workers = min(count_workers(n_jobs), len(tasks))
    results = _in_workers(function, tasks, workers) if workers > 1 else map(function, tasks)
    return track(results, description, len(tasks))


def count_workers(n_jobs: int | None) -> int:
    if n_jobs == 0:
        raise PolyloopError("The number of jobs cannot be 0; give 1 or more, or -1 for all cores.")
    import joblib

    return int(joblib.effective_n_jobs(n_jobs))


def _in_workers(function: Callable[[T], R], tasks: Sequence[T], workers: int) -> Iterator[R]:
    """Long tasks: this process only hands them out, so that no worker waits for its next."""
    import joblib

    with joblib.parallel_config("loky", inner_max_num_threads=1):
        pool = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
    yield from pool(joblib.delayed(function)(task) for task in tasks)


def parallel_imap(
    function: Callable[[T], R], tasks: Iterable[T], n_jobs: int | None
) -> Iterator[R]:
    """`function` of brief tasks, in order, with only a few of them in memory at a time.

    Starting a process costs as much as three tasks, so that many are simply run here.
    """
    function, tasks = partial(_on_one_thread, function), iter(tasks)
    first = list(islice(tasks, 4))
    workers = count_workers(n_jobs) if len(first) > 3 or n_jobs == 0 else 1
    first += islice(tasks, 2 * workers)
    workers, tasks = min(workers, len(first) // 2), chain(first, tasks)
    yield from _with_helpers(function, tasks, workers - 1) if workers > 1 else map(function, tasks)


def _on_one_thread(function: Callable[[T], R], task: T) -> R:
    """A matrix product's last digits depend on its threads, and a result must not."""
    with _thread_pools().limit(limits=1):
        return function(task)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _with_helpers(function: Callable[[T], R], tasks: Iterator[T], helpers: int) -> Iterator[R]:
    """This process works too, which saves the memory and the start of one more."""
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        helpers,
        initializer=_take_up,
        initargs=(function, os.getpid()),
        env=ONE_THREAD,
    )
    pending: deque[Future[R]] = deque()
    try:
        for task in tasks:
            # Each helper has two more waiting, for while this process reads and writes.
            if sum(not future.done() for future in pending) < 3 * helpers:
                pending.append(pool.submit(_carry_out, task))
            else:
                pending.append(Future())
                pending[-1].set_result(function(task))
            while pending and (pending[0].done() or len(pending) > 16 * helpers):
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenProcessPool:
        raise PolyloopError("A worker process was killed, perhaps for want of memory.") from None
    finally:
        pool.shutdown(kill_workers=True)


_function: list[Callable[[Any], Any]] = []  # in a helper: sent once, as it may hold a large model


def _take_up(function: Callable[[Any], Any], parent: int) -> None:
    _function.append(function)
    leave_with(parent)


def leave_with(parent: int) -> None:
    """Let a helper end when `parent` does, and not before: it would otherwise wait for ever."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _carry_out(task: Any) -> Any:
    return _function[0](task)
