"""The `polyloop datasets` command lists, describes and downloads the public data sets."""

import json
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import asdict

from polyloop.cli.terminal import draw
from polyloop.datasets.catalogue import PublicDataset, catalogue, dataset
from polyloop.datasets.fetch import fetch


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop datasets` to its parser."""
    parser.add_argument("names", nargs="*", metavar="NAME", help="describe these in full")
    parser.add_argument("--download", action="store_true", help="get the files; print their paths")
    parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON")


def run(names: Sequence[str] = (), download: bool = False, as_json: bool = False) -> None:
    """List all data sets, or describe or download the ones in `names`."""
    chosen = list(map(dataset, names or catalogue()))
    if download:
        for name in dict.fromkeys(n for each in chosen for n in (each.name, *each.needs)):
            print(fetch(dataset(name)))
    elif as_json:
        print(json.dumps(list(map(asdict, chosen)), indent=2))
    elif names:
        for each in chosen:
            draw(["", ""], _card(each))
    else:
        rows = [
            (each.name, each.about, "; ".join(dict.fromkeys(each.targets.values())), each.terms)
            for each in chosen
        ]
        draw(["name", "content", "units", "terms"], rows)


def _card(each: PublicDataset) -> list[tuple[str, str]]:
    """List the titles and texts that describe one data set in full."""
    return [
        ("name", each.name),
        ("content", each.about),
        *(("target", f"{column}: {unit}") for column, unit in each.targets.items()),
        *(("condition", column) for columns in each.conditions.values() for column in columns),
        ("source", each.url),
        ("citation", each.citation),
        ("terms", each.terms),
    ]
