from collections import Counter

import pytest
from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

from polyloop import Polymer
from polyloop.polymer.ladder.oligomer import LADDER_MARKER
from polyloop.polymer.naming.polymers import _key, listed

ENTRIES = listed()["polymers"]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["names"][0])
def test_a_name_has_its_known_formula(entry):
    formula = CalcMolFormula(Chem.MolFromSmiles(LADDER_MARKER.sub("*", entry["smiles"])))
    assert formula.replace("*2", "").replace("*4", "") == entry["formula"]
    assert {Polymer(name) for name in entry["names"]} == {Polymer(entry["smiles"])}


def test_no_two_entries_share_a_name_or_a_chain():
    keys = Counter(key for entry in ENTRIES for key in set(map(_key, entry["names"])))
    assert max(keys.values()) == 1
    assert len({Polymer(entry["smiles"]) for entry in ENTRIES}) == len(ENTRIES) >= 100


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("Poly (Methyl Methacrylate)", "PMMA"),
        ("Nylon-6,6", "*NCCCCCCNC(=O)CCCCC(*)=O"),
        ("nylon 12,12", f"*N{'C' * 12}NC(=O){'C' * 10}C(*)=O"),
        ("C[Si]([Th])(C)O[Lr]", "PDMS"),
        ("[Cu]CC([Au])C", "PP"),
        ("[Mg]CC(C#N)[Mg]", "PAN"),
        ("[Mg]OCCCC[Ca]", "PTHF"),
        ("alternating: [Lr]OCC[Th] + [Th]C(=O)N[Lr]", "*CCOC(=O)N*"),
        ("{[][$]CC(c1ccccc1)[$][]}", "PS"),
        ("{[$]CC[$]}", "PE"),
        ("30% {[][$]CC[$][]} + 70% {[][<]CCO[>][]}", "30% PE + 70% PEO"),
        ("CO{[>][<]CCO[>][<]}[H]", "PEO"),
        ("{[][$]CC[$];[$][H],[$]C[]}", "PE"),
        ("{[][<]C(=O)CCCCC(=O)[<],[>]NCCCCCCN[>][]}", "nylon 66"),
        ("{[][$]CC[$], [$]CC(C)[$][]}", "50% PE + 50% PP"),
        ("{[][<]CCO[>],[>]OC(C)C[<][]}", "50% PEO + 50% PPG"),
        ("{[][<]OCCO[<],[<]OCCCO[<],[>]C(=O)[>][]}", "50% *OCCOC(*)=O + 50% *OCCCOC(*)=O"),
    ],
)
def test_notations_agree(text, same):
    assert Polymer(text) == Polymer(same)


@pytest.mark.parametrize(
    ("name", "descriptor"),
    [("cis-polyisoprene", "Z"), ("gutta-percha", "E"), ("cis-polybutadiene", "Z")],
)
def test_named_geometry(name, descriptor):
    bonds = Chem.MolFromSmiles(Polymer(name).smiles).GetBonds()
    assert f"STEREO{descriptor}" in {str(bond.GetStereo()) for bond in bonds}


def test_l_lactic_acid_is_s():
    acid = Chem.MolFromSmiles(Polymer("PLLA").smiles.replace("*", "C", 1).replace("*", "OC"))
    assert [label for _, label in Chem.FindMolChiralCenters(acid)] == ["S"]
