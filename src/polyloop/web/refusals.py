"""Turning an error into the JSON that says why a request was refused."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from polyloop.errors import PolyloopError
from polyloop.options import in_plain_words
from polyloop.runtime.progress import log

EXPECTED = (PolyloopError, RequestValidationError, ClientDisconnect, OSError)


class FieldError(PolyloopError):
    """A `FieldError` is a mistake in one `field` of a request, beside which the page shows it."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def errors_in(field: str) -> Iterator[None]:
    """Attribute any user's mistake inside the block to one field of the request."""
    try:
        yield
    except PolyloopError as error:
        raise FieldError(str(error), field) from None


def refusal_of(error: Exception) -> tuple[int, dict[str, str | None]]:
    """Return an error's HTTP status, and its body in the form of `ErrorResponse`."""
    status, detail, field = 422, in_plain_words(str(error)), getattr(error, "field", None)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        detail, field = first["msg"], next(map(str, first["loc"][1:]), None)
    elif isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, OSError):
        detail = f"The server cannot read or write a file: {error.strerror}."
    elif not isinstance(error, EXPECTED):
        log.error("A request met a fault.", exc_info=error)
        status, detail = 500, "polyloop met a fault of its own. Its terminal has the details."
    return status, {"detail": detail, "field": field}


def refuse(_: Request, error: Exception) -> Response:
    """Answer a request that has raised `error`."""
    status, body = refusal_of(error)
    # JSONResponse would fail on a message that quotes half of a surrogate pair; this escapes it.
    return Response(json.dumps(body), status, media_type="application/json")
