"""Measure what the built-in model is worth as a prior, on 40 rows of tables that it has not seen.

It has seen every open table of Tg, density and stiffness. For those, it is first built again
without two sources and a fifth of the families, which takes a quarter of an hour.
"""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from build import arguments, card_of, student_of, values_of
from building import sources
from building.audit import audited
from building.teacher import inputs_of, targets_of
from building.validation import family_splits, hold_out, units_in, without

from polyloop.api.train import trainers_of
from polyloop.models.installed import open_model
from polyloop.models.predictor import PredictOptions
from polyloop.models.storage.model_file import save_model
from polyloop.runtime.parallel import parallel_map
from polyloop.tables.files.read import read_table
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.tables.reading import ReadOptions

ROWS, MOST_TESTED = 40, 300
SEEDS = range(100, 110)
_HELD_SOURCES = ("sorption", "tg-journals")
_OF_POLYID = ("tg", "density", "tensile_modulus")  # those families have only twelve Tm
_UNRELATED = ("egc", "eea", "ei", "eat", "xc", "eps", "nc")

Case = tuple[str, str, Path | str, pd.Series, pd.Series | None]


def column(rows: pd.DataFrame, source: str, target: str) -> pd.Series:
    """Return one source's values of one target, by homopolymer."""
    rows = rows[(rows.source == source) & (rows.target == target)]
    return rows[~rows.polymer.str.contains(" ")].set_index("polymer").value


def cases(work: Path) -> list[Case]:
    """List each case's kind, name and prior, the rows to draw from, and any others to ask about."""
    rows, physics = values_of("builtin")
    split, is_held = family_splits(rows)[0], rows.source.isin(_HELD_SOURCES)
    kept = without(split.train, units_in(rows[is_held]))
    if not (smaller := work / "smaller.polyloop").exists():
        targets = targets_of(kept, list(card_of("builtin").properties))
        held = hold_out(targets, work, family_splits(kept)[0])
        save_model(student_of("builtin", kept, physics, held, work), smaller)
    gases = without(audited(sources.permeabilities().assign(mn=np.nan))[0], units_in(rows))

    found: list[Case] = []
    for (source, target), _ in rows[is_held].groupby(["source", "target"]):
        found += [("related", f"{target}, {source}", smaller, column(rows, source, target), None)]
    for target in _OF_POLYID:
        old, new = (column(each, "polyid", target) for each in (kept, split.test))
        found += [("related", f"{target}, new families", smaller, new, None)]
        found += [("seen", target, smaller, old, new)]
    for target in ("perm_O2", "perm_CO2", "perm_CH4", "perm_He"):
        new = column(gases, "gas-transport", target)
        found += [("related", f"{target}, gas-transport", "builtin", new, None)]
        if len(old := column(rows, "polyid", target)):
            found += [("seen", target, "builtin", old, new)]
    for name in _UNRELATED:
        table = without(sources.read(f"khazana-{name}"), units_in(rows))
        values = table.value.astype(float).groupby(table.polymer).median()
        found += [("unrelated", name, "builtin", values, None)]
    return found


def trial(case: Case, seed: int) -> dict[str, object]:
    """Train on one sample. Without its prior, the model is that of `--from none`."""
    logging.disable(logging.WARNING)
    kind, name, prior, pool, asked = case
    pool = pool.sample(frac=1, random_state=seed)
    asked = (pool[ROWS:] if asked is None else asked.sample(frac=1, random_state=seed))[
        :MOST_TESTED
    ]
    table = read_table({"polymer": pool.index[:ROWS], "y": pool.to_numpy()[:ROWS]})
    read = read_measurements(table, "y", ReadOptions(), SelectOptions(scale="linear"), "")
    (trainer,) = trainers_of(["auto"], {"seed": seed, "n_jobs": 1})
    model = replace(trainer, prior_model=open_model(prior)).fit(read.dataset).model
    inputs, actual = inputs_of(asked.index), asked.to_numpy()
    found = model.predict(inputs, PredictOptions())[:, 0]
    plain = replace(model, prior=None).predict_values(inputs)[:, 0]
    errors = np.sqrt(np.mean((np.array([plain, found.values]) - actual) ** 2, axis=1))
    return {"kind": kind, "table": name, "none": errors[0], "default": errors[1]} | {
        "weight": model.prior.weights[0] if model.prior else 0,
        "coverage": np.mean((found.low <= actual) & (actual <= found.high)),
    }


def trials(case: Case) -> list[dict[str, object]]:
    """Run one case with every seed."""
    return list(map(partial(trial, case), SEEDS))


def check_unaided(prior: Path | str, name: str, actual: pd.Series) -> None:
    """Print how a student does by itself on a source that it has not seen."""
    target, model = name.partition(",")[0], open_model(prior)
    place = [each.name for each in model.targets].index(target)
    found = model.predict(inputs_of(actual.index), PredictOptions())[:, place]
    error, covered = (actual - found.values).abs().mean(), actual.between(found.low, found.high)
    print(f"{name}: MAE {error:.3g}, coverage {covered.mean():.0%} of {len(actual)}")


def main() -> None:
    listed = cases(arguments(__doc__).parse_args().work)
    for _, name, prior, actual, _ in listed:
        if name.endswith(_HELD_SOURCES):
            check_unaided(prior, name, actual)
    runs = parallel_map(trials, listed, -1, "Training")
    found = pd.DataFrame([row for run in runs for row in run])
    means = found.groupby(["kind", "table"], sort=False).mean().sort_index(level=0)
    means["ratio"] = means.default / means.none
    print(means.round(3).to_string())
    print(means.groupby("kind")[["ratio", "coverage"]].mean().round(3).to_string())


if __name__ == "__main__":
    main()
