"""All shipped properties for SMiPoly, beside Chemprop's rate for one. Run nothing else."""

import sys
from pathlib import Path

import pandas as pd
import store
from against_chemprop import NETWORK, chemprop_program, write_inputs
from processes import measure, median_cost

import polyloop
from polyloop.datasets.fetch import fetch

THEIR_POLYMERS = 50_000


def chemprop_rate(folder: Path, chemprop: Path) -> float:
    """At its fastest on closed trimers. One epoch gives a network as quick as any."""
    if not (folder / "many-trimer.csv").exists():
        write_inputs(folder, THEIR_POLYMERS)
    shared = ["--batch-size", 50, "--use-cuikmolmaker-featurization"]
    train = [chemprop, "train", *NETWORK.split(), *shared, "--epochs", 1, "--warmup-epochs", 0]
    measure([*train, "--split-sizes", 1, 0, 0, "-o", "quick", "-i", "test-trimer.csv"], folder)
    predict = [chemprop, "predict", *shared, "--model-path", "quick/model_0/best.pt"]
    seconds = measure([*predict, "-o", "out.csv", "-i", "many-trimer.csv"], folder).seconds
    return len(pd.read_csv(folder / "out.csv")) / seconds


def main() -> None:
    parser = store.parser(__doc__)
    parser.add_argument("--chemprop", type=Path, help="its environment (default: make one)")
    given = parser.parse_args()
    (folder := given.results.resolve() / "chemprop").mkdir(parents=True, exist_ok=True)
    theirs = chemprop_rate(
        folder, chemprop_program((given.chemprop or folder / "environment").resolve())
    )

    archive = fetch(polyloop.dataset("smipoly"))
    ours, column = [sys.executable, "-m", "polyloop"], ["--polymer-column", "polym"]
    costs = {"predict": measure([*ours, "predict", archive, *column, "-o", "all.csv"], folder)}
    found = pd.read_csv(folder / "all.csv", usecols=["mon1", "mon2", "polym", "error"], dtype=str)
    found[::10].drop(columns="error").to_csv(folder / "tenth.csv", index=False)
    tenth = [*ours, "predict", "tenth.csv", *column, "-o", "out.csv"]
    costs["predict, a tenth of the rows"] = measure(tenth, folder)
    wishes = "--where", "tg>450", "--where", "bandgap>4", "--top", 100
    costs["screen"] = measure([*ours, "screen", archive, *column, *wishes], folder)
    first = [*ours, "predict", "polystyrene", "*CC(*)Cl"]
    costs["two polymers, from a cold start"] = median_cost(first, folder, runs=7)
    rows = [[title, cost.seconds, round(cost.megabytes)] for title, cost in costs.items()]
    store.print_table("polyloop", ["", "seconds", "memory (MB)"], rows)

    texts = found.polym[found.error.isna()].drop_duplicates().tolist()
    counts = {"texts": len(texts), "chains": polyloop.canonicalize(texts).canonical.nunique()}
    print(f"\nChemprop predicts {theirs:,.0f} polymers a second.")
    for kind, count in counts.items():
        rate = count / costs["predict"].seconds
        print(f"{count:,} distinct {kind}: {rate:,.0f} a second, {rate / theirs:.1f} times that.")


if __name__ == "__main__":
    main()
