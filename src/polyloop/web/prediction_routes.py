"""The routes that answer at once: predictions, explanations, mixtures and solvents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from fastapi import APIRouter

from polyloop.explaining.explain import explain_polymer, subject_of
from polyloop.explaining.how_read import how_read
from polyloop.explaining.unseen import marked_panels
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions
from polyloop.models.wording import in_unit
from polyloop.options import in_plain_words
from polyloop.polymer.depiction.picture import MAX_DRAWN_ATOMS, as_svg
from polyloop.polymer.notation.detection import assumptions, is_built
from polyloop.polymer.notation.options import Notation
from polyloop.polymer.polymer import Polymer
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.jobs import prediction_job
from polyloop.tables.solvents import solvent_title
from polyloop.tables.table import Table, as_text
from polyloop.uncertainty.reasons import UNSEEN
from polyloop.web import requests, responses
from polyloop.web.refusals import FieldError, errors_in
from polyloop.web.served import Choice, Chosen

MIX_STEPS = 20

router = APIRouter(prefix="/api")


def _predict(
    chosen: Choice, texts: list[str], body: requests.IntervalRequest, monomers: bool = False
) -> list[Any]:
    """Predict for each text, and return a dictionary in the form of `PolymerResult` for each."""
    models = chosen.models
    with errors_in("conditions"):
        return _results(chosen, models, Table.of({"": texts}), body, monomers)


def _results(
    chosen: Choice,
    models: ModelSet,
    table: Table,
    body: requests.IntervalRequest,
    monomers: bool = False,
) -> list[Any]:
    """Predict for a table whose first column has the polymers, as `_predict` does."""
    job = prediction_job(models, PredictOptions(body.confidence, reasons=True))
    page = annotate(table, ReadOptions(monomers=monomers), job, 1, body.conditions)
    found, texts = page.prediction, table.columns[0]
    ends = found.values, found.low, found.high, found.in_domain
    for place, stated in enumerate(models.targets.values()):
        if (unit := chosen.unit_of(stated)) != stated.unit:
            shown = in_unit(found[:, place], stated, unit)[0]
            for end, own in zip(ends, (shown.values, shown.low, shown.high), strict=False):
                end[:, place] = own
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


def _add_picture(result: dict[str, Any], models: ModelSet, monomers: bool = False) -> None:
    """Add to one polymer's result how it was read, and a drawing unless it is too large."""
    if result["error"]:
        return
    polymer = Polymer(as_text(result["polymer"]), monomers=monomers, names=models.names)
    result["read_as"], result["portable"] = how_read(polymer, result["polymer"]), polymer.portable
    if polymer.chain.size <= MAX_DRAWN_ATOMS:
        doubted = [name for name, each in result["properties"].items() if UNSEEN in each["reason"]]
        panels = marked_panels(polymer, models, doubted)
        result["picture"], result["has_marks"] = as_svg(panels), any(p.colours for p in panels)


@router.post("/predict", response_model=responses.PredictResponse)
def predict(chosen: Chosen, body: requests.PredictRequest) -> Any:
    """Predict every property of each polymer. A bad polymer gets an `error`, and stops no other."""
    results = _predict(chosen, body.polymers, body, body.monomers)
    for result in results[: requests.MAX_PICTURES * body.pictures]:
        _add_picture(result, chosen.models, body.monomers)
    return {"results": results}


@router.post("/explain", response_model=responses.ExplainResponse)
def explain(chosen: Chosen, body: requests.ExplainRequest) -> Any:
    """Compute each chemical group's contribution to a property, and the changes that move it."""
    models = chosen.models
    with errors_in("polymer"):
        polymer = Polymer(body.polymer, names=models.names)
    with errors_in("property"):
        unit = chosen.unit_of(models.targets[subject_of(models, body.property)[1]])
    with errors_in("polymer"):
        found = explain_polymer(polymer, models, body.property, body.conditions, unit)
    facts = {"property": found.target, "value": found.value, "baseline": found.baseline}
    facts |= {
        "unit": found.stated.unit,
        "width": None if np.isnan(found.parts.width) else found.parts.width,
    }
    facts |= {"summary": found.summary(), "groups": found.rows(), "changes": found.change_rows}
    return facts | {"picture": found.svg()}


@router.post("/mix", response_model=responses.MixResponse)
def mix(chosen: Chosen, body: requests.MixRequest) -> Any:
    """Predict the properties of the copolymers of two units, in steps of 5 mol %."""
    models = chosen.models
    fractions = [step / MIX_STEPS for step in range(MIX_STEPS + 1)]
    with errors_in("first"):
        first = Polymer(body.first, names=models.names).smiles
    with errors_in("second"):
        second = Polymer(body.second, names=models.names).smiles
        pairs = ([(first, 1 - part), (second, part)] for part in fractions)
        texts = [Polymer.copolymer(pair, body.architecture).written for pair in pairs]
    results = _predict(chosen, texts, body)
    if errors := [result["error"] for result in results if result["error"]]:
        raise FieldError(errors[0], "conditions" if errors[0].startswith("for ") else "second")
    _add_picture(results[0], models)
    _add_picture(results[-1], models)
    return {"fractions": fractions, "results": results}


@router.post("/solubility", response_model=responses.PredictResponse)
def solubility(chosen: Chosen, body: requests.SolubilityRequest) -> Any:
    """Predict `chi` and `soluble` for one polymer. There is a result for each solvent."""
    models = chosen.solubility
    with errors_in("solvents"):
        title = solvent_title(models.conditions, body.solvents, models.names)
    table = Table.of({"polymer": [body.polymer] * len(body.solvents), title: body.solvents})
    with errors_in("polymer"):
        return {"results": _results(chosen, models, table, body)}
