"""The `polyloop evaluate` command scores methods on held-out rows."""

import json
from argparse import ArgumentParser
from itertools import compress, product
from typing import Any

from polyloop.api.evaluate import Evaluation, evaluate
from polyloop.cli.arguments import SEVERAL, add_confidence, add_learning, add_reading
from polyloop.cli.terminal import draw
from polyloop.evaluation.plots import check_plot
from polyloop.evaluation.splitting import KINDS
from polyloop.runtime.files import check_destination, check_report
from polyloop.tables.files.read import files_read
from polyloop.tables.files.write import check_format, write_table

_ACCURACY = {
    "n": "n",
    "rmse": "RMSE",
    "rmse_std": "± sd",
    "mae": "MAE",
    "r2": "R²",
    "baseline_rmse": "RMSE of mean",
}
_HONESTY = {
    "coverage": "coverage",
    "interval_width": "width",
    "interval_score": "interval score",
    "in_domain": "in domain",
    "rmse_in_domain": "RMSE in",
    "rmse_out_of_domain": "RMSE out",
}
_CLASSES = {
    "n": "n",
    "auc": "AUC",
    "auc_std": "± sd",
    "accuracy": "accuracy",
    "baseline_accuracy": "of commonest",
    "log_loss": "log loss",
    "calibration_error": "calibration error",
    "in_domain": "in domain",
}


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop evaluate` to its parser."""
    add_learning(parser, several_methods=True)
    add = parser.add_argument_group("holding rows out").add_argument
    add("--folds", type=int, metavar="K", help="cross-validate in K folds (default: 5)")
    add("--split", choices=KINDS, help="what to hold out (default: random polymers)")
    add("--group-column", metavar="COL", help="hold out whole groups, such as labs or solvents")
    add("--fold-column", metavar="COL", help="the table's own folds")
    add("--train-size", type=float, metavar="X", help="random splits, such as 0.8", **SEVERAL)
    add("--repeats", type=int, metavar="N", help="random splits at each size (default: 5)")
    add("--learning-curve", action="store_true", help="random splits at sizes from 0.1 to 0.95")
    add = parser.add_argument_group("results").add_argument
    add("--json", dest="as_json", action="store_true", help="print the scores as JSON")
    add("-o", "--predictions", metavar="OUT", help="save the held-out predictions to a table")
    add("--plot", metavar="OUT", help="save the parity plot or learning curve (.png, .svg, .pdf)")
    add("--report", metavar="OUT", help="save a page of scores, plots and structures (.html)")
    add_confidence(parser)
    add_reading(parser)


def run(
    data: str,
    as_json: bool = False,
    predictions: str | None = None,
    plot: str | None = None,
    report: str | None = None,
    **options: Any,
) -> None:
    """Evaluate methods on the table `data`, print their scores, and save the requested files."""
    for path, check in ((predictions, check_format), (plot, check_plot), (report, check_report)):
        if path is not None:
            check(path)
            check_destination(path, files_read(data, options))
    result = evaluate(data, **options)
    if as_json:
        print(json.dumps(result.summary(), indent=2))
    else:
        _print_scores(result)
    if predictions is not None:
        write_table(result.prediction_rows().table(), predictions)
    if plot is not None:
        result.plot(plot)
    if report is not None:
        result.report(report)


def _print_scores(result: Evaluation) -> None:
    """Draw the scores of the numeric targets, and then those of classes with their confusion."""
    table, columns = result.score_table(), result.data.dataset.columns
    keys = {key: key.replace("_", " ") for key in table.header[: table.find("n")]}
    with_classes = [column.name for column in columns if column.classes]
    for scores in (_ACCURACY, _HONESTY, _CLASSES):
        is_shown = [(name in with_classes) == (scores is _CLASSES) for name in table["target"]]
        if any(is_shown):
            shown = keys | scores
            rows = zip(*(table[key] for key in shown), strict=True)
            draw(list(shown.values()), compress(rows, is_shown))
            print()
    for name, method in product(with_classes, result.methods):
        counts = result.targets(method, result.train_sizes[-1])[name]["confusion"]
        header = [f"{name}, by {method}", *(f"predicted {each}" for each in counts)]
        draw(header, ([f"is {true}", *each.values()] for true, each in counts.items()))
        print()
