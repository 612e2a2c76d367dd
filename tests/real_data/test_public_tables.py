"""These run when POLYLOOP_DATA names a folder of the public tables."""

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from rdkit_reference import cell_edges, rdkit_edges

import polyloop
from polyloop import Polymer
from polyloop.datasets.catalogue import catalogue
from polyloop.datasets.resolve import open_data


def test_the_band_gap_file_trains_as_it_is(data, run):
    command = (
        "train",
        data / "polyverse/bandgap_chain.csv",
        "-t",
        "bandgap_chain",
        "--method",
        "mpnn",
        "--epochs",
        1,
    )
    assert "Left out 84 of 4,209 rows: no ends are marked (81)" in run(*command, "-o", "m")[2]
    assert "Left out 3 of 4,209" in run(*command, "--implicit-ends", "-o", "m")[2]
    saturated, conjugated = polyloop.load("m").predict(["polyethylene", "polythiophene"])
    assert saturated > conjugated + 2


@pytest.mark.parametrize(("method", "target"), [("mpnn", 0.48), ("lgb-stack", 0.48)])
def test_a_method_keeps_its_accuracy_on_a_band_gap_fold(method, target, data):
    rows = pd.read_csv(data / "folds/Egc.csv")
    rows["fold"] = rows.fold.where(rows.fold == 0)
    result = polyloop.evaluate(rows, "Egc", method, fold_column="fold")
    print(result)
    assert result.summary()["targets"]["Egc"]["rmse"] <= target


def test_the_default_beats_the_published_figure_with_intervals_that_hold(data):
    scores = polyloop.evaluate(data / "folds/Eea.csv", "Eea", fold_column="fold").scores.iloc[0]
    assert scores.r2 > 0.945
    assert 0.87 <= scores.coverage <= 0.94
    assert scores.in_domain >= 0.85
    assert scores.rmse_out_of_domain > scores.rmse_in_domain


@pytest.mark.parametrize("name", [name for name, each in catalogue().items() if each.targets])
def test_a_data_set_has_its_hash_and_its_targets(name, data):
    table, reading, targets = open_data(name, None, {})
    assert len(reading.texts(table)[0]) == len(table[targets[0]]) > 200


@pytest.mark.parametrize(
    ("name", "rows", "refused"),
    [("chi", 1_190, 0), ("sorption", 462, 0), ("stereopolymers", 676, 13)],
)
def test_a_rearranged_data_set_is_read(name, rows, refused, data):
    found = polyloop.canonicalize(name, n_jobs=1)
    assert (len(found), (found.error != "").sum()) == (rows, refused)


def test_a_rearranged_row_keeps_its_polymer_and_its_values(data):
    samples = polyloop.canonicalize("sorption", n_jobs=1)
    tg = samples["Tg (K)"].astype(float).groupby(samples.canonical).median()
    assert (tg[Polymer("PDMS").canonical], tg[Polymer("PVC").canonical]) == pytest.approx(
        (146, 355), abs=5
    )
    maleate = Polymer(r"*OCC(C)OC(=O)/C=C\C(*)=O").canonical
    assert maleate in {*polyloop.canonicalize("stereopolymers", n_jobs=1).canonical}


def test_a_data_set_is_learned_with_its_conditions(data):
    model = polyloop.train("chi", method="gp", n_jobs=1)
    table = {"polymer": ["PS", "PS"], "solvent": ["toluene", "methanol"], "T (°C)": [25, 25]}
    good, bad = polyloop.predict(table, model).chi_pred
    assert good < 0.5 < 1 < bad


@pytest.mark.parametrize(
    ("file", "rows"),
    [
        ("copolymer-tg/experimental_dataset.csv", 666),
        ("radonpy/PI1070.csv", 1_077),
        ("polyverse/Gas_permeability_solubility_diffusivity_wide.csv", 1_050),
        ("vipea/ea_ip.csv.gz", 42_966),
    ],
)
def test_every_row_is_read(file, rows, data, model):
    result = polyloop.predict(data / file, model)
    assert (len(result), set(result.error)) == (rows, {""})
    given = result.iloc[:: rows // 600, : result.columns.get_loc("Tg (K)_pred")]
    some = polyloop.canonicalize(given).assign(before=result["Tg (K)_pred"])
    assert (
        np.abs(model.predict(some.canonical) - some.before).max() <= 1e-5 * model.targets[0].scale
    )
    assert (
        polyloop.canonicalize(some.canonical.tolist()).canonical.tolist() == some.canonical.tolist()
    )


def test_real_polymers_have_rdkits_chemistry_in_any_atom_order(data):
    for text in pd.read_csv(data / "folds/Egc.csv").smiles[::4]:
        assert cell_edges(text) == rdkit_edges(text), text
        labelled = Chem.MolFromSmiles(text.replace("[*]", "[1*]", 1))
        assert Polymer(Chem.MolToRandomSmilesVect(labelled, 1, 1)[0]) == Polymer(text)
