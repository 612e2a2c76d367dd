"""The `polyloop info` command describes a model or this installation."""

import json
import platform
from argparse import ArgumentParser
from importlib import metadata

from polyloop.cli.terminal import draw
from polyloop.learners.methods import METHODS
from polyloop.models.description import describe
from polyloop.models.installed import SOLUBILITY, installed_names, open_model
from polyloop.models.storage.model_file import FORMAT_VERSION, manifest
from polyloop.version import __version__


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop info` to its parser."""
    parser.add_argument("path", nargs="?", metavar="MODEL", help="a file, or an installed model")
    parser.add_argument("-m", "--model", help="the same")
    parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON")


def run(path: str | None = None, model: str | None = None, as_json: bool = False) -> None:
    """Describe one model, or the installation and all its models if none is named."""
    if path := path or model:
        if as_json:
            print(json.dumps(manifest(open_model(path)), indent=2))
        else:
            draw(["", ""], describe(open_model(path)))
    elif as_json:
        models = {name: manifest(open_model(name)) for name in (*installed_names(), SOLUBILITY)}
        print(json.dumps(_installation() | {"models": models}, indent=2))
    else:
        draw(["", ""], _installation().items())
        for name in (*installed_names(), SOLUBILITY):
            print()
            draw(["model", name], describe(open_model(name)))


def _installation() -> dict[str, str]:
    """Return the versions of polyloop and its main dependencies, and the available methods."""
    facts = {"polyloop": __version__, "python": platform.python_version()}
    for package in ("rdkit", "numpy", "scikit-learn", "torch"):
        found = next(iter(metadata.distributions(name=package)), None)
        facts[package] = found.version if found else "not installed"
    return facts | {"methods": ", ".join(METHODS), "model format": f"version {FORMAT_VERSION}"}
