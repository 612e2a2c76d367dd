from itertools import combinations

import numpy as np
import pandas as pd

import polyloop
from polyloop.data.folds import _monomer_folds
from polyloop.graph.batch import PolymerBatch

SIDES = {"C": 260, "Cl": 350, "F": 310, "O": 360, "C#N": 380, "c1ccccc1": 373, "C(=O)OC": 280}
PAIRS = list(combinations(SIDES, 2))
COPOLYMERS = [f"40% *CC(*){a} + 60% *C({b})C*" for a, b in PAIRS]


def test_a_monomer_is_held_out_with_all_its_partners_however_it_is_spelt():
    folds = _monomer_folds(PolymerBatch(map(polyloop.Polymer, COPOLYMERS)), 10, 0)
    expected = [[side in pair for pair in PAIRS] for side in SIDES]
    assert sorted(fold.held.tolist() for fold in folds) == sorted(expected)


def test_a_monomer_of_most_rows_is_never_held_out():
    with_propylene = PolymerBatch(map(polyloop.Polymer, COPOLYMERS[:6]))
    assert [fold.held.sum() for fold in _monomer_folds(with_propylene, 10, 0)] == [1] * 6


def test_the_error_for_a_new_monomer_is_stated_beside_that_for_a_new_pair(family):
    values = [np.dot((0.4, 0.6), [SIDES[side] for side in pair]) for pair in PAIRS]
    model = polyloop.train(pd.DataFrame({"polymer": COPOLYMERS, "Tg": values}), "Tg", "gp")
    scores = model.scores["Tg"]
    assert scores["also"]["monomers"]["rmse"] > 2 * scores["rmse"]
    assert "monomers" not in polyloop.train(family[:30], "y", "gp").scores["y"]["also"]
