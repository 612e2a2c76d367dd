"""Solvents, salts and plasticizers beside a polymer."""

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem import Crippen

import polyloop
from polyloop import PolymerError
from polyloop.features.cohesion import HANSEN
from polyloop.features.small_molecules import (
    DESCRIPTORS,
    SHARED,
    describe_molecules,
    shared_descriptors,
)
from polyloop.graph.batch import PolymerBatch
from polyloop.polymer.naming.compounds import find_solvent, small_molecule_names
from polyloop.polymer.naming.lab_names import NO_NAMES
from polyloop.polymer.notation.small_molecules import read_molecule

SOLVENTS = [
    *("hexane", "octane", "toluene", "benzene", "methanol", "ethanol", "1-butanol", "1-octanol"),
    *("acetone", "MEK", "THF", "EtOAc", "chloroform", "DCM", "cyclohexane", "anisole", "water"),
    "glycerol",
]
UNSEEN = ["heptane", "1-propanol", "p-xylene", "BuOAc", "ethylene glycol"]
POLARITY = {"PE": 0, "PP": 0.1, "PS": 0.5, "PVC": 1, "PMMA": 1.5, "PEO": 2.5}


def rows_of(solvents):
    """A made-up χ, which rises with the solvent's log P, the more so for a polar polymer."""
    rows = pd.MultiIndex.from_product([POLARITY, solvents], names=["polymer", "solvent"])
    rows = rows.to_frame(index=False)
    log_p = [Crippen.MolLogP(Chem.MolFromSmiles(find_solvent(s).smiles)) for s in rows.solvent]
    return rows.assign(chi=(rows.polymer.map(POLARITY) - 1) * log_p)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("solvents") / "model"
    polyloop.train(rows_of(SOLVENTS), "chi", "gp", molecule_column="solvent").save(path)
    return polyloop.load(path)


@pytest.mark.parametrize(
    "texts",
    [
        ("THF", "tetrahydrofuran", "C1CCOC1", "109-99-9", "[H]C1([H])CCCO1"),
        ("LiClO4", "lithium perchlorate", "O=Cl(=O)([O-])=O.[Li+]", "[Li]OCl(=O)(=O)=O"),
        ("DOP", "DEHP", "bis(2-ethylhexyl) phthalate"),
        ("water", "O", "[H]O[H]", "[2H]O[2H]"),
        ("PC", "propylene carbonate", "C[C@H]1COC(=O)O1"),
        ("styrene", "C=Cc1ccccc1"),
    ],
)
def test_all_names_and_spellings_give_one_molecule(texts):
    assert len({read_molecule(text, NO_NAMES) for text in texts}) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cloroform", "did you mean 'chloroform'"),
        ("THF/water", "no molecule that is known"),
        ("NBS", "no molecule that is known"),
        ("CCO.O", "is a mixture"),
        ("*CCO*", "open ends"),
        ("C(C)(C)(C)(C)C", "valences"),
        ("C" * 201, "from 1 to 200 heavy atoms"),
        ("[H][H]", "from 1 to 200 heavy atoms"),
    ],
)
def test_what_is_no_one_molecule_is_refused(text, cause):
    with pytest.raises(PolymerError, match=cause):
        read_molecule(text, NO_NAMES)


def test_every_listed_molecule_has_descriptors_of_its_own():
    smiles = np.unique([read_molecule(name, NO_NAMES) for name in small_molecule_names()])
    found = describe_molecules(smiles, DESCRIPTORS)
    assert np.isfinite(found).all()
    assert len(np.unique(found.round(9), axis=0)) > 0.98 * len(smiles)
    for row in np.flatnonzero(np.isin(smiles, ["O", "[Cl-].[Li+]", "CCO"])):
        assert describe_molecules(smiles[[row]], DESCRIPTORS)[0] == pytest.approx(found[row])


def test_an_unseen_solvent_is_predicted_from_its_structure(model):
    found = polyloop.predict(rows_of(UNSEEN), model)
    assert np.abs(found.chi_pred - found.chi).mean() < 0.2 * found.chi.std()
    assert found.chi.between(found.chi_low, found.chi_high).mean() > 0.8
    assert set(model.scores["chi"]["also"]) == {"conditions", "families", "molecules"}


def test_a_solvent_counts_in_the_domain(model):
    rows = {"polymer": ["PS"] * 6, "solvent": ["Cc1ccccc1", "heptane", "DMSO", "CCOOCC", "xy", ""]}
    found = polyloop.predict(rows, model, reasons=True)
    assert found.chi_in_domain[:4].tolist() == [True, True, False, False]
    assert found.chi_reason[2] == "solvent has the unseen element S"
    assert found.chi_reason[3].startswith("solvent has the unseen group (O bonded to C and O)")
    assert (found.chi_high - found.chi_low)[2] > 2 * (found.chi_high - found.chi_low)[0]
    assert "'xy' is no molecule" in found.error[4]
    assert found.error[5] == "for solvent, no value is given"


