"""The `polyloop predict` command predicts the properties of polymers."""

import sys
from argparse import ArgumentParser
from functools import partial
from typing import Any

from polyloop.api.model import predicted_by
from polyloop.cli.arguments import SEVERAL, add_input, add_predicting, add_reading
from polyloop.cli.flags import with_flags
from polyloop.cli.output import check_files, output_pages, say_written
from polyloop.cli.sheets import show_rows, show_sheets
from polyloop.models.predictor import PredictOptions
from polyloop.options import pick
from polyloop.runtime.files import names_folder
from polyloop.screening.by_parts import predict_to_folder
from polyloop.screening.library import predicting

_MOST_SIDE_BY_SIDE = 3  # properties


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop predict` to its parser."""
    add_input(parser)
    parser.add_argument("-t", "--target", metavar="PROPERTY", help="default: all", **SEVERAL)
    add_predicting(parser)
    add_reading(parser)


def run(inputs: list[str], output: str | None = None, **options: Any) -> None:
    """Predict for the input page by page, and write the results to `output` or standard output."""
    given = check_files(inputs, None if names_folder(output) else output, options)
    models = predicted_by(*map(options.get, ("model", "target", "solvent")))
    if names_folder(output):
        count = predict_to_folder(given, models, output, options | {"spell": with_flags})
        say_written(count, output)
        count.check()
        return
    if not output and sys.stdout.isatty():
        options["reasons"] = True
    display = partial(show_sheets, models, pick(PredictOptions, options).confidence)
    if options.get("solvent") and len(models.targets) <= _MOST_SIDE_BY_SIDE:
        display = partial(show_rows, models)
    with predicting(given, models, output, options) as pages:
        count = output_pages(pages, output, display)
    count.check()
