"""A polymer's name resolves rightly, or not at all."""

import pytest

from polyloop import Polymer, PolymerError
from polyloop.polymer.naming.compounds import monomers
from polyloop.polymer.naming.polymers import listed
from polyloop.polymer.notation.detection import assumptions, looks_like_polymer
from polyloop.polymer.tacticity import sides

SAME = {
    "poly(MMA)": "PMMA",
    "P(St)": "PS",
    "PDMAEMA": "*CC(*)(C)C(=O)OCCN(C)C",
    "Polyisobutyl acrylate": "*CC(*)C(=O)OCC(C)C",
    "poly(ethylene sebacate)": "*OCCOC(=O)CCCCCCCCC(*)=O",
    "poly(3-octylthiophene)": "*c1cc(CCCCCCCC)c(*)s1",
    "poly(*CC*)": "PE",
    "poly(TPA + EG)": "PET",
    "poly(cis-1,4-butadiene)": "cis-polybutadiene",
    "poly(1,2-butadiene)": "1,2-polybutadiene",
    "Polybutadiene, trans": "trans-polybutadiene",
    "3,4-polyisoprene": "*CC(*)C(=C)C",
    "poly(styrene-alt-acrylonitrile)": "alternating: PS + PAN",
    "poly(EG-co-TPA)": "PET",
    "poly(styrene-co-methyl methacrylate) 70:30": "70% PS + 30% PMMA",
    "poly[(styrene)-stat-(butyl acrylate)] (3/1 wt%)": "75wt% PS + 25wt% PnBA",
    "P(S-b-EO) 1:1": "block: 50% PS + 50% PEO",
    "polystyrene-block-polyisoprene 20:80": "block: 20% PS + 80% polyisoprene",
    "poly(ethylene-co-norbornene) 1:1": "50% PE + 50% *C1C(*)C2CCC1C2",
    "poly(ethylene glycol-co-lactic acid) 1:1": "50% PEG + 50% PLA",
    "poly(butylene adipate-co-terephthalate) 55:45": "PBAT 55:45",
    "poly(ethylene-co-butylene terephthalate) 1:1": "50% PET + 50% PBT",
    "PLGA 75:25": "75% lactide + 25% glycolide",
    "SAN 75:25 wt%": "75wt% PS + 25wt% PAN",
    "isotactic poly(propylene)": "iPP",
    "Polypropylene (syndiotactic)": "sPP",
    "atactic PLLA": "PLA",
    "PA1010": "nylon 10,10",
    "PA 56": "nylon 5,6",
    "nylon 6/10": "nylon 6,10",
    "nylon 7": "*NCCCCCCC(*)=O",
    "PA9T": "*NCCCCCCCCCNC(=O)c1ccc(C(*)=O)cc1",
    "PE-HD": "PE",
    "Polystyrene (PS)": "PS",
    "PS (polystyrene)": "PS",
    "Polyetherimide (PEI)": "Ultem",
    "Poly(vinyl acetate) (PVA)": "PVAc",
    "Nylon 6 - polycaprolactam": "nylon 6",
    "6FDA-DAM": "6FDA + DAM",
    "PMDA/3,4'-ODA": "PMDA + 3,4'-ODA",
    "9003-53-6": "PS",
    "80-62-6": "PMMA",
}
REFUSED = {
    **dict.fromkeys(["SAN", "EVA", "PLGA", "PBAT", "PS-b-PMMA", "MMA-BA"], "needs its shares"),
    "SAN 75:25": "with a basis",
    "PLGA 50:25:25": "no ratio of 2",
    "poly(styrene-g-ethylene oxide)": "grafts",
    "poly(styrene-alt-MA)": "'MA' is ambiguous",
    "poly(propylene adipate)": "two isomers",
    "poly(chlorostyrene)": "ambiguous",
    "isotactic PE": "no stereocentres",
    "isotactic PLGA 1:1": "only a homopolymer",
    "PA 6/12": "nylon 6,12 or a copolymer",
    "Polyethylene (PET)": "different polymers",
    "ABS": "graft",
    "poly(styrine)": "did you mean 'polystyrene'",
    "styrine": "did you mean 'styrene'",
    **dict.fromkeys(
        ["Polystyrene (sulfonated)", "Polystyrene (EPS)", "PHMI", "PMMA 400"], "known name"
    ),
    **dict.fromkeys(
        [
            "PEG-150",
            "poly(N-vinylthiopyrrolidone)",
            "polyacrylate",
            "polyester",
            "polyvinyl",
            "PA 666",
        ],
        "known name",
    ),
}


