"""Training rows that look wrong. They are reported, and never dropped."""

import numpy as np

from polyloop.arrays import Array
from polyloop.models.samples import Samples
from polyloop.tables.faults import Fault
from polyloop.tables.measurements import Measurements

_GROSS, _TELLING = 8, 5  # times the median error; the second where it looks like a wrong unit
_KELVIN = 273.15


def find_suspects(data: Measurements, samples: Samples, predicted: Array) -> list[Fault]:
    """Replicates that disagree, then values far from `predicted`, the worst first."""
    replicates, found = _replicates(data, samples), []
    for target, name in enumerate(data.targets):
        given, expected, sizes = (
            data.values[:, target],
            predicted[:, target],
            samples.sizes[:, target],
        )
        values, errors = given / sizes, np.abs(given - expected) / sizes
        if np.isnan(errors).all():
            continue
        usual = np.nanmedian(errors)
        spread = np.subtract(*np.nanquantile(values, [0.75, 0.25]))

        causes = {}
        for places in ([n for n in each if not np.isnan(values[n])] for each in replicates):
            if places and np.ptp(values[places]) > max(spread / 4, min(3 * usual, spread / 2)):
                odd = max(places, key=errors.__getitem__)
                others = [f"{given[n]:.4g} in row {data.table.rows[n]}" for n in places if n != odd]
                causes[odd] = f"but the same polymer has {', '.join(others[:3])}"
        for place in np.argsort(-errors, kind="stable").tolist():
            if not errors[place] > max(_TELLING * usual, spread):
                break
            hint = _mix_up(given[place], expected[place])
            if hint or errors[place] > _GROSS * usual:
                causes.setdefault(place, f"but the other rows suggest {expected[place]:.3g}{hint}")
        found += [
            Fault(
                data.table.rows[n], data.polymers[n].written, f"{name} is {given[n]:.4g}, {cause}"
            )
            for n, cause in causes.items()
        ]
    return found


def _replicates(data: Measurements, samples: Samples) -> list[list[int]]:
    """The places of the rows of each polymer and set of conditions that has several."""
    alike, groups = samples.surroundings.groups(), dict[object, list[int]]()
    for place in np.flatnonzero(np.bincount(alike)[alike] > 1).tolist():
        groups.setdefault((data.polymers[place], *data.levels[place]), []).append(place)
    return [places for places in groups.values() if len(places) > 1]


def _mix_up(given: float, expected: float) -> str:
    if abs(abs(given - expected) / _KELVIN - 1) < 0.3:
        return "; is it in " + ("kelvin among °C?" if given > expected else "°C among kelvin?")
    if given * expected > 0 and (decades := abs(np.log10(given / expected))) > 0.85:
        return f"; is it in a unit {10 ** round(decades):,} times another?"
    return ""
