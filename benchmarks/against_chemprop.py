"""polyloop beside Chemprop 2.3: whole processes, the same network and batch size.

Chemprop gets its closed trimers ready-made and no validation set. Run nothing else meanwhile.
"""

import subprocess
import sys
import venv
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import store
from libraries import library
from processes import Cost, measure, median_cost
from rdkit import Chem

import polyloop
from polyloop.polymer.chemistry.smiles import label_ends
from polyloop.polymer.chemistry.splice import join
from polyloop.polymer.chemistry.zipping import zip_markers

FORMS = {"trimer": "closed trimers", "bare": "bare units"}
NETWORK = "--depth 3 --message-hidden-dim 300 --ffn-num-layers 2 --ffn-hidden-dim 300 --agg mean"
JOBS = ("train", "predict many", "predict one")


def closed_trimer(smiles: str) -> str:
    chain = join([label_ends(smiles)] * 3).replace("[2*]", "[1*]")
    return Chem.MolToSmiles(zip_markers(Chem.MolFromSmiles(chain, sanitize=False)))


def write_inputs(folder: Path, count: int) -> None:
    gaps = polyloop.canonicalize("bandgap-chain").query("error == ''")
    gaps = gaps.sample(frac=1, random_state=0)
    gaps["smiles"] = [polyloop.Polymer(text, implicit_ends=True).smiles for text in gaps.smiles]
    gaps, cut = gaps[["smiles", "bandgap_chain"]], round(0.8 * len(gaps))
    candidates = library("smipoly", seed=0)[: 2 * count]
    many = polyloop.canonicalize(candidates).query("error == ''").drop_duplicates("canonical")
    many = pd.DataFrame({"smiles": many.polymer[:count]})
    assert len(many) == count
    for name, rows in {
        "train": gaps[:cut],
        "test": gaps[cut:],
        "many": many,
        "one": many[:1],
    }.items():
        rows.to_csv(folder / f"{name}-bare.csv", index=False)
        closed = rows.assign(smiles=rows.smiles.map(closed_trimer))
        closed.to_csv(folder / f"{name}-trimer.csv", index=False)


def chemprop_program(folder: Path) -> Path:
    if not (program := folder / "bin" / "chemprop").exists():
        venv.create(folder, with_pip=True)
        subprocess.run([folder / "bin" / "pip", "install", "chemprop==2.3.*"], check=True)
    return program


def run_jobs(
    folder: Path, form: str, train: list, predict: list, runs: int = 1
) -> tuple[list[Cost], float]:
    """The cost of each job, and the model's RMSE on held-out rows. Commands end before a file."""
    costs = [
        measure([*train, f"train-{form}.csv"], folder),
        median_cost([*predict, f"many-{form}.csv"], folder, runs),
        median_cost([*predict, f"one-{form}.csv"], folder, runs=3),
    ]
    measure([*predict, f"test-{form}.csv"], folder)
    predicted = pd.read_csv(folder / "out.csv").filter(regex=r"^bandgap_chain(_pred)?$").iloc[:, -1]
    errors = predicted - pd.read_csv(folder / "test-bare.csv").bandgap_chain
    print(form, costs, file=sys.stderr)
    return costs, float(np.sqrt(np.mean(errors**2)))


def main() -> None:
    parser = store.parser(__doc__)
    parser.add_argument(
        "--chemprop", type=Path, help="its environment, if it needs an older Python"
    )
    parser.add_argument("--epochs", type=int, default=50)
    parser.add_argument("--polymers", type=int, default=50_000)
    given = parser.parse_args()
    (folder := given.results.resolve() / "chemprop").mkdir(parents=True, exist_ok=True)
    chemprop = chemprop_program((given.chemprop or folder / "environment").resolve())
    write_inputs(folder, given.polymers)

    ours, epochs = [sys.executable, "-m", "polyloop"], ["--epochs", given.epochs]
    train = [
        *ours,
        "train",
        "--method",
        "mpnn",
        "--target",
        "bandgap_chain",
        *epochs,
        "-o",
        "model",
    ]
    predict = [*ours, "predict", "--model", "model", "-o", "out.csv"]
    results = {"polyloop": run_jobs(folder, "bare", train, predict, runs=3)}
    for form, cuik in product(FORMS, (False, True)):
        shared = ["--batch-size", 50, *["--use-cuikmolmaker-featurization"] * cuik]
        train = [chemprop, "train", *NETWORK.split(), *epochs, *shared, "--split-sizes", 1, 0, 0]
        predict = [chemprop, "predict", *shared, "--model-path", "theirs/model_0/best.pt"]
        results[f"Chemprop, {FORMS[form]}" + ", cuik-molmaker" * cuik] = run_jobs(
            folder, form, [*train, "-o", "theirs", "-i"], [*predict, "-o", "out.csv", "-i"]
        )

    rows = [
        [name, *(f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in costs), rmse]
        for name, (costs, rmse) in results.items()
    ]
    store.print_table("Time and peak memory", ["", *JOBS, "held-out RMSE (eV)"], rows)
    rows = []
    for form in FORMS.values():
        rivals = zip(*(costs for name, (costs, _) in results.items() if form in name), strict=True)
        fastest = [min(costs, key=lambda cost: cost.seconds) for costs in rivals]
        pairs = list(zip(fastest, results["polyloop"][0], strict=True))
        rows.append([f"times faster than on {form}", *(a.seconds / b.seconds for a, b in pairs)])
        rows.append(
            [f"share of its memory on {form}", *(b.megabytes / a.megabytes for a, b in pairs)]
        )
    store.print_table("Against Chemprop's fastest setting", ["", *JOBS], rows)


if __name__ == "__main__":
    main()
