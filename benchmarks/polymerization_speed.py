"""Building polymers from pairs of monomers, beside SMiPoly and m2p. Run nothing else meanwhile.

Each program runs on one core in a process of its own, and is timed after its imports. SMiPoly
chooses the pairs itself, so polyloop gets the pairs that SMiPoly made. m2p gets a sample of them.
"""

import ast
import json
import os
import subprocess
import sys
import time
import venv
from pathlib import Path

import numpy as np
import pandas as pd

KINDS = {"ester": "polyester", "amide": "polyamide", "imide": "polyimide"}
KINDS |= {"urethane": "polyurethane"}
MONOMERS, M2P_PAIRS = 150, 300  # the most of each kind


def time_smipoly(folder: Path, kind: str) -> float:
    from smipoly.smip import monc, polg

    monomers, start = pd.read_csv(folder / f"{kind}-monomers.csv"), time.perf_counter()
    made = polg.biplym(monc.moncls(monomers, "smiles"), targ=[KINDS[kind]])
    seconds = time.perf_counter() - start
    pairs = made[made.mon2 != ""].drop_duplicates(["mon1", "mon2"])
    pairs[["mon1", "mon2"]].to_csv(folder / f"{kind}-pairs.csv", index=False)
    return len(made) / seconds


def time_m2p(folder: Path, kind: str) -> float:
    from m2p import PolyMaker

    pairs = pd.read_csv(folder / f"{kind}-pairs.csv")
    pairs = pairs.sample(min(len(pairs), M2P_PAIRS), random_state=0)
    table = pd.DataFrame({"monomers": list(map(str, pairs.itertuples(index=False, name=None)))})
    start = time.perf_counter()
    PolyMaker().thermoplastic(table, DP=2, mechanism=kind, verbose=False)  # its shortest chain
    return len(table) / (time.perf_counter() - start)


def time_polyloop(folder: Path, kind: str) -> float:
    """Only the pairs that give a polymer count, but the time of those refused is included."""
    from polyloop import Polymer, PolymerError

    pairs, built = pd.read_csv(folder / f"{kind}-pairs.csv").to_numpy().tolist(), 0
    start = time.perf_counter()
    for first, second in pairs:
        try:
            built += bool(Polymer(f"{first} + {second}").units)
        except PolymerError:
            continue
    return built / (time.perf_counter() - start)


def rate(python: Path | str, program: str, folder: Path, kind: str) -> float:
    """Polymers a second: the median of three fresh processes."""
    command = [python, __file__, "--child", program, folder, kind]
    runs = [subprocess.run(command, check=True, capture_output=True, text=True) for _ in range(3)]
    return sorted(json.loads(run.stdout.splitlines()[-1]) for run in runs)[1]


def main() -> None:
    import store

    folder = store.parser(__doc__).parse_args().results.resolve() / "polymerization"
    if not (peers := folder / "peers" / "bin" / "python").exists():
        venv.create(folder / "peers", with_pip=True)
        subprocess.run([peers, "-m", "pip", "install", "smipoly==1.1.*", "m2p==0.1.*"], check=True)
    (path,) = (Path(os.environ["POLYLOOP_DATA"]) / "polyid").glob("*.csv")
    table, found = pd.read_csv(path), {}
    for kind in KINDS:
        recipes = table[table.mechanism == kind].monomers.map(ast.literal_eval)
        monomers = recipes[recipes.map(len) == 2].explode().drop_duplicates()
        monomers = monomers.sample(min(len(monomers), MONOMERS), random_state=0)
        monomers.rename("smiles").to_csv(folder / f"{kind}-monomers.csv", index=False)
        others = [rate(peers, program, folder, kind) for program in ("smipoly", "m2p")]
        ours = rate(sys.executable, "polyloop", folder, kind)
        pairs = len(pd.read_csv(folder / f"{kind}-pairs.csv"))
        found[KINDS[kind]] = (pairs, ours, *others)
    counts, *rates = np.array(list(found.values())).T
    found["all"] = (counts.sum(), *(counts.sum() / (counts / each).sum() for each in rates))
    rows = [[k, *(f"{n:,.0f}" for n in row), row[1] / max(row[2:])] for k, row in found.items()]
    titles = ["", "pairs", "polyloop", "SMiPoly", "m2p", "times as fast"]
    store.print_table("Polymers a second", titles, rows)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        timers = {"smipoly": time_smipoly, "m2p": time_m2p, "polyloop": time_polyloop}
        print(f"\n{timers[sys.argv[2]](Path(sys.argv[3]), sys.argv[4])}")
    else:
        main()
