"""How well and how fast `design` searches, and how fast it lists a library.

Run nothing else meanwhile.
"""

import logging
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import store
from processes import in_turns, median_cost
from rdkit import Chem

import polyloop
from polyloop.designing.space import RecipeSpace
from polyloop.designing.stock import stock_of
from polyloop.polymer.naming.lab_names import NO_NAMES

TWENTY = [
    *("MMA", "n-butyl acrylate", "styrene", "acrylic acid", "2-ethylhexyl acrylate", "HEMA"),
    *("acrylonitrile", "NIPAM", "glycidyl methacrylate", "benzyl methacrylate", "methyl acrylate"),
    *("isobornyl methacrylate", "4-chlorostyrene", "4-vinylpyridine", "lauryl methacrylate"),
    *("2,2,2-trifluoroethyl acrylate", "acrylamide", "DMAEMA", "isoprene", "N-phenylmaleimide"),
]
THIRTY = [
    *TWENTY,
    *("ethyl acrylate", "tert-butyl acrylate", "cyclohexyl methacrylate", "4-methylstyrene"),
    *("methacrylic acid", "ethyl methacrylate", "methacrylonitrile", "2-vinylnaphthalene"),
    *("tetrahydrofurfuryl acrylate", "dimethyl itaconate"),
]
SPECIFICATIONS = {
    "a window": {"where": ["tg = 40 ± 10 °C"]},
    "a window and a goal": {"where": ["tg = 40 ± 10 °C"], "maximize": "refractive_index"},
    "two rules and a goal": {"where": ["tg > 350", "density < 1.1"], "minimize": "perm_O2"},
    "three rules": {"where": ["tg = 300 ± 20", "density > 1.15", "refractive_index > 1.49"]},
}
ARMS = ["", "C", "CC", "CCC", "CCCC", "COC", "c1ccc(cc1)", "c1cccc(c1)"]
BRANCHES = [
    *("[H]", "C", "CC", "CCC", "C(C)C", "CCCC", "CC(C)C", "F", "Cl", "C(F)(F)F", "OC", "OCC"),
    *("SC", "C#N", "c2ccccc2", "C2CCCCC2"),
]
POLYLOOP = [sys.executable, "-m", "polyloop"]


def as_recipe(shares: np.ndarray) -> str:
    return " + ".join(
        f"{100 * x:.10g}% {name}" for x, name in zip(shares, TWENTY, strict=True) if x
    )


def shares_of(recipe: str) -> np.ndarray:
    terms = {name: float(x) for x, name in (term.split("% ") for term in recipe.split(" + "))}
    return np.array([terms.get(name, 0) for name in TWENTY]) / 100


def made_up_miss(seed: int, method: str) -> float:
    """Learn a property that peaks at one recipe, and return by how many mol % `design` misses it.

    The 600 training recipes are random, and a third of them have only the peak's three monomers.
    """
    random, peak = np.random.default_rng(seed), np.zeros(len(TWENTY))
    own = random.choice(len(TWENTY), 3, replace=False)
    peak[own] = (15 + random.multinomial(55, random.dirichlet([2, 2, 2]))) / 100
    shares = np.zeros((600, len(TWENTY)))
    for number, row in enumerate(shares):
        members = random.choice(len(TWENTY), 3, replace=False) if number % 3 else own
        row[members] = random.dirichlet(np.ones(3))
    table = {"polymer": list(map(as_recipe, shares)), "y": -((shares - peak) ** 2).sum(axis=1)}
    model = polyloop.train(table, "y", method, n_jobs=1)
    best = polyloop.design(TWENTY, model, maximize="y").polymer[0]
    return float(100 * np.abs(shares_of(best) - peak).max())


def against_listing(folder: Path, name: str) -> list[float]:
    """Score the best of a list of six monomers' recipes, and of a search with three seeds."""
    asked, six = SPECIFICATIONS[name], TWENTY[:6]
    goal = asked.get("maximize") or asked.get("minimize")
    column, sign = f"{goal}_pred" if goal else "p_success", -1 if "minimize" in asked else 1
    options = {"model": "builtin", "in_domain": True, "where": asked["where"]}
    found = [polyloop.design(six, **options | asked, seed=n)[column][0] for n in range(3)]
    path = folder / f"{name}.parquet"
    polyloop.design_library(six, path, **options, max_monomers=3, step=1, n_jobs=1)
    return [sign * (sign * pd.read_parquet(path)[column]).max(), *found]


