"""`polyloop info`"""

import json
import platform
from argparse import ArgumentParser
from importlib import metadata

from polyloop import __version__
from polyloop.cli.output import draw
from polyloop.models.installed import installed_names, load
from polyloop.models.methods import METHODS
from polyloop.models.model import Model
from polyloop.models.model_file import FORMAT_VERSION, manifest


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="MODEL", help="a file, or an installed model")
    parser.add_argument("-m", "--model", help="the same")
    parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON")


def run(path: str | None = None, model: str | None = None, as_json: bool = False) -> None:
    if path := path or model:
        if as_json:
            print(json.dumps(manifest(load(path)), indent=2))
        else:
            draw(["", ""], _card(load(path)))
    elif as_json:
        models = {name: manifest(load(name)) for name in installed_names()}
        print(json.dumps(_installation() | {"models": models}, indent=2))
    else:
        draw(["", ""], _installation().items())
        for name in installed_names():
            print()
            draw(["model", name], _card(load(name)))


def _installation() -> dict[str, str]:
    facts = {"polyloop": __version__, "python": platform.python_version()}
    for package in ("rdkit", "numpy", "scikit-learn", "torch"):
        found = next(iter(metadata.distributions(name=package)), None)
        facts[package] = found.version if found else "not installed"
    return facts | {"methods": ", ".join(METHODS), "model format": f"version {FORMAT_VERSION}"}


def _card(model: Model) -> list[tuple[str, str]]:
    lines = [(name, text) for name, text in vars(model.card).items() if isinstance(text, str)]
    settings = ", ".join(f"{name} {value}" for name, value in vars(model.learner.settings).items())
    lines += [("method", model.method), ("settings", settings.replace("_", " "))]
    for target in model.targets:
        stated = model.property_of(target)
        unit = f" {stated.unit}" * bool(stated.unit) + " per heavy atom" * target.per_unit
        spread = f"mean {target.mean:.4g}, standard deviation {target.scale:.4g}{unit}"
        meaning = f"{stated.label}, by {stated.basis}; " * bool(stated.basis)
        lines.append(("target", f"{target.name}: {meaning}{target.count:,} values, {spread}"))
        if target.name in model.scores:
            lines.append(("", model.error_in_words(target)))
    lines += [("condition", f"{each.name}: {each.known}") for each in model.conditions]
    if model.transfer:
        source = model.transfer.source
        names = ", ".join(target.name for target in source.targets)
        lines.append(("starts from", f"a model of {names} ({source.method})"))
    facts = {"table" if name == "data" else name: text for name, text in model.provenance.items()}
    lines += [(name.replace("_", " "), str(value)) for name, value in facts.items()]
    held = "holds training structures and their values" if model.holds_structures else "none held"
    return [line for line in [*lines, ("structures", held)] if line[1]]
