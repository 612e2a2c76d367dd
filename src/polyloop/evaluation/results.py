"""The outcome of an evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from polyloop.evaluation.splits import Split
from polyloop.models.predictor import Prediction
from polyloop.models.scores import Scores, average, score
from polyloop.runtime.files import PathLike
from polyloop.tables.description import TableReading
from polyloop.tables.faults import Fault
from polyloop.tables.measurements import Measurements
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.table import Column, Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Trial:
    """One method on one split."""

    method: str
    split: Split
    found: Prediction  # for the test rows
    scores: list[dict[str, float]]  # for each target


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `polyloop.evaluate` returns. Scores are means over the splits."""

    data: Measurements
    trials: Sequence[Trial]
    confidence: float
    seen_by_source: int | None = None  # rows that were never scored for that reason
    is_calibration: bool = False  # whether these are the held-out rows of one training
    suspects: Sequence[Fault] = ()

    @property
    def reading(self) -> TableReading:
        """How the table was read."""
        return self.data.reading

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(trial.method for trial in self.trials))

    @property
    def train_sizes(self) -> list[float | None]:
        """In rising order; [None] for folds."""
        return list(dict.fromkeys(trial.split.train_size for trial in self.trials))

    def select(self, method: str, train_size: float | None) -> list[Trial]:
        return [t for t in self.trials if t.method == method and t.split.train_size == train_size]

    def targets(self, method: str, train_size: float | None) -> dict[str, Scores]:
        """`n` counts the rows that were scored at least once."""
        trials = self.select(method, train_size)
        tested = np.unique(np.concatenate([trial.split.test for trial in trials]))
        counts = (~np.isnan(self.data.values[tested])).sum(axis=0).tolist()
        actual = self.data.values[np.concatenate([trial.split.test for trial in trials])]
        predicted, _, inside = np.concatenate([trial.found for trial in trials], axis=1)
        found = {}
        for n, name in enumerate(self.data.targets):
            found[name] = average([trial.scores[n] for trial in trials]) | {"n": counts[n]}
            # One split may have few rows out of the domain, so these two are over all at once.
            for title, rows in (("in", inside[:, n] == 1), ("out_of", inside[:, n] == 0)):
                rmse = score(actual[rows, n], predicted[rows, n])["rmse"]
                found[name][f"rmse_{title}_domain"] = None if np.isnan(rmse) else rmse
        return found

    def summary(self) -> dict[str, Any]:
        """What `--json` prints. Its `targets` are the first method's, at the largest size."""
        largest, methods = self.train_sizes[-1], dict[str, Any]()
        for method in self.methods:
            methods[method] = {"targets": self.targets(method, largest)}
            if len(self.train_sizes) > 1:
                methods[method]["learning_curve"] = [
                    {"train_size": size, "targets": self.targets(method, size)}
                    for size in self.train_sizes
                ]
        first = self.methods[0]
        return {
            **methods[first],
            "method": first,
            "splits": len(self.select(first, largest)),
            "rows": len(self.data),
            "left_out": len(self.data.left_out),
            "confidence": self.confidence,
            **({} if self.seen_by_source is None else {"seen_by_source": self.seen_by_source}),
            **({"methods": methods} if len(methods) > 1 else {}),
        }

    def score_table(self) -> Table:
        rows = [
            {"target": name, "method": method, **({"train_size": size} if size else {}), **scores}
            for method in self.methods
            for size in self.train_sizes
            for name, scores in self.targets(method, size).items()
        ]
        return Table.of_rows(rows)

    @property
    def scores(self) -> "pd.DataFrame":
        """A row for each method, training size and target."""
        return self.score_table().to_frame()

    def prediction_rows(self) -> Annotated:
        splits = [trial.split for trial in self.trials if trial.method == self.methods[0]]
        places = np.concatenate([split.test for split in splits])
        order = np.argsort(places, kind="stable")
        lengths = [len(split.test) for split in splits]
        added: dict[str, Column] = {
            "row": np.array(self.data.table.rows)[places[order]],
            "split": np.repeat([split.label for split in splits], lengths)[order],
        }
        if self.train_sizes != [None]:
            added["train_size"] = np.repeat([s.train_size or 0 for s in splits], lengths)[order]
        for n, name in enumerate(self.data.targets):
            added[f"{name}_actual"] = self.data.values[places[order], n]
            for method in self.methods:
                found = [trial.found for trial in self.trials if trial.method == method]
                values, widths, inside = np.concatenate(found, axis=1)[:, order, n]
                columns = values, values - widths, values + widths, inside == 1
                for suffix, column in zip(
                    ("pred", "low", "high", "in_domain"), columns, strict=True
                ):
                    added[f"{name}_{suffix}" + f"_{method}" * (len(self.methods) > 1)] = column
        return Annotated(self.data.table.take(places[order].tolist()), Table.of(added))

    @property
    def predictions(self) -> "pd.DataFrame":
        """Each prediction for a held-out row, beside the row's columns."""
        return self.prediction_rows().frame()

    def plot(self, path: PathLike) -> None:
        """Save the learning curve if there are several training sizes, and else the parity plot."""
        from polyloop.evaluation.plots import save_plot

        save_plot(self, path)

    def report(self, path: PathLike) -> None:
        """Save one HTML page of scores, plots and structures."""
        from polyloop.evaluation.report import save_report

        save_report(self, path)

    def _repr_html_(self) -> str:
        from polyloop.evaluation.report import report_page
        from polyloop.pages import render

        return render("framed.html", page=report_page(self, most=300))

    def __repr__(self) -> str:
        return str(self.scores.to_string(index=False))
