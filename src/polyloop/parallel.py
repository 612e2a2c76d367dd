"""Cutting work into chunks and spreading it over the cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from polyloop.errors import PolyloopError
from polyloop.progress import track

T = TypeVar("T")
R = TypeVar("R")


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
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            pool = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
        results = pool(joblib.delayed(function)(task) for task in tasks)
    return track(results, description, len(tasks))
