"""`suggest` replayed on public tables, beside random choice and BayBE.

A replay starts from 20 random rows and asks for six batches of five, whose values are then looked
up. It counts how many of the table's best 2% were chosen. The built-in model has seen two of these
tables, so it is no prior here. BayBE needs Python 3.13, which `--baybe-python` names.
"""

import json
import logging
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import store
from processes import median_cost
from rdkit import Chem

import polyloop
from polyloop.datasets.resolve import open_data
from polyloop.tables.measurements import SelectOptions, read_measurements

TABLES = {
    "polyid": "Glass_Transition",
    "bandgap-chain": "bandgap_chain",
    "radonpy": "thermal_conductivity",
}
SEEDS, START, ROUNDS, BATCH, BEST = 10, 20, 6, 5, 0.02


def as_molecule(polymer: polyloop.Polymer) -> str:
    """Write a polymer's units with carbon at their ends, as Mordred knows no open end."""
    return Chem.CanonSmiles(".".join(polymer.structure.unit_texts).replace("*", "C"))


def write_pool(name: str, path: Path) -> None:
    """Write a table's distinct polymers, and beside them the rows that each replay starts from."""
    table, how, target = open_data(name, TABLES[name], {})
    data = read_measurements(table, target, how, SelectOptions(replicates="median")).dataset
    pool = pd.DataFrame({"polymer": [p.units for p in data.polymers], "value": data.values[:, 0]})
    pool["molecule"] = list(map(as_molecule, data.polymers))
    pool = pool.drop_duplicates("molecule")  # BayBE refuses two rows of one molecule
    starts = [np.random.default_rng(n).permutation(len(pool))[:START] for n in range(SEEDS)]
    plan = {"starts": np.array(starts).tolist(), "rounds": ROUNDS, "batch": BATCH}
    path.with_suffix(".json").write_text(json.dumps(plan))
    pool.to_csv(path, index=False)


def replay(path: Path, seed: int) -> list[int]:
    """Return the rows that `suggest` chooses."""
    logging.disable(logging.WARNING)
    pool, plan = pd.read_csv(path), json.loads(path.with_suffix(".json").read_text())
    rows = plan["starts"][seed]
    for _ in range(ROUNDS):
        measured = pool.loc[rows, ["polymer", "value"]]
        options = {"candidates": pool[["polymer"]], "n": BATCH, "from_model": "none", "n_jobs": 1}
        rows += polyloop.suggest(measured, "value", maximize="value", **options).index.tolist()
    return rows[START:]


def by_baybe(path: Path, python: str) -> list[list[int]]:
    """Return the rows that BayBE chooses, for each seed."""
    if not (result := path.with_name(f"{path.stem}-baybe.json")).exists():
        if not (own := path.parent / "baybe" / "bin" / "python").exists():
            subprocess.run([python, "-m", "venv", own.parents[1]], check=True)
            subprocess.run([own, "-m", "pip", "install", "baybe[chem]==0.15.*"], check=True)
        subprocess.run([own, Path(__file__).with_name("baybe_replay.py"), path, result], check=True)
    return [run["chosen"] for run in json.loads(result.read_text())["runs"]]


def gain(path: Path, chosen: list[list[int]]) -> float:
    """Count the best rows among the chosen, over what random choice would find."""
    values, plan = pd.read_csv(path).value, json.loads(path.with_suffix(".json").read_text())
    is_best = values >= values.quantile(1 - BEST)
    by_chance = [ROUNDS * BATCH * is_best.drop(start).mean() for start in plan["starts"]]
    return sum(is_best[rows].sum() for rows in chosen) / sum(by_chance)


def round_seconds(path: Path) -> float:
    """Time the last round of a replay as a whole command, with the default prior."""
    pool = pd.read_csv(path)[["polymer", "value"]]
    measured = pool.sample(START + (ROUNDS - 1) * BATCH, random_state=0)
    measured.to_csv(path.parent / "measured.csv", index=False)
    pool.polymer.to_csv(path.parent / "candidates.csv", index=False)
    command = (
        "suggest measured.csv -t value --maximize value --candidates candidates.csv -o next.csv"
    )
    return median_cost([sys.executable, "-m", "polyloop", *command.split()], path.parent, 3).seconds


def main() -> None:
    parser = store.parser(__doc__)
    parser.add_argument("--baybe-python", default="python3.13")
    given, rows = parser.parse_args(), []
    (folder := given.results.resolve() / "suggestions").mkdir(parents=True, exist_ok=True)
    logging.disable(logging.WARNING)
    for name in TABLES:
        if not (path := folder / f"{name}.csv").exists():
            write_pool(name, path)
        ours = gain(path, store.run_all(folder, replay, [(path, n) for n in range(SEEDS)]))
        theirs = gain(path, by_baybe(path, given.baybe_python))
        rows.append(
            [name, len(pd.read_csv(path)), ours, theirs, ours / theirs, round_seconds(path)]
        )
    ours, theirs = np.mean([row[2:4] for row in rows], axis=0).tolist()
    titles = ["", "rows", "suggest", "BayBE", "ratio", "seconds a round"]
    rows.append(["mean", "", ours, theirs, ours / theirs, ""])
    store.print_table("Best 2% found, over random choice", titles, rows)


if __name__ == "__main__":
    main()
