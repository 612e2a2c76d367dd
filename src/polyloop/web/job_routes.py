"""The routes that take a file or run long: reading, predicting, training, designing, suggesting.

Those under `/api/jobs` take a form with files and `options` in JSON. They answer with JSON Lines:
`progress` a few times a second, and last a `result` or an `error`. Closing the request cancels it.
"""

import json
import re
import shutil
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, File, Form, Query, Request, UploadFile
from fastapi.responses import FileResponse, Response
from pydantic import Json
from starlette import datastructures
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from polyloop.api.train import NO_MODEL
from polyloop.errors import PolyloopError
from polyloop.web import requests, tasks
from polyloop.web.jobs import Jobs
from polyloop.web.refusals import refusal_of
from polyloop.web.served import Choice, Chosen

UPLOADS = ("/api/table", "/api/jobs/")
BYTES = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
}

_MAX_BATCHES = 30
_LINES = "application/x-ndjson"
_AS_JOB: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {_LINES: {}}}},
}

router = APIRouter(prefix="/api")


class JobResponse(Response):
    """`JobResponse` runs a task on some uploads, and streams its progress and then its result.

    `finish` is given the result and the folder of the task's files. By default it offers those.
    """

    def __init__(
        self,
        request: Request,
        task: Callable[[], tasks.Result],
        uploads: Mapping[Path, UploadFile],
        finish: Callable[[tasks.Result, Path], tasks.Result] | None = None,
    ) -> None:
        super().__init__()
        self.request, self.task, self.uploads = request, task, uploads
        self.jobs: Jobs = request.app.state.jobs
        self.finish = finish or self._with_downloads
        self.jobs.check_room()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def tell(**line: Any) -> None:
            body = f"{json.dumps(line)}\n".encode()
            await send({"type": "http.response.body", "body": body, "more_body": True})

        async def watch(stage: list[Any]) -> None:
            await _check_wanted(self.request)
            await tell(progress=dict(zip(("stage", "done", "total"), stage, strict=True)))

        headers = [(b"content-type", _LINES.encode()), (b"x-accel-buffering", b"no")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        try:
            with self.jobs.folder() as name:
                for path, upload in self.uploads.items():
                    await run_in_threadpool(_store, upload, Path(name, path))
                result = await self.jobs.run(self.task, Path(name), watch)
                await tell(result=self.finish(result, Path(name, tasks.RESULTS)))
        except Exception as error:
            await tell(error=refusal_of(error)[1])
        await send({"type": "http.response.body"})

    def _with_downloads(self, result: tasks.Result, folder: Path) -> tasks.Result:
        files = sorted(folder.glob("*"), reverse=True)
        return result | {"downloads": list(map(self.jobs.offer, files))}


async def _check_wanted(request: Request, _: object = None) -> None:
    """Raise an error if the client has gone, or the server is stopping."""
    if request.app.state.is_stopping():
        raise HTTPException(503, "The server was stopped.")
    if await request.is_disconnected():
        raise ClientDisconnect


def _store(upload: datastructures.UploadFile, path: Path) -> None:
    with open(path, "wb") as stream:
        shutil.copyfileobj(upload.file, stream)


def as_file_name(text: str) -> str:
    """Replace each character that a file's name should not have."""
    return re.sub(r"[^\w .,()+-]", "_", text)


def _name_of(upload: UploadFile, others: Collection[Path] = ()) -> Path:
    """Return a harmless name for an upload, as like its own as may be, since messages show it."""
    name = as_file_name(upload.filename or "").strip(" .-")[-50:].lstrip(" .-")
    taken = {"", *(str(each).casefold() for each in (tasks.RESULTS, *others))}
    while name.casefold() in taken:
        name = f"other {name}".strip()
    return Path(name)


@router.post(
    "/table",
    response_class=Response,
    responses={200: BYTES},
    openapi_extra={"requestBody": BYTES | {"required": True}},
)
async def table(request: Request, query: Annotated[requests.TableQuery, Query()]) -> Response:
    """Return the table in the body, or in a form's one file, with predictions."""
    jobs: Jobs = request.app.state.jobs
    models = Choice(request.app.state.served, query.model).models
    models = models.only(list(filter(None, query.target)))
    file, output = Path("the file"), f"predictions.{query.format}"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(jobs.folder()))
        await _receive(request, folder / file)
        task = partial(tasks.predict_table, models, file, output, query.read_options())
        try:
            found = await jobs.run(task, folder, partial(_check_wanted, request))
        except PolyloopError as error:
            message = re.sub(r", or for all rows .*", ".", str(error))  # it has only its columns
            raise PolyloopError(message[0].upper() + message[1:]) from None
        counts = {"X-Rows": str(found["rows"]), "X-Good-Rows": str(found["good_rows"])}
        return FileResponse(
            folder / tasks.RESULTS / output,
            media_type="application/octet-stream",
            filename=output,
            headers=counts | {"X-Reading": quote(found["reading"][:1_000])},
            background=BackgroundTask(stack.pop_all().close),
        )


