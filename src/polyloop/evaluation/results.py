"""The outcome of an evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from polyloop.data.dataset import Fault
from polyloop.evaluation.trials import Trial, pool_trials
from polyloop.models.scores import Scores, average, score
from polyloop.tables.description import TableReading
from polyloop.tables.measurements import Measurements
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import target_columns
from polyloop.tables.table import Table


@dataclass(frozen=True, repr=False)
class Results:
    """The trials on one table, and their scores as means over the splits."""

    data: Measurements
    trials: Sequence[Trial]
    confidence: float
    seen_by_source: int | None = None
    is_calibration: bool = False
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
        tested, predicted = pool_trials(trials)
        actual, inside = self.data.dataset.values[tested], predicted.in_domain
        counts = (~np.isnan(self.data.dataset.values[np.unique(tested)])).sum(axis=0).tolist()
        found = {}
        for n, name in enumerate(self.data.dataset.targets):
            found[name] = average([trial.scores[n] for trial in trials]) | {"n": counts[n]}
            # One split may have few rows out of the domain, so these two are over all at once.
            for title, rows in (("in", inside[:, n] == 1), ("out_of", inside[:, n] == 0)):
                rmse = score(actual[rows, n], predicted.values[rows, n])["rmse"]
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
            "rows": len(self.data.dataset),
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

    def prediction_rows(self) -> Annotated:
        splits = [trial.split for trial in self.trials if trial.method == self.methods[0]]
        places = np.concatenate([split.test for split in splits])
        order = np.argsort(places, kind="stable")
        lengths = [len(split.test) for split in splits]
        added = {
            "row": self.data.dataset.row_numbers[places[order]],
            "split": np.repeat([split.label for split in splits], lengths)[order],
        }
        if self.train_sizes != [None]:
            added["train_size"] = np.repeat([s.train_size or 0 for s in splits], lengths)[order]
        for n, name in enumerate(self.data.dataset.targets):
            added[f"{name}_actual"] = self.data.dataset.values[places[order], n]
            for method in self.methods:
                _, found = pool_trials([t for t in self.trials if t.method == method])
                for title, column in target_columns(name, found[order, n]).items():
                    added[title + f"_{method}" * (len(self.methods) > 1)] = np.asarray(column)
        return Annotated(self.data.table.take(places[order].tolist()), added, reading=self.reading)
