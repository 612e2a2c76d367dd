"""Telling the user about bad rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from re import sub

from polyloop.errors import TableError, shorten
from polyloop.runtime.progress import log


@dataclass(frozen=True)
class Fault:
    row: int
    text: str  # the row's polymer
    cause: str

    def __str__(self) -> str:
        return f"row {self.row}{f' ({shorten(self.text)})' if self.text else ''}: {self.cause}"


def report(source: str, faults: Sequence[Fault], strict: bool) -> None:
    """A message for each fault; when `strict`, an error for the first."""
    if strict and faults:
        raise TableError(f"{source}, {faults[0]}.")
    for fault in faults:
        log.warning("%s", fault)


def tally(faults: Sequence[Fault]) -> str:
    """The commonest causes with their counts, stripped of remedies, values and places."""
    kinds = (sub(r";.*| \(.*?\)| at character \d+", "", fault.cause) for fault in faults)
    counts = Counter(sub(r"(?<= )'.*'", "the cell", kind) for kind in kinds)
    listed = [f"{kind} ({count:,})" for kind, count in counts.most_common(5)]
    return "; ".join(listed) + ("; ..." if len(counts) > 5 else "")
