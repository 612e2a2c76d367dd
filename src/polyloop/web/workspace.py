"""The folder in which the models that were trained on the page are kept.

Each model has a subfolder, named by its identifier, with the model, its report and its name.
"""

import json
import re
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_data_path
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from polyloop.errors import PolyloopError
from polyloop.models.predictor import Predictor
from polyloop.models.storage.model_file import read_model
from polyloop.runtime.files import write_atomically
from polyloop.web.requests import IDENTIFIER
from polyloop.web.responses import KeptModel

MODEL, REPORT, _ABOUT = "model.polyloop", "report.html", "about.json"

_read_model = lru_cache(maxsize=8)(read_model)


def default_folder() -> Path:
    """Return the workspace among the user's application data."""
    return user_data_path("polyloop", appauthor=False) / "workspace"


def new_identifier() -> str:
    """Make an identifier that nobody can guess."""
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Workspace:
    """The kept models. Unless requests `may_change` them, they can only be used to predict."""

    folder: Path | None
    may_change: bool

    @classmethod
    def at(cls, folder: Path | None, may_change: bool) -> Workspace:
        """Take a folder, which is made only when a model is first trained."""
        if folder and folder.exists() and not folder.is_dir():
            raise PolyloopError(f"The workspace {folder} is no folder.")
        return cls(folder and folder.absolute(), may_change)

    def check_allowed(self) -> None:
        """Refuse to train, or to hand out or change a model, unless the owner allows it."""
        if not self.may_change:
            detail = "Training and managing models are off; the server's owner can turn them on."
            raise HTTPException(403, detail)

    def make(self) -> Path:
        """Return the folder, which then exists and takes files."""
        assert self.folder
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            TemporaryDirectory(dir=self.folder, prefix=".").cleanup()
        except OSError as error:
            raise PolyloopError(f"The workspace takes no model: {error.strerror}.") from None
        return self.folder

    def listed(self) -> list[KeptModel]:
        """List the models, the newest first."""
        found = []
        for path in self.folder.glob(f"*/{_ABOUT}") if self.folder else ():
            with suppress(HTTPException):
                found.append(self.about(path.parent.name))
        return sorted(found, key=lambda each: each.trained, reverse=True)

    def path(self, identifier: str, file: str = "") -> Path:
        """Return a model's folder, or a file in it."""
        is_valid = self.folder and re.fullmatch(IDENTIFIER, identifier)
        if not (self.folder and is_valid and (path := self.folder / identifier / file).exists()):
            raise HTTPException(404, "This server has no such model; it may have been deleted.")
        return path

    def about(self, identifier: str) -> KeptModel:
        """Return what is noted of a model. One whose note is damaged can still be used."""
        path = self.path(identifier, _ABOUT)
        try:
            return KeptModel.model_validate_json(path.read_bytes()).model_copy(
                update={"id": identifier}
            )
        except ValidationError:
            return KeptModel(id=identifier, name=identifier, trained="", errors=[])

    def open(self, identifier: str) -> Predictor:
        """Open a model."""
        path = self.path(identifier, MODEL)
        try:
            return _read_model(path)
        except PolyloopError as error:
            raise PolyloopError(str(error).replace(str(path), "The model's file")) from None

    def add(self, source: Path, name: str, errors: Sequence[str]) -> KeptModel:
        """Keep the model and the report in the folder `source`. They appear whole or not at all."""
        taken, numbered = {each.name for each in self.listed()}, name
        for number in range(2, len(taken) + 2):
            numbered = f"{name} ({number})" if numbered in taken else numbered
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        about = KeptModel(id=new_identifier(), name=numbered, trained=now, errors=list(errors))
        with TemporaryDirectory(dir=(folder := self.make()), prefix=".") as partial:
            (own := Path(partial, about.id)).mkdir()
            for file in (MODEL, REPORT):
                with write_atomically(own / file) as stream:
                    stream.write((source / file).read_bytes())
            _note(about, own)
            own.rename(folder / about.id)
        return about

    def rename(self, identifier: str, name: str) -> KeptModel:
        """Give a model another name."""
        about = self.about(identifier).model_copy(update={"name": name.strip()})
        _note(about, self.path(identifier))
        return about

    def delete(self, identifier: str) -> None:
        """Remove a model and its report for good."""
        self.path(identifier, _ABOUT).unlink()  # first, so that no half of a model is listed
        shutil.rmtree(self.path(identifier))


def _note(about: KeptModel, folder: Path) -> None:
    with write_atomically(folder / _ABOUT) as stream:
        stream.write(json.dumps(about.model_dump()).encode())