async def _receive(request: Request, path: Path) -> None:
    """Store a request's body or, if that is a form, its one file."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        with open(path, "wb") as stream:
            async for piece in request.stream():
                stream.write(piece)
        return
    async with request.form() as form:
        parts = [part for _, part in form.multi_items()]
        if len(parts) != 1 or isinstance(parts[0], str):
            raise PolyloopError("A form must hold one file alone; give options in the query.")
        await run_in_threadpool(_store, parts[0], path)


@router.post("/jobs/read", **_AS_JOB)
def read(
    request: Request,
    chosen: Chosen,
    file: UploadFile,
    options: Annotated[Json[requests.ReadJob], Form()],
) -> Response:
    """Show how a table or a drawing is read: its roles, its first rows and its bad rows."""
    given = options.keywords() | {"names": chosen.models.names}
    conditions = [each.name for each in chosen.models.conditions if options.to_predict]
    name = _name_of(file)
    task = partial(tasks.read_sheet, name, given, options.guess_targets, conditions)
    return JobResponse(request, task, {name: file})


@router.post("/jobs/predict", **_AS_JOB)
def predict(
    request: Request,
    chosen: Chosen,
    file: UploadFile,
    options: Annotated[Json[requests.TableJob], Form()],
) -> Response:
    """Add predictions to a table."""
    models, name = chosen.models.only(options.target), _name_of(file)
    needed = {each.name for each in models.conditions}
    conditions = {key: value for key, value in options.conditions.items() if key in needed}
    given = options.read_options() | {"conditions": conditions}
    output = f"{name.stem}-predictions.{options.format}"
    task = partial(tasks.predict_table, models, name, output, given)
    return JobResponse(request, task, {name: file})


@router.post("/jobs/train", **_AS_JOB)
def train(
    request: Request,
    chosen: Chosen,
    file: UploadFile,
    options: Annotated[Json[requests.TrainJob], Form()],
) -> Response:
    """Train a model on a table of measurements, and keep it in the workspace."""
    workspace, name = chosen.served.workspace, _name_of(file)
    workspace.check_allowed()
    workspace.make()

    def keep(result: tasks.Result, folder: Path) -> tasks.Result:
        kept = workspace.add(folder, options.name.strip() or name.stem, result["errors"])
        return {"model": kept.model_dump(), "messages": result["messages"]}

    given = options.keywords() | {"names": chosen.models.names}
    given["from_model"] = NO_MODEL if options.from_model == NO_MODEL else None
    return JobResponse(request, partial(tasks.train_model, name, given), {name: file}, keep)


@router.post("/jobs/design", **_AS_JOB)
def design(
    request: Request,
    chosen: Chosen,
    options: Annotated[Json[requests.GoalFields], Form()],
    monomer_table: UploadFile | None = None,
) -> Response:
    """Find recipes that meet a specification, from a `stock` of monomers or a table of them."""
    uploads = {_name_of(monomer_table): monomer_table} if monomer_table else {}
    if bool(uploads) == bool(options.stock):
        raise PolyloopError("Give the monomers, either as a list or as a table.")
    stock, given = next(iter(uploads), _listed(options)), options.goals() | {"top": options.count}
    return JobResponse(
        request, partial(tasks.design_shortlist, chosen.models, stock, given), uploads
    )


@router.post("/jobs/suggest", **_AS_JOB)
def suggest(
    request: Request,
    chosen: Chosen,
    file: UploadFile,
    options: Annotated[Json[requests.SuggestJob], Form()],
    candidates: UploadFile | None = None,
    batches: Annotated[list[UploadFile] | None, File(max_length=_MAX_BATCHES)] = None,
) -> Response:
    """Choose the next experiments, from a `stock` of monomers or a table of candidates.

    `batches` are earlier results of this route, filled in or not.
    """
    chosen.served.workspace.check_allowed()
    if bool(candidates) == bool(options.stock):
        raise PolyloopError("Say what could be made: either monomers or a table of candidates.")
    uploads = dict[Path, UploadFile]()
    for each in (file, *(batches or ())):
        uploads[_name_of(each, uploads)] = each
    files = list(uploads)
    given = options.keywords() | options.goals() | {"n": options.count}
    given["names"] = chosen.models.names
    if candidates:
        uploads[other := _name_of(candidates, uploads)] = candidates
        given["candidates"] = other
    else:
        given["monomer_table"] = _listed(options)
    models = chosen.models if options.with_models else None
    return JobResponse(request, partial(tasks.suggest_batch, models, files, given), uploads)


def _listed(options: requests.GoalFields) -> dict[str, list[str]]:
    """Make a table of the monomers' names, so that none is taken for the name of a file."""
    return {"monomer": list(options.stock)}


@router.get("/downloads/{identifier}", response_class=Response, responses={200: BYTES})
def download(request: Request, identifier: str) -> Response:
    """Send a file that a job has offered."""
    path = request.app.state.jobs.download(identifier)
    return FileResponse(path, media_type="application/octet-stream", filename=path.name)
