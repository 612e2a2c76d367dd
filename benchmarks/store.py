"""Results kept outside the repository, one file for each task, so that a run can be resumed."""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from polyloop.runtime.files import cache_folder, write_atomically
from polyloop.runtime.parallel import parallel_map


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument(
        "--results",
        type=Path,
        default=cache_folder() / "benchmarks",
        help="where results and plots are kept; empty it to start afresh (default: %(default)s)",
    )
    return made


def run_all(folder: Path, function: Callable[..., Any], tasks: Sequence[tuple]) -> list[Any]:
    """`function(*task)` for each task, on all cores, unless an earlier run has left its result."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [
        folder / f"{function.__name__}-{hashlib.sha256(repr(task).encode()).hexdigest()[:16]}.json"
        for task in tasks
    ]
    to_do = [(path, task) for path, task in zip(paths, tasks, strict=True) if not path.exists()]
    list(parallel_map(partial(_run, function), to_do, -1, function.__name__))
    return [json.loads(path.read_text()) for path in paths]


def _run(function: Callable[..., Any], item: tuple[Path, tuple]) -> None:
    path, task = item
    result = function(*task)
    with write_atomically(path) as stream:
        stream.write(json.dumps(result).encode())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """In Markdown, with three significant digits."""
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        cells = (
            f"{cell:#.3g}".rstrip(".") if isinstance(cell, float) else str(cell) for cell in row
        )
        print("| " + " | ".join(cells) + " |")


def save_figure(figure: Any, path: Path) -> None:
    with write_atomically(path) as stream:
        figure.savefig(stream, format="png", dpi=110)
    print(f"\nThe figure is in {path}.")
