"""The lists of compounds are sound, and a name finds the right compound or none."""

import tomllib
from pathlib import Path

import pytest
from rdkit import Chem, rdBase
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

from polyloop.polymer.naming import compounds, polymers
from polyloop.polymer.naming.compounds import (
    ambiguity,
    assumed_monomer,
    find_additive,
    find_monomer,
    find_solvent,
    monomer_spellings,
    monomers,
    solvents,
)

FINDERS = {"monomers": find_monomer, "solvents": find_solvent, "additives": find_additive}
each_list = pytest.mark.parametrize("kind", FINDERS)


def contents(kind):
    return tomllib.loads(Path(compounds.__file__).with_name(f"{kind}.toml").read_text("utf-8"))


def entries(kind):
    return [entry for family in contents(kind)["families"].values() for entry in family]


def texts(entry):
    return [*entry["names"], *entry["abbreviations"], entry["cas"]]


def test_the_lists_are_long_enough():
    assert len(monomers()) >= 250
    assert len(solvents()) >= 60


@each_list
def test_each_structure_has_its_formula_and_is_listed_once(kind):
    for entry in entries(kind):
        assert CalcMolFormula(Chem.MolFromSmiles(entry["smiles"])) == entry["formula"], entry
    structures = [Chem.CanonSmiles(entry["smiles"]) for entry in entries(kind)]
    assert len(set(structures)) == len(structures)


def test_each_cas_number_has_its_check_digit():
    for compound in [FINDERS[kind](e["names"][0]) for kind in FINDERS for e in entries(kind)]:
        check, *digits = map(int, reversed(compound.cas.replace("-", "")))
        assert sum(place * digit for place, digit in enumerate(digits, 1)) % 10 == check, compound


@each_list
def test_each_listed_text_finds_its_own_compound(kind):
    for entry in entries(kind):
        assert set(entry.get("loosely", ())) <= set(texts(entry))
        for text in texts(entry):
            assert FINDERS[kind](text).name == entry["names"][0], text


def test_a_compound_in_both_lists_is_the_same_in_both():
    for solvent in solvents():
        if monomer := find_monomer(solvent.name):
            for field in ("smiles", "cas", "bio_based"):
                assert getattr(monomer, field) == getattr(solvent, field), solvent.name


@pytest.mark.parametrize(
    ("family", "group", "count"),
    [
        ("acrylates", "[CH2]=CC(=O)O", 1),
        ("methacrylates", "[CH2]=C([CH3])C(=O)O", 1),
        ("acrylamides", "[CH2]=CC(=O)N", 1),
        ("styrenics", "[CH2]=Cc", 1),
        ("diols", "[OH][CX4]", 2),
        ("bisphenols", "[OH]c", 2),
        ("diacids", "C(=O)[OH]", 2),
        ("diacid chlorides", "C(=O)Cl", 2),
        ("diesters", "C(=O)O[CX4]", 2),
        ("dianhydrides", "O=[#6][#8][#6]=O", 2),
        ("diamines", "[NX3;!H0;!$(NC=O)]", 2),
        ("diisocyanates", "N=C=O", 2),
    ],
)
def test_each_monomer_has_the_groups_of_its_family(family, group, count):
    pattern = Chem.MolFromSmarts(group)
    members = [Chem.MolFromSmiles(m.smiles) for m in monomers() if m.family == family]
    assert {len(member.GetSubstructMatches(pattern)) for member in members} == {count}


@pytest.mark.parametrize(
    ("name", "centres"),
    [
        ("lactide", []),
        ("L-lactide", ["S", "S"]),
        ("D-lactide", ["R", "R"]),
        ("meso-lactide", ["R", "S"]),
        ("L-lactic acid", ["S"]),
        ("isosorbide", ["R", "R", "R", "S"]),
    ],
)
def test_stereocentres_are_those_of_the_name(name, centres):
    found = Chem.FindMolChiralCenters(Chem.MolFromSmiles(find_monomer(name).smiles))
    assert sorted(label for _, label in found) == centres


def test_no_monomer_is_named_like_a_polymer_or_by_one_letter():
    names = [text for entry in entries("monomers") for text in texts(entry)]
    for text in [*names, *contents("monomers")["ambiguous"]]:
        assert len(text) > 1
        assert not polymers.is_listed(text), text


