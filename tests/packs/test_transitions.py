"""The teacher of Tg and Tm, on made-up values that add up by groups."""

import numpy as np
import pytest
from building.sources import marked_as
from building.teacher import inputs_of
from building.transitions import Transitions


@pytest.fixture(scope="module")
def rows(family):
    rows = family.sample(160, random_state=0)
    tg = 350 + 40 * ((rows.y - rows.y.mean()) / rows.y.std()).to_numpy()
    return rows.smiles.tolist(), tg


def fitted(texts, tg):
    tm = np.where(np.arange(len(tg)) % 4, np.nan, tg + 100 + np.arange(len(tg)) % 3)
    return Transitions.fit(inputs_of(texts).polymers, tg, tm, 0)


def test_tm_follows_tg_from_few_values_and_a_stranger_is_less_certain(rows):
    texts, tg = rows
    asked = inputs_of([*texts[120:], "*O[Si](*)(C)c1ccccc1"]).polymers
    values, terms = fitted(texts[:120], tg[:120]).answers(asked)
    assert np.abs(values["tg"][:-1] - tg[120:]).mean() < 8
    assert np.abs(values["tm"][:-1] - tg[120:] - 101).mean() < 9
    assert terms["tg"][-1, 0] > 3 * np.median(terms["tg"][:, 0])


def test_tacticity_is_learned(rows):
    texts, tg = rows
    units = [f"*CC(*)(C)C(=O)O{'C' * n}" for n in range(1, 7)]
    isotactic = [marked_as(unit, "isotactic") for unit in units]
    model = fitted([*texts, *units, *isotactic[1:]], np.r_[tg, [380] * 6, [320] * 5])
    plain, regular = model.answers(inputs_of([units[0], isotactic[0]]).polymers)[0]["tg"]
    assert 40 < plain - regular < 90
