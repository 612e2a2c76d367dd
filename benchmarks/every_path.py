"""Each job through the command line, Python and HTTP, at each size. Run nothing else."""

import logging
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import store
from libraries import library
from processes import measure
from server import run_job, served

import polyloop

POLYLOOP = [sys.executable, "-m", "polyloop"]
LARGE_UNIT = "*" + "c1ccc(cc1)C(C)(C)c1ccc(cc1)OC(=O)O" * 51 + "CCS*"  # 972 heavy atoms
EXPLAINED_UNIT = "*" + "c1ccc(cc1)C(C)(C)c1ccc(cc1)OC(=O)O" * 15 + "CCS*"  # 288
COLUMNS = ("1", "1,000", "100,000", "one large unit")
MONOMERS = (
    "MMA",
    "BA",
    "styrene",
    "acrylic acid",
    "acrylonitrile",
    "HEMA",
    "vinyl acetate",
    "ethyl acrylate",
)
SECONDS, CLIENTS = 20, 16


def timed(action: Callable[[], object]) -> float:
    """A quick action is timed again, when its imports are done."""
    for _ in range(2):
        start = time.perf_counter()
        action()
        if (seconds := time.perf_counter() - start) > 3:
            break
    return seconds


def write_inputs(folder: Path) -> dict[str, Path]:
    texts, files = library("smipoly")[:100_000], {}
    for title, some in zip(COLUMNS, (texts[:1], texts[:1_000], texts, [LARGE_UNIT]), strict=True):
        files[title] = folder / f"{len(files)}.csv"
        made_up = pd.Series([text.count("c") / len(text) + text.count("O") / 20 for text in some])
        kinds = pd.cut(made_up, [-1, 0.15, 0.25, 99], labels=["low", "middle", "high"])
        table = pd.DataFrame({"smiles": some, "y": made_up, "kind": kinds})
        table.to_csv(files[title], index=False)
    return files


def write_recipes(folder: Path) -> dict[str, Path]:
    """Different copolymers of three monomers, by name."""
    random, files = np.random.default_rng(0), {}
    for title, size in zip(COLUMNS, (1, 1_000, 100_000), strict=False):
        drawn = [
            (random.choice(MONOMERS, 3, False), *random.integers(5, 45, 2)) for _ in range(size)
        ]
        texts = [f"{x}% {a} + {y}% {b} + {100 - x - y}% {c}" for (a, b, c), x, y in drawn]
        files[title] = folder / f"recipes-{size}.csv"
        pd.DataFrame({"polymer": texts}).to_csv(files[title], index=False)
    return files


def flags(options: dict) -> list:
    """Spell Python's keywords as the command line does."""
    pairs = ((f"--{key.replace('_', '-')}", each) for key, each in options.items())
    return [word for flag, each in pairs for word in (flag, *np.atleast_1d(each))]


def local_rows(folder: Path, files: dict[str, Path], longest: bool) -> list[list]:
    some, goal = {"1,000": files["1,000"]}, {"target": "y", "maximize": "y"}
    tables = {size: files[size] for size in COLUMNS[1:3]}
    pd.read_csv(files["1,000"])[-50:].to_csv(measured := folder / "measured.csv", index=False)
    jobs = [  # a command, a remark, its inputs by size, and its options
        ("predict", "", files, {}),
        ("predict", ", from monomers", write_recipes(folder), {}),
        ("predict", ", in three solvents", files, {"solvent": ["water", "THF", "hexane"]}),
        ("screen", "", files, {"maximize": "tg"}),
        ("canonicalize", "", files, {}),
        ("featurize", "", files, {"features": "bands"}),
        ("design", "", {"1": "acrylics"}, {"where": "tg = 330 ± 10", "minimize": "density"}),
        *(("suggest", "", {n: measured}, goal | {"candidates": tables[n]}) for n in tables),
        ("train", ", classes", some, {"target": "kind"}),
        ("train", "", tables if longest else some, {"target": "y"}),
        ("evaluate", "", some, {"target": "y", "folds": 2}),
    ]
    found = defaultdict(dict)
    for name, remark, inputs, options in jobs:
        output = {"train": ["-o", "model"], "evaluate": []}.get(name, ["-o", "out.csv"])
        for size, given in reversed(inputs.items()):  # so that the small table's model stays
            command = [*POLYLOOP, name, given, *flags(options), *output]
            found[name, remark, f"`{name}`{remark}"][size] = measure(command, folder).seconds
            if (name, size) != ("train", "100,000"):
                action = partial(getattr(polyloop, name), given, **options)
                found[name, remark, "in Python"][size] = timed(action)
    rows = [[title, seconds] for (*_, title), seconds in found.items()]
    distill = [*POLYLOOP, "distill", "model", "--examples", 5_000, "-o", "small"]
    rows.append(["`distill`", {"1,000": measure(distill, folder).seconds}])
    units = {"1": "PET", "one large unit": EXPLAINED_UNIT}
    commands = {size: [unit, "-o", "out.png"] for size, unit in units.items()}
    commands |= {size: ["--over", files[size]] for size in COLUMNS[1:3]}
    rows.append(
        [
            "`explain`",
            {s: measure([*POLYLOOP, "explain", *c], folder).seconds for s, c in commands.items()},
        ]
    )
    actions = {size: partial(polyloop.explain, unit) for size, unit in units.items()}
    actions |= {size: partial(polyloop.explain_model, over=files[size]) for size in COLUMNS[1:3]}
    rows.append(["in Python", {size: timed(action) for size, action in actions.items()}])
    return rows + [
        [f"`{n}`", {"1": measure([*POLYLOOP, n], folder).seconds}] for n in ("info", "datasets")
    ]


