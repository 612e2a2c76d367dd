"""The public tables that the shipped models learn from, with a row for each value.

Every function returns the columns `source`, `polymer` (a canonical form), `target` and `value`. A
value is on the scale that it is learned on: K for a temperature, and log10 for a permeability and
for each of `LOGARITHMIC`.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
from rdkit import Chem

import polyloop
from building.openpoly import audited
from polyloop import Polymer, PolymerError
from polyloop.datasets.fetch import fetch
from polyloop.datasets.resolve import open_input
from polyloop.polymer.sequence import without_stereo
from polyloop.polymer.tacticity import with_tacticity

MECHANICAL = ("tensile_modulus", "tensile_strength", "elongation")
GASES = ("He", "H2", "O2", "N2", "CO2", "CH4")
SELECTIVITIES = {
    f"sel_{fast}_{slow}": (f"perm_{fast}", f"perm_{slow}")
    for fast, slow in (("CO2", "CH4"), ("CO2", "N2"), ("O2", "N2"))
}
LOGARITHMIC = (*MECHANICAL, *SELECTIVITIES)
REGULAR = 0.85  # the least share of meso or of racemo dyads in a stereoregular chain

_CELSIUS = 273.15
_IMIDIC_ACID = Chem.MolFromSmarts("[OX2H][CX3]=[NX2]")
_SIMULATED = {  # RadonPy's column, and the factor to the card's unit
    "simulated_density": ("density", 1),
    "simulated_index": ("refractive_index", 1),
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
# At 589 nm: the medians of the entries in M. Polyanskiy's refractiveindex.info (CC0).
_REFRACTIVE_INDICES = {
    "PMMA": 1.491,
    "PS": 1.590,
    "PC": 1.587,
    "PET": 1.569,
    "PVC": 1.542,
    "poly(vinyl alcohol)": 1.481,
    "PLA": 1.459,
    "PDMS": 1.409,
    "poly(N-vinylpyrrolidone)": 1.527,
    "PNIPAM": 1.503,
    "cellulose": 1.470,
    "Ultem": 1.626,
}


def read(name: str) -> pd.DataFrame:
    """Return a data set's readable rows, with their canonical forms as `polymer`."""
    rows = polyloop.canonicalize(name, n_jobs=1).drop(columns="polymer", errors="ignore")
    return rows[rows.error == ""].rename(columns={"canonical": "polymer"})


def _numbers(rows: pd.DataFrame, column: str) -> pd.Series:
    return pd.to_numeric(rows[column], errors="coerce")


def listed(source: str, rows: pd.DataFrame, values: Mapping[str, pd.Series]) -> pd.DataFrame:
    """Make a row for each of the `values`, which are columns that go with `rows`."""
    parts = [rows.assign(source=source, target=name, value=each) for name, each in values.items()]
    return pd.concat(parts, ignore_index=True).dropna(subset="value")


def _table(name: str, **columns: tuple[str, float]) -> pd.DataFrame:
    """List a data set whose `columns`, by target, need only a number added to them."""
    rows = read(name)
    values = {target: _numbers(rows, title) + shift for target, (title, shift) in columns.items()}
    return listed(name, rows[["polymer"]], values)


def polyid() -> pd.DataFrame:
    """List the thermal, mechanical and barrier properties and the densities of PolyID."""
    found = _table(
        "polyid",
        tg=("Glass_Transition", _CELSIUS),
        tm=("Melt_Temp", _CELSIUS),
        density=("Density", 0),
        tensile_modulus=("YoungMod", 0),
        tensile_strength=("Tensile_Strength", 0),
        elongation=("log10_ElongBreak", 0),
        **{f"perm_{gas}": (f"log10_Permeability_{gas}", 0) for gas in GASES[1:]},
    )
    found["polymer"] = found.polymer.map(cache(with_amides))
    in_mpa = found.target.isin(MECHANICAL[:2])
    found.loc[in_mpa, "value"] = np.log10(found.value[in_mpa])
    return found


def with_amides(polymer: str) -> str:
    """Redraw a homopolymer's imidic acids as the amides that they are. PolyID has C(O)=N."""
    if " " in polymer or not (mol := Chem.MolFromSmiles(polymer)).HasSubstructMatch(_IMIDIC_ACID):
        return polymer
    while match := mol.GetSubstructMatch(_IMIDIC_ACID):
        oxygen, carbon, nitrogen = match
        mol.GetBondBetweenAtoms(carbon, oxygen).SetBondType(Chem.BondType.DOUBLE)
        mol.GetBondBetweenAtoms(carbon, nitrogen).SetBondType(Chem.BondType.SINGLE)
        Chem.SanitizeMol(mol)
    return Polymer(Chem.MolToSmiles(mol)).canonical


