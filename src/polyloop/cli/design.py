"""The `polyloop design` command finds recipes of some monomers that meet a specification."""

from argparse import ArgumentParser
from functools import partial
from typing import Any

from polyloop.api.design import IN_A_DESIGN, IN_A_LIBRARY, every_recipe, recipe_models
from polyloop.cli.arguments import (
    SEVERAL,
    add_caution,
    add_conditions,
    add_confidence,
    add_criteria,
    add_details,
    add_file_reading,
    add_models,
    add_output,
)
from polyloop.cli.output import check_files, output_pages
from polyloop.cli.sheets import show_briefly
from polyloop.designing.design import design_recipes
from polyloop.designing.library import DEFAULT_STEP
from polyloop.errors import PolyloopError

_ONLY_SEARCH = ("maximize", "minimize", "top", "report", "reasons", "nearest", "seed")


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop design` to its parser."""
    add = parser.add_argument
    about = "names or SMILES, and sets such as acrylics, diols or bio-based; or one table"
    add("inputs", nargs="+", metavar="MONOMER", help=about)
    add_output(parser)
    most = f"in one recipe (default: {IN_A_DESIGN}, or {IN_A_LIBRARY} with --all)"
    add("--max-monomers", type=int, metavar="N", help=most)
    add_models(parser)
    add("--solvent", metavar="NAME", help="for rules on chi and soluble")
    add_conditions(parser)
    add_confidence(parser)
    add_details(parser)
    add("--seed", type=int, metavar="N", help="default: 0")
    add_caution(add_criteria(parser), "how many recipes (default: 10)")
    add = parser.add_argument_group("a library").add_argument
    add("--all", dest="lists_all", action="store_true", help="write every recipe, with no search")
    add("--step", type=int, metavar="N", help=f"of the shares, in mol %% (default: {DEFAULT_STEP})")
    add("-t", "--target", metavar="PROPERTY", help="default: all", **SEVERAL)
    add_file_reading(parser.add_argument_group("reading monomers"))


def run(
    inputs: list[str], output: str | None = None, lists_all: bool = False, **options: Any
) -> None:
    """Write the shortlist, or else every recipe, to `output` or standard output."""
    given = check_files(inputs, output, options)
    for name in options.keys() & (_ONLY_SEARCH if lists_all else ("step",)):
        raise PolyloopError(f"`{name}` {'does not go' if lists_all else 'goes only'} with --all.")
    if lists_all:
        output_pages(every_recipe(given, options), output)
        return
    models = recipe_models(given, options, IN_A_DESIGN)
    page, named = design_recipes(models, options)
    output_pages([page], output, partial(show_briefly, models.models.targets, named))
