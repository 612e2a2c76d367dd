"""Collecting the rows of a table that a model can learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import mode
from typing import Any, Literal

import numpy as np

from polyloop.arrays import Array, Arrays
from polyloop.data.conditions import LENGTH, Condition
from polyloop.data.dataset import Dataset, Fault, Inputs
from polyloop.data.targets import SCALES, ScaleOption, TargetColumn
from polyloop.data.units import is_unit, plain_unit
from polyloop.errors import TableError, shorten
from polyloop.features.molecules import unsupported_reason
from polyloop.graph.batch import PolymerBatch
from polyloop.options import as_list
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.progress import log, track
from polyloop.tables.conditions import condition_in, find_source, read_conditions
from polyloop.tables.description import TableReading
from polyloop.tables.faults import report, summarize
from polyloop.tables.reading import (
    ReadOptions,
    announce,
    check_one_table,
    given_polymers,
    say_assumptions,
    say_units,
)
from polyloop.tables.table import Table, as_text
from polyloop.tables.targets import read_target, without_unused_classes
from polyloop.tables.titles import words_of
from polyloop.tables.where import unmet_rules


@dataclass(frozen=True)
class SelectOptions:
    """Which of a table's rows and columns to learn from.

    Attributes
    ----------
    feature_column : str or list of str
        The columns of conditions, which the model takes beside the structure.
    molecule_column : str or list of str
        The columns of small molecules, which are conditions that it takes by their structure.
    scale : {"auto", "linear", "log", "classes"}
        How the targets are learned.
    per_unit : bool, str or list of str
        The targets that are given per mole of the unit as written, or True for all.
    where : str or list of str
        Rules such as "Mw > 1e4" that a row must meet.
    replicates : {"keep", "median"}
        Whether rows with the same polymer and conditions stay apart or are merged.
    """

    feature_column: str | Sequence[str] = ()
    molecule_column: str | Sequence[str] = ()
    scale: ScaleOption = "auto"
    per_unit: bool | str | Sequence[str] = False
    where: str | Sequence[str] = ()
    replicates: Literal["keep", "median"] = "keep"

    def __post_init__(self) -> None:
        if self.scale not in SCALES:
            raise TableError(f"`scale` must be one of {', '.join(SCALES)}; it is {self.scale!r}.")
        if self.replicates not in ("keep", "median"):
            raise TableError(f"`replicates` must be keep or median; it is {self.replicates!r}.")


@dataclass(frozen=True)
class Measurements:
    """The usable rows of a table, with how the table was read and what was left out.

    Attributes
    ----------
    dataset : Dataset
        The polymers, conditions and target values of the usable rows.
    table : Table
        The same rows, with all their cells as they were given.
    reading : TableReading
        How the table was read.
    left_out : list of Fault
        Every row that is not in `dataset`, with the reason.
    bad_cells : list of Fault
        The bad target cells of rows that were kept for their other targets.
    names : LabNames
        The lab's own names, with which the table was read.
    """

    dataset: Dataset
    table: Table
    reading: TableReading
    left_out: list[Fault]
    bad_cells: list[Fault]
    names: LabNames


def read_measurements(
    table: Table,
    target: str | Sequence[str],
    reading: ReadOptions,
    selection: SelectOptions,
    homopolymers_only: str = "",
    apart: str | None = None,
    may_be_classes: bool = True,
) -> Measurements:
    """Return the rows of `table` that a model can learn `target` from, and report the bad ones.

    `homopolymers_only` names the method if it is limited to homopolymers; other rows are then left
    out. Replicates that differ in the column `apart` are not merged.
    """
    targets, molecules = _titles(table, target), _titles(table, selection.molecule_column)
    features = list(dict.fromkeys(_titles(table, selection.feature_column) + molecules))
    if not targets:
        raise TableError(f"Name a target. {table.list_columns()}")
    if both := set(targets) & set(features):
        raise TableError(f"'{both.pop()}' cannot be both a target and a feature column.")
    per_unit = targets if selection.per_unit is True else _titles(table, selection.per_unit or ())
    if stray := set(per_unit) - set(targets):
        raise TableError(f"'{stray.pop()}' is given per unit, but is no target.")

    used = dict.fromkeys(map(table.find, targets), "target")
    used |= dict.fromkeys(map(table.find, features), "condition")
    used |= dict.fromkeys(map(table.find, molecules), "molecule")
    roles = reading.locate(table, used)
    check_one_table(table, roles)
    texts, causes = reading.texts(table, roles)
    unmet = unmet_rules(table, as_list(selection.where))
    left_out = [
        Fault(table.rows[n], texts[n], f"it does not meet the rule {shorten(rule)}")
        for n, rule in unmet.items()
    ]
    if unmet:
        chosen = [n for n in range(len(table)) if n not in unmet]
        table, texts = table.take(chosen), [texts[n] for n in chosen]
        causes = {new: causes[old] for new, old in enumerate(chosen) if old in causes}

    parsed, given = list[Polymer | str](), given_polymers(table, roles)
    for start in track(starts := range(0, len(texts), 2_000), "Reading", len(starts)):
        parsed += reading.parse(texts[start : start + 2_000], given, roles.monomers)
    polymers = {index: each for index, each in enumerate(parsed) if isinstance(each, Polymer)}
    if LENGTH not in features and any(each.degree_of_polymerization for each in polymers.values()):
        features.append(LENGTH)
    columns, ranges, cell_faults = _read_targets(
        table, targets, per_unit, selection.scale, may_be_classes
    )
    values, names = ranges[0], reading.notation.names
    read_features = partial(_read_features, table, texts, features, molecules, names)
    lacking = read_features(range(len(table)))[2]
    described = announce(table, roles, used)
    say_assumptions(texts, set(), names)
    say_units(reading.built(texts, {texts[n]: p for n, p in polymers.items()}, roles.monomers))

    indices, faults, bad_rows, bad_cells = [], [], [], []
    for index, polymer in enumerate(parsed):
        has_value = not np.isnan(values[index]).all()
        cause = causes.get(index) or (polymer if isinstance(polymer, str) else "")
        if has_value and not cause:
            cause = lacking.get(index) or unsupported_reason(homopolymers_only, polymers[index])
        fault = partial(Fault, table.rows[index], texts[index])
        found = list(map(fault, [cause] if cause else cell_faults[index]))
        faults += found
        if has_value and not cause:
            indices.append(index)
            bad_cells += found
        else:  # a missing target is normal in a sparse table, so it is counted without a warning
            bad_rows += found[:1] or [fault("no target value")]
    report(table.name, faults, reading.strict)
    if bad_rows:
        log.warning(f"Left out {len(bad_rows):,} of {len(table):,} rows: %s.", summarize(bad_rows))
    for name, (own, low, high) in zip(targets, np.moveaxis(ranges[:, indices], 2, 0), strict=True):
        if (count := np.isfinite(high - low).sum()) < 2:
            why = " Limits alone give no scale." * bool(count < np.isfinite(own).sum())
            why += f" Left out: {summarize(faults)}." if faults else ""
            raise TableError(f"{table.name} has {count} usable values of '{name}'; too few.{why}")

    _check_units(table, targets, indices)
    conditions, read, _ = read_features(indices)
    batch, used_rows = PolymerBatch(polymers[index] for index in indices), table.take(indices)
    inputs = Inputs(batch, {name: each[indices] for name, each in read.items()})
    for each in conditions:
        if each.is_gap(inputs.condition_values[each.name]).all():
            raise TableError(f"No usable row of {table.name} has a value of '{each.name}'.")
    dataset = Dataset(inputs, values[indices], columns, conditions, np.array(used_rows.rows))
    dataset = without_unused_classes(dataset.with_ranges(ranges[:, indices]))
    kept = Measurements(dataset, used_rows, described, left_out + bad_rows, bad_cells, names)
    kept = _merge_replicates(kept, apart) if selection.replicates == "median" else kept
    return replace(kept, left_out=sorted(kept.left_out, key=lambda fault: fault.row))


def _read_targets(
    table: Table, targets: list[str], per_unit: list[str], scale: str, may_be_classes: bool
) -> tuple[list[TargetColumn], Array, list[list[str]]]:
    """Return the targets, their `Dataset.ranges`, and the causes for each row's bad cells."""
    read = [read_target(table, name, name in per_unit, scale, may_be_classes) for name in targets]
    faults: list[list[str]] = [[] for _ in range(len(table))]
    for column, cells in read:
        for index, cause in cells.faults.items():
            faults[index].append(f"for {column.name}, {cause}")
    return [column for column, _ in read], np.dstack([cells[:3] for _, cells in read]), faults


