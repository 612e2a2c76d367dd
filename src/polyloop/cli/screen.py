"""The `polyloop screen` command filters and ranks a library by its predictions."""

from argparse import ArgumentParser
from functools import partial
from typing import Any

from polyloop.api.model import model_set
from polyloop.cli.arguments import add_caution, add_criteria, add_input, add_predicting, add_reading
from polyloop.cli.output import check_files, output_pages
from polyloop.cli.sheets import show_shortlist
from polyloop.runtime.files import names_folder
from polyloop.screening.screen import screen_criteria, screening


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop screen` to its parser."""
    add_input(parser)
    choosing = add_criteria(parser)
    add_caution(choosing, "the best N; with no goal, by the first rule")
    add_predicting(parser)
    add_reading(parser)


def run(inputs: list[str], output: str | None = None, **options: Any) -> None:
    """Predict for the input, and write the rows that pass to `output` or standard output."""
    given = check_files(inputs, None if names_folder(output) else output, options)
    models = model_set(options.get("model"), (), options.get("solvent"))
    criteria = screen_criteria(options, models)
    display = partial(show_shortlist, models.targets, criteria.units)
    with screening(given, models, criteria, output, options) as pages:
        if names_folder(output):
            list(pages)  # each part writes its own rows
        else:
            output_pages(pages, output, display)
