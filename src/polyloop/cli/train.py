"""`polyloop train`"""

from argparse import ArgumentParser
from typing import Any

from polyloop.cli.arguments import add_learning, add_reading
from polyloop.files import check_destination
from polyloop.jobs.train import train
from polyloop.progress import log


def configure(parser: ArgumentParser) -> None:
    add_learning(parser, several_methods=False)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    parser.add_argument(
        "--keep-structures",
        action="store_true",
        help="hold the training polymers, for predict --nearest (auto and gp always do)",
    )
    add_reading(parser)


def run(data: str, output: str, **options: Any) -> None:
    check_destination(output, [data])
    model = train(data, **options)
    model.save(output)
    rows = f"{model.provenance['rows']:,}"
    log.info("Trained %s on %s rows and saved it to %s.", model.method, rows, output)
