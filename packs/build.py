"""Rebuild a shipped model, and measure it beside its teacher on polymers that neither has seen."""

import argparse
import json
import logging
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pooch
from building import tables

import polyloop
from polyloop.evaluation.splits import whole_groups
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.clusters import cluster
from polyloop.models.card import Card
from polyloop.models.installed import open_model
from polyloop.models.scores import score
from polyloop.models.storage.model_file import save_model
from polyloop.runtime.files import write_atomically
from polyloop.runtime.parallel import parallel_map

HERE = Path(__file__).parent
HOMES = {
    "builtin": HERE.parent / "src/polyloop/models/builtin.polyloop",
    "polyverse": HERE / "polyverse/polyloop_polyverse/polyverse.polyloop",
}
EXAMPLES = 50_000
LEAST_R2 = 0.5
SEED = 0
STAGES = ("random", "cluster", "final")


def held_out(rows: pd.DataFrame, stage: str) -> np.ndarray:
    """A fifth of the polymers, or of their clusters; nothing for the final model."""
    if stage == "cluster":
        clusters = cluster(PolymerBatch(map(polyloop.Polymer, rows.polymer)))
        # The last fold has the smallest of the large clusters, and so the most variety.
        return np.isin(rows.index, whole_groups(clusters, 5, SEED, "clusters")[-1].test)
    return (np.random.default_rng(SEED).permutation(len(rows)) % 5 == 0) & (stage == "random")


def measure(model: polyloop.Model, rows: pd.DataFrame) -> dict:
    found, scores = polyloop.predict(rows.polymer.tolist(), model, n_jobs=1), {}
    for target in model.targets:
        actual = rows[target.name].to_numpy()
        value, low, high = (found[f"{target.name}_{x}"].to_numpy() for x in ("pred", "low", "high"))
        scores[target.name] = score(actual, value) | {
            "baseline_rmse": score(actual, 0 * value + target.mean)["rmse"],
            "coverage": float(((low <= actual) & (actual <= high))[~np.isnan(actual)].mean()),
        }
    return scores


def teach(task: tuple[str, pd.DataFrame, Path]) -> None:
    """The final teacher, on the properties whose cross-validated R² is high enough."""
    name, rows, folder = task
    targets = list(rows.columns[1:])
    while not (folder / "final-teacher").exists():
        teacher = polyloop.train(rows, targets, seed=SEED, n_jobs=1)
        weak = {each: s["r2"] for each, s in teacher.scores.items() if s["r2"] < LEAST_R2}
        for each, r2 in weak.items():
            print(f"{name} leaves out {each}, whose cross-validated R² is {r2:.2f}.")
        targets = [each for each in targets if each not in weak]
        if not weak:
            teacher.save(folder / "final-teacher")


def run_stage(task: tuple[str, pd.DataFrame, Path, str]) -> None:
    name, rows, folder, stage = task
    logging.disable(logging.WARNING)
    teacher, test = polyloop.load(folder / "final-teacher"), held_out(rows, stage)
    targets = [target.name for target in teacher.targets]
    if test.any():
        teacher = polyloop.train(rows[~test], targets, seed=SEED, n_jobs=1)
    card = Card.read(HERE / "building" / f"{name}.toml")
    card = replace(card, properties={each: card.properties[each] for each in targets})
    library = tables.unlabelled(name == "polyverse", SEED)
    student = polyloop.distill(teacher, library, examples=EXAMPLES, card=card, seed=SEED, n_jobs=1)
    student.save(folder / f"{stage}-student")
    models = {"teacher": teacher, "student": student} if test.any() else {}
    with write_atomically(folder / f"{stage}.json") as stream:
        stream.write(json.dumps({k: measure(m, rows[test]) for k, m in models.items()}).encode())


def ship(name: str, folder: Path) -> None:
    random, far = (json.loads((folder / f"{stage}.json").read_text()) for stage in STAGES[:2])
    model, scores = open_model(folder / "final-student"), {}
    print(f"\n| {name} | values | RMSE | R² | ÷ auto's RMSE | coverage | by cluster |")
    print("|" + " --- |" * 7)
    for target, each in random["student"].items():
        scores[target] = each | {"cluster_coverage": far["student"][target]["coverage"]}
        ratio = each["rmse"] / random["teacher"][target]["rmse"]
        print(
            f"| `{target}` | {each['n']} | {each['rmse']:.3g} | {each['r2']:.2f} | {ratio:.2f} "
            f"| {each['coverage']:.0%} | {scores[target]['cluster_coverage']:.0%} |"
        )
    facts = {k: v for k, v in model.provenance.items() if k not in ("data", "left_out")}
    save_model(replace(model, scores=scores, provenance=facts), HOMES[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=HOMES)
    cache = Path(os.environ.get("POLYLOOP_CACHE") or pooch.os_cache("polyloop")) / "packs"
    parser.add_argument("--work", type=Path, default=cache, help="empty it to start afresh")
    given, tasks = parser.parse_args(), []
    for name in given.names:
        (given.work / name).mkdir(parents=True, exist_ok=True)
        tasks.append((name, getattr(tables, name)(), given.work / name))
    list(parallel_map(teach, tasks, -1, "Teachers"))
    stages = [(*t, s) for s in STAGES for t in tasks if not (t[2] / f"{s}.json").exists()]
    list(parallel_map(run_stage, stages, -1, "Students"))
    for name, _, folder in tasks:
        ship(name, folder)


if __name__ == "__main__":
    main()
