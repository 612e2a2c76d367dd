"""Writing a file so that it is either whole or as it was."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeGuard

lazy import pooch

from polyloop.errors import PolyloopError

PathLike = str | os.PathLike[str]


def check_destination(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse an output path before the work that would fill it begins."""
    path = Path(path)
    if path.is_dir():
        raise PolyloopError(f"{path} is a folder; name a file to write.")
    if not path.parent.is_dir():
        raise PolyloopError(f"Cannot write {path}: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise PolyloopError(f"Cannot write {path}: permission denied.")
    inputs = ["/dev/stdin" if other == "-" else other for other in inputs]
    if path.is_file() and any(os.path.exists(other) and path.samefile(other) for other in inputs):
        raise PolyloopError(f"The output {path} would overwrite an input; choose another name.")


def names_folder(path: PathLike | None) -> TypeGuard[PathLike]:
    """Tell whether an output is meant as a folder: it is one, or it ends in a slash."""
    return path is not None and (os.fspath(path).endswith(("/", os.sep)) or os.path.isdir(path))


def check_report(path: PathLike | None, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a report's path that is no HTML file's, cannot be written, or is another file's."""
    if path is None:
        return
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise PolyloopError(f"Cannot write {path}: name a report .html.")
    check_destination(path, inputs)


def cache_folder() -> Path:
    """Return the folder, of this user alone, for downloads and the like."""
    return Path(os.environ.get("POLYLOOP_CACHE") or pooch.os_cache("polyloop")).expanduser()


def _remove_partial(path: Path) -> None:
    """Remove what killed writers of `path` have left."""
    for each in path.parent.glob(f".{glob.escape(path.name[:100])}.{'[0-9a-f]' * 8}.partial"):
        with suppress(OSError):  # it may be another user's
            each.unlink()


@contextmanager
def write_atomically(path: PathLike) -> Iterator[BinaryIO]:
    """Open a stream whose bytes replace `path` only once the block has ended without an error."""
    check_destination(path)
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe: never replace it
            with open(path, "wb") as stream:
                yield stream
        else:
            yield from _through_partial(Path(path).resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PolyloopError(f"Cannot write {path}: {error.strerror or error}.") from error


def _through_partial(path: Path) -> Iterator[BinaryIO]:
    _remove_partial(path)
    partial = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with open(partial, "xb") as stream:
            if path.exists():
                shutil.copymode(path, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
