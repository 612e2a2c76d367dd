"""The default model's accuracy, intervals and domain, on the tables under POLYLOOP_DATA."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import store

import polyloop

DATA = Path(os.environ.get("POLYLOOP_DATA", ""))
PUBLISHED = {
    "Egc": 0.911,
    "Eea": 0.934,
    "EPS": 0.787,
    "Egb": 0.923,
    "Ei": 0.839,
    "Nc": 0.856,
    "Xc": 0.423,
}
SMALL = [name for name in PUBLISHED if name != "Egc"]
OTHERS = ("radonpy", "gas-transport", "copolymer-tg")


def scores(*arguments, **options) -> dict:
    summary = polyloop.evaluate(*arguments, n_jobs=1, **options).summary()
    return {name: each | {"splits": summary["splits"]} for name, each in summary["targets"].items()}


def one_table(name: str, split: str) -> dict:
    if name in OTHERS:
        return scores(name, split=split)
    how = {"fold_column": "fold"} if split == "random" else {"split": split}
    return scores(DATA / "folds" / f"{name}.csv", name, **how)


def band_gaps() -> dict:
    return scores("bandgap-chain", train_size=0.8, repeats=4)


def together() -> dict:
    """The small tables in one model. All targets of a held-out polymer are held out."""
    tables = [pd.read_csv(DATA / "folds" / f"{name}.csv") for name in SMALL]
    rows = pd.concat(tables).drop(columns="fold")
    rows["smiles"] = [polyloop.Polymer(text).canonical for text in rows.smiles]
    return scores(rows.groupby("smiles", as_index=False).mean(), SMALL)


def copolymer_errors(monomer: str | None) -> list[float]:
    """Of the copolymers of ten folds of pairs; or of one monomer that no training row has."""
    rows = pd.read_csv(DATA / polyloop.dataset("copolymer-tg").file).iloc[:, :8]
    mixed = (rows.comp_0 > 0) & (rows.comp_1 > 0)
    if monomer is None:
        pairs = [" ".join(sorted(map(str, pair))) for pair in rows[["Poly1", "Poly2"]].to_numpy()]
        rows["held"], how = np.where(mixed, pairs, ""), {"group_column": "held", "folds": 10}
    else:
        has = (rows.Poly1 == monomer) & (rows.comp_0 > 0)
        has |= (rows.Poly2 == monomer) & (rows.comp_1 > 0)
        rows["held"], how = np.where(has, "test", ""), {"fold_column": "held"}
    found = polyloop.evaluate(rows, "Tg(K)", n_jobs=1, **how).predictions
    return (found["Tg(K)_pred"] - found["Tg(K)_actual"])[found.comp_0 * found.comp_1 > 0].tolist()


def with_error(each: dict, score: str = "r2") -> str:
    return f"{each[score]:.3f} ± {each[f'{score}_std'] / each['splits'] ** 0.5:.3f}"


def call(function: str, *arguments) -> object:
    trials = one_table, band_gaps, together, copolymer_errors
    return {each.__name__: each for each in trials}[function](*arguments)


def main() -> None:
    folder = store.parser(__doc__).parse_args().results
    names = [*SMALL[:2], *OTHERS, "Egc", *SMALL[2:]]
    pairs = pd.read_csv(DATA / polyloop.dataset("copolymer-tg").file).dropna(subset="Poly2")
    monomers = sorted({*pairs.Poly1, *pairs.Poly2})
    tasks = [("one_table", name, split) for split in ("random", "cluster") for name in names]
    tasks += [("band_gaps",), ("together",), ("copolymer_errors", None)]
    tasks += [("copolymer_errors", monomer) for monomer in monomers]
    found = dict(zip(tasks, store.run_all(folder, call, tasks), strict=True))

    rows = [
        [n, f"{p:.3f}", with_error(found["one_table", n, "random"][n])]
        for n, p in PUBLISHED.items()
    ]
    store.print_table("R² ± standard error", ["", "best published", "auto"], rows)
    rows = [[name, with_error(found["together",][name])] for name in SMALL]
    store.print_table("R² with whole polymers held out", ["", "six together"], rows)
    rows = []
    for name in names:
        random, cluster = (found["one_table", name, split] for split in ("random", "cluster"))
        for target, near in random.items():
            far = cluster[target]
            rows.append(
                [
                    *(target, near["coverage"], far["coverage"]),
                    far["interval_score"] / far["constant_interval_score"],
                    *(near["in_domain"], near["rmse_out_of_domain"] / near["rmse_in_domain"]),
                ]
            )
    header = ["", "coverage", "by cluster", "score ÷ constant", "in domain", "RMSE out ÷ in"]
    store.print_table("90% intervals and the domain", header, rows)
    print(
        "\nbandgap-chain at 80/20, RMSE:", with_error(found["band_gaps",]["bandgap_chain"], "rmse")
    )
    for title, keys in (("pairs", [None]), ("monomers", monomers)):
        errors = np.concatenate([found["copolymer_errors", key] for key in keys])
        print(f"copolymer Tg, held-out {title}, RMSE: {np.sqrt((errors**2).mean()):.1f} K")


if __name__ == "__main__":
    main()
