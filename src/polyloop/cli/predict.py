"""`polyloop predict`"""

from argparse import ArgumentParser
from functools import partial

from polyloop.cli.arguments import add_asking, add_input, add_model, add_reading
from polyloop.cli.output import run_on_rows
from polyloop.jobs.predict import predict_rows

run = partial(run_on_rows, predict_rows)


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_model(parser)
    add_asking(parser)
    add_reading(parser)
