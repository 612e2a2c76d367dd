"""Training LGB-Stack beside a plain script with the same schedule and settings, on one split.

The script gets the canonical oligomers ready-made. Run nothing else meanwhile.
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import store
from processes import measure
from rdkit import Chem

import polyloop
from polyloop.features.molecules import molecule


def main() -> None:
    folder = store.parser(__doc__).parse_args().results.resolve() / "lgb-stack-speed"
    folder.mkdir(parents=True, exist_ok=True)
    rows = (
        polyloop.canonicalize("bandgap-chain").query("error == ''").sample(frac=1, random_state=0)
    )
    rows = rows.assign(smiles=rows.canonical, gap=rows.bandgap_chain.astype(float))[
        ["smiles", "gap"]
    ]
    cut = round(0.8 * len(rows))
    for name, part in {"train": rows[:cut], "test": rows[cut:]}.items():
        part.to_csv(folder / f"{name}.csv", index=False)
        mols = (molecule(polyloop.Polymer(text), "canonical", capped=False) for text in part.smiles)
        part.assign(smiles=list(map(Chem.MolToSmiles, mols))).to_csv(folder / f"{name}-plain.csv")

    options = ["train", "train.csv", "--target", "gap", "--method", "lgb-stack", "-o", "model"]
    ours = measure([sys.executable, "-m", "polyloop", *options], folder).seconds
    errors = polyloop.load(folder / "model").predict(rows.smiles[cut:]) - rows.gap[cut:]

    script = Path(__file__).resolve().with_name("plain_lgb_stack.py")
    command, start = (
        [sys.executable, script, "train-plain.csv", "test-plain.csv"],
        time.perf_counter(),
    )
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as plain:
        plain.stdout.readline()
        seconds = time.perf_counter() - start
        rmse = float(plain.stdout.readline())
    table = [
        ["polyloop", ours, float(np.sqrt(np.mean(errors**2)))],
        ["plain script", seconds, rmse],
        ["ratio", seconds / ours, ""],
    ]
    store.print_table(f"Training on {cut:,} rows", ["", "seconds", "held-out RMSE (eV)"], table)


if __name__ == "__main__":
    main()
