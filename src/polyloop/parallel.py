"""Cutting work into chunks and spreading it over the cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import TypeVar

from polyloop.errors import PolyloopError
from polyloop.progress import track

T = TypeVar("T")
R = TypeVar("R")

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def chunks(sizes: Iterable[int], budget: int) -> list[slice]:
    """Runs of consecutive items whose sizes add up to about `budget`."""
    runs, start, stop, load = [], 0, 0, 0
    for stop, size in enumerate(sizes, 1):
        load += size
        if load >= budget:
            runs.append(slice(start, stop))
            start, load = stop, 0
    return [*runs, slice(start, stop)] if stop > start else runs


def side_by_side(
    function: Callable[[T], R],
    tasks: Sequence[T],
    n_jobs: int | None,
    description: str,
    brief: bool = False,
) -> Iterator[R]:
    """`function` of each task, in order, from `n_jobs` one-thread processes (-1: one a core).

    Starting the processes costs as much as three `brief` tasks, so that many are simply run here.
    """
    if n_jobs == 0:
        raise PolyloopError("The number of jobs cannot be 0; give 1 or more, or -1 for all cores.")
    results: Iterable[R] = map(function, tasks)
    if len(tasks) > (3 if brief else 1) and n_jobs != 1:
        import joblib

        workers = min(joblib.effective_n_jobs(n_jobs), len(tasks))
        if workers > 1:
            results = (_with_helpers if brief else _in_workers)(function, tasks, workers)
    return track(results, description, len(tasks))


def _in_workers(function: Callable[[T], R], tasks: Sequence[T], workers: int) -> Iterator[R]:
    """Long tasks: this process only hands them out, so that no worker waits for its next."""
    import joblib

    with joblib.parallel_config("loky", inner_max_num_threads=1):
        pool = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
    yield from pool(joblib.delayed(function)(task) for task in tasks)


def _with_helpers(function: Callable[[T], R], tasks: Sequence[T], workers: int) -> Iterator[R]:
    """Brief tasks: this process is one of the workers, which saves its memory and its start."""
    from joblib.externals.loky import ProcessPoolExecutor
    from threadpoolctl import threadpool_limits

    pool = ProcessPoolExecutor(workers - 1, env=dict.fromkeys(_THREAD_COUNTS, "1"))
    pending: deque[Future[R]] = deque()
    try:
        with threadpool_limits(1):
            for place, task in enumerate(tasks):
                # Each helper has a second task waiting, until too few are left to share out.
                room = min(2 * (workers - 1), len(tasks) - place)
                if sum(not future.done() for future in pending) < room:
                    pending.append(pool.submit(function, task))
                else:
                    pending.append(Future())
                    pending[-1].set_result(function(task))
                while pending and pending[0].done():
                    yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown()
