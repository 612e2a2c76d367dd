"""Progress bars and messages, both on standard error."""

import logging
import multiprocessing
import sys
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("polyloop")

_bar_is_shown = ContextVar("bar_is_shown", default=False)


def track(steps: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    """Yield `steps` under a bar, if a terminal watches and this is the outermost long loop."""
    watched = sys.stderr is not None and sys.stderr.isatty()
    if total in (0, 1) or not watched or _bar_is_shown.get() or multiprocessing.parent_process():
        yield from steps
        return
    if total is None:  # a stream may be too short to need one
        steps = iter(steps)
        yield from islice(steps, 2)
        if not (third := list(islice(steps, 1))):
            return
        steps = chain(third, steps)
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    _bar_is_shown.set(True)
    try:
        with bar:
            yield from bar.track(steps, total=total, description=description)
    finally:
        _bar_is_shown.set(False)
