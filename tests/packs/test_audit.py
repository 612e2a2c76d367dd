"""The rules by which public tables are cleaned for the shipped models. All rows are made up."""

import numpy as np
import pandas as pd
import pytest
from building import openpoly
from building.audit import audited
from building.sources import marked_as, with_amides

import polyloop

PS, PVC = "*C(C*)c1ccccc1", "*C(Cl)C*"


def kept(*rows, **columns):
    """The values that pass, by source and target. A row is (source, polymer, target, value)."""
    table = pd.DataFrame(rows, columns=["source", "polymer", "target", "value"])
    found = audited(table.assign(**{"mn": np.nan} | columns))[0]
    return found.set_index(["source", "target"]).value.to_dict()


def test_of_three_sources_the_odd_one_goes_and_of_two_both_do():
    rows = [("a", PS, "tg", 373), ("b", PS, "tg", 378), ("c", PS, "tg", 273)]
    assert kept(*rows) == {("a", "tg"): 373, ("b", "tg"): 378}
    assert kept(rows[0], rows[2]) == {}


def test_a_source_counts_once_and_without_its_short_chains():
    rows = [("a", PS, "tg", value) for value in (250, 260, 270, 371, 375)]
    assert kept(*rows, mn=[600, 700, 800, 2e5, np.nan]) == {("a", "tg"): 373}


def test_a_density_must_suit_the_atoms_and_be_no_placeholder():
    rows = [("a", PVC, "density", 1.39), ("b", PVC, "density", 0.9), ("sorption", PS, "density", 1)]
    assert kept(*rows) == {("a", "density"): 1.39}


def test_a_melting_point_must_lie_above_tg():
    rows = [
        ("a", PS, "tg", 373),
        ("a", PS, "tm", 513),
        ("b", PVC, "tg", 354),
        ("b", PVC, "tm", 360),
    ]
    assert set(kept(*rows)) == {("a", "tg"), ("a", "tm"), ("b", "tg")}


def test_a_strength_in_gigapascals_is_found():
    modulus = "tensile_modulus", np.log10(3200)
    rows = [("a", PS, *modulus), ("a", PS, "tensile_strength", np.log10(0.045))]
    rows += [("b", PVC, *modulus), ("b", PVC, "tensile_strength", np.log10(45))]
    assert [source for source, target in kept(*rows) if target == "tensile_strength"] == ["b"]


def test_swapped_gases_go_and_the_others_give_selectivities():
    rows = [("a", PS, "perm_O2", 0.4), ("a", PS, "perm_N2", -0.3)]
    rows += [("b", PVC, "perm_O2", -2.0), ("b", PVC, "perm_N2", -1.3), ("b", PVC, "perm_CO2", -0.8)]
    expected = {("a", "perm_O2"): 0.4, ("a", "perm_N2"): -0.3, ("a", "sel_O2_N2"): 0.7}
    assert kept(*rows) == pytest.approx(expected)


def test_an_insulator_loses_a_semiconductors_gap_and_a_thione_keeps_it():
    alkyls = [f"*CC(*)c1ccc({'C' * n})cc1" for n in range(1, 100)]
    rows = [("a", text, "bandgap", 4.9) for text in alkyls]
    rows += [("wrong", alkyls[2], "bandgap", 2.2), ("thione", "*CCC(*)=S", "bandgap", 2.7)]
    rows += [("conjugated", "*c1ccc(*)s1", "bandgap", 1.7)] * 4
    assert {source for source, _ in kept(*rows)} == {"a", "thione", "conjugated"}


def test_an_imidic_acid_is_redrawn_as_its_amide():
    assert with_amides("*C(C*)C(=N)O") == polyloop.Polymer("polyacrylamide").canonical
    assert with_amides("*CCCCCC(O)=N*") == polyloop.Polymer("nylon 6").canonical
    assert with_amides(PS) == PS


def test_tacticity_is_marked_only_where_there_is_one_stereocentre():
    assert marked_as("*C(C)C*", "isotactic") == polyloop.Polymer("iPP").canonical
    assert marked_as("*C(C)C*", "syndiotactic") == polyloop.Polymer("sPP").canonical
    assert marked_as("*CCO*", "isotactic") == "*CCO*"


def test_openpoly_keeps_only_what_can_be_checked():
    rows = [
        ("polyethylene", "*CC(*)c1ccccc1", 237),
        ("PI", "*CC(*)(C)C=C", 537),
        ("polyamide", "*NCCCCCC(*)=O", 443),
        ("poly(styrene-co-ethylene)", "*CCCC(*)c1ccccc1", 300),
        ("polypropylene", "*CC(*)C", 270),
        ("poly(vinyl oxalate)", "*CC(*)OC(=O)C(=O)[O-]", 250),
        *(("PVC", "*CC(*)Cl", value) for value in (350, 354, 500, 355, 353)),
        *(("PMMA", "*CC(*)(C)C(=O)OC", value) for value in (280, 380)),
    ]
    kept, left_out = openpoly.audited(
        pd.DataFrame(rows, columns=["Name", "PSMILES", "Tg (K)"]), ["*C(C)C*"]
    )
    assert kept.to_numpy().tolist() == [[polyloop.Polymer("PVC").canonical, 354]]
    assert left_out.sum() == 8
