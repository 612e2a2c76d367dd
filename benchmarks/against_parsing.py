"""The CPU time of screening with all installed models, beside that of RDKit's MolFromSmiles alone.

All run in this one process, and take turns on slices of a library. Run nothing else meanwhile.
"""

import logging
import time
from collections import Counter
from itertools import batched
from pathlib import Path

import pandas as pd
import store
from libraries import library
from rdkit import Chem

import polyloop
from polyloop.graph import bulk_reading

SIZES = {"smipoly": 100_000, "romp": 25_000}
SLICE, DIFFERENT = 12_500, 100


def microseconds(texts: list[str], folder: Path) -> dict[str, float]:
    def parse() -> None:
        for text in some:
            Chem.MolFromSmiles(text)

    def to_file(name: str) -> None:
        polyloop.predict_to_file(folder / "in.csv", folder / name, n_jobs=1)

    actions = {
        "RDKit": parse,
        "in Python": lambda: polyloop.predict(some, n_jobs=1),
        "CSV to CSV": lambda: to_file("out.csv"),
        "CSV to Parquet": lambda: to_file("out.parquet"),
        "repeated, in Python": lambda: polyloop.predict(repeated, n_jobs=1),
    }
    spent, known = Counter(), dict.fromkeys(actions, bulk_reading._NOTHING)
    for some in map(list, batched(texts, SLICE, strict=True)):
        pd.DataFrame({"smiles": some}).to_csv(folder / "in.csv", index=False)
        repeated = some[:DIFFERENT] * (SLICE // DIFFERENT)
        for name, action in actions.items():
            bulk_reading._known = known[name]  # none may gain from the pieces that another has met
            start = time.process_time()
            action()
            spent[name] += time.process_time() - start
            known[name] = bulk_reading._known
    return {name: 1e6 * seconds / len(texts) for name, seconds in spent.items()}


def main() -> None:
    (folder := store.parser(__doc__).parse_args().results / "parsing").mkdir(
        parents=True, exist_ok=True
    )
    logging.disable(logging.WARNING)
    properties = polyloop.predict("PET").filter(like="_pred").shape[1]
    polyloop.predict_to_file("PET", folder / "out.parquet")
    rows = []
    for name, size in SIZES.items():
        found = microseconds(library(name, seed=2)[:size], folder)
        theirs = found.pop("RDKit")
        rows.append([f"`{name}`", f"{size:,}", theirs, *(each / theirs for each in found.values())])
    title = f"CPU time for {properties} properties, as a multiple of RDKit's"
    store.print_table(title, ["", "texts", "RDKit, µs each", *found], rows)


if __name__ == "__main__":
    main()
