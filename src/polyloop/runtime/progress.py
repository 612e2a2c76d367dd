"""Messages and progress: a bar on standard error, and the callback that a caller may give."""

import logging
import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice

lazy from rich import progress
lazy from rich.console import Console

log = logging.getLogger("polyloop")


# Called with what is being done, the steps done, and their total if it is known.
Progress = Callable[[str, int, int | None], object]

_callback = ContextVar[Progress | None]("callback", default=None)
_stage = ContextVar[tuple[str, int, int | None] | None]("stage", default=None)


@contextmanager
def reporting(callback: Progress | None) -> Iterator[None]:
    """Report the loops inside the block to `callback`, which can cancel them by raising."""
    token, stage = _callback.set(callback or _callback.get()), _stage.get()
    try:
        yield
    finally:
        _callback.reset(token)
        _stage.set(stage)


@contextmanager
def withholding() -> Iterator[list[str]]:
    """Show none of this thread's messages, and gather those that are warnings."""
    found, own = list[str](), threading.get_ident()

    def is_shown(record: logging.LogRecord) -> bool:
        if record.thread == own and record.levelno >= logging.WARNING:
            found.append(record.getMessage())
        return record.thread != own

    log.addFilter(is_shown)
    try:
        yield found
    finally:
        log.removeFilter(is_shown)


def keep_silent() -> None:
    """Let the loops of this thread go unreported, since the thread that started it reports."""
    _callback.set(None)
    _stage.set(("", 0, None))


def heartbeat(stage: tuple[str, int, int | None] | None = None) -> None:
    """Tell the callback again where the outermost loop stands, so that it can cancel soon."""
    if (callback := _callback.get()) and (stage := _stage.get() or stage):
        callback(*stage)


def track[T](steps: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    """Yield `steps` and report them. Only the outermost loop of several steps counts its own."""
    is_outermost = total != 1 and _stage.get() is None

    def report(done: int) -> None:
        if is_outermost:
            _stage.set((description, done, total))
        heartbeat((description, done, total))

    is_watched = sys.stderr and sys.stderr.isatty() and not multiprocessing.parent_process()
    shown = _under_bar(steps, description, total) if is_outermost and is_watched else steps
    try:
        report(0)
        for done, step in enumerate(shown, 1):
            yield step
            report(done)
    finally:
        if is_outermost:
            _stage.set(None)


def _under_bar[T](steps: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    if total is None:  # a stream may be too short to need one
        steps = iter(steps)
        yield from islice(steps, 2)
        if not (third := list(islice(steps, 1))):
            return
        steps = chain(third, steps)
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
    with bar:
        yield from bar.track(steps, total=total, description=description)
