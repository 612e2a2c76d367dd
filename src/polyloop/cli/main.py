"""The entry point runs the chosen command, and turns users' mistakes into one-line messages."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from polyloop.cli.flags import with_flags
from polyloop.errors import PolyloopError
from polyloop.runtime.interrupts import relay_interrupts
from polyloop.runtime.own_process import is_ours
from polyloop.runtime.parallel import collect_rarely
from polyloop.runtime.progress import log
from polyloop.version import __version__

COMMANDS = {
    "predict": "predict the properties of polymers",
    "screen": "filter and rank a library of polymers by predicted properties",
    "design": "find recipes of your monomers that meet a specification",
    "suggest": "propose the next experiments from the measurements so far",
    "explain": "show which groups raise and lower a property",
    "serve": "open a web page and a JSON API for the models",
    "train": "train a model on a table of measurements",
    "evaluate": "score methods on rows that they were not trained on",
    "distill": "make a model fast, and free of its training rows",
    "canonicalize": "give each polymer its one smallest repeat unit",
    "featurize": "write descriptors or fingerprints of polymers",
    "datasets": "list and download the named public data sets",
    "info": "describe a model, or this installation and its models",
}


class _FlagFormatter(logging.Formatter):
    """This log formatter spells the options in each message as command-line flags."""

    def format(self, record: logging.LogRecord) -> str:
        """Return a record's message with flags in place of Python's keywords."""
        return with_flags(super().format(record))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments`, by default from `sys.argv`, and return its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
        is_ours.set()
        relay_interrupts()
    parser = argparse.ArgumentParser(
        prog="polyloop", description="Predict a polymer's properties from its repeat unit."
    )
    parser.add_argument("--version", action="version", version=f"polyloop {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        # An option that is not given is left out, so that its default is stated once, in Python.
        commands.add_parser(
            name,
            help=summary,
            description=f"{summary.capitalize()}.",
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
    if not arguments or arguments[0] not in COMMANDS:
        parser.parse_args(arguments)
        parser.print_help()
        return 0
    # Only the chosen command is imported, which keeps start-up quick.
    command = import_module(f"polyloop.cli.{arguments[0]}")
    subparser = commands.choices[arguments[0]]
    command.configure(subparser)
    options = vars(subparser.parse_intermixed_args(arguments[1:]))

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    handler, level = logging.StreamHandler(), log.level
    handler.setFormatter(_FlagFormatter())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    # SIGTERM becomes an exception, which removes a half-written file and stops the workers.
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    collect_rarely()
    try:
        command.run(**options)
        sys.stdout.flush()
    except PolyloopError as error:
        log.error("Error: %s", error)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `polyloop predict ... | head`
        _drop_output()
        return 141
    except OSError as error:  # a full disk, under standard output or under a temporary file
        place = f"{error.filename}: " if error.filename else ""
        log.error("Error: %s%s.", place, error.strerror or error)
        _drop_output()
        return 1
    finally:
        signal.signal(signal.SIGTERM, previous)
        log.removeHandler(handler)
        log.setLevel(level)
    return 0


def _drop_output() -> None:
    """Discard what standard output has refused, so that Python does not try it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
