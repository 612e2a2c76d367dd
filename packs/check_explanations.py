"""Compare the built-in model's largest contributions with the ranges of its training values.

The polymers are those that are known by name, and methacrylates with growing side chains.
"""

import logging

import numpy as np
from build import values_of
from building.teacher import by_polymer

import polyloop
from polyloop.polymer.naming.polymers import listed

SERIES = [
    f"*CC(*)(C)C(=O)OCC{link * count}C"
    for link in ("CCO", "C", "C(F)(F)", "[Si](C)(C)O")
    for count in (1, 4, 16, 72)
]


def main() -> None:
    logging.disable(logging.WARNING)
    values, model = by_polymer(values_of("builtin")[0]), polyloop.load("builtin")
    polymers = [*(entry["names"][0] for entry in listed()["polymers"]), *SERIES]
    for target in (each for each in model.targets if each.name in values):
        span = np.ptp(values[target.name].dropna())  # which are on the scale that it is learned on
        found = {text: polyloop.explain(text, model, target.name).rows()[0] for text in polymers}
        text, row = max(found.items(), key=lambda item: abs(item[1]["contribution"]))
        share = abs(row["contribution"]) / span
        print(
            f"{target.name}: {share:.0%} of the range {span:.3g}, by {row['group']} in {text[:50]}"
        )


if __name__ == "__main__":
    main()
