"""The time and memory that `polyloop train` takes with the default method."""

import os
import sys
from pathlib import Path

import pandas as pd
import store
from libraries import library
from processes import measure

import polyloop

DATA = Path(os.environ.get("POLYLOOP_DATA", ""))


def generated(count: int) -> pd.DataFrame:
    """Distinct SMiPoly texts, model-labelled with the built-in Tg."""
    return polyloop.predict(library("smipoly")[:count], "builtin")[["polymer", "tg_pred"]]


def main() -> None:
    folder = store.parser(__doc__).parse_args().results / "default-model-cost"
    folder.mkdir(parents=True, exist_ok=True)
    gaps = pd.read_csv(DATA / "folds/Egc.csv")
    tables = {
        "20 band gaps": (gaps.sample(20, random_state=0), ["Egc"]),
        "400 band gaps": (gaps.sample(400, random_state=0), ["Egc"]),
        "4,125 band gaps": (gaps, ["Egc"]),
        "100,000 generated polymers": (generated(100_000), ["tg_pred"]),
    }
    rows = []
    for title, (table, targets) in tables.items():
        table.to_csv(folder / "table.csv", index=False)
        train = ["train", "table.csv", "--target", *targets, "-o", "model"]
        cost = measure([sys.executable, "-m", "polyloop", *train], folder)
        errors = (each["rmse"] for each in polyloop.load(folder / "model").scores.values())
        size = (folder / "model").stat().st_size / 1e6
        rows.append(
            [
                title,
                cost.seconds,
                round(cost.megabytes),
                size,
                " / ".join(f"{e:.3f}" for e in errors),
            ]
        )
    store.print_table("Training", ["", "seconds", "memory (MB)", "file (MB)", "own RMSE"], rows)


if __name__ == "__main__":
    main()
