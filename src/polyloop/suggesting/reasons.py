"""Saying why each experiment of a batch was chosen."""

import numpy as np

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.data.units import without_unit
from polyloop.suggesting.acquisition import Acquisition

_LIKELY = 0.5
_UNSURE = 0.5  # of `Acquisition.doubt`


def reasons_for(acquisition: Acquisition, found: Prediction, is_for_variety: Array) -> Array:
    """Write a reason for each row of a batch. Some were taken before better ones, for variety."""
    specification, criteria = acquisition.specification, acquisition.specification.criteria
    chances = {}
    if criteria.bounds:
        chances["meet the rules"] = specification.chance(found)
    if criteria.goals and criteria.passes(acquisition.measured).any():
        chances[_success_in_words(acquisition)] = acquisition.chance_to_beat(found)
    is_inside, doubts, reasons = criteria.is_inside(found), acquisition.doubt(found), []
    for row, doubt in enumerate(doubts):
        is_likely = bool(chances) and all(each[row] >= _LIKELY for each in chances.values())
        teaches = doubt >= _UNSURE or not is_inside[row] or not chances
        parts = [f"{_percent(each[row])} chance to {what}" for what, each in chances.items()]
        if teaches:
            parts.append(
                "its prediction is unsure" if is_inside[row] else "it goes beyond what was measured"
            )
        else:
            parts.append("it builds on what was measured")
        parts += _leaning(acquisition, row)
        parts += ["it differs from the other experiments"] * bool(is_for_variety[row])
        purpose = "gain" if not teaches else "gain and learn" if is_likely else "learn"
        reasons.append(f"To {purpose}: {'; '.join(parts)}.")
    return np.array(reasons, object)


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.005 else "over 99%" if chance > 0.995 else f"{chance:.0%}"


def _success_in_words(acquisition: Acquisition) -> str:
    """Say what `Acquisition.chance_to_beat` is the chance of."""
    criteria = acquisition.specification.criteria
    if len(criteria.goals) > 1:
        return "beat one of the best so far in every goal"
    quantity, direction, _ = criteria.goals[0]
    best, stated = criteria.shown(acquisition.best[:1], quantity.target)
    if quantity.of_class is not None:
        return f"be {'other than ' * (direction < 0)}{stated.classes[quantity.of_class]}"
    value = f"{best.values[0]:.4g} {stated.unit}".strip()
    return f"beat the best so far ({value})"


def _leaning(acquisition: Acquisition, row: int) -> list[str]:
    """Say how a row weighs several goals."""
    criteria = acquisition.specification.criteria
    weights = acquisition.weights[row % len(acquisition.weights)]
    if len(criteria.goals) < 2:
        return []
    label = without_unit(criteria.goals[weights.argmax()].quantity.stated(criteria.targets).label)
    return ["it balances the goals" if np.ptp(weights) < 0.15 else f"it leans to {label}"]
