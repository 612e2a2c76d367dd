"""`polyloop predict`"""

from argparse import ArgumentParser
from functools import partial
from typing import Any

from polyloop.api.predict import predicting
from polyloop.cli.arguments import add_input, add_predicting, add_reading
from polyloop.cli.output import as_file, check_good, deliver_rows, prepare
from polyloop.cli.sheets import show_sheets
from polyloop.models.installed import load_all
from polyloop.models.targets import named_targets
from polyloop.options import pick
from polyloop.tables.results.predictions import PredictOptions


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_predicting(parser)
    add_reading(parser)


def run(inputs: list[str], output: str | None = None, **options: Any) -> None:
    given = prepare(inputs, output, options)
    models = load_all(options.pop("model", None))
    display = partial(show_sheets, named_targets(models), pick(PredictOptions, options).confidence)
    with predicting(given, models, as_file(output), options) as pages:
        good = deliver_rows(pages, output, display)
    check_good(good)
