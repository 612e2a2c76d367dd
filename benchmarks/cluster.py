"""The CPU time of the client and of the workers, for a folder of parts on a local Dask cluster."""

import resource
import shutil
import sys
import time

import numpy as np
import pandas as pd
import store
from distributed import Client, LocalCluster
from libraries import library
from processes import measure

PARTS, ROWS = 20, 50_000
COMMANDS = {
    "`predict`, to a folder": ["predict", "parts", "-o", "out/"],
    "`screen`, the top 100": [
        "screen",
        "parts",
        "--where",
        "tg>450",
        "--top",
        100,
        "-o",
        "top.csv",
    ],
}


def cpu_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    folder = store.parser(__doc__).parse_args().results.resolve() / "cluster"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "parts").mkdir(parents=True)
    texts, random = library("smipoly"), np.random.default_rng(0)
    for number in range(PARTS):  # a text may be in several, but each part is computed by itself
        some = [texts[n] for n in random.permutation(len(texts))[:ROWS]]
        pd.DataFrame({"smiles": some}).to_parquet(folder / f"parts/{number}.parquet")
    rows = []
    with (
        LocalCluster(
            threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as dask,
        Client(dask) as client,
    ):

        def spent() -> np.ndarray:
            workers = sum(client.run(time.process_time).values())
            return np.array([workers, cpu_of_children(), time.process_time()])

        for title, words in COMMANDS.items():
            before = spent()
            command = [
                sys.executable,
                "-m",
                "polyloop",
                *words,
                "--scheduler",
                dask.scheduler_address,
            ]
            seconds = measure(command, folder).seconds
            workers, own, scheduler = spent() - before
            rows.append([title, seconds, workers, scheduler, own, f"{own / workers:.1%}"])
    titles = ["", "seconds", "workers' CPU", "scheduler's", "client's", "client ÷ workers"]
    store.print_table(f"{PARTS * ROWS:,} polymers in {PARTS} parts", titles, rows)
    size = sum(each.stat().st_size for each in (folder / "out").iterdir())
    print(f"\nThe predictions take {size / PARTS / ROWS:.0f} bytes a row.")


if __name__ == "__main__":
    main()
