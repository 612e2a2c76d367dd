"""What polymer physics adds to a model that was trained on long chains.

Tables of measurements have few short chains, no melting point for a chain that never crystallizes,
and hardly a modulus of a rubber. A network cannot learn those cases, so they follow rules.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.features.regularity import is_atactic, is_random_copolymer
from polyloop.features.statements import molar_masses
from polyloop.graph.batch import PolymerBatch

ROOM_TEMPERATURE = 298  # K
LEAST_MASS = 500  # g/mol; the lightest chain that the laws were fitted to is about this
_LEAST_WINDOW = 1.1  # Tm over Tg; below it, a chain that is cool enough to crystallize cannot move

_OLIGOMER = f"it is an oligomer, under {LEAST_MASS} g/mol"
_AMORPHOUS = "it is unlikely to crystallize, "
_RUBBERY = (
    "it is above its Tg at room temperature, so its stiffness rests on crystallinity or crosslinks"
)


def glass_transition(long_chain: Array, mass: Array, constant: float) -> Array:
    """Return the Tg of chains of a molar `mass`, from that of long ones. Both are in K.

    This is the law of Fox and Loshaek, J. Polym. Sci. 15, 371 (1955). Its parameter grows as the
    cube of Tg, as in Bicerano's Prediction of Polymer Properties.
    """
    return np.asarray(long_chain / (1 + constant * long_chain**2 / mass))


def melting_point(long_chain: Array, mass: Array, constant: float) -> Array:
    """Return the Tm of chains of a molar `mass`, by Flory's law: 1/Tm rises as 1/mass does."""
    return np.asarray(long_chain / (1 + constant * long_chain / mass))


@dataclass(frozen=True)
class Physics:
    """The targets that the rules apply to, by name, and the constants of the two laws."""

    tg: str
    tm: str
    mechanical: tuple[str, ...]
    tg_constant: float  # g/(mol K²)
    tm_constant: float  # g/(mol K)
    spread: float  # the standard deviation of a law's error, as a share of the fall that it gives
    # For each of `mechanical`, its values above Tg: in a rubber, and in a highly crystalline solid.
    rubber_ranges: tuple[tuple[float, float], ...] = ()

    @classmethod
    def from_fields(cls, stated: Mapping[str, Any], targets: Sequence[str]) -> Physics:
        """Rebuild it from its fields, as a model file has them."""
        ranges = tuple((float(low), float(high)) for low, high in stated["rubber_ranges"])
        found = cls(
            **{**stated, "mechanical": tuple(stated["mechanical"]), "rubber_ranges": ranges}
        )
        if stray := {*found.temperatures, *found.mechanical} - {*targets}:
            raise ValueError(f"its rules name '{stray.pop()}', which is no target")
        return found

    @property
    def temperatures(self) -> tuple[str, str]:
        """The names of Tg and Tm."""
        return self.tg, self.tm

    def for_length(self, targets: Sequence[str], values: Array, polymers: PolymerBatch) -> Array:
        """Lower Tg and Tm among the `values`, (rows, targets), where a polymer states a length."""
        mass, values = molar_masses(polymers), values.copy()
        rows = np.flatnonzero(np.isfinite(mass))
        for name, law, constant in (
            (self.tg, glass_transition, self.tg_constant),
            (self.tm, melting_point, self.tm_constant),
        ):
            at = rows, targets.index(name)
            values[at] = law(values[at], mass[rows], constant).round(5)
        return values

    def apply(
        self, targets: Sequence[str], found: Prediction, polymers: PolymerBatch, confidence: float
    ) -> Prediction:
        """Correct a prediction for chain length, and put what the rules doubt out of the domain."""
        ends = found.values, found.low, found.high
        values, low, high = (self.for_length(targets, each, polymers) for each in ends)
        doubt = NormalDist().inv_cdf((1 + confidence) / 2) * self.spread * (found.values - values)
        low = np.where(doubt > 0, (values - np.hypot(values - low, doubt)).clip(0).round(5), low)
        high = np.where(doubt > 0, (values + np.hypot(high - values, doubt)).round(5), high)

        tg, tm = map(targets.index, self.temperatures)
        mechanical = list(map(targets.index, self.mechanical))
        is_rubbery = values[:, tg] < ROOM_TEMPERATURE
        for place, (least, most) in zip(mechanical, self.rubber_ranges, strict=False):
            at = is_rubbery, place
            low[at], high[at] = np.minimum(low[at], least), np.maximum(high[at], most)
        is_near = values[:, tm] < _LEAST_WINDOW * values[:, tg]
        doubts = [  # where several apply, the last is given
            (is_near & (found.in_domain[:, tm] == 1), [tm], _AMORPHOUS + "as Tm is close to Tg"),
            (is_random_copolymer(polymers), [tm], _AMORPHOUS + "as its sequence is irregular"),
            (is_atactic(polymers), [tm], _AMORPHOUS + "unless it is isotactic or syndiotactic"),
            (is_rubbery, mechanical, _RUBBERY),
            (molar_masses(polymers) < LEAST_MASS, [tg, tm], _OLIGOMER),
        ]
        in_domain = found.in_domain.copy()
        reasons = None if found.reasons is None else found.reasons.copy()
        for rows, places, reason in doubts:
            in_domain[cells := np.ix_(rows, np.array(places, int))] = 0
            if reasons is not None:
                reasons[cells] = reason
        changed = {"values": values, "low": low, "high": high, "in_domain": in_domain}
        return replace(found, **changed, reasons=reasons)
