"""Polymerization and names against public tables. These run when POLYLOOP_DATA is set."""

import ast
from collections import Counter

import pandas as pd
import pytest
from rdkit import Chem

import polyloop
from polyloop import Polymer, PolymerError
from polyloop.polymer.naming import lookup, monomer_names
from polyloop.polymer.sequence import without_stereo

ORTHO_DIACID, DIENE, ENOL = map(Chem.MolFromSmarts, ("[OH]C(=O)ccC(=O)[OH]", "C=CC=C", "C=C[OH]"))


def is_in(oligomer, unit):
    """Whether the oligomer has the unit, with nothing more on any of its atoms."""
    how = Chem.AdjustQueryParameters.NoAdjustments()
    how.makeDummiesQueries = how.adjustDegree = True
    how.adjustDegreeFlags = Chem.ADJUST_IGNOREDUMMIES
    query = Chem.AdjustQueryProperties(Chem.MolFromSmiles(without_stereo(unit)), how)
    return oligomer.HasSubstructMatch(query)


def test_polyid_is_polymerized_into_the_units_of_its_own_oligomers(data):
    (path,) = (data / "polyid").glob("*.csv")
    rows, outcomes = polyloop.canonicalize(path).query("error == ''"), Counter()
    assert len(rows) >= 0.97 * 1_507
    for row in rows.itertuples():
        oligomer, monomers = map(Chem.MolFromSmiles, (row.smiles_polymer, row.smiles_monomer))
        units = Polymer(row.repeat_units).structure.unit_texts
        missing = [unit for unit in units if not is_in(oligomer, unit)]
        if not missing:
            outcomes["found"] += 1
        elif row.mechanism == "amide" and monomers.HasSubstructMatch(ORTHO_DIACID):
            outcomes["the oligomer has only some isomers of an amic acid"] += 1
        elif row.mechanism == "vinyl" and monomers.HasSubstructMatch(DIENE):
            outcomes["the oligomer has a diene's 1,2-addition"] += 1
        elif monomers.HasSubstructMatch(ENOL):
            outcomes["the oligomer has esters of an enol"] += 1
        else:
            shares = ast.literal_eval(row.distribution)
            assert (len(missing), min(shares) < 0.1 * sum(shares)) == (1, True), row.monomers
            outcomes["the oligomer is too short to have a rare comonomer"] += 1
    print(len(rows), outcomes)
    assert outcomes["found"] >= 0.97 * 1_507


@pytest.mark.parametrize("has_extra", [True, False])
def test_named_polymers_resolve_to_the_units_of_their_table(data, has_extra, monkeypatch):
    monomer_names.monomer_named.cache_clear()
    monkeypatch.setattr(monomer_names, "look_up", lookup.look_up if has_extra else lambda _: None)
    rows, resolved, differing = pd.read_csv(data / "tg-named/tg_calibration.csv"), 0, []
    for name, smiles in zip(rows["name"], rows["smiles"], strict=True):
        try:
            unit = without_stereo(Polymer(name).canonical)
        except PolymerError:
            continue
        resolved += 1
        differing += [name] * (Polymer(unit) != Polymer(without_stereo(smiles)))
    monomer_names.monomer_named.cache_clear()
    print(resolved, differing)
    assert resolved >= 0.8 * len(rows)
    # The table is wrong for three: two lack a carbon, and a dipropyl ester is drawn as dihexyl.
    assert len(differing) == 3
    assert all("itaconate" in name or "butyrolactone" in name for name in differing)
