"""The `polyloop screen` command filters and ranks a library by its predictions."""

from argparse import ArgumentParser
from functools import partial
from typing import Any

from polyloop.api.model import model_set
from polyloop.cli.arguments import SEVERAL, add_input, add_predicting, add_reading
from polyloop.cli.output import check_files, output_pages
from polyloop.cli.sheets import show_shortlist
from polyloop.options import pick
from polyloop.screening.criteria import Criteria, ScreenOptions
from polyloop.screening.library import predicting
from polyloop.screening.screen import screened


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop screen` to its parser."""
    add_input(parser)
    add = parser.add_argument_group("choosing").add_argument
    add("--where", action="append", metavar="RULE", help='keep rows such as "tg > 450"')
    add("--maximize", metavar="PROPERTY", help="several goals give a Pareto front", **SEVERAL)
    add("--minimize", metavar="PROPERTY", **SEVERAL)
    add("--top", type=int, metavar="N", help="the best N; with no goal, by the first rule")
    add("--safe", action="store_true", help="judge by the worse end of each interval")
    add("--in-domain", action="store_true", help="only rows in the domain of what is asked about")
    add_predicting(parser)
    add_reading(parser)


def run(inputs: list[str], output: str | None = None, **options: Any) -> None:
    """Predict for the input, and write the rows that pass to `output` or standard output."""
    given = check_files(inputs, output, options)
    models = model_set(options.get("model"), (), options.get("solvent"))
    criteria = Criteria.of(pick(ScreenOptions, options), models.targets)
    display = partial(show_shortlist, models.targets, criteria.named)
    with predicting(given, models, output, options) as pages:
        output_pages(screened(pages, criteria), output, display)
