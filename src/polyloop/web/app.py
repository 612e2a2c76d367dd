"""Assemble the FastAPI application.

The models are fixed when the server starts, so no request can name a model or a path.
"""

import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect

from polyloop.errors import PolyloopError
from polyloop.models.description import describe
from polyloop.models.installed import SOLUBILITY, solubility_model
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import Predictor
from polyloop.options import in_plain_words
from polyloop.polymer.naming.compounds import monomers, small_molecule_names
from polyloop.polymer.naming.lab_names import NO_NAMES, LabNames
from polyloop.polymer.naming.polymers import listed
from polyloop.version import __version__
from polyloop.web import endpoints, schemas, uploads
from polyloop.web.guard import LOOPBACK, Guard

_HERE = Path(__file__).parent
_ERRORS: dict[int | str, Any] = {
    code: {"model": schemas.ErrorResponse} for code in (400, 403, 413, 422)
}
_BYTES = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
}


def make_app(
    named: Mapping[str, Predictor], hosts: tuple[str, ...] = LOOPBACK, names: LabNames = NO_NAMES
) -> FastAPI:
    """Build the application that serves the page and the API for some models, keyed by title.

    It answers only requests that are addressed to one of `hosts`, or all if `hosts` is empty.
    `names` are a lab's own, beside those that the models remember.
    """
    models = ModelSet(list(named.values()), names)
    solubility = ModelSet([solubility_model()], models.names)
    cards = {**named, SOLUBILITY: solubility_model()}
    tables, conditions = uploads.Uploads(), models.conditions

    known = [*models.names, *(entry["names"][0] for entry in listed()["polymers"])]
    known += [each.name for each in monomers()]

    # FastAPI's documentation pages are switched off, since they load scripts from the internet.
    app = FastAPI(
        title="polyloop",
        version=__version__,
        lifespan=tables.lifespan,
        docs_url=None,
        redoc_url=None,
        responses=_ERRORS,
    )
    app.state.models, app.state.solubility = models, solubility
    app.add_middleware(Guard, hosts=hosts, larger={"/api/table": uploads.MAX_BYTES})
    for kind in (PolyloopError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _error_response)

    @app.get("/api/models", response_model=schemas.ModelsResponse)
    def list_models() -> Any:
        """List the properties, the conditions that they need, and the models' cards."""
        return {
            "properties": _properties(models),
            "solubility": _properties(solubility),
            "conditions": {
                c.name: vars(c) | {"known": c.known, "may_be_empty": c.gaps > 0} for c in conditions
            },
            "cards": {name: describe(model) for name, model in cards.items()},
            "names": known,
            "molecules": small_molecule_names() * any(each.is_molecule for each in conditions),
        }

    app.include_router(endpoints.router)

    @app.post(
        "/api/table",
        response_class=Response,
        responses={200: _BYTES, 429: {"model": schemas.ErrorResponse}},
        openapi_extra={"requestBody": _BYTES | {"required": True}},
    )
    async def table(request: Request, query: Annotated[schemas.TableQuery, Query()]) -> Response:
        """Return the table in the body with predictions. Conditions come from its columns."""
        with ExitStack() as stack:
            output = Path(stack.enter_context(TemporaryDirectory()), f"predictions.{query.format}")
            chosen = models.only(list(filter(None, query.target)))
            headers = await tables.predict(chosen, request.stream(), output, query.read_options())
            return FileResponse(
                output,
                media_type="application/octet-stream",
                filename=output.name,
                headers=headers,
                background=BackgroundTask(stack.pop_all().close),
            )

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


def _properties(models: ModelSet) -> dict[str, Any]:
    """Describe each target in the form of `PropertyInfo`."""
    return {name: vars(each) | {"origin": each.origin} for name, each in models.targets.items()}


def _error_response(_: Request, error: Exception) -> Response:
    """Turn a user's mistake into a 422 response that has the form of `ErrorResponse`."""
    detail, field = in_plain_words(str(error)), getattr(error, "field", None)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        detail, field = first["msg"], next(map(str, first["loc"][1:]), None)
    # JSONResponse would fail on a message that quotes half of a surrogate pair; this escapes it.
    content = json.dumps({"detail": detail, "field": field})
    return Response(content, 422, media_type="application/json")