def test_a_solvent_unlike_all_others_is_left_to_the_process(model):
    quick = {"epochs": 3, "width": 16, "n_jobs": 1}
    auto = polyloop.train(rows_of(SOLVENTS), "chi", molecule_column="solvent", **quick)
    rows = {"polymer": ["PS", "PS"], "solvent": ["[Li+].[I-]", "heptane"]}
    apart = np.abs(auto.predict(rows) - model.predict(rows))
    assert apart[0] < 1e-6 < apart[1]


@pytest.mark.parametrize(
    ("smiles", "hansen"),
    [
        ("CCCCCC", (14.9, 0, 0)),
        ("Cc1ccccc1", (18.0, 1.4, 2.0)),
        ("CC(C)=O", (15.5, 10.4, 7.0)),
        ("CCO", (15.8, 8.8, 19.4)),
        ("CCOC(C)=O", (15.8, 5.3, 7.2)),
        ("C1CCOC1", (16.8, 5.7, 8.0)),
        ("CN(C)C=O", (17.4, 13.7, 11.3)),
        ("ClC(Cl)Cl", (17.8, 3.1, 5.7)),
        ("ClC(Cl)(Cl)Cl", (17.8, 0, 0.6)),
    ],
)
def test_solubility_parameters_are_near_hansens(smiles, hansen):
    assert describe_molecules(np.array([smiles]), HANSEN)[0] == pytest.approx(hansen, abs=4.1)


def test_a_polymers_solubility_parameters_do_not_depend_on_its_spelling():
    texts = ["*CCCCCC(=O)N*", "*C(=O)CCCCCN*", "*CCC(=O)NCCCCCC(=O)NCCC*", "PTFE", "PE", "PMMA"]
    found = shared_descriptors(PolymerBatch(map(polyloop.Polymer, texts)))
    assert found[1:3] == pytest.approx(found[[0, 0]])
    assert found[3:, SHARED.index("hildebrand")] == pytest.approx([12.7, 16.5, 19.4], abs=1.5)


def test_a_solvent_is_held_out_under_all_its_names():
    rows = rows_of(SOLVENTS[:8])
    rows.loc[(rows.solvent == "toluene") & (rows.index % 3 == 0), "solvent"] = "Cc1ccccc1"
    how = {"molecule_column": "solvent", "group_column": "solvent", "folds": 8, "n_jobs": 1}
    found = polyloop.evaluate(rows, "chi", "gp", **how).predictions
    assert found[found.solvent.isin(["toluene", "Cc1ccccc1"])].split.nunique() == 1


def test_a_plasticizer_has_an_amount_and_may_be_absent(run, tmp_path):
    strengths = {"DOP": 2.0, "DBP": 2.6, "DOA": 2.4, "ours": 1.5}
    rows = [("PVC", name, x, 82 - k * x) for name, k in strengths.items() for x in (5, 10, 20, 30)]
    table = pd.DataFrame([("PVC", "", 0, 82), *rows], columns=["polymer", "additive", "phr", "Tg"])
    table.to_csv("data.csv", index=False)
    (tmp_path / "names.csv").write_text("name,smiles\nours,CCCCCCCCCCOC(=O)c1ccccc1\n")
    given = "--molecule-column", "additive", "--feature-column", "phr", "--names", "names.csv"
    status, _, said = run("train", "data.csv", "-t", "Tg", "--method", "gp", "-o", "m", *given)
    assert status == 0
    assert "additive is not given in 1 row; such rows are taken to have none" in said
    assert polyloop.load("m").predict(table) == pytest.approx(table.Tg, abs=2)
    asked = "--condition", "additive=O=C(OCCCC)c1ccccc1C(=O)OCCCC", "--condition", "phr=15"
    assert run("predict", "PVC", "-m", "m", *asked, "-o", "out.csv")[0] == 0
    assert pd.read_csv("out.csv").Tg_pred[0] == pytest.approx(82 - 2.6 * 15, abs=2)


@pytest.mark.parametrize("estimator", ["BoostingRegressor", "LGBStackRegressor"])
def test_every_method_and_estimator_takes_molecules(estimator):
    rows, unseen = rows_of(SOLVENTS), rows_of(UNSEEN)
    fitted = getattr(polyloop, estimator)(molecule_column="solvent", n_jobs=1)
    assert fitted.fit(rows.iloc[:, :2], rows.chi).score(unseen.iloc[:, :2], unseen.chi) > 0.6


def test_such_a_model_is_explained_distilled_and_started_from(model, family):
    assert polyloop.explain("PS", model, conditions={"solvent": "THF"}).value == pytest.approx(
        model.predict("PS", {"solvent": "C1CCOC1"})[0]
    )
    student, unseen = polyloop.distill(model, examples=300, epochs=30, width=32), rows_of(UNSEEN)
    assert np.corrcoef(student.predict(unseen), unseen.chi)[0, 1] > 0.7
    assert not student.holds_structures
    assert np.isfinite(polyloop.train(family[:20], "y", "gp", from_model=model).predict("PS"))
