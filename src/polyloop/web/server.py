"""Running the application until Ctrl-C."""

import signal
import socket

import uvicorn
from fastapi import FastAPI
from rdkit import rdBase
from threadpoolctl import threadpool_limits


class _Server(uvicorn.Server):
    async def on_tick(self, counter: int) -> bool:
        """Take Ctrl-C back from RDKit, whose searches on two threads at once can keep it."""
        signal.signal(signal.SIGINT, self.handle_exit)
        return await super().on_tick(counter)


def run_server(app: FastAPI, listener: socket.socket) -> None:
    """Answer the requests that reach `listener`, until the user stops the process."""
    config = uvicorn.Config(
        app, log_level="warning", limit_concurrency=256, ws="none", timeout_graceful_shutdown=5
    )
    server = _Server(config)
    app.state.is_stopping = lambda: server.should_exit  # so that Ctrl-C waits for no client
    # All threads share RDKit's log, so one request would switch it on again beside another.
    with threadpool_limits(1), rdBase.BlockLogs():
        server.run([listener])
