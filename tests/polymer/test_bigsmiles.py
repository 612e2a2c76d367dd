import pytest

import polyloop
from polyloop import Polymer, PolymerError

STYRENE, OXIDE = "{[$][$]CC(c1ccccc1)[$][$]}", "{[>][<]CCO[>][<]}"


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("{$CC(Br)$}", "*CC(*)Br"),
        ("{CC,CC(C)}", "50% PE + 50% PP"),
        ("{<CCCCCCCO>}", "*CCCCCCCO*"),
        ("{<C(=O)CCC(=O)<,>NCCCN>}", "nylon 3,4"),
        ("{$CC$,$CC(C)$;$[H]}", "50% PE + 50% PP"),
        ("{[][$]=CCCC=[$][]}", "*=CCCC=*"),
        ("{[][$]CC(C(=O)[O-])[$][]}.[Na+]", "sodium polyacrylate"),
        ("[Na+].{[][$]CC(C(=O)[O-])[$],[$]CC[$][]}", "50% sodium polyacrylate + 50% PE"),
        ("{[][$]CC(C(=O)[O-])[$][]}.[Ca+2]", "*CC(C(=O)[O-])CC(*)C(=O)[O-].[Ca+2]"),
        (f"[O-]S(=O)(=O)O{STYRENE}[H].[K+]", "PS"),
        ("{[][$]CC(Cl)[$][$]}{[$][$]CC(C#N)[$][]}", "block: 50% PVC + 50% PAN"),
        (f"CCC(C){STYRENE}CCO{OXIDE}[H]", "block: 50% PS + 50% PEO"),
        (f"C{STYRENE}|poisson(10415.2)|O{OXIDE}|gauss(13215.9, 9)|C", "block 200: 25% PS + PEO"),
        ("{[][$]CC(Cl)[$];[$][H][]}|gauss(4000, 200)|", "PVC"),
        ("{[][$|3|]CC[$|3|], [$]CC(C)[$]; [$][H][]}|uniform(9, 99)|.|5e6|", "75% PE + 25% PP"),
        ("{[][<|3|]CCO[>],[<]CC(C)O[>][]}", "75% PEO + 25% PPG"),
        ("{[][<1]CC[>2],[<2]CO[>1][]}", "*CCCO*"),
        ("{[][<]OCCO[<],[>]C(=O)[>],[<]OCC(=O)[>][]}", "50% *OCCOC(*)=O + 50% PGA"),
        ("{[][<]CC(C)[>],[<]C(Cl)C[>][]}", "as-written: 50% PP + 50% *C(Cl)C*"),
        ("as-written: {[][<]CCO[>],[<]OCC(=O)[>][]}", "as-written: 50% PEO + 50% PGA"),
        ("regio-random: {[][$]CC(F)(F)[$][]}", "regio-random: PVDF"),
    ],
)
def test_what_the_notation_says_is_read(text, same):
    assert Polymer(text) == Polymer(same)


@pytest.mark.parametrize(
    ("pattern", "ways"),
    [
        ("{{[][$]{}[$],[$]CC(c1ccccc1)[$][]}}", ["CC=C(C)C", "CC(C)=CC"]),
        ("{{[][$]{}[$],[$]OC(C)C(=O)[$][]}}", ["CCO", "OCC"]),
        ("{{[][<]{}[<],[>]C(=O)CC(C)C(=O)[>][]}}", ["OCC(C)O", "OC(C)CO"]),
        ("{{[][<]OCC(C)O[<],[<]OCCO[<],[>]{}[>][]}}", ["C(=O)CC(C)C(=O)", "C(=O)C(C)CC(=O)"]),
    ],
)
def test_a_unit_with_like_descriptors_has_no_direction(pattern, ways):
    assert len({Polymer(pattern.format(way)) for way in ways}) == 1


@pytest.mark.parametrize(
    ("distribution", "units"),
    [
        ("gauss(10415, 500)", 100),
        ("schulz_zimm(2083, 1041.5)", 10),
        ("schulz_zimm(1041.5, 1.2)", 10),
        ("uniform(0, 2083)", 10),
        ("log_normal(1041.5, 1.2)", 10),
        ("flory_schulz(0.00192)", 10),
    ],
)
def test_a_molar_mass_is_a_degree_of_polymerization(distribution, units):
    polymer = Polymer(f"C{STYRENE}|{distribution}|C")
    assert polymer.degree_of_polymerization == pytest.approx(units, rel=1e-2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"*CC(*)(C)C(=O)O{OXIDE}C", "graft"),
        (f"{{[][$]CC(C(=O)O{OXIDE}C)[$][]}}", "graft"),
        (f"hello{STYRENE}world", "outside the braces"),
        (f"{STYRENE}C((", "outside the braces"),
        (f"FF{STYRENE}", "outside the braces"),
        (f"{STYRENE}.O", "not the one counter-ion"),
        (f"{STYRENE}.[Na+]", "not the one counter-ion"),
        ("{[][$]CC(C(=O)[O-])[$][]}.[Cl-]", "cannot balance"),
        (f"{STYRENE}.{OXIDE}", "blends"),
        (f"C({STYRENE})({STYRENE}){STYRENE}", "stars"),
        ("{[][$]CC[$][]}{[][$]CO[$][]}", "nothing is bonded there"),
        ("{[<][$]CC[$][>]}", "fits no repeat unit"),
        ("{[][$]CC[$];garbage[]}", "one bonding descriptor"),
        ("{[][$]CC[$];[$]xyz[]}", "in the end group"),
        ("{[][$]CC[$][]", "no partner"),
        ("{[][$]CC[<][]}", "must all be"),
        ("{[][$1]CC[$2],[$2]CO[$1][]}", "fix one sequence"),
        ("{[][<]CCO[>],[<]OCC(C)[>][]}", "O–O"),
        ("{[][<]OCCO[<],[>]NCCN[>][]}", "N–O"),
        (f"{STYRENE}|lorentz(5)|", "no distribution"),
        (f"{STYRENE}|gauss(900,9)|{OXIDE}", "only some of the blocks"),
        ("{[][$|1 2|]CC[$][]}", "one positive number"),
        (f"{STYRENE}{{[$][$]CC[$],[$]CC(C)[$][]}}", "itself a random copolymer"),
    ],
)
def test_the_rest_is_refused_with_its_cause(text, cause):
    with pytest.raises(PolymerError, match=cause):
        Polymer(text)


def test_equal_shares_are_said_to_be_assumed(caplog):
    polyloop.canonicalize(["{$CC$,$CC(C)$}", "{$CC$,$CC(F)$}", "{<OCCO<,>C(=O)>}"])
    assert sum("equal shares" in message for message in caplog.messages) == 1
