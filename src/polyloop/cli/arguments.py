"""Add the arguments that several commands share."""

import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from polyloop.data.targets import SCALES
from polyloop.learners.methods import DEFAULT_METHOD, METHODS

SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}


def add_input(parser: ArgumentParser) -> None:
    """Add the polymers or table to read, and the file to write."""
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help='polymers in quotes, as "*CC(*)Cl" or MMA; a table or data set; - is standard input',
    )
    add_output(parser)


def add_output(parser: ArgumentParser) -> None:
    """Add `--output`, the table to write."""
    formats = "a .csv, .tsv, .csv.gz, .xlsx or .parquet file"
    parser.add_argument("-o", "--output", type=_output_path, metavar="OUT", help=formats)


def _output_path(text: str) -> str | None:
    """Read the value of `--output`, where "-" means standard output, as no value does."""
    return None if text == "-" else text


def add_conditions(parser: ArgumentParser) -> None:
    """Add `--condition`, which gives one of a model's conditions for all rows."""
    parser.add_argument(
        "--condition",
        dest="conditions",
        type=_condition,
        action="append",
        metavar="NAME=VALUE",
        help="one of the model's conditions, for all rows",
    )


def add_confidence(parser: ArgumentParser) -> None:
    """Add `--confidence`, the level of the prediction intervals."""
    parser.add_argument("--confidence", type=float, metavar="X", help="of intervals (default: 0.9)")


def add_models(parser: ArgumentParser) -> None:
    """Add `--model` for a command that can use several models at once."""
    parser.add_argument(
        "-m",
        "--model",
        action="append",
        help="a file, builtin, or a pack's name; may be repeated (default: all installed)",
    )


def add_predicting(parser: ArgumentParser) -> None:
    """Add the options that `predict` and `screen` share."""
    add = parser.add_argument
    add_models(parser)
    add("--solvent", metavar="NAME", help="a row for each, with chi and soluble", **SEVERAL)
    add_conditions(parser)
    add_confidence(parser)
    add_details(parser)
    add("--resume", action="store_true", help="finish a stopped run with the same -o")
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="run on Dask; with -o FOLDER/, its workers write the parts",
    )


def add_details(parser: ArgumentParser) -> None:
    """Add the options that say more of each prediction."""
    add = parser.add_argument
    add("--reasons", action="store_true", help="say why a polymer is out of the domain")
    add("--nearest", type=int, metavar="N", help="show the N nearest training polymers")


def add_criteria(parser: ArgumentParser) -> Any:
    """Add the rules, the goals and `--report`, and return their group."""
    add = (group := parser.add_argument_group("choosing")).add_argument
    rules = 'such as "tg > 150 °C" or "tg = 380 ± 10"; may be repeated'
    add("--where", action="append", metavar="RULE", help=rules)
    add("--maximize", metavar="PROPERTY", help="several goals give their trade-off", **SEVERAL)
    add("--minimize", metavar="PROPERTY", **SEVERAL)
    add("--report", metavar="OUT", help="save a page with the rows drawn and plotted (.html)")
    return group


def add_caution(group: Any, about_top: str) -> None:
    """Add `--top`, and the options that keep doubtful predictions off a shortlist."""
    add = group.add_argument
    add("--top", type=int, metavar="N", help=about_top)
    add("--safe", action="store_true", help="judge by the worse end of each interval")
    add("--in-domain", action="store_true", help="only rows in the domain of what is asked about")


def _condition(text: str) -> tuple[str, str]:
    """Split the value of `--condition` into a name and a value."""
    # A title may have "=" in brackets, and a SMILES anywhere.
    if not (found := re.fullmatch(r"((?:[^=(]|\([^)]*\))*)=(.*)", text, re.DOTALL)):
        raise ArgumentTypeError("write NAME=VALUE")
    return found[1], found[2]


def add_names(parser: ArgumentParser) -> None:
    """Add `--names`, the table of a lab's own names."""
    parser.add_argument(
        "--names", metavar="OURS.csv", help="your own names, each with its monomer or polymer"
    )