def _check_units(table: Table, targets: list[str], kept: list[int]) -> None:
    """Refuse a target whose unit stands in the next column, and differs from row to row."""
    for name in targets:
        beside = table.find(name) + 1
        words = set(words_of("".join(table.header[beside : beside + 1]))) - set(words_of(name))
        if words in ({"unit"}, {"units"}):
            units = {plain_unit(as_text(table.columns[beside][n])) for n in kept}
            if len(units := set(filter(is_unit, units))) > 1:
                raise TableError(
                    f"{table.name} gives '{name}' in {' and in '.join(sorted(units))}; convert "
                    "the values to one unit, or choose rows with `where`."
                )


def _read_features(
    table: Table,
    texts: list[str],
    titles: list[str],
    molecules: list[str],
    names: LabNames,
    kept: Sequence[int],
) -> tuple[list[Condition], Arrays, dict[int, str]]:
    """Return the conditions, their values and the rows' faults. The `kept` rows give the levels."""
    sources = [source for name in titles if (source := find_source(name, table, texts))]
    conditions = [
        Condition(name, is_molecule=True) if name in molecules else condition_in(name, source, kept)
        for name, source in zip(titles, sources, strict=True)
    ]
    return conditions, *read_conditions(conditions, sources, names)


def _titles(table: Table, names: Any) -> list[str]:
    """Return the distinct column `names` as the table spells them."""
    return list(dict.fromkeys(table.title(str(name)) for name in as_list(names)))


def _merge_replicates(read: Measurements, apart: str | None) -> Measurements:
    """Keep the first row of each polymer and set of conditions, with the median of their values."""
    data, left_out = read.dataset, list(read.left_out)
    labels = [] if apart is None else [list(map(as_text, read.table[apart]))]
    groups = data.replicates(range(len(data)), *labels)
    ranges, sizes = data.ranges, data.sizes
    for indices in (indices for indices in groups if len(indices) > 1):
        measured, first = ranges[:, indices] / sizes[indices], indices[0]
        for place in np.flatnonzero(~np.isnan(measured[0]).all(axis=0)).tolist():
            own = measured[:, ~np.isnan(measured[0, :, place]), place]
            if data.columns[place].classes:  # the commonest, and the first of those
                ranges[:, first, place] = mode(own[0])
            else:
                ranges[:, first, place] = np.median(own, axis=1) * sizes[first, place]
        cause = f"it was merged with its replicate in row {data.row_numbers[first]}"
        left_out += [data.fault(index, cause) for index in indices[1:]]
    log.info("Merged the replicates: %s rows became %s.", f"{len(data):,}", f"{len(groups):,}")
    firsts = [indices[0] for indices in groups]
    merged = data.with_ranges(ranges)[np.array(firsts)]
    return replace(read, dataset=merged, table=read.table.take(firsts), left_out=left_out)
