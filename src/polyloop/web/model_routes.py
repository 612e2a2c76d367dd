"""The routes that describe the models, and that manage those in the workspace."""

from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import FileResponse, Response

from polyloop.designing.stock import shipped_sets
from polyloop.models.description import describe
from polyloop.polymer.naming.compounds import monomers, small_molecule_names
from polyloop.polymer.naming.polymers import listed
from polyloop.web import requests, responses
from polyloop.web.job_routes import BYTES, as_file_name
from polyloop.web.served import Chosen
from polyloop.web.workspace import MODEL, REPORT, Workspace

# A report has its own script and styles, so it is kept apart from the page and the API.
_REPORT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; frame-ancestors 'self'"
)

router = APIRouter(prefix="/api")


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.served.workspace
    workspace.check_allowed()
    return workspace


Managed = Annotated[Workspace, Depends(_workspace)]


@cache
def _known_names() -> list[str]:
    return [entry["names"][0] for entry in listed()["polymers"]] + [m.name for m in monomers()]


@router.get("/models", response_model=responses.ModelsResponse)
def list_models(chosen: Chosen) -> Any:
    """List the properties, the conditions that they need, the models' cards and the workspace."""
    conditions, workspace = chosen.models.conditions, chosen.served.workspace
    return {
        "properties": chosen.properties(chosen.models),
        "solubility": chosen.properties(chosen.solubility),
        "conditions": {
            c.name: vars(c) | {"known": c.known, "may_be_empty": c.gaps > 0} for c in conditions
        },
        "solvent_conditions": [c.name for c in chosen.solubility.conditions if not c.is_molecule],
        "titles": list(chosen.served.named),
        "cards": {name: describe(model) for name, model in chosen.cards.items()},
        "names": [*chosen.models.names, *_known_names()],
        "molecules": small_molecule_names() * any(each.is_molecule for each in conditions),
        "sets": list(shipped_sets()),
        "workspace": workspace.listed(),
        "may_train": workspace.may_change,
    }


@router.get("/workspace/{identifier}/model", response_class=Response, responses={200: BYTES})
def download(workspace: Managed, identifier: str) -> Response:
    """Send a model's file, which holds its training structures and their values."""
    name = as_file_name(workspace.about(identifier).name) + ".polyloop"
    path = workspace.path(identifier, MODEL)
    return FileResponse(path, media_type="application/octet-stream", filename=name)


@router.get(
    "/workspace/{identifier}/report",
    response_class=Response,
    responses={200: {"content": {"text/html": {}}}},
)
def report(workspace: Managed, identifier: str) -> Response:
    """Send the page of a model's held-out results."""
    headers = {"Content-Security-Policy": _REPORT_POLICY}
    return FileResponse(workspace.path(identifier, REPORT), media_type="text/html", headers=headers)


@router.put("/workspace/{identifier}/name", response_model=responses.KeptModel)
def rename(workspace: Managed, identifier: str, body: requests.RenameRequest) -> Any:
    """Give a model another name."""
    return workspace.rename(identifier, body.name)


@router.delete("/workspace/{identifier}", status_code=204)
def delete(workspace: Managed, identifier: str) -> None:
    """Remove a model and its report for good."""
    workspace.delete(identifier)
