"""From a question to its answer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import isnan
from typing import Any

import numpy as np

from polyloop.errors import PolyloopError
from polyloop.explaining.explain import explain
from polyloop.models.predictor import Model
from polyloop.models.targets import find_target, named_targets, unknown_target
from polyloop.polymer.notation.reading import assumptions
from polyloop.polymer.polymer import Polymer
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import annotate
from polyloop.tables.results.predictions import PredictOptions, answering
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


def _predicted(models: Sequence[Model], texts: list[str], asked: schemas.Asking) -> list[Any]:
    job, names = (
        answering(models, PredictOptions(asked.confidence, reasons=True)),
        named_targets(models),
    )
    with blaming("conditions"):
        added = annotate(Table.of({"": texts}), ReadOptions(), job, 1, asked.conditions).added
    found = {
        title: np.asarray(c).tolist() for title, c in zip(added.header, added.columns, strict=True)
    }

    def value(name: str, row: int) -> dict[str, Any]:
        low, high = (found[f"{name}_{side}"][row] for side in ("low", "high"))
        return {
            "value": found[f"{name}_pred"][row],
            "low": None if isnan(low) else low,
            "high": None if isnan(high) else high,
            "in_domain": found[f"{name}_in_domain"][row],
            "reason": found[f"{name}_reason"][row],
        }

    return [
        {
            "polymer": text,
            "error": error,
            "assumed": [] if error else assumptions(as_text(text)),
            "properties": {n: value(n, row) for n in names if not error},
        }
        for row, (text, error) in enumerate(zip(texts, found["error"], strict=True))
    ]


def _draw(result: dict[str, Any]) -> None:
    if (
        not result["error"]
        and (polymer := Polymer(as_text(result["polymer"]))).chain.size <= MAX_PICTURED
    ):
        result["picture"] = polymer.svg()


def predict(models: Sequence[Model], asked: schemas.Predicting) -> dict[str, Any]:
    results = _predicted(models, asked.polymers, asked)
    for result in results[: schemas.MAX_PICTURES * asked.pictures]:
        _draw(result)
    return {"results": results}


def mix(models: Sequence[Model], asked: schemas.Mixing) -> dict[str, Any]:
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


def explained(models: Sequence[Model], asked: schemas.Explaining) -> dict[str, Any]:
    with blaming("polymer"):
        polymer = Polymer(asked.polymer)
    with blaming("property"):
        if asked.property is not None and not find_target(asked.property, named_targets(models)):
            raise PolyloopError(unknown_target(asked.property, named_targets(models)))
    with blaming("polymer"):
        found = explain(polymer, models, asked.property, asked.conditions)
    facts = {"property": found.target, "value": found.value, "baseline": found.baseline}
    return facts | {"summary": found.summary(), "groups": found.rows(), "picture": found.svg()}
