"""Training rows that look wrong. They are reported, and never dropped."""

import numpy as np

from polyloop.arrays import Array
from polyloop.data.dataset import Dataset, Fault
from polyloop.models.scores import probability_of

_GROSS, _WRONG_UNIT = 8, 5  # times the median error; the second where it looks like a wrong unit
_KELVIN = 273.15
_UNLIKELY = 0.01  # the held-out probability of a class that looks wrong


def find_suspects(data: Dataset, predicted: Array, probabilities: Array) -> list[Fault]:
    """List replicates that disagree, then values far from `predicted`, the worst first.

    `probabilities` are those of the classes, as in a `Prediction`.
    """
    # Only polymers that share their identity can be equal, and it is much quicker to compare.
    alike, found = data.polymer_groups, []
    replicates = data.replicates(np.flatnonzero(np.bincount(alike)[alike] > 1).tolist())
    for place, column in enumerate(data.columns):
        if column.classes:
            causes = _odd_classes(data, place, replicates, probabilities[:, place])
        else:
            causes = _odd_numbers(data, place, replicates, predicted[:, place])
        for row, why in causes.items():
            found.append(data.fault(row, f"{column.name} is {data.written(row, place)}, {why}"))
    return found


def _odd_numbers(
    data: Dataset, place: int, replicates: list[list[int]], expected: Array
) -> dict[int, str]:
    """Say why each odd row of a numeric target is so. Distances are on the target's scale."""
    (values, low, high), scale = data.scaled[..., place], data.scales[place]
    scaled = scale.forward(expected / data.sizes[:, place])
    errors, is_limit = np.abs(scaled - scaled.clip(low, high)), np.isinf(high - low)
    if np.isnan(errors[~is_limit]).all():
        return {}
    usual = np.nanmedian(np.abs(scaled - values)[~is_limit])
    spread = np.subtract(*np.nanquantile(values, [0.75, 0.25]))

    causes, allowed = {}, max(spread / 4, min(3 * usual, spread / 2))
    for rows in ([n for n in each if not np.isnan(values[n])] for each in replicates):
        if rows and low[rows].max() - high[rows].min() > allowed:
            odd = max(rows, key=errors.__getitem__)
            causes[odd] = _beside_replicates(data, place, [n for n in rows if n != odd])
    ordinary = data.values[errors <= _WRONG_UNIT * usual, place]
    for row in np.argsort(-errors, kind="stable").tolist():
        if not errors[row] > max(_WRONG_UNIT * usual, spread):
            break
        hint = _mix_up(data.values[row, place], expected[row], ordinary, scale.logarithmic)
        # Where values span decades, any large error looks like a wrong unit.
        if (hint and not scale.logarithmic) or errors[row] > _GROSS * usual:
            causes.setdefault(row, f"but the other rows suggest {expected[row]:.3g}{hint}")
    return causes


def _odd_classes(
    data: Dataset, place: int, replicates: list[list[int]], probabilities: Array
) -> dict[int, str]:
    """Say why each odd row of a class target is so."""
    values, causes = data.values[:, place], {}
    own = probability_of(values, probabilities)
    for rows in ([n for n in each if not np.isnan(values[n])] for each in replicates):
        if rows and np.ptp(values[rows]):
            odd = min(rows, key=own.__getitem__)
            others = [n for n in rows if values[n] != values[odd]]
            causes[odd] = _beside_replicates(data, place, others)
    for row in np.argsort(own, kind="stable")[: (own < _UNLIKELY).sum()].tolist():
        causes.setdefault(row, f"but the other rows give that a chance of {own[row]:.1%}")
    return causes


def _beside_replicates(data: Dataset, place: int, others: list[int]) -> str:
    listed = (f"{data.written(n, place)} in row {data.row_numbers[n]}" for n in others[:3])
    return f"but the same polymer has {', '.join(listed)}"


def _mix_up(given: float, expected: float, ordinary: Array, logarithmic: bool) -> str:
    """Return a question about the unit, if a wrong one would explain the difference.

    `ordinary` are the values that were predicted well.
    """
    if not logarithmic and abs(abs(given - expected) / _KELVIN - 1) < 0.3:
        return "; is it in " + ("kelvin among °C?" if given > expected else "°C among kelvin?")
    if not logarithmic and (ordinary <= given).any() and (ordinary >= given).any():
        return ""  # near zero, any error is a large factor
    if given * expected > 0 and (decades := abs(np.log10(given / expected))) > 0.85:
        return f"; is it in a unit {10 ** round(decades):,} times another?"
    return ""
