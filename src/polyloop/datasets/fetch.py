"""Find or download a data set's file, and check its hash."""

import os
from pathlib import Path

lazy import pooch

from polyloop.datasets.catalogue import PublicDataset
from polyloop.errors import TableError
from polyloop.runtime.files import cache_folder
from polyloop.runtime.progress import log


def fetch(dataset: PublicDataset) -> Path:
    """Return the path of a data set's file, which is downloaded if it is not on this machine.

    A copy in the folder that `POLYLOOP_DATA` names comes first, and then one in the cache. A wrong
    hash or a failed download raises `TableError`.
    """
    folder = os.environ.get("POLYLOOP_DATA")
    if folder and (local := Path(folder).expanduser() / dataset.file).is_file():
        if pooch.file_hash(local) != dataset.sha256:
            raise TableError(
                f"{local} is not the published '{dataset.name}': its hash differs. "
                "Restore it, or give its path to use it as it is."
            )
        return local
    cache = cache_folder()
    path = cache / dataset.file
    if not path.exists():
        log.info("Downloading %s. Its terms: %s.", dataset.name, dataset.terms)
    pooch.get_logger().setLevel("WARNING")
    remedy = (
        f"Try again, or save {dataset.url} as {dataset.file} in the folder POLYLOOP_DATA names."
    )
    try:
        return Path(pooch.retrieve(dataset.url, dataset.sha256, path.name, path.parent))
    except OSError as error:  # the exceptions of the requests library are OSErrors too
        response = getattr(error, "response", None)
        cause = error.strerror or "the server could not be reached"
        if response is not None:
            cause = f"the server answered {response.status_code} {response.reason}"
        raise TableError(f"Cannot download '{dataset.name}': {cause}. {remedy}") from None
    except ValueError:
        raise TableError(
            f"The download of '{dataset.name}' has the wrong hash and was thrown away. {remedy}"
        ) from None
