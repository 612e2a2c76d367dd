"""The network on the 42,966 copolymers of Aldeghi and Coley, in their folds."""

import os
import resource
from pathlib import Path

import numpy as np
import store

import polyloop
from polyloop.tables.files.read import read_table
from polyloop.tables.table import Table

TARGETS = ["EA vs SHE (eV)", "IP vs SHE (eV)"]
# The weighted D-MPNN's RMSE, computed from its authors' released predictions.
PUBLISHED = {
    ("random_fold", "0"): (0.035, 0.027),  # the mean of its ten folds
    ("monomer_fold", "0"): (0.109, 0.102),
    ("monomer_fold", "1"): (0.108, 0.068),
    ("monomer_fold", "2"): (0.048, 0.098),
}


def copolymer_trial(path: Path, column: str, fold: str) -> list[float]:
    """The RMSE of each target, and the peak memory of this process in GB."""
    table = read_table(path)
    rows = dict(zip(table.header, table.columns, strict=True))
    rows[column] = [label if label == fold else "" for label in rows[column]]
    scores = polyloop.evaluate(Table.of(rows), TARGETS, "mpnn", fold_column=column, n_jobs=1).scores
    return [*scores.rmse, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9]


def main() -> None:
    parser = store.parser(__doc__)
    default = Path(os.environ.get("POLYLOOP_DATA", ""), "vipea", "ea_ip.csv.gz")
    parser.add_argument("table", nargs="?", type=Path, default=default, help="default: %(default)s")
    given = parser.parse_args()
    results = store.run_all(given.results, copolymer_trial, [(given.table, *k) for k in PUBLISHED])
    figures = np.hstack([list(PUBLISHED.values()), results])
    rows = [[" ".join(key), *row] for key, row in zip(PUBLISHED, figures, strict=True)]
    rows.append(["monomer folds, mean", *figures[1:].mean(axis=0)])
    header = ["", "published EA", "published IP", "our EA", "our IP", "peak memory (GB)"]
    store.print_table("RMSE (eV)", header, rows)


if __name__ == "__main__":
    main()