def test_only_established_abbreviations_are_also_smiles():
    names = {text for entry in entries("monomers") for text in texts(entry) if " " not in text}
    names |= set(contents("monomers")["ambiguous"])
    names |= {spell(text) for text in names for spell in (str.upper, str.lower, str.title)}
    with rdBase.BlockLogs():
        smiles = [text for text in names if Chem.MolFromSmiles(text)]
    taken = {text for text in smiles if find_monomer(text) or ambiguity(text)}
    assert {text.upper() for text in taken} == {"PO", "NB", "BPF", "BPS", "IPC", "ISB"}


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("methyl methacrylate", ["MMA", "mma", " Methyl-Methacrylate ", "80–62–6"]),
        ("ε-caprolactone", ["epsilon-caprolactone", "e-Caprolactone", "ϵ‐caprolactone", "ε-CL"]),
        ("α-methylstyrene", ["alpha-methyl styrene", "a-methylstyrene"]),
        ("tert-butyl acrylate", ["t-butyl acrylate", "t-BA", "TBA"]),
        ("4-chlorostyrene", ["p-chlorostyrene", "para-chloro styrene"]),
        ("1,4-butanediol", ["1,4 butane diol", "1, 4-butanediol", "1-4-butanediol", "1,4 BDO"]),
        ("4,4'-oxydianiline", ["4,4′-oxydianiline", "4,4-oxydianiline", "4,4’-ODA", "4,4-ODA"]),
        ("3,4'-oxydianiline", ["3,4′-ODA", "3,4´-oxydianiline"]),
        ("bisphenol S", ["4,4'-sulphonyldiphenol", "Bisphenol-S"]),
        ("isophorone diisocyanate", ["isophorone di-isocyanate"]),
        ("lactide", ["DL-lactide", "D,L-lactide", "rac-lactide"]),
        ("2-ethylhexyl acrylate", ["2EHA", "2-eha"]),
        ("durene diamine", ["Durene"]),
        ("carbon dioxide", ["CO₂"]),
    ],
)
def test_the_spellings_of_a_name_find_one_monomer(name, spellings):
    assert [find_monomer(text).name for text in spellings] == [name] * len(spellings)


@pytest.mark.parametrize(
    "text",
    [
        *("12-propanediol", "1,2-aminododecanoic acid", "11,2-dodecanediol", "1,10-PDO"),
        *("3,4-oxydianiline", "3,4-ODA", "(-)-lactide", "N-methylstyrene"),
        *("Cl", "an", "st", "", "-", "*CC*", "[St]", "-MMA-", "styrene" * 100),
    ],
)
def test_a_near_miss_finds_nothing(text):
    assert find_monomer(text) is None
    assert ambiguity(text) == assumed_monomer(text) == ""


def test_case_tells_abbreviations_apart():
    assert find_monomer("MAn").name == "maleic anhydride"
    assert find_monomer("MAN").name == "methacrylonitrile"
    assert find_monomer("man") is None
    assert ambiguity("man") == "methacrylonitrile or maleic anhydride"
    assert find_monomer("PhMA").name == "phenyl methacrylate"
    assert find_monomer("phma") is None


def test_an_ambiguous_text_gives_its_meanings_and_no_monomer():
    for text, meanings in contents("monomers")["ambiguous"].items():
        assert find_monomer(text) is None
        assert ambiguity(text) == meanings
    assert "4-vinylpyridine" in ambiguity("Vinyl pyridine")
    assert ambiguity("MMA") == ""


def test_only_a_loose_name_is_reported_as_assumed():
    assert assumed_monomer("IPA") == assumed_monomer("ipa") == "isophthalic acid"
    assert assumed_monomer("Butane diol") == "1,4-butanediol"
    assert assumed_monomer("TDI") == "toluene 2,4-diisocyanate"
    assert assumed_monomer("2,4-TDI") == assumed_monomer("isophthalic acid") == ""


def test_solvents_have_abbreviations_of_their_own():
    assert find_solvent("IPA").name == "2-propanol"
    assert find_solvent("DMA") == find_solvent("dmac") == find_solvent("N,N'-dimethylacetamide")
    assert find_solvent("o-DCB").name == "1,2-dichlorobenzene"
    assert find_solvent("CHCl₃").name == "chloroform"
    assert find_solvent("xylene") is None


def test_spellings_hold_full_names_only():
    spellings = monomer_spellings()
    assert spellings["vinylbenzene"] == spellings["styrene"] == "C=Cc1ccccc1"
    assert "MMA" not in spellings
    assert "100-42-5" not in spellings
