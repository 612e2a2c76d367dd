import json
from xml.etree import ElementTree

import numpy as np
import pytest
from rdkit import Chem
from spellings_of import same_polymers

import polyloop
from polyloop import Polymer
from polyloop.explaining.neighbours import comparisons
from polyloop.explaining.unseen import marked_panels
from polyloop.models.installed import built_in_model
from polyloop.models.model_set import ModelSet
from polyloop.polymer.chemistry.splice import join_units
from polyloop.polymer.depiction.groups import DividedUnit
from polyloop.polymer.naming.polymers import listed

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
    assert twice.changes.difference.tolist() == pytest.approx(once.changes.difference)


@pytest.mark.parametrize(
    ("name", "groups"),
    [
        ("nylon 6", {"amide", "methylene"}),
        ("PET", {"ester", "benzene ring", "methylene"}),
        ("PC", {"carbonate", "benzene ring", "isopropylidene"}),
        ("PMMA", {"methylene", "quaternary carbon", "α-methyl", "methyl ester"}),
        ("PDMS", {"dimethylsilyl", "siloxane oxygen"}),
        ("*CC(*)C(=O)OCCCC", {"methylene", "methine", "ester", "butyl on the ester"}),
        ("*Oc1c(C)cc(*)cc1C", {"ether oxygen", "benzene ring", "methyl on a ring"}),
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


def test_the_alpha_methyl_is_worth_about_what_taking_it_away_costs():
    found = polyloop.explain("PMMA", "builtin", "tg")
    cost = found.value - polyloop.predict("poly(methyl acrylate)", "builtin").tg_pred[0]
    assert found.groups.set_index("group").contribution["α-methyl"] == pytest.approx(cost, abs=20)
    assert found.changes.set_index("change").difference["remove a methyl"] == pytest.approx(-cost)


@pytest.mark.parametrize("link", ["CCO", "C", "C(F)(F)", "[Si](C)(C)O"])
def test_contributions_settle_as_a_side_chain_grows(link):
    texts = (f"*CC(*)(C)C(=O)OCC{link * n}C" for n in (2, 8, 36, 72))
    largest = [polyloop.explain(t, "builtin", "tg").groups.contribution.abs().max() for t in texts]
    assert max(largest) < 250
    assert largest[-1] == pytest.approx(largest[-2], abs=25)


def test_no_named_polymer_has_a_contribution_beyond_the_training_range(family):
    model = polyloop.train(family[:60], "y", "gp")
    for entry in listed()["polymers"]:
        found = polyloop.explain(entry["names"][0], model)
        assert found.groups.contribution.abs().max() < np.ptp(family.y[:60])


@pytest.mark.parametrize(
    "text", ["*CC(*)(C)C(=O)OCCOCCOC", "PEO", "PET", "PC", "PEEK", "nylon 6", "*CC(*)C(=O)OCCCC"]
)
def test_a_polymer_is_compared_only_with_sound_ones(text):
    unsound = Chem.MolFromSmarts("[$(OO),$(O[CX4]O),$([OH]),$(O=CC=O),$(O(C=O)C=O),$([CH]=O)]")
    found = comparisons(unit := DividedUnit.of(Polymer(text).canonical))
    assert found.by_role.keys() == set(unit.roles)
    for polymer in (p for each in found.by_role.values() for p in each.polymers):
        assert not Chem.MolFromSmiles(join_units([polymer.smiles] * 3)).HasSubstructMatch(unsound)


@pytest.mark.parametrize(
    "text", ["PS~30", "50% FDCA + 35% EG + 15% isosorbide", "*CC(*)C(=O)[O-].[Na+]", "PIM-1"]
)
def test_a_small_change_is_a_polymer_with_that_prediction(text):
    found = polyloop.explain(text, "builtin", "tg")
    changes, whole = found.changes, Polymer(text)
    assert len(changes) > 1
    assert changes.value.tolist() == pytest.approx(
        polyloop.predict(changes.polymer).tg_pred, abs=0.01
    )
    assert changes.difference.tolist() == pytest.approx(changes.value - found.value)
    for changed in map(Polymer, changes.polymer):
        assert changed.degree_of_polymerization == whole.degree_of_polymerization
        assert sorted(changed.chain.fractions) == pytest.approx(sorted(whole.chain.fractions))
        assert ("Na" in changed.written) == ("Na" in text)


def test_unseen_groups_are_marked_where_they_are():
    models = ModelSet([built_in_model()])
    plain, marked = marked_panels(Polymer("50% PS + 50% *CC(*)CCC[GeH3]"), models, ["tg"])
    symbols = sorted(marked.mol.GetAtomWithIdx(atom).GetSymbol() for atom in marked.colours)
    assert (plain.colours, symbols) == ({}, ["C", "Ge"])


def test_things_draw_themselves(model, made_up):
    for text in [*made_up.smiles, "30% PS + 70% PVC", "[t]cc([e])c([d])c[g]", "*=c1ccc(=*)s1"]:
        assert len(ElementTree.fromstring(Polymer(text)._repr_svg_())) > 7
    assert "benzene ring" in polyloop.explain("PS", model)._repr_html_()
    assert "Tg (K)" in model._repr_html_()
