"""Assemble the FastAPI application.

No request can name a path. It names a model only by an identifier that the server gave.
"""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles

from polyloop.version import __version__
from polyloop.web import job_routes, model_routes, prediction_routes
from polyloop.web.guard import LOOPBACK, Guard
from polyloop.web.jobs import Jobs
from polyloop.web.refusals import EXPECTED, refuse
from polyloop.web.responses import ErrorResponse
from polyloop.web.served import Choice, Served

_HERE = Path(__file__).parent
_ERRORS: dict[int | str, Any] = {
    code: {"model": ErrorResponse} for code in (400, 403, 404, 408, 413, 422, 429)
}
# Windows' registry may call these plain text, which browsers then refuse to run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}


def make_app(served: Served, hosts: tuple[str, ...] = LOOPBACK) -> FastAPI:
    """Build the application that serves the page and the API.

    It answers only requests that are addressed to one of `hosts`, or all if `hosts` is empty.
    """
    _ = served.models.conditions, Choice(served).solubility  # models that clash are refused now
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    jobs = Jobs()
    # FastAPI's documentation pages are switched off, since they load scripts from the internet.
    app = FastAPI(
        title="polyloop",
        version=__version__,
        lifespan=jobs.lifespan,
        docs_url=None,
        redoc_url=None,
        responses=_ERRORS,
    )
    app.state.served, app.state.jobs, app.state.is_stopping = served, jobs, lambda: False
    app.add_middleware(Guard, hosts=hosts, uploads=job_routes.UPLOADS)
    for error in (*EXPECTED, Exception):
        app.add_exception_handler(error, refuse)
    for routes in (model_routes, prediction_routes, job_routes):
        app.include_router(routes.router)

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        """Send the web page."""
        return FileResponse(_HERE / "static/index.html")

    @app.get("/base.css", include_in_schema=False)
    def shared_style() -> Response:
        """Send the style sheet that the page shares with the reports."""
        return FileResponse(_HERE.parent / "templates/base.css")

    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    return app