def http_rows(client: httpx.Client, files: dict[str, Path]) -> list[list]:
    def seconds(route: str, **request: object) -> float:
        return timed(lambda: client.post(f"/api/{route}", **request).raise_for_status())

    texts = {size: pd.read_csv(path).smiles.tolist() for size, path in files.items()}
    few = {size: some for size, some in texts.items() if len(some) <= 1_000}
    units = {"1": "PET", "one large unit": EXPLAINED_UNIT}
    tables = {size: path.read_bytes() for size, path in files.items()}

    def job(name: str, options: dict, **tables: str) -> float:
        return timed(partial(run_job, client, name, options, **tables))

    thousand, goal = tables["1,000"].decode(), {"target": ["y"], "maximize": ["y"]}
    measured = pd.read_csv(files["1,000"])[-50:].to_csv(index=False)
    wishes = {"stock": ["acrylics"], "where": ["tg = 330 ± 10"], "minimize": ["density"]}
    solvents = {"polymer": "PET", "solvents": ["water", "THF", "hexane"]}
    return [
        ["`/api/predict`", {s: seconds("predict", json={"polymers": t}) for s, t in few.items()}],
        [
            "`/api/table`, CSV",
            {s: seconds("table?format=csv", content=t) for s, t in tables.items()},
        ],
        ["`/api/explain`", {s: seconds("explain", json={"polymer": u}) for s, u in units.items()}],
        ["`/api/mix`", {"1": seconds("mix", json={"first": "PS", "second": "PMMA"})}],
        ["`/api/solubility`", {"1": seconds("solubility", json=solvents)}],
        ["`/api/jobs/train`", {"1,000": job("train", {"target": ["y"]}, file=thousand)}],
        ["`/api/jobs/design`", {"1": job("design", wishes)}],
        [
            "`/api/jobs/suggest`",
            {"1,000": job("suggest", goal, file=measured, candidates=thousand)},
        ],
    ]


def under_load(client: httpx.Client, texts: list[str]) -> None:
    def ask(text: str) -> tuple[float, bool]:
        start = time.perf_counter()
        is_good = client.post("/api/predict", json={"polymers": [text]}).is_success
        return time.perf_counter() - start, is_good

    def keep_asking(number: int) -> list[tuple[float, bool]]:
        found = []
        while time.monotonic() < end:
            found.append(ask(texts[(number + CLIENTS * len(found)) % len(texts)]))
        return found

    print(f"\nOne client: {1e3 * np.median([ask(text)[0] for text in texts[:300]]):.1f} ms.")
    end = time.monotonic() + SECONDS
    with ThreadPoolExecutor(CLIENTS) as pool:
        waits, good = np.vstack(list(pool.map(keep_asking, range(CLIENTS)))).T
    print(f"{CLIENTS} clients: {len(good):,} requests and {(good == 0).sum()} errors.")
    print(f"The median wait was {1e3 * np.median(waits):.0f} ms.")


def main() -> None:
    parser = store.parser(__doc__)
    parser.add_argument("--quick", action="store_true", help="do not train on 100,000 rows")
    given = parser.parse_args()
    (folder := given.results.resolve() / "every-path").mkdir(parents=True, exist_ok=True)
    logging.disable(logging.WARNING)
    files = write_inputs(folder)
    with served() as client:
        over_http = http_rows(client, files)
        under_load(client, pd.read_csv(files["1,000"]).smiles.tolist())
    rows = [
        [name, *(each.get(size, "") for size in COLUMNS)]
        for name, each in local_rows(folder, files, not given.quick) + over_http
    ]
    store.print_table("Seconds", ["polymers", *COLUMNS], rows)


if __name__ == "__main__":
    main()
