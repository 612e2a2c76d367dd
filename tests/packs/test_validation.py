"""Holding out, and the arithmetic between a teacher's parts. All rows are made up."""

import numpy as np
import pandas as pd
import pytest
from building.chain_length import fit_physics
from building.refraction import index_of, left_out_errors, refraction
from building.teacher import reconciled
from building.validation import family_splits, source_splits, units_in

import polyloop
from polyloop.models.physics import glass_transition, melting_point


@pytest.fixture(scope="module")
def rows(family):
    """Two sources that overlap, one of which has a stereoisomer and a copolymer of the other's."""
    texts = [polyloop.Polymer(text).canonical for text in family.smiles[:120]]
    kin = [polyloop.Polymer(text).canonical for text in ("iPP", "40% PP + 60% PS")]
    sources = {"a": [*texts[:70], "*C(C)C*"], "b": [*texts[60:], *kin]}
    listed = [(name, text, "tg", 300.0) for name, each in sources.items() for text in each]
    return pd.DataFrame(listed, columns=["source", "polymer", "target", "value"])


def test_a_held_out_source_takes_its_polymers_from_the_others_in_every_form(rows):
    splits = source_splits(rows)
    assert [split.name for split in splits] == ["a", "b"]
    for split in splits:
        assert len(split.train) >= 40
        assert units_in(split.train).isdisjoint(units_in(split.test))


def test_every_value_is_tested_once_and_no_homopolymers_unit_is_trained_on(rows):
    splits = family_splits(rows)
    assert sorted(n for split in splits for n in split.test.index) == list(rows.index)
    for split in splits:
        homopolymers = split.test[~split.test.polymer.str.contains(" ")]
        assert units_in(split.train).isdisjoint(units_in(homopolymers))


def test_permeabilities_follow_the_selectivities_and_keep_their_mean():
    gases = {"perm_O2": 0.1, "perm_N2": 0.4, "perm_CO2": 1.0, "perm_CH4": -0.5}
    found = reconciled(gases | {"sel_O2_N2": 0.7, "sel_CO2_N2": 1.3, "sel_CO2_CH4": 1.4})
    above_nitrogen = [found[name] - found["perm_N2"] for name in gases]
    assert above_nitrogen == pytest.approx([0.7, 0, 1.3, -0.1])
    assert sum(found[name] for name in gases) == pytest.approx(sum(gases.values()))


def test_a_left_out_index_has_no_part_in_its_own_factor():
    true = np.array([1.4, 1.5, 1.55, 1.6])
    assert index_of(refraction(true)) == pytest.approx(true)
    errors = left_out_errors(0.9 * refraction(true), true + np.array([0, 0, 0, 0.1]))
    assert errors == pytest.approx([0, 0, 0, -0.1], abs=1e-9)


def test_the_laws_constants_are_recovered():
    mass, parts = np.array([1e3, 3e3, 1e4, 1e5]), []
    for target, law, constant in (("tg", glass_transition, 0.002), ("tm", melting_point, 0.3)):
        for limit in (300.0, 450.0):
            values = law(limit, mass, constant)
            parts.append({"polymer": str(limit), "target": target, "mn": mass, "value": values})
    found = fit_physics(pd.concat(map(pd.DataFrame, parts)))
    assert (found.tg_constant, found.tm_constant, found.spread) == (0.002, 0.3, 0)
