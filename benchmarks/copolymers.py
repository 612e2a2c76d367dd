"""The default method, the network and a forest on the copolymers of Aldeghi and Coley."""

import os
import resource
import time
from pathlib import Path

import numpy as np
import pandas as pd
import plain_forest
import store

import polyloop

TARGETS = ["EA vs SHE (eV)", "IP vs SHE (eV)"]
# The weighted D-MPNN's RMSE, computed from its authors' released predictions.
PUBLISHED = {
    ("random_fold", 0): (0.035, 0.027),  # the mean of its ten folds
    ("monomer_fold", 0): (0.109, 0.102),
    ("monomer_fold", 1): (0.108, 0.068),
    ("monomer_fold", 2): (0.048, 0.098),
}


def by_forest(rows: pd.DataFrame, test: pd.Series) -> np.ndarray:
    """A forest on the mean of the two units' features, a unit's share and the architecture."""
    parts = rows.iloc[:, 0].str.split("|", expand=True)
    units, share = parts[0].str.split(".", expand=True), parts[[1]].to_numpy(float)
    first, second = (np.array(list(map(plain_forest.described, units[n]))) for n in (0, 1))
    X = np.c_[share * first + (1 - share) * second, share, pd.factorize(parts[3])[0]]
    return plain_forest.regress(X, rows[TARGETS].to_numpy(), test.to_numpy(), trees=50)


def copolymer_trial(path: Path, method: str, column: str, fold: int) -> list[float]:
    """The RMSE of each target, the intervals' coverage, and the seconds and GB that it took."""
    rows, start = pd.read_csv(path), time.perf_counter()
    test, coverage = rows[column] == fold, np.nan
    actual = rows[TARGETS][test].to_numpy()
    if method == "forest":
        predicted = by_forest(rows, test)
    else:
        model = polyloop.train(rows[~test], TARGETS, method, n_jobs=1)
        found = polyloop.predict(rows[test], model, n_jobs=1)
        predicted, low, high = (
            found.filter(like=f"_{x}").to_numpy() for x in ("pred", "low", "high")
        )
        coverage = np.mean((low <= actual) & (actual <= high))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    errors = np.sqrt(np.mean((predicted - actual) ** 2, axis=0))
    return [*errors, coverage, time.perf_counter() - start, memory]


def main() -> None:
    parser = store.parser(__doc__)
    default = Path(os.environ.get("POLYLOOP_DATA", ""), "vipea", "ea_ip.csv.gz")
    parser.add_argument("table", nargs="?", type=Path, default=default, help="default: %(default)s")
    parser.add_argument("--method", nargs="+", default=["auto", "mpnn", "forest"])
    given = parser.parse_args()
    header = ["", "published EA", "published IP", "EA", "IP", "coverage", "seconds", "peak GB"]
    for method in given.method:
        tasks = [(given.table, method, *key) for key in PUBLISHED]
        results = store.run_all(given.results, copolymer_trial, tasks)
        figures = np.hstack([list(PUBLISHED.values()), results])
        rows = [["{} {}".format(*key), *row] for key, row in zip(PUBLISHED, figures, strict=True)]
        rows.append(["monomer folds, mean", *figures[1:].mean(axis=0)])
        store.print_table(f"RMSE (eV) of {method}", header, rows)


if __name__ == "__main__":
    main()
