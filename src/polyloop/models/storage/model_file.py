"""The model file: a zip of a JSON manifest, NumPy arrays and text. Opening it runs no code."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, cast

import numpy as np

from polyloop.arrays import Array, StateDict, inside, shaped, within
from polyloop.data.conditions import ScaledCondition
from polyloop.data.targets import Target
from polyloop.errors import ModelFileError
from polyloop.learners.methods import STORED, learner_type
from polyloop.models.card import Card
from polyloop.models.physics import Physics
from polyloop.models.predictor import Predictor
from polyloop.models.storage.features import (
    UnknownFeatureError,
    check_descriptors,
    feature_record,
    read_settings,
)
from polyloop.models.storage.migrations import migrate, without_uncertainty
from polyloop.models.transfer import MAX_DEPTH
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.runtime.files import PathLike, write_atomically
from polyloop.uncertainty.domain import Domain
from polyloop.uncertainty.intervals import Intervals
from polyloop.uncertainty.probabilities import Calibration
from polyloop.uncertainty.training_set import TrainingSet
lazy from polyloop.learners.gp.kernels import GPSettings
lazy from polyloop.learners.prior import Prior

FORMAT = "polyloop-model"
FORMAT_VERSION = 8
MAX_BYTES = 4 * 2**30
_MANIFEST, _HASHES = "manifest.json", "sha256.json"


def manifest(model: Predictor) -> dict[str, Any]:
    """Describe a model as JSON, without the arrays that it learned."""
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "method": model.method,
        "settings": model.learner.settings.options(),
        "features": feature_record(model.learner.settings),
        "targets": [asdict(target) for target in model.targets],
        "conditions": [asdict(condition) for condition in model.conditions],
        "card": asdict(model.card),
        "physics": model.physics and asdict(model.physics),
        "scores": dict(model.scores),
        "holds_structures": model.holds_structures,
        "provenance": dict(model.provenance),
        "names": dict(model.names),
        "source": model.source and manifest(model.source),
        "prior": model.prior_model and manifest(model.prior_model),
    }


def _state_dict(model: Predictor) -> StateDict:
    state = dict(model.learner.state_dict())
    for name in ("domain", "intervals", "training_set"):
        if piece := getattr(model, name):
            state |= inside(name, piece.state_dict())
    for place, target in enumerate(model.targets):
        if target.classes:
            state[f"calibration-{place}"] = model.calibrations[target.name].parameters
    if model.source:
        state |= inside("source", _state_dict(model.source)) | {"lines": model.transfer}
    if model.prior and model.prior_model:
        state |= inside("prior", model.prior.state_dict())
        state |= inside("prior-model", _state_dict(model.prior_model))
    return state


def save_model(model: Predictor, path: PathLike) -> None:
    """Write a model. The members carry no date, so one training always gives the same bytes."""
    stated, members = json.dumps(manifest(model), indent=2), _members(model)
    hashes = {os.path.splitext(name)[0]: _hash(content) for name, content in members.items()}
    hashes[_MANIFEST] = _hash_of_manifest(json.loads(stated))
    texts = {_MANIFEST: stated, _HASHES: json.dumps(hashes, indent=2)}
    with write_atomically(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in (texts | members).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _hash_of_manifest(stated: Any) -> str:
    """Hash what a manifest says, and not its spacing or its line ends."""
    return _hash(json.dumps(stated, sort_keys=True).encode())


def _members(model: Predictor) -> dict[str, bytes]:
    members = {}
    for name, part in _state_dict(model).items():
        if isinstance(part, str):
            members[f"{name}.txt"] = part.encode()
        else:
            np.save(buffer := io.BytesIO(), part, allow_pickle=False)
            members[f"{name}.npy"] = buffer.getvalue()
    return members


def read_model(path: PathLike) -> Predictor:
    """Open a model file of any format, or raise a `ModelFileError` that names the cause."""
    try:
        stream = open(os.path.expanduser(path), "rb")  # noqa: SIM115
    except OSError as error:
        raise ModelFileError(f"Cannot open the model {path}: {error.strerror}.") from None
    with stream:
        if stream.read(2) not in (b"PK", b"P", b""):
            raise _foreign(path)
        try:
            return _read(zipfile.ZipFile(stream), path)
        except ModelFileError:
            raise
        except UnknownFeatureError as error:
            raise ModelFileError(
                f"The model {path} comes from a newer polyloop: it has {error}. Upgrade polyloop."
            ) from None
        except zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError:
            raise ModelFileError(
                f"The model {path} is truncated or damaged; copy it again or train it anew."
            ) from None
        except (KeyError, TypeError, ValueError, MemoryError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
            raise ModelFileError(f"The model {path} is damaged: {cause}.") from None


def _foreign(path: PathLike) -> ModelFileError:
    return ModelFileError(f"{path} is not a polyloop model; `polyloop.train` makes one.")


def _read(archive: zipfile.ZipFile, path: PathLike) -> Predictor:
    if _MANIFEST not in archive.namelist():
        raise _foreign(path)
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise ModelFileError(f"The model {path} unpacks to more than the limit of 4 GiB.")
    stated = json.loads(archive.read(_MANIFEST))
    if not isinstance(stated, dict) or stated.get("format") != FORMAT:
        raise _foreign(path)
    if stated["format_version"] > FORMAT_VERSION or stated["method"] not in STORED:
        raise ModelFileError(
            f"The model {path} comes from a newer polyloop (format version "
            f"{stated['format_version']}, method {stated.get('method')}); this release reads "
            f"format version {FORMAT_VERSION} with {', '.join(STORED)}. Upgrade polyloop."
        )
    if (version := stated["format_version"]) < 3:
        return _assemble(stated, _read_state(archive, None), version)
    if _HASHES not in archive.namelist():
        raise KeyError(_HASHES)
    hashes = dict(json.loads(archive.read(_HASHES)))
    own_hash = hashes.pop(_MANIFEST)
    model = _assemble(stated, _read_state(archive, hashes), version)
    if _hash_of_manifest(stated) != own_hash:
        raise _changed(_MANIFEST)
    return model


def _read_state(archive: zipfile.ZipFile, hashes: Mapping[str, str] | None) -> StateDict:
    """Read the arrays and texts. Each is checked first, if the format has `hashes`."""
    state: dict[str, Array | str] = {}
    for member in archive.namelist():
        name, suffix = os.path.splitext(member)
        if suffix in (".npy", ".txt"):
            content = archive.read(member)
            if hashes is not None and hashes.get(name) != _hash(content):
                raise _changed(member)
            if suffix == ".txt":
                state[name] = content.decode()
            else:
                state[name] = np.load(io.BytesIO(content), allow_pickle=False)
    if lacking := [name for name in hashes or () if name not in state]:
        raise KeyError(lacking[0])
    return state


def _changed(member: str) -> ValueError:
    return ValueError(f"'{member}' has been changed since it was saved; copy the model again")


def _assemble(stated: Any, state: StateDict, version: int, depth: int = 1) -> Predictor:
    """Rebuild one model, and any that it started from, from a file of format `version`."""
    stated, state = migrate(stated, state, version)
    targets = tuple(map(Target.from_fields, stated["targets"]))
    conditions = tuple(map(ScaledCondition.from_fields, stated["conditions"]))
    check_descriptors(conditions)
    kind = learner_type(stated["method"])
    settings = read_settings(kind.settings_type, stated["settings"], stated["features"])
    width, count = sum(len(each.column_kinds) for each in conditions), sum(t.width for t in targets)
    source, transfer, prior, shipped = None, np.zeros((1, count)), None, None
    if (stated["source"] and depth >= MAX_DEPTH) or depth > MAX_DEPTH + 1:
        raise ValueError(f"more than {MAX_DEPTH} models start from one another in it")
    if stated["prior"]:
        shipped = _assemble(stated["prior"], within("prior-model", state), version, depth + 1)
        kernels = cast("GPSettings", read_settings(GPSettings, {}, stated["features"]))
        prior = Prior.from_state_dict(
            within("prior", state), len(shipped.targets), kernels, width, count
        )
    if stated["source"]:
        source = _assemble(stated["source"], within("source", state), version, depth + 1)
        transfer = shaped(state, "lines", 1 + source.outputs[-1].stop, count)
    learner = kind.from_state_dict(state, settings, width + len(transfer) - 1, count)
    seen, errors, kept = (within(name, state) for name in ("domain", "intervals", "training_set"))
    if seen or errors:
        domain = Domain.from_state_dict(seen, conditions, count)
        intervals = Intervals.from_state_dict(errors, count, kind.n_uncertainty_terms)
    else:
        domain, intervals = without_uncertainty(count)
    return Predictor(
        *(stated["method"], learner, targets, conditions, domain, intervals, source, transfer),
        TrainingSet.from_state_dict(kept, len(targets), conditions) if kept else None,
        dict(stated["scores"]),
        Card.of(stated["card"]),
        dict(stated["provenance"]),
        LabNames({str(name): str(each) for name, each in dict(stated["names"]).items()}),
        {
            each.name: Calibration(shaped(state, f"calibration-{place}", 2 + len(each.classes)))
            for place, each in enumerate(targets)
            if each.classes
        },
        stated["physics"] and Physics.from_fields(stated["physics"], [t.name for t in targets]),
        prior,
        shipped,
    )
