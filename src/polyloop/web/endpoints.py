"""Answer JSON requests with the models in `app.state.models`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from fastapi import APIRouter, Request

from polyloop.errors import PolyloopError
from polyloop.explaining.explain import explain_polymer, subject_of
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions
from polyloop.options import in_plain_words
from polyloop.pages import MAX_DRAWN_ATOMS
from polyloop.polymer.notation.detection import assumptions, is_built
from polyloop.polymer.notation.options import Notation
from polyloop.polymer.polymer import Polymer
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.jobs import prediction_job
from polyloop.tables.solvents import solvent_title
from polyloop.tables.table import Table, as_text
from polyloop.web import schemas

MIX_STEPS = 20

router = APIRouter(prefix="/api")


class FieldError(PolyloopError):
    """A `FieldError` is a mistake in one `field` of a request, beside which the page shows it."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def _errors_in(field: str) -> Iterator[None]:
    """Attribute any user's mistake inside the block to one field of the request."""
    try:
        yield
    except PolyloopError as error:
        raise FieldError(str(error), field) from None


def _predict(models: ModelSet, texts: list[str], body: schemas.IntervalRequest) -> list[Any]:
    """Predict for each text, and return a dictionary in the form of `PolymerResult` for each."""
    with _errors_in("conditions"):
        return _results(models, Table.of({"": texts}), body.confidence, body.conditions)


def _results(
    models: ModelSet, table: Table, confidence: float, conditions: Mapping[str, Any]
) -> list[Any]:
    """Predict for a table whose first column has the polymers, as `_predict` does."""
    job = prediction_job(models, PredictOptions(confidence, reasons=True))
    page = annotate(table, ReadOptions(), job, 1, conditions)
    found, texts = page.prediction, table.columns[0]
    ends = found.values, found.low, found.high, found.in_domain
    cells = np.dstack([*ends, page.results["reasons"], found.probabilities])
    rows = np.where(cells == cells, cells, np.array(None)).tolist()  # JSON has no NaN
    return [
        {
            "polymer": text,
            "error": in_plain_words(error),
            "assumed": [] if error else assumptions(as_text(text), models.names),
            "units": units if is_built(as_text(text), Notation(names=models.names)) else "",
            "properties": {
                name: _property(stated.classes, each)
                for (name, stated), each in zip(models.targets.items(), row, strict=True)
                if not error
            },
        }
        for text, row, error, units in zip(
            texts, rows, page.results["error"], page.units, strict=True
        )
    ]


def _property(classes: Sequence[str], cells: list[Any]) -> dict[str, Any]:
    """Return one `PropertyPrediction`, from its fields in order and then the probabilities."""
    keys = ("value", "low", "high", "in_domain", "reason")
    found = dict(zip(keys, cells, strict=False))
    if classes:
        found["value"] = classes[int(found["value"])]
        found["probabilities"] = dict(zip(classes, cells[len(keys) :], strict=False))
    return found


def _add_picture(result: dict[str, Any]) -> None:
    """Add an SVG drawing to one polymer's result, unless the polymer is bad or too large."""
    if not result["error"]:
        polymer = Polymer(result["units"] or as_text(result["polymer"]))
        if polymer.chain.size <= MAX_DRAWN_ATOMS:
            result["picture"] = polymer.svg()


@router.post("/predict", response_model=schemas.PredictResponse)
def predict(request: Request, body: schemas.PredictRequest) -> Any:
    """Predict every property of each polymer. A bad polymer gets an `error`, and stops no other."""
    results = _predict(request.app.state.models, body.polymers, body)
    for result in results[: schemas.MAX_PICTURES * body.pictures]:
        _add_picture(result)
    return {"results": results}


@router.post("/explain", response_model=schemas.ExplainResponse)
def explain(request: Request, body: schemas.ExplainRequest) -> Any:
    """Compute each chemical group's contribution to one property of a polymer."""
    models: ModelSet = request.app.state.models
    with _errors_in("polymer"):
        polymer = Polymer(body.polymer, names=models.names)
    with _errors_in("property"):
        subject_of(models, body.property)
    with _errors_in("polymer"):
        found = explain_polymer(polymer, models, body.property, body.conditions)
    facts = {"property": found.target, "value": found.value, "baseline": found.baseline}
    facts |= {
        "unit": found.stated.unit,
        "width": None if np.isnan(found.parts.width) else found.parts.width,
    }
    return facts | {"summary": found.summary(), "groups": found.rows(), "picture": found.svg()}


@router.post("/mix", response_model=schemas.MixResponse)
def mix(request: Request, body: schemas.MixRequest) -> Any:
    """Predict the properties of the copolymers of two units, in steps of 5 mol %."""
    models: ModelSet = request.app.state.models
    fractions = [step / MIX_STEPS for step in range(MIX_STEPS + 1)]
    with _errors_in("first"):
        first = Polymer(body.first, names=models.names).smiles
    with _errors_in("second"):
        second = Polymer(body.second, names=models.names).smiles
        pairs = ([(first, 1 - part), (second, part)] for part in fractions)
        texts = [Polymer.copolymer(pair, body.architecture).written for pair in pairs]
    results = _predict(models, texts, body)
    if errors := [result["error"] for result in results if result["error"]]:
        raise FieldError(errors[0], "conditions" if errors[0].startswith("for ") else "second")
    _add_picture(results[0])
    _add_picture(results[-1])
    return {"fractions": fractions, "results": results}


@router.post("/solubility", response_model=schemas.PredictResponse)
def solubility(request: Request, body: schemas.SolubilityRequest) -> Any:
    """Predict `chi` and `soluble` for one polymer. There is a result for each solvent."""
    models: ModelSet = request.app.state.solubility
    with _errors_in("solvents"):
        title = solvent_title(models.conditions, body.solvents, models.names)
    table = Table.of({"polymer": [body.polymer] * len(body.solvents), title: body.solvents})
    with _errors_in("polymer"):
        return {"results": _results(models, table, body.confidence, {})}
