"""A tacticity, a short chain or long blocks are in the domain only of a model that learned them."""

import pytest

import polyloop

SIDES = ["C", "CC", "Cl", "c1ccccc1", "C#N", "OC"]
PLAIN = [f"*CC(*){side}" for side in SIDES]
ISOTACTIC = [f"*C[C@H](*){side}" for side in SIDES]
SYNDIOTACTIC = "*C[C@H](C)C[C@@H](C)*"


def trained(polymers, method="gp", **options):
    table = {"polymer": polymers, "y": range(len(polymers))}
    return polyloop.train(table, "y", method, n_jobs=1, **options)


def inside(model, *polymers):
    return polyloop.predict(polymers, model).y_in_domain.tolist()


def test_a_tacticity_is_learned_from_three_rows_and_else_only_for_those(tmp_path):
    trained(PLAIN + ISOTACTIC[:2]).save(tmp_path / "few")
    assert inside(tmp_path / "few", ISOTACTIC[0], ISOTACTIC[5], PLAIN[5]) == [True, False, True]
    enough = trained(PLAIN + ISOTACTIC[:3])
    assert inside(enough, ISOTACTIC[5], SYNDIOTACTIC) == [True, False]


def test_a_tacticity_is_learned_for_each_target_apart():
    table = {"polymer": PLAIN + ISOTACTIC, "y": range(12), "z": [*range(6), *[None] * 6]}
    found = polyloop.predict(ISOTACTIC[0], polyloop.train(table, ["y", "z"], "gp"))
    assert (found.y_in_domain[0], found.z_in_domain[0]) == (True, False)


def test_a_method_does_not_learn_what_it_cannot_see():
    network = trained(PLAIN + ISOTACTIC, "mpnn", epochs=1, width=8)
    assert inside(network, ISOTACTIC[0], PLAIN[0]) == [False, True]
    forest = trained([*PLAIN, "PBD", "cis-polybutadiene", "trans-polybutadiene"], "forest")
    assert inside(forest, "cis-polybutadiene", "PBD") == [False, True]
    assert inside(trained(ISOTACTIC, "forest"), ISOTACTIC[0]) == [True]


@pytest.mark.parametrize(("taught", "known"), [(5, [1, 0, 0]), (50, [1, 1, 0]), (500, [1, 1, 1])])
def test_long_blocks_are_learned_from_long_blocks(taught, known):
    model = trained([f"block {taught}: {share}% PS + PVC" for share in (20, 40, 60, 80)])
    assert inside(model, *(f"block {n}: 50% PS + PVC" for n in (8, 60, 600))) == known


def test_a_short_chain_is_learned_from_lengths():
    assert inside(trained(PLAIN), "PS~5", "PS~500") == [False, True]
    lengths = {"polymer": ["PS", "PS"], "Xn": [5, 500]}
    assert polyloop.predict(lengths, trained(PLAIN)).y_in_domain.tolist() == [False, True]
    model = trained([f"PS~{n}" for n in (3, 10, 30, 300)])
    assert inside(model, "PS~5", "PS~2") == [True, False]
    assert model.predict(["PS~5", "PS"], {"Xn": 99}) == pytest.approx(
        model.predict(["PS~5", "PS~99"])
    )
