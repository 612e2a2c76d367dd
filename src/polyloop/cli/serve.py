"""The `polyloop serve` command runs the web page and the JSON API."""

import logging
import socket
from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path

from polyloop.cli.arguments import add_models, add_names
from polyloop.errors import PolyloopError
from polyloop.models.installed import installed_names, open_model
from polyloop.runtime.progress import log
from polyloop.tables.names_file import read_names


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop serve` to its parser."""
    add_models(parser)
    add_names(parser)
    add = parser.add_argument
    add("--host", help="default: 127.0.0.1, which only this machine can reach")
    add("--port", type=int, metavar="N", help="default: 8000; 0 takes any that is free")
    add("--workspace", metavar="FOLDER", help="for the models that are trained on the page")
    add(
        "--allow-training",
        action="store_true",
        help="let other machines train, download, rename and delete models",
    )


def run(
    model: list[str] | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    names: str | None = None,
    workspace: str | None = None,
    allow_training: bool = False,
) -> None:
    """Serve the models until the user stops the process. By default all installed ones answer."""
    if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart", "platformdirs"))):
        raise PolyloopError("Serving needs FastAPI and more: install polyloop's web extra.")
    from polyloop.web.app import make_app
    from polyloop.web.guard import LOOPBACK
    from polyloop.web.served import Served
    from polyloop.web.server import run_server
    from polyloop.web.workspace import Workspace, default_folder

    given = list(dict.fromkeys(model or installed_names()))
    titles = [Path(each).name for each in given]
    named = {
        title if titles.count(title) == 1 else f"{title} ({n + 1})": open_model(each)
        for n, (title, each) in enumerate(zip(titles, given, strict=True))
    }
    # A user's own models are shown to other machines only if the user has said so.
    may_change = host in LOOPBACK or allow_training
    folder = Path(workspace) if workspace else default_folder() if may_change else None
    served = Served(named, read_names(names), Workspace.at(folder, may_change))
    app = make_app(served, LOOPBACK if host in LOOPBACK else ())
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise PolyloopError(f"Cannot listen on {host}:{port} ({error}); try --port 0.") from None
    # Uvicorn sets this only on sockets of its own making; without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if host not in LOOPBACK:
        able = "use, train, download and delete" if may_change else "use"
        log.warning("There is no login: anyone who can reach %s can %s the models.", host, able)
    shown = f"[{host}]" if ":" in host else host
    log.info("Open http://%s:%d in a browser. Ctrl-C stops it.", shown, listener.getsockname()[1])
    log.setLevel(logging.ERROR)  # visitors get their own messages
    with listener:
        run_server(app, listener)
