"""Chain length, crystallization and rubbers in the built-in model.

Reference values are model-labelled, from memory.
"""

import numpy as np
import pandas as pd
import pytest

import polyloop
from polyloop.features.regularity import is_atactic, is_random_copolymer
from polyloop.graph.batch import PolymerBatch


def predict(polymers, **options):
    return polyloop.predict(polymers, "builtin", reasons=True, **options)


def test_polystyrenes_tg_falls_with_its_length_as_it_is_measured_to():
    found = predict(["PS~10", "PS~21", "PS~100", "PS~100000", "PS"])
    fall = found.tg_pred.iloc[-1] - found.tg_pred
    assert fall.tolist() == pytest.approx([80, 43, 10, 0, 0], abs=8)
    assert found.tg_in_domain.all()
    assert (found.tg_high - found.tg_low).round(1).is_monotonic_decreasing
    assert found.density_in_domain.tolist() == [False, False, True, True, True]


def test_a_short_chain_melts_lower_and_an_oligomer_is_out_of_the_domain():
    found = predict(["PEO", "PEO~45", "PEO~3", "*C*~1"])
    assert found.tm_pred[0] - found.tm_pred[1] == pytest.approx(14, abs=6)
    assert found.tm_in_domain.tolist() == [True, True, False, False]
    assert found.tg_reason[2] == found.tm_reason[2] == "it is an oligomer, under 500 g/mol"
    assert (found[["tg_low", "tm_low"]] >= 0).all(axis=None)


def test_a_length_gives_one_answer_however_it_is_asked():
    model, expected = polyloop.load("builtin"), predict("PS~20").tg_pred[0]
    assert model.predict(["PS~20"])[0, 0] == expected
    assert predict(pd.DataFrame({"polymer": ["PS"], "Xn": [20]})).tg_pred[0] == expected
    assert predict("*CC(c1ccccc1)CC(*)c1ccccc1~10").tg_pred[0] == pytest.approx(expected, abs=0.01)
    explained = polyloop.explain("PS~20", model, "tg")
    assert explained.baseline + explained.groups.contribution.sum() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("title", "cell"),
    [
        ("Mn (g/mol)", 2083),
        ("Mn [kDa]", 2.083),
        ("Mn", "2.083 kg/mol"),
        ("M_n / kg mol⁻¹", 2.083),
        ("Mn, GPC (Da)", "2000-2166"),
    ],
)
def test_a_column_of_mn_gives_the_length(title, cell):
    found = predict({"polymer": ["PS", "PS", "PS~50"], title: [cell, None, cell]})
    expected = predict(["PS~20", "PS", "PS~50"])
    assert found.tg_pred.tolist() == pytest.approx(expected.tg_pred.tolist(), abs=0.01)
    assert found.density_in_domain.tolist() == [False, True, False]


def test_an_mn_that_is_unclear_is_named(caplog):
    found = predict({"polymer": ["PS"], "Mn": [400], "Mn/Mw": [0.5]})
    assert found.tg_pred[0] == predict("PS").tg_pred[0]
    assert caplog.text.count("is not in g/mol or kg/mol") == 1
    errors = predict({"polymer": ["PS"] * 3, "Mn (Da)": ["low", "-5", "n/a"]}).error
    assert errors.str.startswith("for Mn, ").tolist() == [True, True, False]
    with pytest.raises(polyloop.TableError, match="rename all but one"):
        predict({"polymer": ["PS"], "Mn (Da)": [2000], "Mn, NMR (Da)": [2500]})


def test_the_rules_are_saved_with_the_model(tmp_path):
    polyloop.load("builtin").save(tmp_path / "copy")
    asked = ["PS~20", "PMMA", "PDMS"]
    assert polyloop.predict(asked, tmp_path / "copy", reasons=True).equals(predict(asked))


def test_tacticity_moves_the_tg_of_pmma_and_hardly_that_of_polypropylene():
    found = predict(["isotactic PMMA", "PMMA", "syndiotactic PMMA", "iPP", "PP"])
    iso, plain, syndio, regular, irregular = found.tg_pred
    assert iso + 30 < plain < syndio + 5
    assert regular == pytest.approx(irregular, abs=20)
    assert found.tg_in_domain.all()


@pytest.mark.parametrize(
    ("name", "melts"), [("iPP", 435), ("PLLA", 450), ("PCL", 333), ("nylon 6,6", 535), ("PBT", 497)]
)
def test_a_crystalline_polymer_gets_its_melting_point(name, melts):
    found = predict(name).iloc[0]
    assert found.tm_in_domain
    assert found.tm_low < melts < found.tm_high
    assert found.tm_pred == pytest.approx(melts, abs=40)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("PS", "isotactic"), ("PMMA", "isotactic"), ("50% PET + 50% PBT", "sequence is irregular")],
)
def test_tm_says_when_a_chain_is_unlikely_to_crystallize(name, cause):
    found = predict(name).iloc[0]
    assert not found.tm_in_domain
    assert found.tm_reason.startswith("it is unlikely to crystallize")
    assert cause in found.tm_reason


def test_a_rubbers_stiffness_is_out_of_the_domain():
    found = predict(["poly(butyl acrylate)", "Ultem"])
    for name in ("tensile_modulus", "tensile_strength", "elongation"):
        assert found[f"{name}_in_domain"].tolist() == [False, True]
        assert "above its Tg at room temperature" in found[f"{name}_reason"][0]


def test_above_tg_the_interval_reaches_from_a_rubber_to_a_crystalline_solid():
    found = predict(["PDMS", "PE", "POM", "Ultem"])
    handbook = [2, 1_000, 3_000]  # MPa
    assert (found.tensile_modulus_low[:3] < handbook).all()
    assert (found.tensile_modulus_high[:3] > handbook).all()
    assert found.tensile_modulus_low[3] > 500  # a glass keeps its own interval


def test_atactic_chains_are_those_with_bulky_groups_on_unmarked_centres():
    atactic = ["PP", "PS", "PMMA", "PLA", "*CC(C)O*", "*CC(C)CC(*)C", "50% PE + 50% PP"]
    others = ["PE", "iPP", "sPP", "PLLA", "PIB", "PDMS", "PC", "PVDF", "PVC", "PAN", "*CC(*)O"]
    others += ["poly(octadecyl acrylate)", "95% PE + 5% PP", "cellulose", "PIM-1"]
    found = is_atactic(PolymerBatch(map(polyloop.Polymer, atactic + others)))
    assert np.array(atactic + others)[found].tolist() == atactic


def test_only_a_random_copolymer_with_much_of_each_unit_is_irregular():
    texts = ["50% PE + 50% PTFE", "95% PE + 5% PTFE", "alternating: 50% PE + 50% PTFE", "PE"]
    texts.append("block: 50% PE + 50% PEO")
    found = is_random_copolymer(PolymerBatch(map(polyloop.Polymer, texts)))
    assert found.tolist() == [True, False, False, False, False]
