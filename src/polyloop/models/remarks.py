"""Telling the user how a table's targets and conditions are learned."""

import numpy as np

from polyloop.data.dataset import Dataset
from polyloop.errors import nearest, shorten
from polyloop.polymer.naming.compounds import find_additive, find_solvent
from polyloop.runtime.progress import log

_RARE = 3  # rows; a class with fewer may be a slip of the keyboard


def say_how_learned(dataset: Dataset) -> None:
    """Log each target's scale or classes and its inexact values, and the gaps in conditions."""
    for place, (column, scale) in enumerate(zip(dataset.columns, dataset.scales, strict=True)):
        name, (low, high) = column.name, dataset.scaled[1:, :, place]
        if column.classes:
            _say_classes(dataset, place)
        elif scale.logarithmic:
            why = "spans decades, so it " * (column.scale == "auto")
            log.info("%s %sis learned %s, and its errors are in log10.", name, why, scale)
        else:
            log.info("%s is learned on a linear scale%s.", name, str(scale) and f", {scale}")
        if zeros := scale.logarithmic * int((dataset.values[:, place] == 0).sum()):
            log.info("%s is 0 in %s, which is taken as less than any other.", name, _rows(zeros))
        limits = np.isinf(high - low).sum()
        for kind, count in (("limit", limits - zeros), ("range", (low < high).sum() - limits)):
            if count:
                log.info("%s is a %s in %s, and is learned as one.", name, kind, _rows(count))
    for each in dataset.conditions:
        if each.levels and all(
            find_solvent(x) or find_additive(x) for x in {*each.levels} - {"none"}
        ):
            log.info(
                "%s is a category; as a `molecule_column`, others could be predicted.", each.name
            )
        if gaps := each.is_gap(dataset.inputs.condition_values[each.name]).sum():
            how = "taken to have none" if each.is_molecule else "kept"
            log.info("%s is not given in %s; such rows are %s.", each.name, _rows(gaps), how)


def _say_classes(dataset: Dataset, place: int) -> None:
    column, values = dataset.columns[place], dataset.values[:, place]
    counts = {each: int((values == n).sum()) for n, each in enumerate(column.classes)}
    listed = ", ".join(f"{shorten(each)} ({count:,})" for each, count in counts.items())
    log.info("%s has the classes %s.", column.name, listed)
    common = [each for each, count in counts.items() if count >= _RARE]
    for each in (each for each in counts if each not in common):
        rows, hint = _rows(counts[each]), nearest(each, common)
        log.warning(
            "%s is %s in only %s, too few to learn.%s", column.name, shorten(each), rows, hint
        )


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (int(count) != 1)}"
