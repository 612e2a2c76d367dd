"""The finished parts of a long run, kept so that it can be resumed."""

import hashlib
import os
import pickle
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polyloop.errors import PolyloopError
from polyloop.runtime.files import (
    PathLike,
    cache_folder,
    check_destination,
    names_folder,
    write_atomically,
)
from polyloop.runtime.progress import log


@dataclass(frozen=True)
class PartRecords:
    """A file for each finished part, under a key that tells its input and all options.

    The records are pickles. So they lie in the user's own cache, where nobody else can put one,
    and not beside the output.
    """

    records: Path | None  # None for a run that writes nothing, and so cannot be resumed
    folder: Path | None  # the hidden one in which the parts of the output gather

    def keep_only(self, names: Mapping[str, str]) -> set[str]:
        """Return the keys that are done, of those that `names` gives with their files' names.

        Any other file in `folder` is removed.
        """
        done = set(os.listdir(self.records)) & names.keys() if self.records else set()
        if self.folder:
            done = {key for key in done if (self.folder / names[key]).exists()}
            for name in set(os.listdir(self.folder)) - {names[key] for key in done}:
                (self.folder / name).unlink(missing_ok=True)
        if self.records:
            for key in set(os.listdir(self.records)) - done:
                (self.records / key).unlink()
        return done

    def read(self, key: str) -> Any:
        """Return the outcome of a part that is done."""
        return pickle.loads(Path(self.records or "", key).read_bytes())

    def add[R](self, key: str, outcome: R) -> R:
        """Record the outcome of a part, and return it."""
        if self.records:
            with write_atomically(self.records / key) as stream:
                pickle.dump(outcome, stream)
        return outcome


@contextmanager
def recording(output: PathLike | None, resume: bool) -> Iterator[PartRecords]:
    """Keep records until the block ends well. If `output` is a folder, it appears only then."""
    if output is None:
        yield PartRecords(None, None)
        return
    target, folder = Path(output).resolve(), None
    if names_folder(output):
        if target.exists() and not (target.is_dir() and not os.listdir(target)):
            raise PolyloopError(f"{output} is there already; name a new folder, or an empty one.")
        if target == Path.cwd():
            raise PolyloopError("The output cannot be the current folder; name a new one.")
        folder = target.with_name(f".{target.name[:100]}.parts")
        check_destination(folder.with_suffix(".new"))
    records = cache_folder() / "runs" / hashlib.sha256(os.fsencode(target)).hexdigest()[:32]
    kept = [each for each in (records, folder) if each]
    for each in kept:
        if not resume:
            shutil.rmtree(each, ignore_errors=True)
        each.mkdir(0o700 if each is records else 0o777, parents=True, exist_ok=True)
    try:
        yield PartRecords(records, folder)
    except BaseException:
        if os.listdir(records):
            log.warning(
                "Stopped before %s was written. Add `resume=True` to go on from here.", output
            )
        else:
            for each in kept:
                shutil.rmtree(each, ignore_errors=True)
        raise
    if folder:
        if target.exists():
            target.rmdir()
        folder.rename(target)
    shutil.rmtree(records)
