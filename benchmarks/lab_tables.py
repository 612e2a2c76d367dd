"""The default method beside a plain forest, on tables of permeabilities, solvents and salts."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import plain_forest
import store
from rdkit import Chem

import polyloop
from polyloop.data.groups import balanced_folds, number_groups
from polyloop.graph.batch import PolymerBatch
from polyloop.models.scores import class_scores, score

DATA = Path(os.environ.get("POLYLOOP_DATA", ""))
FOLDS = 5


def gas() -> pd.DataFrame:
    rows = pd.read_csv(DATA / polyloop.dataset("gas-transport").file).dropna(subset="p_exp_CO2")
    return pd.DataFrame({"polymer": rows.smiles_string, "y": 10 ** (rows.p_exp_CO2 + 10)})


def log_gas() -> pd.DataFrame:
    return gas().assign(y=lambda rows: np.log10(rows.y))


def chi() -> pd.DataFrame:
    rows = pd.read_csv(DATA / "chi/data_Chi.csv")
    pair = rows.ps_pair_nonCyclic.str.split("_", expand=True)
    return pd.DataFrame({"polymer": pair[0], "y": rows.chi, "molecule": pair[1], "T": rows.temp})


def electrolytes() -> pd.DataFrame:
    titles = {"smiles": "polymer", "conductivity": "y", "salt smiles": "molecule"}
    return pd.read_csv(DATA / "electrolytes/clean_train_data.csv").rename(columns=titles)


def polysol() -> pd.DataFrame:
    """A polymer is read from its name or, failing that, from its monomer."""
    rows = pd.read_csv(DATA / "polysol/df_atactic_NOPE_nr_norad_nomol.csv", sep=";")
    named, built = (
        polyloop.canonicalize(rows[title].tolist(), monomers=True, n_jobs=1).canonical
        for title in ("polymer", "mono_smiles")
    )
    given = {"y": rows.solvent_characteristic, "molecule": rows.solvent_smiles}
    return pd.DataFrame({"polymer": named.where(named != "", built), **given})


@cache
def table(name: str, held: str) -> pd.DataFrame:
    """The rows that can be read, in five folds of whole polymers or molecules."""
    rows = {each.__name__: each for each in (gas, log_gas, chi, electrolytes, polysol)}[name]()
    rows = rows[polyloop.canonicalize(rows.polymer.tolist(), n_jobs=1).error.to_numpy() == ""]
    if held == "molecules":
        keys = list(map(Chem.CanonSmiles, rows.molecule))
    else:
        keys = PolymerBatch(map(polyloop.Polymer, rows.polymer)).identities.tolist()
    return rows.assign(fold=balanced_folds(number_groups(keys), FOLDS, 0)).reset_index(drop=True)


def by_forest(rows: pd.DataFrame, test: pd.Series, name: str) -> np.ndarray:
    units = {
        text: ".".join(polyloop.Polymer(text).structure.unit_texts) for text in {*rows.polymer}
    }
    plain = pd.Series(units).str.replace(r"\[[tegd]\]", "*", regex=True)
    parts = [np.array([plain_forest.described(plain[text]) for text in rows.polymer])]
    if "molecule" in rows:
        parts.append(
            np.array([plain_forest.described(smiles) for smiles in rows.molecule.fillna("")])
        )
    X = np.hstack([*parts, rows[conditions_of(rows)].to_numpy(float)])
    fit = plain_forest.classify if name == "polysol" else plain_forest.regress
    return fit(X, rows.y.to_numpy(), test.to_numpy())


def conditions_of(rows: pd.DataFrame) -> list[str]:
    return [title for title in rows if title not in ("polymer", "y", "molecule", "fold")]


def lab_fold(name: str, held: str, method: str, fold: int) -> dict[str, list[float]]:
    """The values of one fold, and their predictions; for classes, the second's probability."""
    rows = table(name, held)
    test = rows.fold == fold
    if method == "forest":
        return {"y": rows.y[test].tolist(), "pred": by_forest(rows, test, name).tolist()}
    given = {"feature_column": conditions_of(rows), "molecule_column": {"molecule"} & {*rows}}
    marked = rows.assign(fold=np.where(test, "test", ""))
    found = polyloop.evaluate(
        marked, "y", method, fold_column="fold", n_jobs=1, **given
    ).predictions
    assert (found.row - 1).tolist() == rows.index[test].tolist()
    kinds = {"pred": "p_1"} if name == "polysol" else {x: x for x in ("pred", "low", "high")}
    return {"y": rows.y[test].tolist()} | {x: found[f"y_{k}"].tolist() for x, k in kinds.items()}


def figures(name: str, found: pd.DataFrame) -> str:
    if name == "polysol":
        each = class_scores(found.y.to_numpy(), np.c_[1 - found.pred, found.pred], (0.5, 0.5))
        shown = {x: each[x] for x in ("log_loss", "auc", "accuracy", "calibration_error")}
    else:
        shown = {"least": found.min().min()} if name == "gas" else {}
        found = np.log10(found.clip(lower=1e-9)) if name == "gas" else found
        shown |= {x: score(found.y.to_numpy(), found.pred.to_numpy())[x] for x in ("rmse", "mae")}
        if "low" in found:
            shown["coverage"] = found.y.between(found.low, found.high).mean()
    return ", ".join(f"{title} {value:.3g}" for title, value in shown.items())


def main() -> None:
    trials = [(name, "polymers") for name in ("gas", "log_gas", "chi", "polysol", "electrolytes")]
    trials.insert(2, ("chi", "molecules"))
    parser = store.parser(__doc__)
    parser.add_argument("--only", nargs="+", default=[name for name, _ in trials])
    parser.add_argument("--method", nargs="+", default=["auto", "forest"])
    given = parser.parse_args()
    runs = [(*each, method) for each in trials if each[0] in given.only for method in given.method]
    tasks = [(*run, fold) for run in runs for fold in range(FOLDS)]
    folds = list(map(pd.DataFrame, store.run_all(given.results, lab_fold, tasks)))
    pooled = (pd.concat(folds[FOLDS * n : FOLDS * (n + 1)]) for n in range(len(runs)))
    rows = [
        [*run, len(each), figures(run[0], each)] for run, each in zip(runs, pooled, strict=True)
    ]
    store.print_table("Five folds, pooled", ["table", "held out", "method", "rows", ""], rows)


if __name__ == "__main__":
    import lab_tables  # workers find its cached functions only under its own name

    lab_tables.main()