def stereopolymers() -> pd.DataFrame:
    """List Tg and Tm with a further column, `mn`. A regular chain gets its tacticity marked.

    A melting point is kept only for a regular homopolymer, as a few faults in the sequence lower
    it by tens of kelvins.
    """
    rows = read("stereopolymers")
    meso = _numbers(rows, "pm")
    kinds = np.select([meso >= REGULAR, meso <= 1 - REGULAR], ["isotactic", "syndiotactic"], "")
    marked = pd.Series(map(marked_as, rows.polymer, kinds, strict=True), rows.index)
    tg, tm = (_numbers(rows, f"{title} (°C)") + _CELSIUS for title in ("Tg", "Tm"))
    tm = tm.where((kinds != "") & ~marked.str.contains(" "))
    samples = pd.DataFrame({"polymer": marked, "mn": _numbers(rows, "Mn")})
    return listed("stereopolymers", samples, {"tg": tg, "tm": tm})


def marked_as(polymer: str, tacticity: str) -> str:
    """Give a homopolymer with one stereocentre in its backbone a `tacticity`. Leave any other."""
    with suppress(PolymerError):
        if tacticity:
            return Polymer(with_tacticity(Polymer(polymer).smiles, tacticity)).canonical
    return polymer


def named() -> pd.DataFrame:
    """List the Tg of the named polymers, apart from those drawn as another than their name."""
    rows = read("tg-named")
    rows = rows[list(map(_fits_its_name, rows.name, rows.polymer, strict=True))]
    return listed("tg-named", rows[["polymer"]], {"tg": _numbers(rows, "tg_exp")})


def _fits_its_name(name: str, polymer: str) -> bool:
    with suppress(PolymerError):
        return Polymer(without_stereo(Polymer(name).smiles)) == Polymer(without_stereo(polymer))
    return True


def measured() -> pd.DataFrame:
    """List the measurements of all openly licensed tables."""
    indices = pd.DataFrame({"polymer": [Polymer(name).canonical for name in _REFRACTIVE_INDICES]})
    values = {"refractive_index": pd.Series(_REFRACTIVE_INDICES.values())}
    found = pd.concat(
        [
            polyid(),
            stereopolymers(),
            named(),
            _table("copolymer-tg", tg=("Tg(K)", 0)),
            _table("tg-journals", tg=("Tg", _CELSIUS)),
            _table("sorption", tg=("Tg (K)", 0), density=("density (g/cm³)", 0)),
            listed("refractiveindex.info", indices, values),
        ]
    )
    better = [text for text in found.polymer[found.target == "tg"].unique() if " " not in text]
    mined, left_out = audited(pd.read_csv(fetch(polyloop.dataset("openpoly"))), better)
    print(f"OpenPoly adds {len(mined)} polymers. Rows left out:\n{left_out.to_string()}")
    mined = listed("openpoly", mined[["polymer"]], {"tg": mined.tg})
    return pd.concat([found, mined], ignore_index=True)


def simulated() -> pd.DataFrame:
    """List RadonPy's values that are positive, and the mean of two runs or more."""
    rows, values = read("radonpy"), {}
    for name, (column, factor) in _SIMULATED.items():
        mean, runs = _numbers(rows, column), _numbers(rows, f"{column}_count")
        values[name] = factor * mean.where((mean > 0) & (runs > 1))
    return listed("radonpy", rows[["polymer"]], values)


def electronic() -> pd.DataFrame:
    """List the DFT results of polyVERSE."""
    columns = {name: next(iter(polyloop.dataset(name).targets)) for name in _DFT.values()}
    parts = [_table(name, **{target: (columns[name], 0)}) for target, name in _DFT.items()]
    return pd.concat(parts, ignore_index=True).assign(source="polyverse")


def permeabilities() -> pd.DataFrame:
    """List those of polyVERSE, in whose unit a Barrer is 1e-10, and those of PolyID."""
    own = _table("gas-transport", **{f"perm_{gas}": (f"p_exp_{gas}", 10) for gas in GASES})
    return pd.concat([own, (more := polyid())[more.target.str.startswith("perm_")]])


def unlabelled(with_romp: bool, seed: int) -> list[str]:
    """List at most 1,500 of each class of SMiPoly; and ROMP polymers, which are the pack's."""
    rows = open_input("smipoly", {})[0].to_frame().drop_duplicates("polym")
    rows = rows[rows.polym.str.count(r"\*") == 2].sample(frac=1, random_state=seed)
    texts: list[str] = rows.groupby("polymer_class").head(1_500).polym.tolist()
    if with_romp:
        romp = pd.read_csv(fetch(polyloop.dataset("romp")))
        texts += romp.polymer.sample(1_500, random_state=seed).tolist()
    return texts
