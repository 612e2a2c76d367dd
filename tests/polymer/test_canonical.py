import numpy as np
import pytest
from hypothesis import given, settings
from spellings_of import respellings, same_polymers

from polyloop import Polymer

SAME = same_polymers()


@pytest.mark.parametrize("name", SAME)
def test_spellings_of_one_polymer_agree(name, model):
    (canonical,) = {Polymer(spelling).canonical for spelling in SAME[name]}
    assert Polymer(canonical).canonical == canonical
    assert np.ptp(model.predict([*SAME[name], canonical])) <= 1e-5 * model.targets[0].scale
    assert np.ptp(model.featurize([*SAME[name], canonical]), axis=0).max() < 1e-5


def test_different_polymers_differ():
    assert len({Polymer(spellings[0]) for spellings in SAME.values()}) == len(SAME)


@pytest.mark.parametrize(
    "names",
    [
        ["poly(ethylene oxide)", "poly(vinyl alcohol)", "polyacetaldehyde"],
        ["cis-polybutadiene", "trans-polybutadiene", "polybutadiene of unstated geometry"],
    ],
)
def test_look_alikes_get_different_features(names, model):
    features = model.featurize([SAME[name][0] for name in names])
    assert np.abs(features - np.roll(features, 1, axis=0)).max(axis=1).min() > 1e-3


def test_mirror_images_get_one_prediction(model):
    assert np.ptp(model.predict(["PLLA", "PDLA"])) == 0


@settings(max_examples=400)
@given(respellings())
def test_random_respellings_agree(model, pair):
    plain, other = map(Polymer, pair)
    assert plain.canonical == other.canonical == Polymer(plain.canonical).canonical
    predicted = [model.predict([text])[0] for text in (*pair, plain.canonical)]
    assert np.ptp(predicted) <= 1e-5 * model.targets[0].scale


@pytest.mark.parametrize(
    ("spelling", "same"),
    [
        (r"*=C/CC/C=*", r"*C/C=C/C*"),
        (r"*=C\CC/C=*", r"*C/C=C\C*"),
        (r"*C=C\CC/*", r"*C/C=C\C*"),
        ("*=C1C=CC(=C2C=CC(=*)S2)S1", "*=c1ccc(=*)s1"),
        ("*[C@H](C)[C@H](C)*", "*[C@@H](C)*"),
        ("*CC(*)N(=O)=O", "*CC(*)[N+]([O-])=O"),
        ("*[CH2:3][CH:4](*)C", "*CC(*)C"),
        (r"*C=C/C=C/*", r"*/C=C/C=C*"),
    ],
)
def test_unusual_spellings(spelling, same, model):
    assert Polymer(spelling) == Polymer(same)
    assert np.ptp(model.predict([spelling, same])) <= 1e-5 * model.targets[0].scale


def test_a_divalent_ion_keeps_two_units():
    calcium = "*CC(C(=O)[O-])CC(*)C(=O)[O-].[Ca+2]"
    assert Polymer(calcium).canonical.count("[O-]") == 2


def test_a_radical_stays_a_radical():
    assert "[O]" in Polymer("*CC(*)C(=O)OC1CC(C)(C)N([O])C(C)(C)C1").canonical


def test_a_spelling_is_kept():
    assert Polymer(" *CCCC* ").written == "*CCCC*"
