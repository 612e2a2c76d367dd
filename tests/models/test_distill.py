import zipfile
from random import Random

import numpy as np
import pandas as pd
import pytest

import polyloop
from polyloop import Polymer
from polyloop.features.periodic import bands
from polyloop.features.periodic.table import Periodic
from polyloop.graph.batch import PolymerBatch
from polyloop.polymer.recombine import recombine

CARD = 'terms = "ours alone"\n[properties]\ny = { label = "stiffness", unit = "K", basis = "DFT" }'


@pytest.fixture(scope="module")
def teacher(family):
    return polyloop.train(family[::2], "y", "gp")


@pytest.fixture(scope="module")
def student(teacher):
    return polyloop.distill(teacher, examples=2_000, width=64, epochs=25, batch_size=64, n_jobs=1)


def test_a_student_has_its_teachers_values_intervals_and_domain(teacher, student, family):
    unseen = family[1::2]
    theirs, ours = (polyloop.predict(unseen, each) for each in (teacher, student))
    errors = [np.sqrt(np.mean((each.y_pred - unseen.y) ** 2)) for each in (theirs, ours)]
    assert errors[1] < 1.3 * errors[0]
    assert student.scores["y"]["rmse"] > teacher.scores["y"]["rmse"]
    assert ours.y.between(ours.y_low, ours.y_high).mean() > 0.85
    assert np.corrcoef(ours.y_high - ours.y_low, theirs.y_high - theirs.y_low)[0, 1] > 0.7
    assert (ours.y_in_domain == theirs.y_in_domain).mean() > 0.85
    assert polyloop.predict("PDMS", student, reasons=True).y_reason[0] == "unseen element Si"


def test_a_student_holds_nothing_for_each_polymer(student, family, tmp_path, caplog):
    student.save(tmp_path / "m")
    assert "holds training" not in caplog.text
    assert not [name for name in zipfile.ZipFile(tmp_path / "m").namelist() if name.endswith("txt")]
    assert not any(
        len(family[::2]) in each.shape
        for each in np.load(tmp_path / "m").values()
        if hasattr(each, "shape")
    )
    assert polyloop.predict(family, tmp_path / "m").equals(polyloop.predict(family, student))


def test_the_command_takes_a_library_a_card_and_conditions(run, family, tmp_path):
    table = family[:30].assign(T=lambda rows: 300.0 + rows.index)
    polyloop.train(table, "y", "gp", feature_column="T").save("teacher")
    family.to_csv("library.csv")
    (tmp_path / "card.toml").write_text(CARD)
    options = "--library", "library.csv", "--card", "card.toml", "--examples", 200, "--epochs", 1
    assert run("distill", "teacher", "-o", "m", *options)[0] == 0
    assert "ours alone" in run("info", "m")[1]
    assert ",K,DFT," in run("predict", "PS", "-m", "m", "--condition", "T=310")[1]
    assert "--keep-structures" in run("distill", "m", "-o", "again")[2]
    (tmp_path / "card.toml").write_text(CARD.replace("terms", "turms"))
    assert "key 'turms'" in run("distill", "teacher", "-o", "m", *options)[2]


def test_children_are_valid_varied_and_made_of_their_parents_elements():
    parents = list(map(Polymer, ["PET", "PMMA", "PIM-1", "PDMS", "30% PS + 70% PVC", "*=CC=*"]))
    random = Random(0)
    found = [recombine(random.choice(parents), random.choice(parents), random) for _ in range(300)]
    children = set(filter(None, found))
    assert len(children) > 120
    assert {child.structure.kind for child in children} == {p.structure.kind for p in parents}
    elements = {e for child in children for unit in child.chain.units for e in unit.atoms[0]}
    assert elements == {0, 6, 7, 8, 14, 17}


def test_the_quick_band_edges_are_those_of_the_full_bands(made_up):
    polymers = PolymerBatch(
        map(Polymer, [*made_up.smiles, "*C=CC=CC=C*", "30% PS + 70% *c1ccc(*)s1"])
    )
    quick, full = (Periodic.of(polymers, names).values for names in (bands.EDGES, bands.NAMES[:3]))
    assert quick == pytest.approx(full)


def test_a_student_follows_its_teacher_into_solvents_that_neither_was_measured_in(family):
    polarity = {"hexane": 0, "heptane": 0, "toluene": 1, "acetone": 3, "methanol": 5, "water": 7}
    table = family[:20].merge(pd.Series(list(polarity), name="solvent"), "cross")
    table["y"] = table.solvent.map(polarity) + table.y / 200
    teacher = polyloop.train(table, "y", "gp", molecule_column="solvent")
    student = polyloop.distill(
        teacher, examples=2_000, width=64, epochs=25, batch_size=32, n_jobs=1
    )
    others = ["octane", "benzene", "chloroform", "THF", "DMF", "DMSO", "ethanol", "pyridine"]
    theirs, ours = (polyloop.predict("PE", m, solvent=others).y_pred for m in (teacher, student))
    assert (theirs - ours).abs().mean() < 0.7 * theirs.std()
    assert student.scores["y"]["also"].keys() == teacher.scores["y"]["also"].keys()
