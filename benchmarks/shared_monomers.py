"""Figure 2 of Antoniuk et al.: hold out the polymers that share their monomer with another."""

from collections import defaultdict

import numpy as np
import store
from antoniuk import DFT, Property, arguments, measurements, trial
from rdkit import Chem

from polyloop.evaluation.splits import Split
from polyloop.features.molecules import molecule

ENOUGH = 20  # test polymers
GRAPHS = ("monomer", "periodic")


def split_of(table: Property) -> Split:
    polymers = measurements(table).polymers
    monomers = [Chem.MolToSmiles(molecule(p, "as-written", capped=True)) for p in polymers]
    chains = defaultdict(set)
    for monomer, polymer in zip(monomers, polymers, strict=True):
        chains[monomer].add(polymer)
    shared = {polymer for each in chains.values() if len(each) > 1 for polymer in each}
    return Split.of("shared", np.array([polymer in shared for polymer in polymers]))


def shared_trial(table: Property, graph: str) -> dict[str, float]:
    return trial(table, "mpnn", graph, split_of(table))


def main() -> None:
    folder, *others = arguments(__doc__)
    sizes = {table: len(split_of(table).test) for table in [*DFT, *others]}
    tables = [table for table, size in sizes.items() if size >= ENOUGH]
    results = iter(store.run_all(folder, shared_trial, [(t, g) for t in tables for g in GRAPHS]))
    rows = [
        [
            table.title,
            sizes[table],
            *("{paper:#.3g} / {clean:#.3g}".format(**next(results)) for _ in GRAPHS),
        ]
        for table in tables
    ]
    store.print_table("RMSE: paper's protocol / clean", ["", "held out", *GRAPHS], rows)
    print("\nToo few:", "; ".join(f"{t.title}: {n}" for t, n in sizes.items() if n < ENOUGH))


if __name__ == "__main__":
    main()
