"""`polyloop screen`"""

from argparse import ArgumentParser
from functools import partial
from typing import Any

from polyloop.cli.arguments import SEVERAL, add_input, add_predicting, add_reading
from polyloop.cli.output import as_file, deliver_rows, prepare
from polyloop.cli.sheets import show_shortlist
from polyloop.models.installed import load_all
from polyloop.models.targets import named_targets
from polyloop.screening.screen import screening


def configure(parser: ArgumentParser) -> None:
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
    given = prepare(inputs, output, options)
    models = load_all(options.pop("model", None))
    with screening(given, models, as_file(output), options) as (pages, criteria):
        deliver_rows(pages, output, partial(show_shortlist, named_targets(models), criteria.named))
