"""The folds that training holds out, to learn how large its errors are."""

from dataclasses import dataclass, field

import numpy as np

from polyloop.arrays import Array
from polyloop.data.dataset import Dataset
from polyloop.data.groups import balanced_folds, number_groups, shuffled
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.clusters import cluster

FOLDS = 5
FEW_POLYMERS = FOLDS  # with fewer, errors are estimated under held-out conditions
ENOUGH_VALUES = 300  # held out; coverage is then known to within 2%
_LARGEST_FOLD = 2_000  # polymers
_CLUSTER_CENTRES = 3_000


@dataclass(frozen=True)
class Fold:
    """Some rows that are predicted by a model that has not seen them."""

    kind: str  # what is held out whole: polymers, families, monomers, molecules or conditions
    number: int
    held: Array = field(compare=False)  # (rows,) marks them
    is_main: bool  # whether it is of the kind that the stated error and an ensemble's weights use


def folds_of(dataset: Dataset, seed: int) -> list[Fold]:
    """Make the main folds, and then as many of each other kind as calibration needs.

    The main folds hold out random polymers or, if there are few, the conditions that they were
    measured under. The others show how errors grow for a new family, monomer or small molecule,
    and how they shrink for a known polymer.
    """
    polymers, has_value = dataset.polymer_groups, ~np.isnan(dataset.values)
    # A large table can spare less, and needs fewer folds to know its error.
    fewest = min(len(np.unique(polymers[rows])) for rows in has_value.T)
    count = max(FOLDS, fewest // _LARGEST_FOLD)
    numbers = {"polymers": shuffled(polymers, seed) % count}
    if dataset.conditions and dataset.cases.max() + 1 >= 1.5 * (polymers.max() + 1):
        numbers["conditions"] = shuffled(dataset.cases, seed) % FOLDS
    is_few = "conditions" in numbers and polymers.max() + 1 < FEW_POLYMERS
    main = "conditions" if is_few else "polymers"
    if polymers.max() + 1 > FOLDS:
        families = cluster(dataset.polymers, _CLUSTER_CENTRES)
        numbers["families"] = balanced_folds(families, count, seed)
    if molecules := [each.name for each in dataset.conditions if each.is_molecule]:
        given = (dataset.inputs.condition_values[name] for name in molecules)
        numbers["molecules"] = balanced_folds(number_groups(zip(*given, strict=True)), FOLDS, seed)

    found = _split(main, numbers.pop(main), True)[: max(FOLDS**2 // count, 3)]
    for kind, each in numbers.items():
        # The first balanced fold has the largest group, and so the least variety.
        found += enough(_split(kind, each, False)[::-1], dataset.values, ENOUGH_VALUES)[:FOLDS]
    without_monomers = _monomer_folds(dataset.polymers, 2 * count, seed)
    return found + enough(without_monomers, dataset.values, ENOUGH_VALUES)[:FOLDS]


def enough(folds: list[Fold], values: Array, wanted: float) -> list[Fold]:
    """Return the first of `folds`, until they hold `wanted` of the `values` of each target."""
    found, counts = [], np.zeros(values.shape[1])
    for fold in folds:
        if counts.min() < wanted:
            found.append(fold)
            counts += np.isfinite(values[fold.held]).sum(axis=0)
    return found


def _monomer_folds(polymers: PolymerBatch, count: int, seed: int) -> list[Fold]:
    """Deal the units of a table of copolymers into folds, which hold every row that has one.

    Whole clusters seldom take a monomer with them, as it recurs beside many partners.
    """
    if np.mean([len(polymer.structure.unit_texts) > 1 for polymer in polymers]) < 0.5:
        return []
    rows = np.repeat(np.arange(len(polymers)), [len(each.chain.units) for each in polymers])
    units = number_groups(unit.makeup for each in polymers for unit in each.chain.units)
    numbers, folds = shuffled(units, seed) % count, []
    for number in range(count):
        held = np.bincount(rows, numbers == number) > 0
        folds += [Fold("monomers", number, held, False)] * bool(0 < held.mean() <= 0.5)
    return folds


def _split(kind: str, numbers: Array, is_main: bool) -> list[Fold]:
    used = np.unique(numbers)
    return [Fold(kind, n, numbers == n, is_main) for n in used.tolist()] if len(used) > 1 else []