def add_reading(parser: ArgumentParser) -> None:
    """Add the options that say how to read a table of polymers, and `--jobs`."""
    add_file_reading(group := parser.add_argument_group("reading polymers"))
    add = group.add_argument
    add("--fraction-column", metavar="COL", help="the shares of a copolymer's units", **SEVERAL)
    add(
        "--architecture",
        metavar="WORDS",
        help="random (default), alternating or block; or the column that says",
    )
    add(
        "--implicit-ends",
        action="store_true",
        help="join the first and last main-chain atoms of a SMILES that has no *",
    )
    add("--monomers", action="store_true", help="polymerize a SMILES that has no *")


def add_file_reading(group: Any) -> None:
    """Add the options that serve a table of monomers too, and `--jobs`."""
    add = group.add_argument
    add(
        "--polymer-column",
        metavar="COL",
        help="found by itself if not named; several for the units of a copolymer",
        **SEVERAL,
    )
    add("--weight-fractions", action="store_true", help="shares are by weight, not by mole")
    add("--shares", choices=["percent", "fractions"], help="where the table does not show which")
    add(
        "--mechanism",
        metavar="WORD",
        help="vinyl, ring-opening, romp, ester..., where several fit; or the column that says",
    )
    add_names(group)
    add("--sheet", help="the sheet of a workbook that has several")
    add("--header-row", type=int, metavar="N", help="found by itself; 0 if there is no header")
    add("--decimal", choices=["point", "comma"], help="the decimal sign, where 1,200 leaves doubt")
    add("--encoding", help="of a text file that is not Unicode or Western European, as cp1251")
    add("--strict", action="store_true", help="stop at a bad row")
    add("-j", "--jobs", dest="n_jobs", type=int, metavar="N", help="cores to use (default: all)")


class _ColumnsOrAll(Action):
    """This action collects column names, and stores True (all) if the flag comes with none."""

    def __call__(self, _: ArgumentParser, namespace: Namespace, values: Any, *__: Any) -> None:
        before = getattr(namespace, self.dest, [])
        setattr(namespace, self.dest, True if before is True or not values else before + values)


def add_columns(group: Any) -> None:
    """Add the options that say what is learned from beside the structure, and on which scale."""
    add = group.add_argument
    add("--feature-column", metavar="COL", help="conditions: numbers or categories", **SEVERAL)
    add("--molecule-column", metavar="COL", help="solvents, salts or plasticizers", **SEVERAL)
    add("--scale", choices=SCALES, help="on which the targets are learned (default: auto)")


def add_learning(parser: ArgumentParser, several_methods: bool) -> None:
    """Add the arguments that `train` and `evaluate` share."""
    parser.add_argument("data", metavar="DATA", help="a table, a data set's name, or -")
    add = parser.add_argument
    add("-t", "--target", metavar="COL", help="the columns to learn", **SEVERAL)
    add(
        "--method",
        metavar="METHOD",
        help=f"{', '.join(METHODS)} (default: {DEFAULT_METHOD})",
        **(SEVERAL if several_methods else {}),
    )
    add(
        "--representation",
        metavar="FORM",
        help="periodic (default), trimer, dimer or monomer for a network; "
        "canonical (default) or as-written for forest and lgb-stack",
    )
    add(
        "--from",
        dest="from_model",
        metavar="MODEL",
        help="build on this model's predictions (default: builtin, with auto; none turns that off)",
    )
    add("--seed", type=int, metavar="N", help="default: 0")

    add_columns(group := parser.add_argument_group("choosing rows and columns"))
    add = group.add_argument
    add(
        "--per-unit",
        nargs="*",
        action=_ColumnsOrAll,
        metavar="COL",
        help="targets given per mole of the unit as written (all, if none is named)",
    )
    add("--where", action="append", metavar="RULE", help='keep rows such as "sample != composite"')
    add("--replicates", choices=["keep", "median"], help="repeated measurements (default: keep)")

    add = parser.add_argument_group(
        "networks (the defaults are mpnn's; auto has its own)"
    ).add_argument
    add("--epochs", type=int, metavar="N", help="default: 50")
    add("--depth", type=int, metavar="N", help="message-passing steps (default: 3)")
    add("--width", type=int, metavar="N", help="default: 300")
    add("--hidden-layers", type=int, metavar="N", help="default: 2")
    add("--batch-size", type=int, metavar="N", help="default: 50")
    add("--learning-rate", type=float, metavar="X", help="at its peak (default: 0.001)")
    add("--device", help="auto, cpu, cuda or cuda:N (default: auto, which is CUDA if there is one)")