@pytest.mark.parametrize(("name", "same"), SAME.items())
def test_a_name_resolves(name, same):
    assert Polymer(name) == Polymer(same)
    assert looks_like_polymer(name)


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_a_name_in_doubt_is_refused(name, cause):
    with pytest.raises(PolymerError, match=cause):
        Polymer(name)


@pytest.mark.parametrize("title", ["polymer", "polydispersity", "PDI", "Tg (K)", "PS (wt%)", "pH"])
def test_a_title_is_no_name(title):
    assert not looks_like_polymer(title)


@pytest.mark.parametrize("name", ["PMMA", "PS", "poly(vinyl chloride)", "PHB", "*CC(C)O*"])
def test_tacticity_sets_the_sides_of_successive_centres(name):
    assert len(sides(Polymer(f"isotactic {name}").smiles)) == 1
    assert sorted(sides(Polymer(f"syndiotactic {name}").smiles)) == [-1, 1]


@pytest.mark.parametrize(
    ("name", "units"), [("PEG 400", 8.67), ("PEG-4k", 90.4), ("PPG1000", 16.9)]
)
def test_a_polyether_grade_gives_its_length(name, units):
    assert Polymer(name).degree_of_polymerization == pytest.approx(units, rel=1e-3)


def test_each_listed_copolymer_reads_with_its_example():
    for entry in listed()["copolymers"]:
        ratio = ":".join(map(str, entry["example"]))
        assert len({Polymer(f"{name} {ratio} wt%") for name in entry["names"]}) == 1


def test_each_cas_number_has_its_check_digit_and_one_polymer():
    entries = listed()["polymers"] + listed()["copolymers"]
    numbers = [number for entry in entries for number in entry.get("cas", ())]
    assert len(set(numbers)) == len(numbers) > 100
    for number in numbers:
        check, *digits = map(int, reversed(number.replace("-", "")))
        assert sum(place * digit for place, digit in enumerate(digits, 1)) % 10 == check, number


@pytest.mark.parametrize("mechanism", ["step-growth", "vinyl", "ring-opening"])
def test_a_listed_polymer_agrees_with_that_of_its_monomer(mechanism):
    """With a mechanism, the rules are asked first, so this checks them against the list."""
    differing = {
        name
        for entry in listed()["polymers"]
        for name in entry["names"]
        if Polymer(f"{mechanism}: {name}") != Polymer(entry["smiles"])
    }
    expected = {"vinyl": {"polynorbornene"}, "ring-opening": {"poly(glycidyl methacrylate)"}}
    assert differing == expected.get(mechanism, set())


def test_each_listed_monomer_polymerizes_alone_or_with_a_partner_or_would_crosslink():
    def outcomes(name):
        for text in (name, *(f"{name} + {other}" for other in ("BPA", "TPA", "ODA", "EO"))):
            try:
                yield bool(Polymer(text))
            except PolymerError as error:
                yield "crosslink" in str(error) or "several ways" in str(error)

    assert [each.name for each in monomers() if not any(outcomes(each.name))] == []


def test_a_loose_name_is_said_wherever_it_stands():
    for text in ("AA", "poly(AA)", "70% MMA + 30% AA", "poly(MMA-co-AA) 7:3"):
        assert assumptions(text) == ["'AA' is taken to be acrylic acid."]
    assert "no copolymer" in assumptions("nylon 6/12")[0]
