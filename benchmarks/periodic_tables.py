"""Tables 1 and S1 and Figure 3 of Antoniuk et al.: the forest and four graphs on ten tables."""

import numpy as np
import store
from antoniuk import DFT, GRAPHS, arguments, cross_validate, measurements
from matplotlib.figure import Figure

METHODS = [("forest", "as-written"), *(("mpnn", graph) for graph in GRAPHS)]
NAMES = ["forest", *GRAPHS]


def main() -> None:
    folder, *others = arguments(__doc__)
    tables = [*DFT, *others]
    cases = [(table, *method) for table in tables for method in METHODS]
    rmse = {"published": np.array([table.published for table in tables])}
    for protocol, values in cross_validate(folder, cases).items():
        rmse[protocol] = values.reshape(len(tables), -1)

    rows = [
        [table.title, len(measurements(table))]
        + [" / ".join(f"{each[t, m]:#.3g}" for each in rmse.values()) for m in range(len(NAMES))]
        for t, table in enumerate(tables)
    ]
    store.print_table("RMSE: published / paper's protocol / clean", ["", "rows", *NAMES], rows)

    dft = slice(len(DFT))
    relative = {name: values / values[:, :1] for name, values in rmse.items()}
    rows = [
        [f"{name}, {title}", *values[part].mean(axis=0)]
        for title, part in (("ten tables", slice(None)), ("eight DFT tables", dft))
        for name, values in relative.items()
    ]
    rows += [
        [f"{name} over published, eight DFT tables", *(rmse[name] / rmse["published"])[dft].mean(0)]
        for name in ("paper", "clean")
    ]
    store.print_table("Mean RMSE relative to the forest's", ["", *NAMES], rows)

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes, order = figure.subplots(), [0, 4, 3, 2, 1]
    labels = ["published", "ours, paper's protocol", "ours, clean"]
    for place, (label, values) in enumerate(zip(labels, relative.values(), strict=True)):
        bars = axes.bar(np.arange(5) + 0.28 * (place - 1), values.mean(0)[order], 0.27, label=label)
        axes.bar_label(bars, fmt="%.2f", fontsize=8)
    axes.set_xticks(range(5), [NAMES[n] for n in order])
    axes.set(ylabel="mean RMSE relative to the forest's", ylim=(0, 1.25))
    axes.legend(ncols=3, frameon=False, loc="upper center")
    store.save_figure(figure, folder / "periodic-figure-3.png")


if __name__ == "__main__":
    main()
