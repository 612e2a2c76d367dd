"""Whether rows that are given a chance near p meet their specification about p of the time.

`suggest` learns from some random rows, with no prior, and gives its chances for up to 500 others.
Each table has several specifications: limits, windows, and both on two properties at once. The
built-in model is judged on measured permeabilities of polymers that it cannot have seen.
"""

import logging
from itertools import pairwise

import numpy as np
import pandas as pd
import store

import polyloop
from polyloop.datasets.resolve import open_data
from polyloop.models.installed import built_in_model
from polyloop.models.model_set import ModelSet
from polyloop.models.predictor import PredictOptions
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.screening.specification import Specification
from polyloop.tables.measurements import SelectOptions, read_measurements

TABLES = {
    "polyid": ["Glass_Transition"],
    "copolymer-tg": ["Tg(K)"],
    "bandgap-chain": ["bandgap_chain"],
    "radonpy": ["density", "refractive_index"],
    "gas-transport": ["p_exp_O2", "p_exp_CO2"],
}
SIZES, SEEDS, TESTED = (30, 200), 3, 500
EDGES = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]


def rows_of(name: str):
    """Read a table's rows that have all of its targets."""
    table, how, targets = open_data(name, TABLES[name], {})
    data = read_measurements(table, targets, how, SelectOptions(replicates="median")).dataset
    return data[np.flatnonzero(np.isfinite(data.values).all(axis=1))]


def specifications(known: pd.DataFrame, tested: pd.DataFrame, unit: str = ""):
    """Yield rules from the `known` rows' quantiles, and which of the `tested` rows meet them."""
    for low, high in ((0.5, None), (0.8, None), (0.25, 0.75), (0.5, 0.8)):
        rules, meets = [], np.ones(len(tested), bool)
        for name, values in known.items():
            least, most = values.quantile(low), values.quantile(high) if high else np.inf
            window = f"= {(least + most) / 2} ± {(most - least) / 2}"
            rules.append(f"{name} {window if high else f'>= {least}'} {unit}")
            meets &= tested[name].between(least, most)
        yield rules, meets


def own_model(name: str, size: int, seed: int) -> list[list[float]]:
    """Return the chance of each held-out row under each specification, and whether it met it."""
    logging.disable(logging.WARNING)
    data, found = rows_of(name), []
    table = pd.DataFrame(data.values, columns=list("yz"[: len(data.columns)]))
    table, texts = (
        table.sample(frac=1, random_state=seed),
        pd.Series(p.units for p in data.polymers),
    )
    known, tested = table[:size], table[size : size + TESTED]
    options = {"candidates": texts[tested.index].to_frame("polymer"), "n": len(tested)}
    for rules, meets in specifications(known, tested):
        measured = known.assign(polymer=texts)
        batch = polyloop.suggest(
            measured, list(known), where=rules, from_model="none", n_jobs=1, **options
        )
        found += np.column_stack([batch.p_success, meets[batch.index]]).tolist()
    return found


def built_in() -> list[list[float]]:
    data, models, found = rows_of("gas-transport"), ModelSet([built_in_model()]), []
    data = data[np.flatnonzero(~built_in_model().may_have_seen(data.polymers))]
    table = pd.DataFrame(data.values + 10, columns=["perm_O2", "perm_CO2"])  # in log10 Barrer
    predicted = models.predict(data.inputs, PredictOptions())
    for rules, meets in specifications(table, table, "log10 Barrer"):
        asked = Specification(Criteria.of(ScreenOptions(rules), models.targets), models)
        found += np.column_stack([asked.chance(predicted), meets]).tolist()
    return found


def cells(pairs: list[list[float]]) -> list[str]:
    """Write each band's mean chance, and the share of its rows that met the specification."""
    table = pd.DataFrame(pairs, columns=["chance", "met"])
    bands = table.groupby(pd.cut(table.chance, EDGES, include_lowest=True), observed=False)
    means = zip(bands.mean().to_numpy(), bands.size(), strict=True)
    return [f"{chance:.0%} / {met:.0%}" if count >= 30 else "" for (chance, met), count in means]


def main() -> None:
    folder, rows = store.parser(__doc__).parse_args().results / "chances", []
    logging.disable(logging.WARNING)
    tasks = [(name, size, seed) for name in TABLES for size in SIZES for seed in range(SEEDS)]
    found = dict(zip(tasks, store.run_all(folder, own_model, tasks), strict=True))
    for place, keys in enumerate((TABLES, SIZES)):
        for key in keys:
            own = [pair for task, pairs in found.items() if task[place] == key for pair in pairs]
            rows.append([f"from {key} rows" if place else key, *cells(own)])
    rows.append(["built-in model", *cells(built_in())])
    titles = ["", *(f"{low:.0%} to {high:.0%}" for low, high in pairwise(EDGES))]
    store.print_table("Mean chance / share that met the specification", titles, rows)


if __name__ == "__main__":
    main()
