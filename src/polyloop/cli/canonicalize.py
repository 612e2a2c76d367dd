"""`polyloop canonicalize`"""

from argparse import ArgumentParser
from functools import partial

from polyloop.api.canonicalize import canonicalize_rows
from polyloop.cli.arguments import add_input, add_reading
from polyloop.cli.output import run_on_rows

run = partial(run_on_rows, canonicalize_rows)


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_reading(parser)
