"""Shortcuts for a process that runs only polyloop, which a user's own program must not get."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

is_ours = Event()  # set by a command, and by a worker


@contextmanager
def hidden(*packages: str) -> Iterator[None]:
    """Let a library that is imported in the block take some optional packages as not installed."""
    absent = [name for name in packages if is_ours.is_set() and name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]
