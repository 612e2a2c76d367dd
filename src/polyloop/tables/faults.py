"""Telling the user about bad rows."""

from collections import Counter
from collections.abc import Sequence
from re import sub

from polyloop.data.dataset import Fault
from polyloop.errors import TableError
from polyloop.runtime.progress import log


def report(source: str, faults: Sequence[Fault], strict: bool) -> None:
    """A message for each fault; when `strict`, an error for the first."""
    if strict and faults:
        raise TableError(f"{source}, {faults[0]}.")
    for fault in faults:
        log.warning("%s", fault)


def summarize(faults: Sequence[Fault]) -> str:
    """The commonest causes with their counts, stripped of remedies, values and indices."""
    kinds = (sub(r";.*| \(.*?\)| at character \d+", "", fault.cause) for fault in faults)
    counts = Counter(sub(r"(?<= )'.*'", "the cell", kind) for kind in kinds)
    listed = [f"{kind} ({count:,})" for kind, count in counts.most_common(5)]
    return "; ".join(listed) + ("; ..." if len(counts) > 5 else "")
