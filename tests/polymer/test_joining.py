"""Comonomers join as chemistry joins them, whichever way round they are written."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyloop
from polyloop import Polymer, PolymerError
from polyloop.graph.cell import build_cell
from polyloop.polymer.copolymer.comonomer import read_comonomer
from polyloop.polymer.naming.polymers import listed

NAMED = [entry["smiles"] for entry in listed()["polymers"] if "*" in entry["smiles"]]
GLYCOL, BUTANEDIOL, DIAMINE = "*OCCO*", "*OCCCCO*", "*NCCCCCCN*"
TEREPHTHALOYL, ADIPOYL = "*C(=O)c1ccc(cc1)C(*)=O", "*C(=O)CCCCC(*)=O"


def backward(unit):
    return read_comonomer(Polymer(unit).smiles).backward


def impossible_bonds(polymers):
    """The polymers with an O–O, N–O, N–N or acyl–acyl bond in the backbone, read from the graph."""
    cell = build_cell([polymer.chain for polymer in polymers])
    donor = np.isin(cell.element, (7, 8))
    acyl = cell.into_atoms((cell.order == 2) & (cell.element[cell.source] == 8)) > 0
    source, target = cell.source, cell.target
    wrong = (donor[source] & donor[target]) | (acyl[source] & acyl[target])
    wrong &= (cell.backbone[source] > 0) & (cell.backbone[target] > 0)
    return [polymers[n] for n in np.unique(cell.polymer[source[wrong]])]


def spellings(first, second, architecture):
    return [
        Polymer(f"{architecture}: 50% {a} + 50% {b}")
        for one in (first, backward(first))
        for other in (second, backward(second))
        for a, b in ((one, other), (other, one))
    ]


def test_every_pair_of_named_polymers_joins_soundly_in_any_order_and_direction():
    assert impossible_bonds([Polymer("as-written: 50% *CCO* + 50% *OCC(*)=O")])
    for first in range(len(NAMED)):
        pairs = [spellings(NAMED[first], other, "random") for other in NAMED[first:]]
        assert all(len(set(each)) == 1 for each in pairs)
        assert not impossible_bonds([polymer for each in pairs for polymer in each])


def test_every_alternating_pair_of_named_polymers_joins_soundly():
    pairs = [Polymer(f"alternating: {a} + {b}") for a, b in combinations(NAMED, 2)]
    assert not impossible_bonds(pairs)


@given(*[st.sampled_from(NAMED)] * 2, st.sampled_from(["alternating", "block", "random"]))
def test_no_prediction_depends_on_a_units_direction(first, second, architecture):
    polymers = spellings(first, second, architecture)
    assert {*polymers, Polymer(polymers[0].canonical)} == {polymers[0]}
    values = polyloop.load("builtin").predict(polymers)
    np.testing.assert_allclose(values, values[[0] * 8], rtol=1e-4)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("alternating: PEG + PLA", "*OCCOC(C)C(*)=O"),
        ("alternating: PET + PEG", "*OCCOCCOC(=O)c1ccc(cc1)C(*)=O"),
        ("alternating: PBT + PTMO", "*OCCCCOCCCCOC(=O)c1ccc(cc1)C(*)=O"),
        ("alternating: PEO + PDMS", "*OCCO[Si](*)(C)C"),
        ("alternating: nylon 6 + *C(=O)CO*", "*NCCCCCC(=O)OCC(*)=O"),
        ("alternating: P3HT + *c1c(C)cc(*)s1", "*c1cc(CCCCCC)c(s1)-c1cc(C)c(*)s1"),
        ("50% PLA + 50% *C(=O)CO*", "50% PLA + 50% PGA"),
        (f"50% {GLYCOL} + 50% {TEREPHTHALOYL}", "PET"),
        (f"alternating: {ADIPOYL} + {DIAMINE}", "nylon 6,6"),
        (f"10% {GLYCOL} + 40% {BUTANEDIOL} + 50% {TEREPHTHALOYL}", "20% PET + 80% PBT"),
        (f"25% {GLYCOL} + 25% {TEREPHTHALOYL} + 50% PLA", "0.333333333333 PET + PLA"),
        (f"alternating: {GLYCOL} + PGA + {ADIPOYL}", "*OCCOC(=O)COC(=O)CCCCC(*)=O"),
        ("50% *Oc1ccc(O*)cc1 + 50% *c1ccc(cc1)C(=O)c1ccc(*)cc1", "PEEK"),
        ("80% PE + 20% *C(*)=O", "75% PE + 25% *CCC(*)=O"),
        ("50% *CCOC(=O)c1ccc(C(=O)O*)cc1 + 50% PBT", "50% PET + 50% PBT"),
        ("alternating: *COC* + *CCOCC*", "alternating: PEO + PTMO"),
        ("50% *CCCNC(=O)CC* + 50% *CCCCCC(=O)NCCCCCC*", "50% nylon 6 + 50% nylon 12"),
        ("alternating: *C=CCOC(=O)C* + *C=CCCOC*", "*C=CCOC(=O)CC=CCCOC*"),
        ("60% PPG + 40% *C(=O)O*", "0.333333333333 PPG + *OC(=O)OC(C)C*"),
        ("{[][<]CC(C)O[>],[<]C(=O)O[>][]}", "PPC"),
        ("50% *COC* + 50% *C(=O)O[C@@H](C)*", "50% PEG + 50% PLLA"),
        (
            f"regio-random: 50% *OCC(C)O* + 50% {ADIPOYL}",
            "50% *OCC(C)OC(=O)CCCCC(*)=O + 50% *OC(C)COC(=O)CCCCC(*)=O",
        ),
        ("alternating as-written: PEG + PLA", "*CCOOC(C)C(*)=O"),
    ],
)
def test_units_join_as_in_their_own_homopolymers(text, same):
    assert Polymer(text) == Polymer(same) == Polymer(Polymer(text).canonical)


@pytest.mark.parametrize(
    "pair", list(combinations(["PET", "PBS", "PLA", "PC", "nylon 6", "PEO"], 2))
)
def test_a_polymers_canonical_form_serves_as_its_unit(pair):
    first, second = (Polymer(name).canonical for name in pair)
    assert Polymer(f"50% {first} + 50% {second}") == Polymer("50% {} + 50% {}".format(*pair))


def test_two_lopsided_step_growth_units_lie_both_ways():
    polymers = spellings("*OCC(C)O*", "*C(=O)CC(C)C(*)=O", "random")
    assert len(set(polymers)) == 1
    assert polymers[0].chain.fractions == pytest.approx([0.25] * 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"random: 50% {GLYCOL} + 50% {BUTANEDIOL}", "O–O"),
        (f"alternating: {GLYCOL} + {DIAMINE}", "N–O"),
        (f"random: 50% {ADIPOYL} + 50% {TEREPHTHALOYL}", "acyl–acyl"),
        (f"random: 60% {GLYCOL} + 40% {ADIPOYL}", "60 mol % .* 40 mol %"),
        (f"random: 10% {GLYCOL} + 90% PLA", "O–O"),
        ("regio-random: 50% PEG + 50% PPG", "O–O"),
    ],
)
def test_a_bond_that_chemistry_does_not_make_needs_as_written(text, cause):
    with pytest.raises(PolymerError, match=f"{cause}.*as-written"):
        Polymer(text)
    literal = Polymer(f"as-written {text}")
    assert impossible_bonds([literal])
    assert Polymer(literal.canonical) == literal
