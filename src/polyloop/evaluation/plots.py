"""Draw parity plots and learning curves with Matplotlib."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyloop.errors import PolyloopError
from polyloop.evaluation.results import Results
from polyloop.evaluation.trials import pool_trials
from polyloop.runtime.files import PathLike, write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_PANEL = 4.2  # the side of one panel, in inches


def check_plot(path: PathLike) -> None:
    """Refuse a path whose suffix is not that of a plot format."""
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise PolyloopError(f"Cannot write {path}: name a plot .png, .svg or .pdf.")


def save_plot(result: Results, path: PathLike) -> None:
    """Save a figure with a row of panels for each target.

    A row holds the learning curve if there are several training sizes, and otherwise a parity plot
    for each method.
    """
    check_plot(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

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
                    _parity(panel, result, target, method)
        with write_atomically(path) as stream:
            figure.savefig(stream, format=Path(path).suffix[1:].lower(), dpi=150)


def _parity(axes: "Axes", result: Results, target: int, method: str) -> None:
    """Plot one method's held-out predictions of a target against the actual values."""
    name, size = result.data.dataset.targets[target], result.train_sizes[0]
    rows, found = pool_trials(result.select(method, size))
    actual, predicted = result.data.dataset.values[rows, target], found.values[:, target]
    predicted, actual = predicted[~np.isnan(actual)], actual[~np.isnan(actual)]
    axes.scatter(actual, predicted, s=12, alpha=0.4, linewidths=0, rasterized=len(actual) > 5_000)
    limits = np.array([axes.get_xlim(), axes.get_ylim()])
    span = limits.min(), limits.max()
    axes.plot(span, span, color="0.3", linewidth=0.8)
    scores = result.targets(method, size)[name]
    shown = [
        f"{label} {scores[key]:.3g}"
        for key, label in (("rmse", "RMSE"), ("r2", "R²"))
        if scores[key] is not None
    ]
    axes.set(xlim=span, ylim=span, aspect="equal", title=f"{method}: {', '.join(shown)}")
    axes.set(xlabel=f"{name}, actual", ylabel=f"{name}, predicted when held out")


def _learning_curve(axes: "Axes", result: Results, target: int) -> None:
    """Plot each method's held-out and training RMSE against the training size."""
    name = result.data.dataset.targets[target]
    shares = 100 * np.array(result.train_sizes, float)
    for number, method in enumerate(result.methods):
        points = [result.targets(method, size)[name] for size in result.train_sizes]
        test, spread, train = (
            np.array([point[key] for point in points], float)
            for key in ("rmse", "rmse_std", "train_rmse")
        )
        colour = f"C{number}"
        axes.plot(shares, test, "o-", color=colour, label=f"{method}, held out (± sd)")
        axes.fill_between(shares, test - spread, test + spread, color=colour, alpha=0.15, lw=0)
        axes.plot(shares, train, "--", color=colour, label=f"{method}, training rows")
    axes.set(xlabel="polymers trained on (%)", ylabel=f"RMSE of {name}", ylim=(0, None))
    axes.legend(frameon=False)
