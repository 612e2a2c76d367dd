import numpy as np
import pytest

from polyloop import Polymer
from polyloop.graph.cell import build_cell

LADDERS = {
    "polyacene": [
        "[t]C=C([e])C([d])=C[g]",
        "[t]C(=C[e])C([g])=C[d]",
        "[t]C=C1C=C([e])C([d])=CC1=C[g]",
        "[t]cc([e])c([d])c[g]",
    ],
    "dioxin": [
        "[t]c1c([g])cc(O[e])c(O[d])c1",
        "[t]Oc1c(O[g])cc([e])c([d])c1",
        "[t]Oc1c([g])cc(O[d])c([e])c1",
        "[e]C1=C([d])C=C(O[t])C(O[g])=C1",
        "[t]c1c([g])cc2Oc3cc(O[d])c(O[e])cc3Oc2c1",
    ],
    "silsesquioxane": [
        "[t][Si](C)(O[e])O[Si](C)([g])O[d]",
        "[t]O[Si](C)([e])O[Si](C)([d])O[g]",
        "[t][Si]1(C)O[Si](C)([g])O[Si](C)(O[d])O[Si](C)(O[e])O1",
    ],
    "pyran": [
        "[t]C(F)C([e])C([d])O[g]",
        "[t]C(C(F)[e])C([g])O[d]",
        "[t]C(F)C1C(F)C([e])C([d])OC1O[g]",
    ],
    "pyran, turned at each unit": ["[t]C(F)C([d])C([e])O[g]", "[t]C(F)C1OC([e])C([d])C(F)C1O[g]"],
    "PIM-1": [
        "PIM-1",
        "CC1(C)CC2(CC(C)(C)c3cc([e])c([d])cc32)c2cc3Oc4c(C#N)c(O[t])c(O[g])c(C#N)c4Oc3cc21",
    ],
}


@pytest.mark.parametrize("name", LADDERS)
def test_a_ladder_does_not_depend_on_its_cut_or_multiple(name, model):
    (canonical,) = {Polymer(text).canonical for text in LADDERS[name]}
    assert Polymer(canonical).canonical == canonical
    assert np.ptp(model.predict([*LADDERS[name], canonical])) <= 1e-5 * model.targets[0].scale


def test_different_ladders_differ():
    assert len({Polymer(texts[0]) for texts in LADDERS.values()}) == len(LADDERS)


def test_the_wrap_bonds_close_real_rings():
    acene, siloxane = (
        build_cell([Polymer(LADDERS[n][0]).chain]) for n in ("polyacene", "silsesquioxane")
    )
    assert acene.aromatic.all()
    assert set(acene.ring_size) == {6}
    assert acene.in_ring.all()
    assert set(siloxane.ring_size[siloxane.element != 6]) == {8}
