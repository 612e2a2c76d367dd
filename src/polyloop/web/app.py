"""The routes. The models are fixed at the start; no request names a model or a path."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect

from polyloop import __version__
from polyloop.errors import PolyloopError
from polyloop.models.description import describe
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import Predictor
from polyloop.options import in_plain_words
from polyloop.polymer.notation.names import listed
from polyloop.web import answering, schemas, uploads
from polyloop.web.guard import LOOPBACK, Guard

_HERE = Path(__file__).parent
_REFUSALS: dict[int | str, Any] = {
    code: {"model": schemas.Refusal} for code in (400, 403, 413, 422)
}
_BYTES = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
}

Word = Annotated[str, Query(max_length=200)]
Words = Annotated[tuple[schemas.Word, ...], Query(max_length=50)]


def make_app(named: Mapping[str, Predictor], hosts: tuple[str, ...] = LOOPBACK) -> FastAPI:
    models = ModelSet(list(named.values()))
    tables, conditions = uploads.Uploads(models), models.conditions

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        tables.close()

    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(
        title="polyloop",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        responses=_REFUSALS,
    )
    app.add_middleware(Guard, hosts=hosts, larger={"/api/table": uploads.MAX_BYTES})
    for kind in (PolyloopError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)

    @app.get("/api/models", response_model=schemas.Served)
    def served() -> Any:
        """The properties, the conditions that they need, and the models' cards."""
        return {
            "properties": {name: vars(each) for name, each in models.targets.items()},
            "conditions": {c.name: {"levels": c.levels, "known": c.known} for c in conditions},
            "cards": {name: describe(model) for name, model in named.items()},
            "names": [entry["names"][0] for entry in listed()["polymers"]],
        }

    @app.post("/api/predict", response_model=schemas.Answers)
    def predict(asked: schemas.Predicting) -> Any:
        """Every property of each polymer. A bad polymer gets an `error`, and stops no other."""
        return answering.predict(models, asked)

    @app.post("/api/explain", response_model=schemas.Explained)
    def explain(asked: schemas.Explaining) -> Any:
        """Each group's contribution to one property."""
        return answering.explained(models, asked)

    @app.post("/api/mix", response_model=schemas.Mixtures)
    def mix(asked: schemas.Mixing) -> Any:
        """The copolymers of two units, in steps of 5 mol %."""
        return answering.mix(models, asked)

    @app.post(
        "/api/table",
        response_class=Response,
        responses={200: _BYTES, 429: {"model": schemas.Refusal}},
        openapi_extra={"requestBody": _BYTES | {"required": True}},
    )
    async def table(
        request: Request,
        format: Literal["xlsx", "csv", "parquet"] = "xlsx",
        polymer_column: Words = (),
        fraction_column: Words = (),
        sheet: Word = "",
        encoding: Word = "",
        header_row: Annotated[str, Query(pattern=r"^[0-9]{0,6}$")] = "",
        decimal: Literal["", "point", "comma"] = "",
        shares: Literal["", "percent", "fractions"] = "",
        implicit_ends: bool = False,
    ) -> Response:
        """The table in the body, with predictions. Conditions come from its columns."""
        options = {
            "polymer_column": list(filter(None, polymer_column)),
            "fraction_column": list(filter(None, fraction_column)),
            "sheet": sheet or None,
            "encoding": encoding or None,
            "header_row": int(header_row) if header_row else None,
            "decimal": decimal or None,
            "shares": shares or None,
            "implicit_ends": implicit_ends,
        }
        with ExitStack() as stack:
            output = Path(stack.enter_context(TemporaryDirectory()), f"predictions.{format}")
            rows, good, reading = await tables.predict(request.stream(), output, options)
            return FileResponse(
                output,
                media_type="application/octet-stream",
                filename=output.name,
                headers={
                    "X-Rows": str(rows),
                    "X-Good-Rows": str(good),
                    "X-Reading": quote(reading[:1_000]),
                },
                background=BackgroundTask(stack.pop_all().close),
            )

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(_HERE / "static/index.html")

    @app.get("/base.css", include_in_schema=False)
    def shared_style() -> Response:
        return FileResponse(_HERE.parent / "templates/base.css")

    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    return app


def _refuse(_: Request, error: Exception) -> Response:
    detail, field = in_plain_words(str(error)), getattr(error, "field", None)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        detail, field = first["msg"], next(map(str, first["loc"][1:]), None)
    # As ASCII, since a message may quote half of a surrogate pair.
    content = json.dumps({"detail": detail, "field": field})
    return Response(content, 422, media_type="application/json")
