"""Robeson's upper bounds, and the pairs of gases that some targets are about."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.models.card import Predicted

# k in Barrer and n of P = k α^n, from Robeson, J. Membr. Sci. 320, 390 (2008). The faster gas is
# first.
_UPPER_BOUNDS = {
    ("O2", "N2"): (1_396_000, -5.666),
    ("CO2", "CH4"): (5_369_140, -2.636),
    ("CO2", "N2"): (30_967_000, -2.888),
    ("H2", "N2"): (97_650, -1.4841),
    ("H2", "CH4"): (27_200, -1.107),
    ("H2", "CO2"): (4_515, -2.302),
    ("He", "N2"): (19_890, -1.017),
    ("He", "CH4"): (19_800, -0.809),
    ("He", "CO2"): (3_760, -1.192),
    ("He", "H2"): (59_910, -4.864),
    ("N2", "CH4"): (2_570, -4.507),
}
_GAS = re.compile(r"(?:CO2|CH4|O2|N2|H2|He)(?![a-z0-9]|O|S)")


@dataclass(frozen=True)
class GasPair:
    """Two gases, with the names of the targets that give their plot. One of the last two is ""."""

    gases: tuple[str, str]
    permeability: str  # of the faster gas
    selectivity: str
    slower: str  # the other gas's permeability

    def __str__(self) -> str:
        return "/".join(self.gases)

    def upper_bound(self, permeability: Array) -> Array:
        """Return the selectivity on the upper bound, at permeabilities in Barrer."""
        front, slope = _UPPER_BOUNDS[self.gases]
        return np.asarray((permeability / front) ** (1 / slope))


def gas_pairs(named: Collection[str], targets: Mapping[str, Predicted]) -> list[GasPair]:
    """Find the pairs whose selectivity, or both of whose permeabilities, are among the `named`."""
    about = dict[tuple[str, ...], str]()
    for name in (*named, *targets):
        gases = tuple(_GAS.findall(unicodedata.normalize("NFKC", name)))
        is_permeability = len(gases) == 1 and targets[name].unit.lower().endswith("barrer")
        is_ratio = len(gases) == 2 and "log" not in (name + targets[name].unit).lower()
        if (is_permeability and ("log" in targets[name].unit or "log" not in name)) or is_ratio:
            about.setdefault(gases, name)
    found = []
    for gases in _UPPER_BOUNDS:
        faster, slower, ratio = (about.get(key, "") for key in (gases[:1], gases[1:], gases))
        if faster and (ratio in named or (faster in named and slower in named)):
            found.append(GasPair(gases, faster, ratio, "" if ratio else slower))
    return found
