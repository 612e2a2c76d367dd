"""How the server answers while it trains, and how long it takes to explain large units."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median

import httpx
import pandas as pd
import store
from server import run_job, served

from polyloop.datasets.resolve import open_data
from polyloop.tables.measurements import SelectOptions, read_measurements

SIZES = (40, 400)  # rows to train on
UNITS = {
    "PMMA": "PMMA",
    "a polycarbonate of 288 atoms": "*" + "c1ccc(cc1)C(C)(C)c1ccc(cc1)OC(=O)O" * 15 + "CCS*",
    "a methacrylate of 298 atoms": "*CC(*)(C)C(=O)O" + "CCO" * 97 + "C",
    "PIM-1": "PIM-1",
}


def measurements() -> pd.DataFrame:
    table, how, targets = open_data("polyid", ["Glass_Transition"], {})
    data = read_measurements(table, targets, how, SelectOptions()).dataset
    found = pd.DataFrame({"polymer": [p.units for p in data.polymers], "Tg": data.values[:, 0]})
    return found.sample(frac=1, random_state=0)


def seconds(client: httpx.Client, route: str, question: dict) -> float:
    start = time.perf_counter()
    client.post(f"/api/{route}", json=question).raise_for_status()
    return time.perf_counter() - start


def training_seconds(client: httpx.Client, rows: pd.DataFrame) -> float:
    start = time.perf_counter()
    run_job(client, "train", {"target": ["Tg"]}, file=rows.to_csv(index=False))
    return time.perf_counter() - start


def while_training(client: httpx.Client, table: pd.DataFrame, size: int) -> list:
    """Ask for another polymer five times a second, for as long as the training lasts."""
    waits, texts = [], cycle(table.polymer[size:])
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(training_seconds, client, table[:size]) if size else None
        while not job.done() if job else len(waits) < 50:
            waits.append(1e3 * seconds(client, "predict", {"polymers": [next(texts)]}))
            time.sleep(0.2)
    return [size or "none", job.result() if job else "", median(waits), max(waits[1:])]


def main() -> None:
    store.parser(__doc__).parse_args()
    logging.disable(logging.WARNING)
    table = measurements()
    with served() as client:
        waits = [while_training(client, table, size) for size in (0, *SIZES)]
        explained = [
            [name, median(seconds(client, "explain", {"polymer": text}) for _ in "123")]
            for name, text in UNITS.items()
        ]
    titles = ["rows in training", "training, s", "median wait, ms", "longest wait, ms"]
    store.print_table("One prediction over HTTP", titles, waits)
    store.print_table("An explanation over HTTP", ["", "seconds"], explained)


if __name__ == "__main__":
    main()
