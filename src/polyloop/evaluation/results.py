"""Gather the trials of an evaluation into scores and tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from polyloop.data.dataset import Fault
from polyloop.evaluation.trials import Trial, pool_trials
from polyloop.models.scores import Scores, average, calibration_error, confusion, on_scale, score
from polyloop.tables.description import TableReading
from polyloop.tables.measurements import Measurements
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.results.jobs import target_columns, value_column
from polyloop.tables.table import Column, Table


@dataclass(frozen=True, repr=False)
class Results:
    """`Results` holds the trials on one table, and averages their scores over the splits.

    Attributes
    ----------
    data : Measurements
        The table, with the rows that were used and those that were left out.
    trials : sequence of Trial
        One outcome for each method and split.
    confidence : float
        The share of true values that the intervals should hold.
    seen_by_source : int or None
        The number of rows that were never scored because a source model may have been trained on
        their polymers. It is None if there is no source model.
    is_calibration : bool
        Whether the predictions are the held-out ones of a single training, on which its intervals
        were also calibrated.
    suspects : sequence of Fault
        The rows that look wrong, but were trained on.
    """

    data: Measurements
    trials: Sequence[Trial]
    confidence: float
    seen_by_source: int | None = None
    is_calibration: bool = False
    suspects: Sequence[Fault] = ()

    @property
    def reading(self) -> TableReading:
        """Return the description of how the table was read."""
        return self.data.reading

    @property
    def methods(self) -> list[str]:
        """Return the names of the methods, in the order in which they were given."""
        return list(dict.fromkeys(trial.method for trial in self.trials))

    @property
    def train_sizes(self) -> list[float | None]:
        """Return the training shares in rising order, or [None] if the splits are folds."""
        return list(dict.fromkeys(trial.split.train_size for trial in self.trials))

    def select(self, method: str, train_size: float | None) -> list[Trial]:
        """Return the trials of one `method` at one `train_size`."""
        return [t for t in self.trials if t.method == method and t.split.train_size == train_size]

    def targets(self, method: str, train_size: float | None) -> dict[str, Scores]:
        """Return the scores of one `method` at one `train_size`, keyed by target.

        Scores are means over the splits, except that `n` counts the rows that were scored at least
        once, and that some are taken over all splits together: the RMSEs in and out of the domain,
        and the calibration error and confusion table of classes. Limits are not scored.
        """
        trials, data = self.select(method, train_size), self.data.dataset
        tested, pooled = pool_trials(trials)
        counts = (~np.isnan(data.measured[np.unique(tested)])).sum(axis=0).tolist()
        found = {}
        for n, (column, scale) in enumerate(zip(data.columns, data.scales, strict=True)):
            scores = average([trial.scores[n] for trial in trials]) | {"n": counts[n]}
            actual, predicted = data.measured[tested, n], pooled[:, n]
            if classes := column.classes:
                error = calibration_error(actual, predicted.probabilities[:, : len(classes)])
                scores["calibration_error"] = None if np.isnan(error) else error
                scores["confusion"] = confusion(classes, actual, predicted.values)
            else:
                pair = np.array([scale.forward(actual), on_scale(scale, predicted.values, actual)])
                for title, verdict in (("in", 1), ("out_of", 0)):
                    rmse = score(*pair[:, predicted.in_domain == verdict])["rmse"]
                    scores[f"rmse_{title}_domain"] = None if np.isnan(rmse) else rmse
            found[column.name] = scores | ({"scale": "log10"} if scale.logarithmic else {})
        return found

    def summary(self) -> dict[str, Any]:
        """Return the scores as the plain dictionary that the command prints as JSON.

        Returns
        -------
        dict
            `targets` maps each target to its scores (`n`, `rmse`, `mae`, `r2`, `coverage` and
            others) for the first method at the largest training size. An undefined score is None.
            If the scores are of logarithms, `scale` is "log10". Classes have `accuracy`, `auc`,
            `log_loss` and `confusion`, which counts rows by their true and their predicted class.
            `method`, `splits` and `confidence` say what was run, and `rows` and `left_out` count
            the rows that were and were not used. There is also `learning_curve` if there are
            several training sizes, `methods` if there are several methods, and `seen_by_source` if
            there is a source model.

        Examples
        --------
        >>> import polyloop
        >>> table = {"polymer": ["PE", "PP", "PVC", "PEO"], "Tg": [195, 263, 354, 206]}
        >>> summary = polyloop.evaluate(table, "Tg", "gp", folds=2, n_jobs=1).summary()
        >>> summary["method"], summary["splits"], summary["targets"]["Tg"]["n"]
        ('gp', 2, 4)
        """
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
        """Return a table with a row of scores for each method, training size and target."""
        rows = [
            {"target": name, "method": method, "train_size": size, "scale": None, **scores}
            for method in self.methods
            for size in self.train_sizes
            for name, scores in self.targets(method, size).items()
        ]
        titles = dict.fromkeys(title for row in rows for title in row if title != "confusion")
        columns = {title: [row.get(title) for row in rows] for title in titles}
        unused = [title for title in ("train_size", "scale") if not any(columns[title])]
        return Table.of({title: each for title, each in columns.items() if title not in unused})

    def prediction_rows(self) -> Annotated:
        """Return each held-out prediction beside its row of the input, in the input's order.

        A row appears once for each split that held it out.
        """
        splits = [trial.split for trial in self.trials if trial.method == self.methods[0]]
        places = np.concatenate([split.test for split in splits])
        order = np.argsort(places, kind="stable")
        lengths = [len(split.test) for split in splits]
        added: dict[str, Column] = {
            "row": self.data.dataset.row_numbers[places[order]],
            "split": np.repeat([split.label for split in splits], lengths)[order],
        }
        if self.train_sizes != [None]:
            added["train_size"] = np.repeat([s.train_size or 0 for s in splits], lengths)[order]
        for n, column in enumerate(self.data.dataset.columns):
            name, actual = column.name, self.data.dataset.measured[places[order], n]
            added[f"{name}_actual"] = value_column(column.classes, actual)
            for method in self.methods:
                _, found = pool_trials([t for t in self.trials if t.method == method])
                for title, cells in target_columns(name, column.classes, found[order, n]).items():
                    added[title + f"_{method}" * (len(self.methods) > 1)] = cells
        results = {title: np.asarray(cells) for title, cells in added.items()}
        return Annotated(
            self.data.table.take(places[order].tolist()), results, reading=self.reading
        )
