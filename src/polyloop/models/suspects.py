"""Training rows that look wrong. They are reported, and never dropped."""

import numpy as np

from polyloop.arrays import Array
from polyloop.data.dataset import Dataset, Fault
from polyloop.graph.colours import distinct

_GROSS, _WRONG_UNIT = 8, 5  # times the median error; the second where it looks like a wrong unit
_KELVIN = 273.15


def find_suspects(data: Dataset, predicted: Array) -> list[Fault]:
    """List replicates that disagree, then values far from `predicted`, the worst first."""
    # Only polymers that share their identity can be equal, and it is much quicker to compare.
    alike, found = distinct(data.polymers.identities)[1], []
    replicates = data.replicates(np.flatnonzero(np.bincount(alike)[alike] > 1).tolist())
    for name, given, expected, sizes in zip(
        data.targets, data.values.T, predicted.T, data.sizes.T, strict=True
    ):
        values, errors = given / sizes, np.abs(given - expected) / sizes
        if np.isnan(errors).all():
            continue
        usual = np.nanmedian(errors)
        spread = np.subtract(*np.nanquantile(values, [0.75, 0.25]))

        causes = {}
        for places in ([n for n in each if not np.isnan(values[n])] for each in replicates):
            if places and np.ptp(values[places]) > max(spread / 4, min(3 * usual, spread / 2)):
                odd = max(places, key=errors.__getitem__)
                others = [
                    f"{given[n]:.4g} in row {data.row_numbers[n]}" for n in places if n != odd
                ]
                causes[odd] = f"but the same polymer has {', '.join(others[:3])}"
        for place in np.argsort(-errors, kind="stable").tolist():
            if not errors[place] > max(_WRONG_UNIT * usual, spread):
                break
            hint = _mix_up(given[place], expected[place])
            if hint or errors[place] > _GROSS * usual:
                causes.setdefault(place, f"but the other rows suggest {expected[place]:.3g}{hint}")
        found += [data.fault(n, f"{name} is {given[n]:.4g}, {why}") for n, why in causes.items()]
    return found


def _mix_up(given: float, expected: float) -> str:
    """Return a question about the unit, if a wrong one would explain the difference."""
    if abs(abs(given - expected) / _KELVIN - 1) < 0.3:
        return "; is it in " + ("kelvin among °C?" if given > expected else "°C among kelvin?")
    if given * expected > 0 and (decades := abs(np.log10(given / expected))) > 0.85:
        return f"; is it in a unit {10 ** round(decades):,} times another?"
    return ""
