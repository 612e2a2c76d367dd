"""`polyloop info`"""

import json
import platform
from argparse import ArgumentParser
from importlib import metadata

from polyloop import __version__
from polyloop.cli.output import draw
from polyloop.models.methods import METHODS
from polyloop.models.model import Model
from polyloop.models.model_file import FORMAT_VERSION, load, manifest
from polyloop.models.scores import in_words


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="MODEL", help="a file made by `polyloop train`")
    parser.add_argument("-m", "--model", help="the same")
    parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON")


def run(path: str | None = None, model: str | None = None, as_json: bool = False) -> None:
    path = path or model
    opened = None if path is None else load(path)
    if as_json:
        print(json.dumps(_installation() if opened is None else manifest(opened), indent=2))
    else:
        draw(["", ""], _installation().items() if opened is None else _card(opened))


def _installation() -> dict[str, str]:
    facts = {"polyloop": __version__, "python": platform.python_version()}
    for package in ("rdkit", "numpy", "scikit-learn", "torch"):
        found = next(iter(metadata.distributions(name=package)), None)
        facts[package] = found.version if found else "not installed"
    return facts | {"methods": ", ".join(METHODS), "model format": f"version {FORMAT_VERSION}"}


def _card(model: Model) -> list[tuple[str, str]]:
    settings = ", ".join(f"{name} {value}" for name, value in vars(model.learner.settings).items())
    lines = [("method", model.method), ("settings", settings.replace("_", " "))]
    for target in model.targets:
        unit = f" {target.unit}" * bool(target.unit) + " per heavy atom" * target.per_unit
        spread = f"mean {target.mean:.4g}, standard deviation {target.scale:.4g}{unit}"
        lines.append(("target", f"{target.name}: {target.count:,} values, {spread}"))
        if target.name in model.scores:
            lines.append(("", in_words(model.scores[target.name], target.unit)))
    lines += [("condition", f"{each.name}: {each.known}") for each in model.conditions]
    lines += [(name.replace("_", " "), str(value)) for name, value in model.provenance.items()]
    if model.transfer:
        source = model.transfer.source
        names = ", ".join(target.name for target in source.targets)
        lines.append(("starts from", f"a model of {names} ({source.method})"))
    held = "holds training structures and their values" if model.holds_structures else "none held"
    return [*lines, ("structures", held), ("format", f"version {FORMAT_VERSION}")]
