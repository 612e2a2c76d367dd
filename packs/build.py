"""Rebuild a shipped model, with its errors on families and sources that were held out."""

import argparse
import logging
import os
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import call
from pathlib import Path

import numpy as np
import pandas as pd
import pooch
from building import solubility, sources
from building.audit import audited
from building.chain_length import fit_physics
from building.refraction import left_out_errors
from building.student import distilled
from building.teacher import SEED, Teacher, by_polymer, refractions, targets_of
from building.validation import HeldOut, family_splits, hold_out, source_splits

from polyloop.models.card import Card
from polyloop.models.physics import Physics
from polyloop.models.predictor import Predictor
from polyloop.models.scores import Scores
from polyloop.models.storage.model_file import save_model
from polyloop.runtime.parallel import parallel_map

HERE = Path(__file__).parent
HOMES = {
    "builtin": HERE.parent / "src/polyloop/models/builtin.polyloop",
    "solubility": HERE.parent / "src/polyloop/models/solubility.polyloop",
    "polyverse": HERE / "polyverse/polyloop_polyverse/polyverse.polyloop",
}


def card_of(name: str) -> Card:
    """Read a model's card, which lists its properties in their order."""
    return Card.read(HERE / "building" / f"{name}.toml")


def values_of(name: str) -> tuple[pd.DataFrame, Physics | None]:
    """Return the audited values that a model learns from, and any rules that go with them."""
    if name == "builtin":
        rows = pd.concat([sources.measured(), sources.simulated()])
        rows, physics = rows[rows.target != "perm_H2"], fit_physics(rows)
    else:
        rows, physics = pd.concat([sources.electronic(), sources.permeabilities()]), None
    rows, left_out = audited(rows)
    print(f"Values that the audit leaves out of {name}:\n{left_out.to_string()}")
    return rows, physics


def teacher_of(name: str, rows: pd.DataFrame, work: Path) -> Teacher:
    """Train a model's teacher on all of its values, unless `work` has the parts already."""
    logging.disable(logging.WARNING)
    names = list((card := card_of(name)).properties)
    return replace(Teacher.fit(rows, targets_of(rows, names), work, names), card=card)


def prepared(name: str, work: Path) -> Callable[[], Predictor]:
    """Hold out each of a model's splits, on all cores, and return the job that distils it."""
    if name == "solubility":
        rows = solubility.values()
        splits = solubility.splits_of(rows)
        held = parallel_map(partial(solubility.hold_out, work), splits, -1, "Holding out")
        return partial(solubility.distilled, rows, pd.concat(held), card_of(name), work)
    rows, physics = values_of(name)
    targets = targets_of(rows, list(card_of(name).properties))
    splits = family_splits(rows) + source_splits(rows)
    held = parallel_map(partial(hold_out, targets, work), splits, -1, "Holding out")
    return partial(student_of, name, rows, physics, HeldOut.join(list(held)), work)


def student_of(
    name: str, rows: pd.DataFrame, physics: Physics | None, held: HeldOut, work: Path
) -> Predictor:
    """Give a teacher the intervals and the scores of the `held` rows, and distil it."""
    teacher = teacher_of(name, rows, work)
    teacher = replace(teacher, intervals=held.intervals(), scores=held.scores(teacher.targets))
    if "refractive_index" in teacher.scores:
        known = by_polymer(rows).refractive_index.dropna()
        errors = left_out_errors(refractions(teacher.parts, known.index), known.to_numpy())
        print(f"Each refractive index left out in turn: MAE {np.abs(errors).mean():.4f}")
    library = sources.unlabelled(name == "polyverse", SEED)
    random.Random(SEED).shuffle(library)
    return distilled(teacher, library, physics)


def ship(name: str, student: Predictor) -> None:
    """Save a model in its place, and print its errors."""
    facts = {k: each for k, each in student.provenance.items() if k not in ("data", "left_out")}
    save_model(replace(student, provenance=facts), HOMES[name])
    print(f"\n{name}")
    for target, scores in student.scores.items():
        kinds = {scores["held_out"]: scores, **scores["also"]}
        print(
            target,
            *(f"{kind}: {_figures(each)}" for kind, each in kinds.items() if each["n"]),
            sep=" | ",
        )


def _figures(scores: Scores) -> str:
    names = "mae", "r2", "coverage", "accuracy", "auc"
    return ", ".join(
        [f"n {scores['n']}", *(f"{n} {scores[n]:.3g}" for n in names if scores.get(n))]
    )


def arguments(description: str | None) -> argparse.ArgumentParser:
    """Make a parser with the folder in which trained parts are kept."""
    parser = argparse.ArgumentParser(description=description)
    cache = Path(os.environ.get("POLYLOOP_CACHE") or pooch.os_cache("polyloop")) / "packs"
    parser.add_argument("--work", type=Path, default=cache, help="empty it to start afresh")
    return parser


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("names", nargs="+", choices=HOMES)
    given = parser.parse_args()
    jobs = [prepared(name, given.work) for name in given.names]
    for name, student in zip(given.names, parallel_map(call, jobs, -1, "Distilling"), strict=True):
        ship(name, student)


if __name__ == "__main__":
    main()
