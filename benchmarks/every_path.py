"""Each job through the command line, Python and HTTP, at each size. Run nothing else."""

import logging
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import store
from processes import measure

import polyloop
from polyloop.datasets.fetch import fetch
from polyloop.tables.files.read import read_table

POLYLOOP = [sys.executable, "-m", "polyloop"]
LARGE_UNIT = "*" + "c1ccc(cc1)C(C)(C)c1ccc(cc1)OC(=O)O" * 51 + "CCS*"  # 972 heavy atoms
EXPLAINED_UNIT = "*" + "c1ccc(cc1)C(C)(C)c1ccc(cc1)OC(=O)O" * 15 + "CCS*"  # 288
COLUMNS = ("1", "1,000", "100,000", "one large unit")
SECONDS, CLIENTS = 60, 16


def timed(action: Callable[[], object]) -> float:
    """A quick action is timed again, when its imports are done."""
    for _ in range(2):
        start = time.perf_counter()
        action()
        if (seconds := time.perf_counter() - start) > 3:
            break
    return seconds


def write_inputs(folder: Path) -> dict[str, Path]:
    texts = pd.Series(read_table(fetch(polyloop.dataset("smipoly")))["polym"]).drop_duplicates()
    texts = texts[texts.str.count(r"\*") == 2].sample(100_000, random_state=1).tolist()
    files = {}
    for title, some in zip(COLUMNS, (texts[:1], texts[:1_000], texts, [LARGE_UNIT]), strict=True):
        files[title] = folder / f"{len(files)}.csv"
        made_up = [text.count("c") / len(text) + text.count("O") / 20 for text in some]
        pd.DataFrame({"smiles": some, "y": made_up}).to_csv(files[title], index=False)
    return files


def local_rows(folder: Path, files: dict[str, Path]) -> list[list]:
    out, bands = ["-o", "out.csv"], ["--features", "bands"]
    jobs = {
        "predict": (out, polyloop.predict, COLUMNS),
        "screen": (["--maximize", "tg"], partial(polyloop.screen, maximize="tg"), COLUMNS),
        "canonicalize": (out, polyloop.canonicalize, COLUMNS),
        "featurize": ([*bands, *out], partial(polyloop.featurize, features="bands"), COLUMNS),
        "train": (["-t", "y", "-o", "model"], partial(polyloop.train, target="y"), ["1,000"]),
        "evaluate": (
            ["-t", "y", "--folds", 2],
            partial(polyloop.evaluate, target="y", folds=2),
            ["1,000"],
        ),
    }
    rows = []
    for name, (options, function, sizes) in jobs.items():
        commands = {size: [*POLYLOOP, name, files[size], *options] for size in sizes}
        rows.append([f"`{name}`", {s: measure(c, folder).seconds for s, c in commands.items()}])
        rows.append(["in Python", {s: timed(partial(function, files[s])) for s in sizes}])
    rows.append(
        [
            "`distill`",
            {
                "1,000": measure(
                    [*POLYLOOP, "distill", "model", "--examples", 5_000, "-o", "small"], folder
                ).seconds
            },
        ]
    )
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
    return [
        ["`/api/predict`", {s: seconds("predict", json={"polymers": t}) for s, t in few.items()}],
        [
            "`/api/table`, CSV",
            {s: seconds("table?format=csv", content=t) for s, t in tables.items()},
        ],
        ["`/api/explain`", {s: seconds("explain", json={"polymer": u}) for s, u in units.items()}],
        ["`/api/mix`", {"1": seconds("mix", json={"first": "PS", "second": "PMMA"})}],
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
    folder = store.parser(__doc__).parse_args().results.resolve() / "every-path"
    folder.mkdir(parents=True, exist_ok=True)
    logging.disable(logging.WARNING)
    files, serve = write_inputs(folder), [*POLYLOOP, "serve", "--port", "0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                served = http_rows(client, files)
                under_load(client, pd.read_csv(files["1,000"]).smiles.tolist())
        finally:
            server.terminate()
    rows = [
        [name, *(each.get(size, "") for size in COLUMNS)]
        for name, each in local_rows(folder, files) + served
    ]
    store.print_table("Seconds", ["polymers", *COLUMNS], rows)


if __name__ == "__main__":
    main()
