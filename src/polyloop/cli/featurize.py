"""`polyloop featurize`"""

from argparse import ArgumentParser
from typing import Any

from polyloop.api.featurize import featurize_rows
from polyloop.api.rank import rank_rows
from polyloop.cli.arguments import add_input, add_model, add_reading
from polyloop.cli.output import deliver, prepare, run_on_rows
from polyloop.features.catalogue import NAMES


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_model(parser)
    add = parser.add_argument
    add("--features", metavar="SET", help=f"learned (default; needs --model), {', '.join(NAMES)}")
    add("--representation", metavar="FORM", help="canonical (default) or as-written")
    add(
        "--rank",
        dest="top",
        type=int,
        metavar="N",
        help="instead, list the N weightiest learned descriptors with the N RDKit descriptors "
        "that each is most like",
    )
    add_reading(parser)


def run(inputs: list[str], output: str | None = None, **options: Any) -> None:
    if "top" in options:
        deliver(rank_rows(prepare(inputs, output, options), **options), output)
    else:
        run_on_rows(featurize_rows, inputs, output, **options)
