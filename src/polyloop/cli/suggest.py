"""The `polyloop suggest` command proposes the next experiments."""

from argparse import ArgumentParser
from functools import partial
from typing import Any

from polyloop.api.design import IN_A_DESIGN
from polyloop.api.suggest import BATCH, METHODS, next_batch
from polyloop.cli.arguments import (
    SEVERAL,
    add_columns,
    add_conditions,
    add_confidence,
    add_criteria,
    add_output,
    add_reading,
)
from polyloop.cli.output import output_pages
from polyloop.cli.sheets import show_briefly
from polyloop.options import as_list
from polyloop.runtime.files import check_destination
from polyloop.suggesting.sources import files_of
from polyloop.tables.files.write import check_format


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop suggest` to its parser."""
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA", help="the measurements, and any earlier batches")
    add("-t", "--target", metavar="COL", help="the columns to learn", **SEVERAL)
    add("--candidates", metavar="TABLE", help="the polymers that could be made")
    add("--monomer-table", metavar="TABLE", help="or else monomers, or a set such as acrylics")
    add("--max-monomers", type=int, metavar="N", help=f"in one recipe (default: {IN_A_DESIGN})")
    add("-n", type=int, metavar="N", help=f"how many experiments (default: {BATCH})")
    add_output(parser)
    add("-m", "--model", action="append", help="a further model, for rules and goals")
    add_conditions(parser)
    add_confidence(parser)
    add_criteria(parser)
    add = (group := parser.add_argument_group("learning")).add_argument
    add("--method", choices=METHODS, help=f"default: {METHODS[0]}")
    add("--from", dest="from_model", metavar="MODEL", help="default: builtin; none turns that off")
    add("--seed", type=int, metavar="N", help="default: 0")
    add_columns(group)
    add_reading(parser)


def run(data: list[str], output: str | None = None, **options: Any) -> None:
    """Write the next batch to `output` or standard output."""
    if output:
        check_format(output)
        models = [*as_list(options.get("model")), options.get("from_model", "")]
        check_destination(output, [*files_of(data, options), *models])
    batch, criteria = next_batch(data, options)
    output_pages([batch], output, partial(show_briefly, criteria.targets, criteria.units))