def search_seconds(folder: Path) -> list[list]:
    """Time whole commands on thirty monomers, up to four in a recipe."""
    polyloop.train("copolymer-tg").save(folder / "own.polyloop")
    own = {"where": ["Tg(K) = 313 ± 10"], "model": "own.polyloop"}
    rows = []
    for name, asked in (SPECIFICATIONS | {"a window, by a user's default model": own}).items():
        flags = [f"--{key}={x}" for key, each in asked.items() for x in np.atleast_1d(each)]
        command = [*POLYLOOP, "design", *THIRTY, "--max-monomers=4", *flags, "-o", "best.csv"]
        rows.append([name, median_cost(command, folder, 3).seconds])
    return rows


def made_up_monomers(end: str, other_end: str, count: int) -> list[str]:
    """Make distinct symmetric monomers, so that each pair gives one repeat unit."""
    cores = (f"{x}C({y})({z}){x}" for x, y, z in product(ARMS, BRANCHES, BRANCHES))
    found = sorted({Chem.CanonSmiles(end + core + other_end) for core in cores})
    return np.random.default_rng(0).permutation(found)[:count].tolist()


def library_costs(folder: Path, count: int) -> list:
    """List and predict all pairs of diacids and diols, and then predict for the same SMILES."""
    monomers = made_up_monomers("OC(=O)", "C(=O)O", count) + made_up_monomers("OC", "CO", count)
    pd.Series(monomers, name="monomer").to_csv(folder / "monomers.csv", index=False)
    space = RecipeSpace(stock_of(monomers, NO_NAMES), 2)
    units = (space.polymer(each).smiles for each in space.mixtures(space.choices(), 50))
    pd.Series(units, name="smiles").to_csv(folder / "units.csv", index=False)
    listing = [*POLYLOOP, "design", "monomers.csv", "--all", "-o", "pairs.parquet"]
    predicting = [*POLYLOOP, "predict", "units.csv", "-o", "units.parquet"]
    ours, theirs = in_turns([listing, predicting], folder)
    pairs = pd.read_parquet(folder / "pairs.parquet", columns=["tg_pred"])
    again = pd.read_parquet(folder / "units.parquet", columns=["tg_pred"]).tg_pred
    assert len(pairs) == count**2
    assert np.allclose(pairs.tg_pred, again, atol=0.01)
    costs = ours.seconds, theirs.seconds, theirs.seconds / ours.seconds, round(ours.megabytes)
    return [f"{count**2:,}", *costs]


def main() -> None:
    parser = store.parser(__doc__)
    parser.add_argument("parts", nargs="*", choices=["search", "speed", "library"])
    given = parser.parse_args()
    (folder := given.results.resolve() / "designs").mkdir(parents=True, exist_ok=True)
    logging.disable(logging.WARNING)
    if not given.parts or "search" in given.parts:
        tasks = [(seed, method) for method in ("gp", "auto") for seed in range(5)]
        misses = np.reshape(store.run_all(folder, made_up_miss, tasks), (2, -1)).tolist()
        rows = [[method, *each] for method, each in zip(("gp", "auto"), misses, strict=True)]
        store.print_table("Mol % off a made-up peak", ["method", *map(str, range(5))], rows)
        found = store.run_all(folder, against_listing, [(folder, name) for name in SPECIFICATIONS])
        rows = [
            [name, *(f"{x:.5g}" for x in each)]
            for name, each in zip(SPECIFICATIONS, found, strict=True)
        ]
        store.print_table("The best", ["", "listed", "seed 0", "seed 1", "seed 2"], rows)
    if not given.parts or "speed" in given.parts:
        store.print_table("Thirty monomers", ["", "seconds"], search_seconds(folder))
    if not given.parts or "library" in given.parts:
        titles = ["pairs", "design --all, s", "predict, s", "times as fast", "MB"]
        store.print_table("A library", titles, [library_costs(folder, n) for n in (316, 1_000)])


if __name__ == "__main__":
    main()
