"""Refuse requests that are too large or stall, or that another site's page has sent."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BYTES, MAX_UPLOAD = 250_000, 50 * 10**6
MAX_PAUSE = 30  # seconds without a byte of a request's body
LOOPBACK = ("127.0.0.1", "localhost", "::1")

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """`Guard` is ASGI middleware that checks each request and adds security headers to responses.

    Attributes
    ----------
    app : ASGI application
        The application that gets the requests that pass.
    hosts : tuple of str
        The host names under which the server may be reached. If it is empty, any name will do.
    uploads : tuple of str
        The beginnings of the paths that take `MAX_UPLOAD` bytes, and not only `MAX_BYTES`.
    """

    def __init__(self, app: ASGIApp, hosts: tuple[str, ...], uploads: tuple[str, ...]) -> None:
        self.app, self.hosts, self.uploads = app, hosts, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, is_whole = Headers(scope=scope), False
        limit = MAX_UPLOAD if scope["path"].startswith(self.uploads) else MAX_BYTES
        too_large = f"The request is larger than the limit of {limit:,} bytes."
        host, length, received = headers.get("host", ""), headers.get("content-length", ""), 0

        async def receive_up_to_limit() -> Message:
            """Receive the next part of the body, which may be longer than its header says."""
            nonlocal received, is_whole
            message = await (receive() if is_whole else _in_time(receive, scope))
            is_whole = not message.get("more_body")
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            """Send a part of the response, with the security headers added to its start."""
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        app = self.app
        # Another site can point its own name at this machine, or post to it from a visitor's page.
        if self.hosts and not _is_among(host, self.hosts):
            app = JSONResponse({"detail": "This server answers only as localhost."}, 403)
        elif headers.get("origin", f"//{host}").partition("//")[2] != host:
            app = JSONResponse({"detail": "Pages of other sites may not use this server."}, 403)
        elif length.isdecimal() and int(length[:20]) > limit:
            app = JSONResponse({"detail": too_large}, 413)
        return await app(scope, receive_up_to_limit, send_with_headers)


async def _in_time(receive: Receive, scope: Scope) -> Message:
    """Receive the next part of a body, unless the client stalls or the server is stopping."""
    for _ in range(2 * MAX_PAUSE):
        with suppress(TimeoutError):
            return await asyncio.wait_for(receive(), 0.5)
        if scope["app"].state.is_stopping():
            break
    raise HTTPException(408, "The rest of the request did not arrive.", {"Connection": "close"})


def _is_among(host: str, names: tuple[str, ...]) -> bool:
    """Return whether a Host header, without its port, is one of `names`."""
    try:
        return urlsplit(f"//{host}").hostname in names
    except ValueError:
        return False
