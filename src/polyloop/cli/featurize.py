"""The `polyloop featurize` command writes descriptors or fingerprints."""

from argparse import ArgumentParser
from typing import Any

from polyloop.api.featurize import featurize_job
from polyloop.api.model import core_of
from polyloop.cli.arguments import add_conditions, add_input, add_reading
from polyloop.cli.output import check_files, output_table, run_job
from polyloop.errors import PolyloopError
from polyloop.explaining.descriptors import rank_rows
from polyloop.features.catalogue import NAMES


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop featurize` to its parser."""
    add_input(parser)
    add = parser.add_argument
    add("-m", "--model", help="a file made by `polyloop train`")
    add_conditions(parser)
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
    """Write the features of the input, or with `--rank` a ranking of the learned descriptors."""
    model, features = options.get("model"), options.get("features", "learned")
    if "top" not in options:
        given = options.get("representation"), options.get("conditions")
        run_job(featurize_job(model, features, *given), inputs, output, **options)
    elif model is None or features != "learned":
        raise PolyloopError("--rank is for learned descriptors; name their model with --model.")
    else:
        polymers = check_files(inputs, output, options)
        output_table(rank_rows(polymers, core_of(model), options["top"], options), output)
