"""The `polyloop canonicalize` command writes each polymer's canonical form."""

from argparse import ArgumentParser
from functools import partial

from polyloop.cli.arguments import add_input, add_reading
from polyloop.cli.output import run_job
from polyloop.tables.results.jobs import canonical_job

run = partial(run_job, canonical_job())


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop canonicalize` to its parser."""
    add_input(parser)
    add_reading(parser)
