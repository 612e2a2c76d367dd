"""How often 90% intervals hold, when a model has only 30 to 60 rows to learn from."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import store

import polyloop
from polyloop.data.groups import balanced_folds
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.clusters import cluster

DATA = Path(os.environ.get("POLYLOOP_DATA", ""))
TABLES = {
    "band gap": ("folds/Egc.csv", "smiles", "Egc"),
    "dielectric constant": ("folds/EPS.csv", "smiles", "EPS"),
    "density": (polyloop.dataset("radonpy").file, "smiles", "density"),
    "CO2 permeability": (polyloop.dataset("gas-transport").file, "smiles_string", "p_exp_CO2"),
    "ionization energy": ("folds/Ei.csv", "smiles", "Ei"),
    "crystallization": ("folds/Xc.csv", "smiles", "Xc"),
}
MOST_TESTED = 300


@cache
def table(name: str) -> pd.DataFrame:
    """One row for each polymer, with its cluster."""
    file, polymers, target = TABLES[name]
    rows = pd.read_csv(DATA / file).dropna(subset=target)
    rows = rows[polyloop.canonicalize(rows[polymers].tolist(), n_jobs=1).error.to_numpy() == ""]
    batch = PolymerBatch(map(polyloop.Polymer, rows[polymers]))
    found = pd.DataFrame({"polymer": rows[polymers], "y": rows[target], "cluster": cluster(batch)})
    return found[~pd.Series(batch.identities).duplicated().to_numpy()]


def small_sample(name: str, method: str, draw: str, seed: int) -> list[float]:
    """The coverage of random rows and of held-out clusters, and the mean width ÷ the spread.

    A sample is drawn "broadly" from all but the held-out clusters, or "narrowly" from a few
    families, as a lab's table is. The random rows are others from the same clusters.
    """
    rows, random = table(name), np.random.default_rng(seed)
    size, held = (
        random.integers(30, 61),
        balanced_folds(rows.cluster.to_numpy(), 5, seed) == seed % 5,
    )
    pool = rows[~held]
    if draw == "narrowly":
        sizes = pool.cluster.value_counts().clip(upper=30).sample(frac=1, random_state=seed)
        sizes = sizes[sizes >= 4]
        pool = pool[pool.cluster.isin(sizes.index[sizes.cumsum().shift(fill_value=0) < 2 * size])]
        pool = pool.sample(frac=1, random_state=seed).groupby("cluster").head(30)
    pool = pool.sample(frac=1, random_state=seed)
    near, far = pool[size:], rows[held].sample(frac=1, random_state=seed)
    tests = pd.concat([near[:MOST_TESTED], far[:MOST_TESTED]]).assign(fold="test")
    marked = pd.concat([pool[:size].assign(fold=""), tests])
    both = polyloop.evaluate(
        marked, "y", method, fold_column="fold", seed=seed, n_jobs=1
    ).predictions
    found = both[: len(near[:MOST_TESTED])], both[len(near[:MOST_TESTED]) :]
    widths = [(each.y_high - each.y_low).mean() / rows.y.std() for each in found]
    return [each.y_actual.between(each.y_low, each.y_high).mean() for each in found] + widths


def main() -> None:
    parser = store.parser(__doc__)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--seeds", type=int, nargs=2, default=[100, 106], metavar=("FROM", "TO"))
    given = parser.parse_args()
    runs = [(name, given.method, draw) for draw in ("broadly", "narrowly") for name in TABLES]
    tasks = [(*run, seed) for run in runs for seed in range(*given.seeds)]
    found = np.reshape(store.run_all(given.results, small_sample, tasks), (len(runs), -1, 4))
    rows = [[run[0], run[2], *each.mean(axis=0)] for run, each in zip(runs, found, strict=True)]
    for draw, each in zip(("broadly", "narrowly"), np.split(found, 2), strict=True):
        rows.append(["all", draw, *each.mean(axis=(0, 1))])
    header = ["", "drawn", "random rows", "held-out clusters", "width, random", "width, clusters"]
    store.print_table("Coverage of 90% intervals", header, rows)


if __name__ == "__main__":
    import small_tables  # workers find its cached functions only under its own name

    small_tables.main()
