"""Keeping Ctrl-C away from RDKit.

During each substructure search, RDKit puts in a handler of its own for Ctrl-C. That handler ends
the search with only some of its matches, and the program goes on as if no key had been pressed.
When two threads search at once, it can even stay in place for good.
"""

import os
import signal
import threading


def relay_interrupts() -> None:
    """Pass Ctrl-C to Python's handler by way of another signal, for the rest of this process.

    Call it before any thread starts, as NumPy's do on import. Threads and worker processes then
    inherit the block on the signal itself. Windows cannot block signals.
    """
    if os.name != "posix":
        return

    def relay() -> None:
        while signal.sigwait({signal.SIGINT}):
            signal.pthread_kill(main, signal.SIGUSR1)

    def interrupt(*_: object) -> None:
        if callable(handler := signal.getsignal(signal.SIGINT)):
            handler(signal.SIGINT, None)

    main = threading.get_ident()
    signal.signal(signal.SIGUSR1, interrupt)
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    threading.Thread(target=relay, daemon=True).start()
