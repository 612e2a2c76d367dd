"""The `polyloop distill` command trains a small, fast network to imitate a model."""

from argparse import ArgumentParser
from typing import Any

from polyloop.api.distill import distill
from polyloop.runtime.files import check_destination
from polyloop.runtime.progress import log


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop distill` to its parser."""
    add = parser.add_argument
    add("model", metavar="MODEL", help="a file made by `polyloop train`")
    add("-o", "--output", required=True, metavar="OUT", help="the file to write")
    add("--library", metavar="TABLE", help="polymers like those that it will be asked about")
    add("--card", metavar="TOML", help="units, credit and terms, for `polyloop info` to show")
    add("--examples", type=int, metavar="N", help="default: 40 a training row, 5,000 to 50,000")
    add("--epochs", type=int, metavar="N", help="default: 36")
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--device", help="auto, cpu, cuda or cuda:N (default: auto)")
    add("-j", "--jobs", dest="n_jobs", type=int, metavar="N", help="cores to use (default: all)")


def run(model: str, output: str, **options: Any) -> None:
    """Distill the model file `model`, and save the result to `output`."""
    check_destination(output, [model, options.get("library", ""), options.get("card", "")])
    distill(model, **options).save(output)
    log.info("Saved the distilled model to %s. It holds no training rows.", output)
