"""Check the built-in model on measurements from collections that it has not learned from."""

import logging

import numpy as np
import pandas as pd
from building import openpoly, sources
from building.audit import audited
from building.teacher import by_polymer
from building.validation import units_in, units_of

import polyloop
from polyloop.datasets.fetch import fetch

_MINED = {
    "tm": "Tm (K)",
    "refractive_index": "Refractive Index",
    "tensile_modulus": "Young's Modulus (MPa)",
    "tensile_strength": "Tensile Strength (MPa)",
    "elongation": "Elongation at Break (%)",
}


def mined() -> pd.DataFrame:
    """List OpenPoly's values other than Tg, from the rows whose structures pass its audit."""
    rows = pd.read_csv(fetch(polyloop.dataset("openpoly")))
    faults = [openpoly.fault(row.Name.strip(), row.PSMILES, set()) for row in rows.itertuples()]
    rows = rows[np.equal(faults, "")]
    rows = rows.assign(polymer=[polyloop.Polymer(text).canonical for text in rows.PSMILES])
    values = {name: rows[title].where(rows[title] > 0) for name, title in _MINED.items()}
    values |= {name: np.log10(values[name]) for name in sources.MECHANICAL}
    return sources.listed("openpoly", rows[["polymer"]], values)


def main() -> None:
    logging.disable(logging.WARNING)
    learned, gases = sources.measured(), sources.permeabilities()
    outside = pd.concat([mined(), gases[gases.source != "polyid"]]).assign(mn=np.nan)
    table = by_polymer(audited(outside)[0])
    found = polyloop.predict(table.index.tolist(), "builtin").set_axis(table.index)
    print("\n| Target | Polymers | MAE | Coverage | In the domain | MAE | Coverage |")
    for name in (name for name in table if f"{name}_pred" in found):
        kin = sources.SELECTIVITIES.get(name, [name])
        seen = units_in(learned[learned.target.isin(kin)])
        actual = table[name][[seen.isdisjoint(units_of(text)) for text in table.index]].dropna()
        ends = found.loc[actual.index, [f"{name}_{x}" for x in ("pred", "low", "high")]].to_numpy()
        value, low, high = (np.log10(ends) if name in sources.LOGARITHMIC else ends).T
        errors, covered = (actual - value).abs(), actual.between(low, high)
        cells = (
            f"{rows.sum()} | {errors[rows].mean():.3g} | {covered[rows].mean():.0%}"
            for rows in (actual.notna(), found[f"{name}_in_domain"][actual.index].astype(bool))
        )
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
