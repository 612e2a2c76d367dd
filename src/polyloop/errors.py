"""The exceptions for mistakes that a user can put right, and the matching of mistyped names."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches


class PolyloopError(ValueError):
    """A mistake in the input or the options. The message names the cause and the remedy.

    It is a `ValueError`, and the base of polyloop's other exceptions.
    """


class PolymerError(PolyloopError):
    """A text is no polymer, or the chosen method cannot take that polymer."""


class TableError(PolyloopError):
    """A table cannot be read or written, or lacks what the job needs."""


class ModelFileError(PolyloopError):
    """A file is no model that this release can open."""


def fold(text: str) -> str:
    """Return a name without its letter case, wide letters and stray spaces, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """Return a question that offers the choice most like `word`, or "" if none is close."""
    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), folded, n=1, cutoff=cutoff)
    return f" Did you mean '{folded[close[0]]}'?" if close else ""


def shorten(text: str, width: int = 60) -> str:
    """Quote, escape and cut a user's text so that it fits in a one-line message."""
    cut = text if len(text) <= width else text[: width - 3] + "..."
    return f"'{cut}'" if cut.isprintable() else repr(cut)
