"""Tables 1 and 2 and the learning curve of Goh et al., on their 4,209 chain band gaps."""

import goh
import numpy as np
import store
from matplotlib.figure import Figure

from polyloop.evaluation.splitting import LEARNING_CURVE

PAPER_SPLITS = 50
# R² on training and test rows, then RMSE (eV) likewise; each the best of 50 splits.
PUBLISHED = {
    ("avalon, all bits", 0.8): (0.94, 0.90, 0.35, 0.46),
    ("avalon-count, all bits", 0.8): (0.95, 0.90, 0.33, 0.45),
    ("layered, all bits", 0.8): (0.96, 0.91, 0.29, 0.44),
    ("rdkit, all bits", 0.8): (0.97, 0.90, 0.27, 0.45),
    ("avalon", 0.8): (0.94, 0.90, 0.36, 0.45),
    ("avalon-count", 0.8): (0.95, 0.90, 0.33, 0.45),
    ("layered", 0.8): (0.96, 0.91, 0.30, 0.42),
    ("rdkit", 0.8): (0.96, 0.91, 0.28, 0.43),
    ("stack", 0.8): (0.98, 0.92, 0.22, 0.41),
    ("stack", 0.9): (0.97, 0.92, 0.23, 0.40),
    ("stack", 0.95): (0.97, 0.94, 0.24, 0.34),
}


def main() -> None:
    parser = store.parser(__doc__)
    parser.add_argument("--clean-splits", type=int, default=3, help="at each size; twice at 80/20")
    given = parser.parse_args()
    counts = {
        (protocol, size): count
        for size in (0.8, *LEARNING_CURVE)
        for protocol, count in (
            ("paper", PAPER_SPLITS),
            ("clean", given.clean_splits * (1 + (size == 0.8))),
        )
    }
    for protocol in goh.REPRESENTATION:
        goh.table(given.results, protocol)
    tasks = [
        (given.results, *key, seed, key[1] == 0.8) for key, n in counts.items() for seed in range(n)
    ]
    done = iter(store.run_all(given.results, goh.trial, tasks))
    results = {key: [next(done) for _ in range(count)] for key, count in counts.items()}

    def scores(protocol: str, size: float, model: str) -> np.ndarray:
        """(splits, 4), in the order of PUBLISHED."""
        return np.array([list(split[model].values()) for split in results[protocol, size]])

    def spell(values: np.ndarray, digits: int = 3) -> str:
        return f"{values[3]:.{digits}f} ({values[2]:.2f}), {values[1]:.2f} ({values[0]:.2f})"

    rows = []
    for (model, size), published in PUBLISHED.items():
        paper, clean = scores("paper", size, model), scores("clean", size, model)
        best = paper[paper[:, 3].argmin()]
        figures = spell(published, 2), spell(best), spell(paper.mean(0)), spell(clean.mean(0))
        rows.append([model, f"{size:.0%}", *figures])
    header = ["", "trained on", "published best", "our best", "our mean", "clean mean"]
    store.print_table("RMSE, R² on test rows (and on training rows)", header, rows)

    curves = {
        p: np.array([scores(p, s, "stack").mean(0) for s in LEARNING_CURVE])
        for p in goh.REPRESENTATION
    }
    rows = [[protocol, *curve[:, 3]] for protocol, curve in curves.items()]
    store.print_table("Mean test RMSE", ["", *(f"{size:.0%}" for size in LEARNING_CURVE)], rows)
    figure = Figure(figsize=(6.5, 3.8), layout="constrained")
    axes, shares = figure.subplots(), 100 * np.array(LEARNING_CURVE)
    for colour, (label, curve) in enumerate(
        zip(("paper's protocol", "clean"), curves.values(), strict=True)
    ):
        axes.plot(shares, curve[:, 3], f"C{colour}o-", label=f"{label}, test")
        axes.plot(shares, curve[:, 2], f"C{colour}--", label=f"{label}, training")
    best = [(100 * size, row[3]) for (model, size), row in PUBLISHED.items() if model == "stack"]
    axes.plot(*zip(*best, strict=True), "k*", label="published, best of 50")
    axes.set(xlabel="rows trained on (%)", ylabel="mean RMSE (eV)", ylim=(0, None))
    axes.legend(frameon=False, fontsize=9)
    store.save_figure(figure, given.results / "lgb-stack-learning-curve.png")


if __name__ == "__main__":
    main()
