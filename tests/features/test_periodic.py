import numpy as np
import pytest
from spellings_of import same_polymers

import polyloop
from polyloop import Polymer
from polyloop.features.periodic.table import COUNTS, Periodic, column_names
from polyloop.graph.batch import PolymerBatch
from polyloop.polymer.tacticity import sides

ISOTACTIC, SYNDIOTACTIC = "*C[C@H](C)*", "*C[C@H](C)C[C@@H](C)*"


def features(*texts):
    found = Periodic.of(PolymerBatch(map(Polymer, texts)), column_names())
    counts = [found.mixed(name).amounts.toarray() for name in COUNTS]
    return np.hstack([found.values, *counts])


def column(name, *texts):
    return features(*texts)[:, column_names().index(name)]


def differ(first, second):
    return np.ptp(features(first, second), axis=0).max() > 1e-3


@pytest.mark.parametrize(("name", "spellings"), same_polymers().items())
def test_spelling_changes_no_feature(name, spellings):
    assert np.ptp(features(*spellings), axis=0).max() < 1e-9


@pytest.mark.parametrize(
    "spellings",
    [
        ("*c1ccc(*)s1", "*c1ccc(s1)c1ccc(s1)c1ccc(*)s1"),
        ("*C=C*", "*C=CC=CC=C*", "*=CC=*"),
        ("*C(=O)c1ccc(cc1)N*", "*Nc1ccc(cc1)C(=O)Nc1ccc(cc1)C(*)=O"),
        ("*C/C=C(C)\\C*", "*C/C=C(C)\\CC/C=C(C)\\C*"),
        ("*C*", "30% *CC* + 70% *CCCC*", "block: 30% *CC* + 70% *CCC*"),
        ("PIM-1", Polymer("PIM-1").canonical),
        (ISOTACTIC, "*C[C@@H](C)*", "*[C@H](C)C*", "*C[C@H](C)C[C@H](C)*", "C[C@H](*)C*"),
        (SYNDIOTACTIC, "*[C@H](C)C[C@@H](C)C*", Polymer(SYNDIOTACTIC).canonical),
    ],
)
def test_nor_does_a_multiple_a_mirror_or_a_mixture_with_itself(spellings):
    assert np.ptp(features(*spellings), axis=0).max() < 1e-9


def test_long_range_order_tells_nylons_apart():
    def nylon(diamine, diacid):
        return f"*N{'C' * diamine}NC(=O){'C' * (diacid - 2)}C(*)=O"

    assert differ(nylon(6, 10), "*NCCCCCCCC(*)=O")
    assert differ(nylon(12, 12), "*NCCCCCCCCCCCC(*)=O")
    assert differ(nylon(6, 10), nylon(10, 6))


def test_tacticity_is_seen():
    texts = ISOTACTIC, SYNDIOTACTIC, "*CC(*)C", "*C[C@H](C)C[C@H](C)C[C@@H](C)C[C@@H](C)*"
    assert column("meso", *texts) == pytest.approx([1 / 3, 0, 0, 1 / 6])
    assert column("racemo", *texts) == pytest.approx([0, 1 / 3, 0, 1 / 6])
    assert column("heterotactic", *texts) == pytest.approx([0, 0, 0, 1 / 3])
    assert sides("*C[C@](C)(C)*") == ()
    assert sides("*C[C@]([2H])(C)*") == sides("*C[C@@](C)([2H])*") != ()


def test_polyacetylene_has_the_bands_of_the_alternating_chain():
    """E(k) = ±|a + b exp(ik)|, for hoppings a and b."""
    assert column("gap", "*C=C*") == pytest.approx(2 * (1.1 - 1))
    assert column("valence_width", "*C=C*") == pytest.approx((1.1 + 1) - (1.1 - 1))


def test_an_isolated_ring_has_benzenes_levels_and_conjugation_narrows_the_gap():
    styrene, phenylene, vinylene = column("gap", "PS", "*c1ccc(*)cc1", "*C=Cc1ccc(*)cc1")
    assert styrene == pytest.approx(2, abs=0.05)
    assert phenylene == pytest.approx(2 * (2**0.5 - 1))
    assert vinylene < phenylene
    assert column("valence_width", "PS") == pytest.approx(0)


def test_a_random_copolymer_is_the_expectation_over_its_dyads():
    pure, other, alternating = "*CC(*)Cl", "*CC(*)F", "*CC(Cl)CC(*)F"
    found = features(f"30% {pure} + 70% {other}", pure, other, alternating)
    assert found[0] == pytest.approx([0.3**2, 0.7**2, 2 * 0.3 * 0.7] @ found[1:])
    assert differ(f"50% {pure} + 50% {other}", f"block: 50% {pure} + 50% {other}")


def test_amounts_are_for_one_heavy_atom():
    assert column("mass", "PE", "PVC") == pytest.approx([14.027, 62.499 / 3], abs=0.01)
    assert column("backbone", "PS", "50% PS + 50% PE") == pytest.approx([2 / 8, 4 / 10])


@pytest.mark.parametrize("name", ["counts", "intensive", "bands"])
def test_the_transformer_and_the_table_agree_and_are_finite(name):
    texts = ["PET", "PIM-1", "30% PS + 70% PAN", "*CC(*)C(=O)[O-].[Na+]", "*[Sn](C)(C)*", "*C#C*"]
    frame = polyloop.PeriodicFeatures(name).set_output(transform="pandas").fit_transform(texts)
    assert np.isfinite(frame.to_numpy()).all()
    assert frame.equals(polyloop.featurize(texts, features=name).iloc[:, 1:-1])
    assert len(frame.drop_duplicates()) == len(texts)
