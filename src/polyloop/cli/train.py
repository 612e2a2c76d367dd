"""The `polyloop train` command trains a model on a table of measurements."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from polyloop.api.train import train
from polyloop.cli.arguments import add_learning, add_reading
from polyloop.errors import PolyloopError
from polyloop.runtime.files import check_destination
from polyloop.runtime.progress import log
from polyloop.tables.files.read import files_read


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop train` to its parser."""
    add_learning(parser, several_methods=False)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    parser.add_argument(
        "--keep-structures",
        action="store_true",
        help="hold the training polymers, for predict --nearest (auto and gp always do)",
    )
    parser.add_argument("--report", metavar="OUT", help="save a page of held-out results (.html)")
    add_reading(parser)


def run(data: str, output: str, **options: Any) -> None:
    """Train a model on the table `data`, and save it to `output`."""
    check_destination(output, [*files_read(data, options), options.get("from_model", "")])
    if "report" in options and Path(options["report"]).resolve() == Path(output).resolve():
        raise PolyloopError("The report and the model need different names.")
    model = train(data, **options)
    model.save(output)
    rows = f"{model.provenance['rows']:,}"
    log.info("Trained %s on %s rows and saved it to %s.", model.method, rows, output)
