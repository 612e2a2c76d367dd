"""A user's own default model, and canonical forms, beside an earlier release. Run nothing else.

The release is taken from this clone's history, and needs PyTorch. Long commands take turns of a
second, and short ones are repeated in turn.
"""

import io
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import store
from libraries import library
from processes import in_turns, measure

import polyloop

ROOT = Path(__file__).resolve().parents[1]
MANY = 40_000


def programs(folder: Path, commit: str) -> dict[str, list[str]]:
    packed = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        archive.extractall(folder / commit)
    run = [sys.executable, "-m", "polyloop"]
    path = f"PYTHONPATH={folder / commit / 'src'}:{folder / commit / 'packs/polyverse'}"
    return {"then": ["env", path, *run], "now": run}


def main() -> None:
    parser = store.parser(__doc__)
    parser.add_argument("--commit", default="d295e01", help="default: that of version 0.2.0")
    given = parser.parse_args()
    (folder := given.results.resolve() / "release").mkdir(parents=True, exist_ok=True)
    both = programs(folder, given.commit)
    gaps = polyloop.canonicalize("khazana-egc").query("error == ''").sample(frac=1, random_state=3)
    gaps = pd.DataFrame({"smiles": gaps.psmiles, "gap": gaps.value.astype(float)})
    tables = {"20": gaps[:20], "400": gaps[:400], "test": gaps[400:]}
    tables |= {"many": pd.DataFrame({"smiles": library("smipoly", seed=3)[:MANY]})}
    tables |= {"romp": pd.DataFrame({"smiles": library("romp", seed=3)[:10_000]})}
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)

    def commands(words: str) -> list[list[str]]:
        return [[*run, *words.format(name).split()] for name, run in both.items()]

    def row(title: str, words: str) -> list:
        then, now = (cost.seconds for cost in in_turns(commands(words), folder))
        return [title, then, now, then / now]

    def error(rows: int, name: str) -> float:
        predict = "predict", "test.csv", "-m", f"{name}{rows}", "-o", "out.csv"
        measure([*both[name], *predict], folder)
        found = pd.read_csv(folder / "out.csv")
        return float(np.sqrt(np.mean((found.gap_pred - found.gap) ** 2)))

    row("", "train 20.csv -t gap -o {}20")  # which compiles and caches what the others import
    rows = [row(f"train on {n} rows", f"train {n}.csv -t gap -o {{}}{n}") for n in (20, 400)]
    for title, name in (f"{MANY:,} of `smipoly`", "many"), ("10,000 of `romp`", "romp"):
        rows.append(row(f"predict {title}", f"predict {name}.csv -m {{0}}400 -o {{0}}.csv"))
        rows.append(row(f"canonicalize {title}", f"canonicalize {name}.csv -o {{}}.csv"))
    first = [*commands("predict PET -m {}400"), *commands("predict PET")]
    runs = [[measure(each, folder).seconds for each in first] for _ in range(15)]
    own_then, own_now, *shipped = map(median, zip(*runs, strict=True))
    rows.append(["one prediction, from a cold start", own_then, own_now, own_then / own_now])
    rows.append(["the same with the shipped models", *shipped, shipped[0] / shipped[1]])
    rows += [[f"RMSE from {n} rows, eV", *(error(n, name) for name in both), ""] for n in (20, 400)]
    store.print_table("Seconds", ["", given.commit, "now", "times as fast"], rows)


if __name__ == "__main__":
    main()
