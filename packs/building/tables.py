"""The tables that the shipped models learn from: a row for each polymer, with gaps."""

import pandas as pd

import polyloop
from building.tg_audit import audited
from polyloop.datasets.fetch import fetch
from polyloop.datasets.resolve import open_input

_SIMULATED = {  # RadonPy's column, and the factor to the card's unit
    "density": ("density", 1),
    "refractive_index": ("refractive_index", 1),
    "thermal_conductivity": ("thermal_conductivity", 1),
    "bulk_modulus": ("bulk_modulus", 1e-9),
    "thermal_expansion": ("linear_expansion", 1e6),
}
_DFT = {
    "bandgap": "bandgap-chain",
    "bandgap_crystal": "bandgap-crystal",
    "electron_affinity": "electron-affinity",
    "ionization_energy": "ionization-energy",
    "atomization_energy": "atomization-energy",
}
GASES = ("He", "H2", "O2", "N2", "CO2", "CH4")


def read(name: str) -> pd.DataFrame:
    """A data set's readable rows, with their canonical forms as `polymer`."""
    rows = polyloop.canonicalize(name, n_jobs=1).drop(columns="polymer", errors="ignore")
    return rows[rows.error == ""].rename(columns={"canonical": "polymer"})


def _numbers(rows: pd.DataFrame, column: str) -> pd.Series:
    return pd.to_numeric(rows[column], errors="coerce")


def _merged(parts: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(parts).groupby("polymer").median().dropna(how="all").reset_index()


def builtin() -> pd.DataFrame:
    rows = read("copolymer-tg")
    handbook = rows[["polymer"]].assign(tg=_numbers(rows, "Tg(K)"))
    homopolymers = [text for text in handbook.polymer if " " not in text]
    mined, left_out = audited(pd.read_csv(fetch(polyloop.dataset("openpoly"))), homopolymers)
    print(f"OpenPoly adds {len(mined)} polymers. Rows left out:\n{left_out.to_string()}")
    rows = read("radonpy")
    simulated = rows[["polymer"]].copy()
    for name, (column, factor) in _SIMULATED.items():
        values, runs = _numbers(rows, column), _numbers(rows, f"{column}_count")
        simulated[name] = factor * values.where((values > 0) & (runs > 1))
    return _merged([handbook, mined, simulated])


def polyverse() -> pd.DataFrame:
    parts = []
    for target, name in _DFT.items():
        rows, (column,) = read(name), polyloop.dataset(name).targets
        parts.append(rows[["polymer"]].assign(**{target: _numbers(rows, column)}))
    rows = read("gas-transport")
    # One Barrer is 1e-10 of the table's unit.
    gases = {f"perm_{gas}": _numbers(rows, f"p_exp_{gas}") + 10 for gas in GASES}
    rows = _merged([*parts, rows[["polymer"]].assign(**gases)])
    # The two band edges of a chain lie its gap apart; where they do not, one is wrong.
    edges = ["ionization_energy", "electron_affinity"]
    is_wrong = (rows[edges[0]] - rows[edges[1]] - rows.bandgap).abs() > 1.5
    print(f"{is_wrong.sum()} pairs of band edges are over 1.5 eV off their gap, and left out.")
    rows.loc[is_wrong, edges] = None
    return rows


def unlabelled(with_romp: bool, seed: int) -> list[str]:
    """At most 1,500 of each class of SMiPoly; and ROMP polymers, whose terms are the pack's."""
    rows = open_input("smipoly", {})[0].to_frame().drop_duplicates("polym")
    rows = rows[rows.polym.str.count(r"\*") == 2].sample(frac=1, random_state=seed)
    texts = rows.groupby("polymer_class").head(1_500).polym.tolist()
    if with_romp:
        romp = pd.read_csv(fetch(polyloop.dataset("romp")))
        texts += romp.polymer.sample(1_500, random_state=seed).tolist()
    return texts
