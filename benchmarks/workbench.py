"""How the server answers while it trains, and how long it takes to explain large units."""

import json
import logging
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import pandas as pd
import store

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
    sent = {"options": (None, '{"target": ["Tg"]}'), "file": ("a.csv", rows.to_csv(index=False))}
    assert "result" in json.loads(client.post("/api/jobs/train", files=sent).text.splitlines()[-1])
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
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "polyloop", "serve", "--port=0", f"--workspace={folder}"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            try:
                with httpx.Client(base_url=address, timeout=900, trust_env=False) as client:
                    waits = [while_training(client, table, size) for size in (0, *SIZES)]
                    explained = [
                        [name, median(seconds(client, "explain", {"polymer": text}) for _ in "123")]
                        for name, text in UNITS.items()
                    ]
            finally:
                server.terminate()
    titles = ["rows in training", "training, s", "median wait, ms", "longest wait, ms"]
    store.print_table("One prediction over HTTP", titles, waits)
    store.print_table("An explanation over HTTP", ["", "seconds"], explained)


if __name__ == "__main__":
    main()
