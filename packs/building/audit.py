"""The rules by which values are left out before a shipped model learns them.

Each rule marks rows of a table from `building.sources`. None looks at a model's predictions.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from building.sources import SELECTIVITIES
from polyloop import Polymer
from polyloop.features.periodic.table import Periodic
from polyloop.features.statements import SHORT_CHAIN
from polyloop.graph.batch import PolymerBatch

_PACKING = 0.52, 0.80  # of the volume that the atoms fill; PTMSP has 0.56 and PTFE 0.77
_TG_OVER_TM = 0.4, 0.95
_STRENGTH_OVER_MODULUS = 0.002, 0.5
_SELECTIVITY = {"sel_CO2_CH4": (1.2, 200), "sel_CO2_N2": (2, 120), "sel_O2_N2": (1.2, 20)}
_AGREEMENT = {"tg": 30, "tm": 30, "density": 0.08}  # K, or g/cm³; for a permeability, a decade / 2
_AVOGADRO = 0.6022  # for a volume in Å³


def _column(rows: pd.DataFrame, name: str) -> pd.Series:
    """Compute one of the periodic features for each row."""
    texts = rows.polymer.unique()
    found = PolymerBatch(map(Polymer, texts)).features(Periodic.of, (name,)).values[:, 0]
    return rows.polymer.map(dict(zip(texts, found, strict=True)))


def _beside(rows: pd.DataFrame, target: str) -> pd.Series:
    """Give each row the value of another `target` that its source has for its polymer."""
    own = rows.value.where(rows.target == target)
    return own.groupby([rows.source, rows.polymer]).transform("median")


def _outside(values: pd.Series, limits: tuple[float, float]) -> pd.Series:
    return (values < limits[0]) | (values > limits[1])


def _short_chain(rows: pd.DataFrame) -> pd.Series:
    return rows.mn < SHORT_CHAIN


def _placeholder(rows: pd.DataFrame) -> pd.Series:
    return (rows.source == "sorption") & (rows.target == "density") & (rows.value == 1)


def _impossible_packing(rows: pd.DataFrame) -> pd.Series:
    rows = rows[rows.target == "density"]
    return _outside(_AVOGADRO * rows.value / _column(rows, "mass_density"), _PACKING)


def _melts_at_its_tg(rows: pd.DataFrame) -> pd.Series:
    return (rows.target == "tm") & _outside(_beside(rows, "tg") / rows.value, _TG_OVER_TM)


def _impossible_strength(rows: pd.DataFrame) -> pd.Series:
    ratio = 10 ** (rows.value[rows.target == "tensile_strength"] - _beside(rows, "tensile_modulus"))
    return _outside(ratio, _STRENGTH_OVER_MODULUS)


def _impossible_selectivity(rows: pd.DataFrame) -> pd.Series:
    wrong = [
        _outside(10 ** (_beside(rows, fast) - _beside(rows, slow)), _SELECTIVITY[name])
        for name, (fast, slow) in SELECTIVITIES.items()
    ]
    return rows.target.str.startswith("perm_") & np.any(wrong, axis=0)


def _impossible_gap(rows: pd.DataFrame) -> pd.Series:
    """Mark a semiconductor's gap in a chain whose π system gives others an insulator's.

    Hückel theory misses the low gap of a thiocarbonyl, which is real.
    """
    rows = rows[rows.target == "bandgap"]
    alike = pd.qcut(_column(rows, "edge_gap"), 30, labels=False, duplicates="drop")
    usual = rows.value.groupby(alike).transform("median")
    is_thione = rows.polymer.str.contains(r"=S(?!\()")
    return (rows.value < 3.6) & (rows.value < usual - 1.8) & ~is_thione


def _edges_miss_the_gap(rows: pd.DataFrame) -> pd.Series:
    edges = "ionization_energy", "electron_affinity"
    miss = _beside(rows, edges[0]) - _beside(rows, edges[1]) - _beside(rows, "bandgap")
    return rows.target.isin(edges) & (miss.abs() > 1.5)


def _sources_disagree(rows: pd.DataFrame) -> pd.Series:
    """Mark what is far from the median of a polymer's sources. Of two, that is both or neither."""
    usual = rows.groupby(["target", "polymer"]).value.transform("median")
    return (rows.value - usual).abs() > rows.target.map(_AGREEMENT).fillna(0.5)


# By the beginning of a target's name that a table must have for the rule to apply.
_RULES: list[tuple[str, str, Callable[[pd.DataFrame], pd.Series]]] = [
    ("tg", "the chain is short", _short_chain),
    ("density", "a density of exactly 1 stands for none", _placeholder),
    ("density", "the atoms cannot pack so", _impossible_packing),
    ("tm", "Tm does not fit Tg", _melts_at_its_tg),
    ("tensile", "the strength does not fit the modulus", _impossible_strength),
    ("perm", "a selectivity is impossible", _impossible_selectivity),
    ("bandgap", "an insulator has a semiconductor's gap", _impossible_gap),
    ("bandgap", "the band edges miss the gap", _edges_miss_the_gap),
]


def audited(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """Return each source's median for each polymer, and how many rows each rule took out.

    The result also has the selectivities, where a source gives both gases.
    """
    rows, counts = rows.reset_index(drop=True), {}
    for needed, cause, rule in _RULES:
        if rows.target.str.startswith(needed).any():
            is_wrong = rule(rows).reindex(rows.index, fill_value=False)
            rows, counts[cause] = rows[~is_wrong], is_wrong.sum()
    rows = rows.groupby(["source", "polymer", "target"], as_index=False).value.median()
    is_wrong = _sources_disagree(rows)
    rows, counts["the sources disagree"] = rows[~is_wrong], is_wrong.sum()
    ratios = [
        rows.assign(target=name, value=rows.value - _beside(rows, slow))[rows.target == fast]
        for name, (fast, slow) in SELECTIVITIES.items()
    ]
    return pd.concat([rows, *ratios], ignore_index=True).dropna(), pd.Series(counts)
