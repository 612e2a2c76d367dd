"""From a question to its answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from polyloop.errors import PolyloopError
from polyloop.explaining.explain import explain_polymer
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions
from polyloop.options import in_plain_words
from polyloop.polymer.notation.reading import assumptions
from polyloop.polymer.polymer import Polymer
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.jobs import prediction_job
from polyloop.tables.table import Table, as_text
from polyloop.web import schemas

MAX_PICTURED = 300  # atoms
STEPS = 20


class FieldError(PolyloopError):
    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except FieldError:
        raise
    except PolyloopError as error:
        raise FieldError(str(error), field) from None


def _predicted(models: ModelSet, texts: list[str], asked: schemas.Asking) -> list[Any]:
    job = prediction_job(models, PredictOptions(asked.confidence, reasons=True))
    with blaming("conditions"):
        page = annotate(Table.of({"": texts}), ReadOptions(), job, 1, asked.conditions)
    found = page.prediction
    cells = np.dstack(
        [found.values, found.low, found.high, found.in_domain, page.results["reasons"]]
    )
    rows = np.where(cells == cells, cells, np.array(None)).tolist()  # JSON has no NaN
    keys = ("value", "low", "high", "in_domain", "reason")
    return [
        {
            "polymer": text,
            "error": in_plain_words(error),
            "assumed": [] if error else assumptions(as_text(text)),
            "properties": {
                name: dict(zip(keys, each, strict=True))
                for name, each in zip(models.targets, row, strict=True)
                if not error
            },
        }
        for text, row, error in zip(texts, rows, page.results["error"], strict=True)
    ]


def _draw(result: dict[str, Any]) -> None:
    if (
        not result["error"]
        and (polymer := Polymer(as_text(result["polymer"]))).chain.size <= MAX_PICTURED
    ):
        result["picture"] = polymer.svg()


def predict(models: ModelSet, asked: schemas.Predicting) -> dict[str, Any]:
    results = _predicted(models, asked.polymers, asked)
    for result in results[: schemas.MAX_PICTURES * asked.pictures]:
        _draw(result)
    return {"results": results}


def mix(models: ModelSet, asked: schemas.Mixing) -> dict[str, Any]:
    units = {}
    for field in ("first", "second"):
        with blaming(field):
            units[field] = Polymer(getattr(asked, field)).smiles
    fractions = [step / STEPS for step in range(STEPS + 1)]
    with blaming("second"):
        pairs = ([(units["first"], 1 - part), (units["second"], part)] for part in fractions)
        texts = [Polymer.copolymer(pair, asked.architecture).written for pair in pairs]
    results = _predicted(models, texts, asked)
    if errors := [result["error"] for result in results if result["error"]]:
        raise FieldError(errors[0], "conditions" if errors[0].startswith("for ") else "second")
    for result in (results[0], results[-1]):
        _draw(result)
    return {"fractions": fractions, "results": results}


def explained(models: ModelSet, asked: schemas.Explaining) -> dict[str, Any]:
    with blaming("polymer"):
        polymer = Polymer(asked.polymer)
    with blaming("property"):
        models.choose(asked.property)
    with blaming("polymer"):
        found = explain_polymer(polymer, models, asked.property, asked.conditions)
    facts = {"property": found.target, "value": found.value, "baseline": found.baseline}
    return facts | {"summary": found.summary(), "groups": found.rows(), "picture": found.svg()}
