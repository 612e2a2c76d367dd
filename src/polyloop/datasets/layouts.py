"""Lay out those public tables whose files do not give a polymer in a column of its own."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from rdkit import Chem

from polyloop.tables.table import Column, Table


def _chi(table: Table) -> Table:
    """Split each pair, which is a repeat unit and a solvent joined by "_"."""
    polymers, solvents = zip(*(pair.split("_") for pair in table["ps_pair_nonCyclic"]), strict=True)
    columns = {"polymer": polymers, "solvent": solvents, "T (°C)": table["temp"]}
    return _with_columns(table, columns | {"chi": table["chi"]})


def _stereopolymers(table: Table) -> Table:
    """List each monomer once. The file has both enantiomers, and `pm` gives their order."""
    monomers = list(map(_racemates, table["smiles_monomer"]))
    ratios = zip(table["distribution"], monomers, strict=True)
    columns: dict[str, Column] = {
        "monomers": list(map(".".join, monomers)),
        "distribution": [ratio if len(each) > 1 else "" for ratio, each in ratios],
        "mechanism": [text.removesuffix("_stereo") for text in table["mechanism"]],
        **{title: table[title] for title in ("pm", "Mn", "ref")},
        **{f"{title} (°C)": table[title] for title in ("Tg", "Tm")},
    }
    return _with_columns(table, columns)


def _racemates(smiles: str) -> list[str]:
    """List the different molecules in a SMILES, without their chirality. Cis and trans stay."""
    plain = (Chem.CanonSmiles(each.replace("@", "")) for each in smiles.split(".") if each)
    return list(dict.fromkeys(plain))


def _sorption(points: Table, polymers: Table) -> Table:
    """Keep the first point of each sample, and look up its polymer by its number."""
    titles = {"Tg (K)": "tg", "density (g/cm³)": "dens", "crystallinity": "cryst", "doi": "doi"}
    keys = list(zip(*(points[title] for title in ("polymer", *titles.values())), strict=True))
    first = {key: row for row, key in reversed(list(enumerate(keys)))}
    samples = points.take(sorted(first.values()))
    units = dict(zip(polymers["polymer"], polymers["SMILES"], strict=True))
    columns: dict[str, Column] = {"polymer": [units[number] for number in samples["polymer"]]}
    return _with_columns(samples, columns | {new: samples[old] for new, old in titles.items()})


def _with_columns(table: Table, columns: Mapping[str, Column]) -> Table:
    """Replace a table's columns. Its rows keep the numbers that they have in the file."""
    return replace(table, header=list(columns), columns=list(columns.values()), styles={})


# By the data set's name. Each function takes its table, and then those that it `needs`.
LAYOUTS: dict[str, Callable[..., Table]] = {
    "chi": _chi,
    "stereopolymers": _stereopolymers,
    "sorption": _sorption,
}
