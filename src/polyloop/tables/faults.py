"""Telling the user about bad rows."""

from collections import Counter
from collections.abc import Sequence
from re import sub

from polyloop.data.dataset import Fault
from polyloop.errors import TableError
from polyloop.runtime.progress import log


def report(source: str, faults: Sequence[Fault], strict: bool) -> None:
    """Log a warning for each bad row, or if `strict` raise `TableError` for the first."""
    if strict and faults:
        raise TableError(f"{source}, {faults[0]}.")
    for fault in dict.fromkeys(faults):  # a row is repeated for each solvent
        log.warning("%s", fault)


def summarize(faults: Sequence[Fault]) -> str:
    """List the five commonest causes with their counts, leaving out values and remedies."""
    kinds = (sub(r";.*| \(.*?\)| at character \d+", "", fault.cause) for fault in faults)
    counts = Counter(sub(r"(?<= )'.*?'(?!\w)", "'...'", kind) for kind in kinds)
    listed = [f"{kind} ({count:,})" for kind, count in counts.most_common(5)]
    return "; ".join(listed) + ("; ..." if len(counts) > 5 else "")
