"""Draw parity plots and learning curves with Matplotlib."""

from pathlib import Path

import numpy as np
lazy from matplotlib import rc_context
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from polyloop.errors import PolyloopError
from polyloop.evaluation.results import Results
from polyloop.evaluation.trials import pool_trials
from polyloop.runtime.files import PathLike, write_atomically

_PANEL = 4.2  # the side of one panel, in inches


def check_plot(path: PathLike) -> None:
    """Refuse a path whose suffix is not that of a plot format."""
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise PolyloopError(f"Cannot write {path}: name a plot .png, .svg or .pdf.")


def save_plot(result: Results, path: PathLike) -> None:
    """Save a figure with a row of panels for each target.

    A row holds the learning curve if there are several training sizes, and otherwise a parity plot
    or a confusion table for each method.
    """
    check_plot(path)
    is_curve = len(result.train_sizes) > 1
    rows, columns = len(result.data.dataset.targets), 1 if is_curve else len(result.methods)
    with rc_context(
        {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    ):
        size = (_PANEL * (1.4 if is_curve else columns), _PANEL * rows)
        figure = Figure(figsize=size, layout="constrained")
        for target, panels in enumerate(figure.subplots(rows, columns, squeeze=False)):
            if is_curve:
                _learning_curve(panels[0], result, target)
            else:
                for panel, method in zip(panels, result.methods, strict=True):
                    has_classes = result.data.dataset.columns[target].classes
                    (_confusion if has_classes else _parity)(panel, result, target, method)
        with write_atomically(path) as stream:
            figure.savefig(stream, format=Path(path).suffix[1:].lower(), dpi=150)


def _parity(axes: Axes, result: Results, target: int, method: str) -> None:
    """Plot one method's held-out predictions of a target against the actual values."""
    name, size = result.data.dataset.targets[target], result.train_sizes[0]
    rows, found = pool_trials(result.select(method, size))
    actual, predicted = result.data.dataset.measured[rows, target], found.values[:, target]
    predicted, actual = predicted[~np.isnan(actual)], actual[~np.isnan(actual)]
    axes.scatter(actual, predicted, s=12, alpha=0.4, linewidths=0, rasterized=len(actual) > 5_000)
    if result.data.dataset.scales[target].logarithmic:
        axes.loglog()
        for axis in (axes.xaxis, axes.yaxis):  # the usual labels are mathematical text
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")
    limits = np.array([axes.get_xlim(), axes.get_ylim()])
    span = limits.min(), limits.max()
    axes.plot(span, span, color="0.3", linewidth=0.8)
    scores = result.targets(method, size)[name]
    shown = [
        f"{label} {scores[key]:.3g}"
        for key, label in (("rmse", "RMSE"), ("r2", "R²"))
        if scores[key] is not None
    ]
    title = f"{method}: {', '.join(shown)}" + " in log10" * ("scale" in scores)
    axes.set(xlim=span, ylim=span, aspect="equal", title=title)
    axes.set(xlabel=f"{name}, actual", ylabel=f"{name}, predicted when held out")


def _confusion(axes: Axes, result: Results, target: int, method: str) -> None:
    """Shade and count one method's held-out rows by their true and their predicted class."""
    name = result.data.dataset.targets[target]
    scores = result.targets(method, result.train_sizes[0])[name]
    classes = list(scores["confusion"])
    counts = np.array([list(each.values()) for each in scores["confusion"].values()])
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=2 * counts.max())
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, f"{count:,}", ha="center", va="center")
    axes.set_xticks(range(len(classes)), classes, rotation=90 * (len(classes) > 4))
    axes.set_yticks(range(len(classes)), classes)
    axes.set(title=method + (f": AUC {scores['auc']:.2f}" if scores["auc"] else ""))
    axes.set(xlabel=f"{name}, predicted when held out", ylabel=f"{name}, actual")


def _learning_curve(axes: Axes, result: Results, target: int) -> None:
    """Plot each method's held-out and training RMSE, or its AUC, against the training size."""
    data = result.data.dataset
    name, score = data.targets[target], "auc" if data.columns[target].classes else "rmse"
    shares = 100 * np.array(result.train_sizes, float)
    for number, method in enumerate(result.methods):
        points = [result.targets(method, size)[name] for size in result.train_sizes]
        test, spread, train = (
            np.array([point.get(key) for point in points], float)
            for key in (score, f"{score}_std", "train_rmse")
        )
        colour = f"C{number}"
        axes.plot(shares, test, "o-", color=colour, label=f"{method}, held out (± sd)")
        axes.fill_between(shares, test - spread, test + spread, color=colour, alpha=0.15, lw=0)
        if score == "rmse":
            axes.plot(shares, train, "--", color=colour, label=f"{method}, training rows")
    label = f"{score.upper()} of {name}" + " in log10" * data.scales[target].logarithmic
    axes.set(xlabel="polymers trained on (%)", ylabel=label, ylim=(0, None))
    axes.legend(frameon=False)
