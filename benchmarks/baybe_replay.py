"""BayBE's side of `suggestions.py`. It runs in an environment of its own, which lacks polyloop.

Arguments: a pool's CSV file, and the JSON file to write. All of BayBE's defaults are kept, among
them its Mordred encoding of molecules.
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from baybe import Campaign
from baybe.parameters import SubstanceParameter
from baybe.searchspace import SearchSpace
from baybe.targets import NumericalTarget
from baybe.utils.random import set_random_seed


def replay(space, pool, start, rounds, batch):
    """Return the rows that BayBE chooses, and the seconds that each round takes."""
    campaign = Campaign(space, NumericalTarget("value").to_objective())
    campaign.allow_recommending_already_measured = False
    new, chosen, seconds = start, [], []
    for _ in range(rounds):
        began = time.perf_counter()
        campaign.add_measurements(pool.iloc[new][["row", "value"]])
        new = [int(name[1:]) for name in campaign.recommend(batch).row]
        chosen += new
        seconds.append(time.perf_counter() - began)
    return {"chosen": chosen, "seconds": seconds}


def main():
    table, output = map(Path, sys.argv[1:])
    pool, plan = pd.read_csv(table), json.loads(table.with_suffix(".json").read_text())
    pool["row"], began = [f"r{n}" for n in range(len(pool))], time.perf_counter()
    molecules = SubstanceParameter("row", data=dict(zip(pool.row, pool.molecule, strict=True)))
    space, runs = SearchSpace.from_product([molecules]), []
    encoding = time.perf_counter() - began
    for seed, start in enumerate(plan["starts"]):
        set_random_seed(seed)
        runs.append(replay(space, pool, start, plan["rounds"], plan["batch"]))
        print(table.stem, seed, runs[-1], file=sys.stderr)
    output.write_text(json.dumps({"encoding": encoding, "runs": runs}))


if __name__ == "__main__":
    main()
