import json
from xml.etree import ElementTree

import numpy as np
import pytest
from spellings_of import same_polymers

import polyloop
from polyloop import Polymer
from polyloop.polymer.depiction.groups import DividedUnit

WORTH = {6: 0, 7: 30, 8: -20, 9: 10, 16: -40, 17: 50}  # of an atom of each element


def additive(text):
    elements = Polymer(text).chain.units[0].atoms[0]
    return np.mean([WORTH[element] for element in elements[elements > 0]])


@pytest.fixture(scope="module")
def exact(family):
    return polyloop.train(family.assign(y=family.smiles.map(additive)), "y", "gp")


@pytest.mark.parametrize(
    "text", ["*CC(Cl)CCS*", "*CCC(=O)NCC(*)c1ccccc1", "*CC(F)CC(*)C(=O)OC", "*CCOc1ccc(*)s1"]
)
def test_true_group_contributions_are_recovered(text, exact):
    found = polyloop.explain(text, exact)
    (unit,) = found.parts.units
    elements = [atom.GetAtomicNum() for atom in unit.mol.GetAtoms()]
    true = [sum(WORTH[elements[n]] - found.baseline for n in g.atoms) for g in unit.groups]
    true = np.array(true) / unit.mol.GetNumHeavyAtoms()
    assert found.parts.contributions == pytest.approx(true, abs=0.08 * np.abs(true).max())


def test_a_model_as_a_whole_gives_each_groups_own_value(exact, family):
    effects = (
        polyloop.explain_model(exact, over=family[:70], n_jobs=1)
        .set_index(["group", "place"])
        .effect
    )
    true = {
        ("chlorine", "side"): 50,
        ("sulfide", "backbone"): -40,
        ("nitrile", "side"): 15,
        ("benzene ring", "backbone"): 0,
        ("ester", "backbone"): -40 / 3,
    }
    assert (effects[list(true)] + exact.targets[0].mean).tolist() == pytest.approx(
        list(true.values()), abs=3
    )


def test_contributions_add_up_and_do_not_depend_on_the_spelling(model):
    others = [
        ["30% PS + 70% PVC", "70% *C(Cl)C* + 30% *C(c1ccccc1)C*"],
        ["PIM-1"],
        ["*=c1ccc(=*)s1"],
    ]
    for spellings in [*same_polymers().values(), *others]:
        first, *rest = (polyloop.explain(text, model) for text in spellings)
        assert first.value == pytest.approx(model.predict(spellings[:1])[0])
        assert first.groups.contribution.sum() == pytest.approx(first.value - first.baseline)
        for other in rest:
            assert other.groups.contribution.tolist() == pytest.approx(
                first.groups.contribution, abs=1e-3
            )


def test_a_value_for_each_unit_is_explained_for_the_unit_as_written(family):
    model = polyloop.train(family[:30], "y", "gp", per_unit=True)
    once, twice = (polyloop.explain(text, model) for text in ("*CCO*", "*CCOCCO*"))
    assert twice.groups.contribution.tolist() == pytest.approx(2 * once.groups.contribution)


@pytest.mark.parametrize(
    ("name", "groups"),
    [
        ("nylon 6", {"amide", "methylene"}),
        ("PET", {"ester", "benzene ring", "methylene"}),
        ("PC", {"carbonate", "benzene ring", "carbon with no H", "methyl"}),
        ("*CC(*)C(=O)O", {"carboxylic acid", "methylene", "methine"}),
    ],
)
def test_groups_are_whole_even_across_the_wrap_bond(name, groups):
    assert {group.name for group in DividedUnit.of(Polymer(name).canonical).groups} == groups


def test_the_command_prints_the_groups_and_saves_a_picture(run, model_path, tmp_path):
    for name, start in (("p.png", b"\x89PNG"), ("p.svg", b"<svg")):
        status, out, _ = run("explain", "PET", "-m", model_path, "-o", name)
        assert (status, (tmp_path / name).read_bytes()[:4]) == (0, start)
    assert out.splitlines()[4].startswith("benzene ring")
    assert " K from the training mean of " in out
    ElementTree.parse("p.svg")
    few = tmp_path / "few.csv"
    few.write_text("PET\nPC\nPEEK\nPBT\nPS\nPEO\nPMMA\nPVC\n")
    whole = json.loads(run("explain", "-m", model_path, "--over", few, "--json", "-j", 1)[1])
    assert whole["groups"][0]["group"] == "benzene ring"
    assert len(whole["descriptors"]) == 9
    assert "up to 300 atoms" in run("explain", f"*{'C' * 400}O*", "-m", model_path)[2]
    assert "Did you mean 'Tg (K)'" in run("explain", "PS", "-t", "Tg K", "-m", model_path)[2]


def test_things_draw_themselves(model, made_up):
    for text in [*made_up.smiles, "30% PS + 70% PVC", "[t]cc([e])c([d])c[g]", "*=c1ccc(=*)s1"]:
        assert len(ElementTree.fromstring(Polymer(text)._repr_svg_())) > 7
    assert "benzene ring" in polyloop.explain("PS", model)._repr_html_()
    assert "Tg (K)" in model._repr_html_()
